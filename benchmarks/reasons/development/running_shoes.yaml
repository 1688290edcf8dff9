schema:
  name: running shoes
  features:
    - {name: cushioning, type: number, description: how soft the landing is}
    - {name: grip, type: number, description: traction of the sole}
    - {name: durability, type: number, description: miles before they wear out}
    - {name: width, type: number, description: room across the foot}
    - {name: waterproof, type: boolean, description: keeps rain out}
    - {name: reflective, type: boolean, description: visible in the dark}
    - {name: style, type: number, description: how good they look}
reasons:
  My knees ache on pavement: cushioning+
  Like bouncing on marshmallows: cushioning+
  I like to feel the ground: cushioning-
  I slipped on wet rocks: grip+
  My routes are muddy: grip+
  I go out on ice: grip+
  I go through a pair every two months: durability+
  The last ones fell apart: durability+
  They should see me through the year: durability+
  I have bunions: width+
  My toes always get pinched: width+
  My feet are skinny and slide around: width-
  I hate soggy socks: waterproof+
  I live in Seattle: waterproof+
  Puddles everywhere: waterproof+
  I train after sunset on country roads: reflective+
  Drivers need to see me: reflective+
  I'm out at 5am in winter: reflective+
  I'd wear them to the pub too: style+
  The others are hideous: style+
  They turn heads: style+
  Plush and built to last: cushioning+ durability+
  Dry feet and no sliding: waterproof+ grip+
  Roomy toe box, and they look sharp: width+ style+
  I don't care how they look as long as cars notice me: style0 reflective+
  I'm doing a 10k: ""
  My coach wears them: ""
  They were first on the shelf: ""
