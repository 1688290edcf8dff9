schema:
  name: lawn mowers
  features:
    - {name: cutting_width, type: number, description: how much grass it takes in one pass}
    - {name: self_propelled, type: boolean, description: drives itself forward}
    - {name: noise, type: number, description: how loud it runs}
    - {name: maintenance, type: number, description: how much upkeep it needs}
    - {name: cordless, type: boolean, description: runs without a lead}
    - {name: emissions, type: number, description: exhaust it gives off}
    - {name: mulching, type: boolean, description: chops clippings back into the lawn}
reasons:
  I have two acres to get through: cutting_width+
  The gaps between my flower beds are narrow: cutting_width-
  Our yard is on a steep slope and I'm seventy: self_propelled+
  I don't have the strength to push: self_propelled+
  The people next door complain on Sunday mornings: noise-
  I'd like to keep my hearing: noise-
  I'm not interested in changing oil and spark plugs: maintenance-
  I want to put it away and forget about it: maintenance-
  I sliced through the cable twice: cordless+
  The far end is nowhere near an outlet: cordless+
  I'm sick of breathing petrol fumes: emissions-
  It's better for the environment: emissions-
  No more emptying the bag every five minutes: mulching+
  It feeds the soil as it goes: mulching+
  No wire to trip on and it hums along softly: cordless+ noise-
  It pulls itself along and covers a lot of ground quickly: self_propelled+ cutting_width+
  Clean running with nothing to service: emissions- maintenance-
  The grass is getting long: ""
  My dad swore by that make: ""
  It's green, I guess that's fitting: ""
