schema:
  name: video games
  features:
    - {name: difficulty, type: number, description: how hard it is to beat}
    - {name: story, type: number, description: quality of the plot}
    - {name: multiplayer, type: boolean, description: can be played with others}
    - {name: length, type: number, description: hours to finish}
    - {name: violence, type: number, description: how much gore it shows}
    - {name: graphics, type: number, description: visual quality}
    - {name: microtransactions, type: boolean, description: sells extras inside the game}
    - {name: platform, type: category, values: [pc, playstation, switch], description: the machine it runs on}
reasons:
  I enjoy dying fifty times to a boss: difficulty+
  I just want to unwind: difficulty-
  A real challenge: difficulty+
  The characters made me cry: story+
  I play for the writing: story+
  It's like a good novel: story+
  It's how I keep up with my mates: multiplayer+
  My girlfriend can join in: multiplayer+
  I prefer to go solo: multiplayer-
  It'll keep me busy all winter: length+
  With a newborn I need something I can complete in a weekend: length-
  A hundred hours of content: length+
  It's for my eight year old: violence-
  Blood makes me queasy: violence-
  No shooting please: violence-
  It looks breathtaking: graphics+
  I want to show off my new GPU: graphics+
  The other is all blocky pixels: graphics+
  I hate loot boxes: microtransactions-
  Pay once and that's it: microtransactions-
  My son ran up a bill on skins: microtransactions-
  I only own a Nintendo: platform+
  It's on Steam: platform+
  I've got a PS5: platform+
  Gorgeous with a gripping narrative: graphics+ story+
  Co-op and family friendly: multiplayer+ violence-
  Brutally tough, no cash shop: difficulty+ microtransactions-
  The trailer dropped yesterday: ""
  I'm bored: ""
  A streamer played it: ""
