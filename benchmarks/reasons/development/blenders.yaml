schema:
  name: blenders
  features:
    - {name: power, type: number, description: strength of the motor}
    - {name: cleaning, type: number, description: how easy it is to wash}
    - {name: jug_size, type: number, description: how much it holds}
    - {name: loudness, type: number, description: how much noise it makes}
    - {name: presets, type: number, description: number of automatic programmes}
    - {name: portable, type: boolean, description: can be taken with you}
    - {name: lifespan, type: number, description: years before it breaks}
reasons:
  I crush ice and frozen mango every morning: power+
  The last one choked on kale: power+
  Everything goes in the dishwasher: cleaning+
  I hate scrubbing around the blades: cleaning+
  I make soup for the whole week in one go: jug_size+
  I only ever do a single smoothie: jug_size-
  I'm up at five and everyone else is asleep: loudness-
  It doesn't terrify the dog: loudness-
  I just press a button and walk away: presets+
  One on-off switch is all I want: presets-
  I mix my shake at the gym: portable+
  It fits in my suitcase and charges by USB: portable+
  My mother has had hers since 1995: lifespan+
  I'm done replacing these every year: lifespan+
  It pulverises anything and rinses in seconds: power+ cleaning+
  Big enough for the family, and it won't wake them: jug_size+ loudness-
  Buy it for life, no fancy modes: lifespan+ presets-
  It matches nothing in my kitchen, ha: ""
  I'm on a health kick: ""
  Saw it on TV: ""
