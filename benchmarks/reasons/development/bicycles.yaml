schema:
  name: bicycles
  features:
    - {name: price, type: number, description: what the shop charges}
    - {name: weight, type: number, description: how heavy the frame is}
    - {name: gears, type: number, description: number of speeds}
    - {name: electric, type: boolean, description: has a motor that helps you pedal}
    - {name: folding, type: boolean, description: collapses to a small package}
    - {name: suspension, type: boolean, description: absorbs bumps}
reasons:
  I only have two hundred to my name: price-
  I'm a student: price-
  It won't break the bank: price-
  The other costs a month's wages: price-
  I carry it up three flights every evening: weight-
  I can lift it with one hand: weight-
  The other is built like a tank: weight-
  My route is all hills: gears+
  I need something low for the steep climbs: gears+
  A single speed is plenty: gears-
  I don't want to arrive sweaty: electric+
  My knees need a boost: electric+
  I don't want another battery to charge: electric-
  It has to come on the train with me: folding+
  It can live under my desk: folding+
  No room to store a full one in my hallway: folding+
  Our streets are nothing but potholes: suspension+
  I ride rocky trails: suspension+
  Cobblestones rattle my teeth: suspension+
  Light enough to haul upstairs and it soaks up rough ground: weight- suspension+
  Money is tight and I live on a mountain: price- gears+
  It tucks into the car boot, with power assist too: folding+ electric+
  I don't mind paying more if it's light: price0 weight-
  My brother has the same one: ""
  I like cycling: ""
  Went with my instinct: ""
