schema:
  name: tablets
  features:
    - {name: battery, type: number, description: hours between charges}
    - {name: screen_size, type: number, description: inches of display}
    - {name: storage, type: number, description: gigabytes of space}
    - {name: stylus, type: boolean, description: works with a pen}
    - {name: ruggedness, type: number, description: how well it survives drops}
    - {name: cellular, type: boolean, description: has mobile data}
    - {name: performance, type: number, description: processor speed}
reasons:
  I'm off grid for a week at a time: battery+
  I always forget the cable: battery+
  My old one died by lunchtime: battery+
  My eyesight is poor: screen_size+
  I read sheet music and big PDFs: screen_size+
  It should fit a coat pocket: screen_size-
  I hoard thousands of comics: storage+
  I'm forever deleting things to make room: storage+
  My whole library fits: storage+
  I sketch: stylus+
  I take handwritten notes in lectures: stylus+
  I like scribbling in margins: stylus+
  I'm terribly clumsy: ruggedness+
  My toddler throws things: ruggedness+
  I cracked the last two: ruggedness+
  I need to be online away from wifi: cellular+
  It takes a SIM: cellular+
  I check email from the field: cellular+
  No lag at all: performance+
  I edit video on it: performance+
  The other stutters when I open apps: performance+
  Lasts for days and takes a beating: battery+ ruggedness+
  A large canvas to draw on: screen_size+ stylus+
  Snappy, with space for all my films: performance+ storage+
  I'm always near a socket so battery is no concern: battery0
  It's for my birthday: ""
  Everybody has one: ""
  The box looked nice: ""
