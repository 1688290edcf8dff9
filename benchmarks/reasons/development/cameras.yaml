schema:
  name: cameras
  features:
    - {name: resolution, type: number, description: megapixels in each image}
    - {name: low_light, type: number, description: performance in the dark}
    - {name: zoom, type: number, description: how far the lens reaches}
    - {name: weather_sealed, type: boolean, description: keeps out water and dust}
    - {name: video, type: number, description: quality of filming}
    - {name: size, type: number, description: how bulky the body is}
    - {name: ease, type: number, description: how simple it is to operate}
reasons:
  I print posters: resolution+
  I crop heavily: resolution+
  I want every detail pin sharp: resolution+
  I shoot gigs in dim clubs: low_light+
  I photograph the Milky Way: low_light+
  My evening pictures always come out grainy: low_light+
  Birds never let me get close: zoom+
  I'm going on safari: zoom+
  I sit at the back of the stadium: zoom+
  I'm always out in the drizzle: weather_sealed+
  It will get splashed on the boat: weather_sealed+
  Desert sand killed my last one: weather_sealed+
  I'm starting a YouTube channel: video+
  I make short movies: video+
  I vlog: video+
  It slips in my jacket pocket: size-
  I travel with hand luggage only: size-
  I don't want to lug a brick around: size-
  I'm a total beginner: ease+
  All those dials scare me: ease+
  I just want to point and shoot: ease+
  Tiny and foolproof: size- ease+
  It survives a storm and gets distant wildlife: weather_sealed+ zoom+
  I film at night a lot: video+ low_light+
  Megapixels are irrelevant, I need it compact: resolution0 size-
  It's a brand I've heard of: ""
  The strap is nice: ""
  I take photos sometimes: ""
