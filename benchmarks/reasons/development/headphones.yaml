schema:
  name: headphones
  features:
    - {name: sound_quality, type: number, description: how faithfully they play music}
    - {name: noise_cancelling, type: boolean, description: blocks out the surroundings}
    - {name: wireless, type: boolean, description: connects without a cable}
    - {name: waterproof, type: boolean, description: survives getting wet}
    - {name: microphone, type: boolean, description: picks up your voice}
    - {name: durability, type: number, description: how long they last before breaking}
    - {name: recycled, type: boolean, description: made in an environmentally friendly way}
reasons:
  I'm an audiophile: sound_quality+
  The bass is rich and the highs are crisp: sound_quality+
  My office is full of chatterboxes: noise_cancelling+
  I want to shut out the engine drone on planes: noise_cancelling+
  Cords always get tangled: wireless+
  My phone only has Bluetooth: wireless+
  I prefer to plug in: wireless-
  I jog in the rain: waterproof+
  I sweat buckets and wear them in the shower: waterproof+
  I'm on Zoom meetings all day: microphone+
  My teammates have to hear me talk: microphone+
  I drop things constantly: durability+
  My last pair snapped within a month: durability+
  Built like a tank: durability+
  I care about the planet: recycled+
  Less plastic in landfill: recycled+
  Sturdy and sustainable: durability+ recycled+
  I swim with them, and I can't have wires in the way: waterproof+ wireless+
  Great for taking calls, and they silence the train: microphone+ noise_cancelling+
  I have no use for a microphone; I only want my jazz records to shine: microphone0 sound_quality+
  Wireless or not, I don't mind: wireless0
  They were a gift idea from my son: ""
  These headphones are the best: ""
  Dunno: ""
  I like them more: ""
