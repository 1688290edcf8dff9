schema:
  name: laptops
  features:
    - {name: price, type: number, description: what it costs}
    - {name: weight, type: number, description: how heavy it is}
    - {name: battery, type: number, description: hours of use on one charge}
    - {name: storage, type: number, description: disk space for files}
    - {name: graphics, type: number, description: power of the video card}
    - {name: screen_size, type: number, description: diagonal of the display in inches}
    - {name: touchscreen, type: boolean, description: responds to fingers and pens}
reasons:
  I'm broke until the end of term: price-
  It leaves me three hundred dollars for other things: price-
  The other is a rip-off: price-
  I carry it around campus all day: weight-
  My shoulder aches from lugging the old brick: weight-
  I have a bad back: weight-
  There is never an outlet in the lecture hall: battery+
  It has to survive a transatlantic flight without being plugged in: battery+
  My current one dies before lunch: battery+
  I have forty thousand photos: storage+
  I keep having to delete things to make room: storage+
  My whole movie collection has to fit on it: storage+
  I play a lot of games: graphics+
  I do 3D rendering in Blender: graphics+
  It can run Cyberpunk at sixty frames a second: graphics+
  My eyesight is poor and I squint at tiny text: screen_size+
  I like two spreadsheets side by side: screen_size+
  A small display suits me: screen_size-
  I sketch with a stylus: touchscreen+
  I like to tap and swipe as on a tablet: touchscreen+
  I don't want a touchscreen: touchscreen-
  It was on sale and it's light as a feather: price- weight-
  Lasts all day unplugged, and has a terabyte: battery+ storage+
  I'm a gamer on a budget: graphics+ price-
  Good battery, low price, big screen: battery+ price- screen_size+
  I take handwritten notes and I'm rarely near a socket: touchscreen+ battery+
  Work is paying so the cost is irrelevant, but it must be portable: price0 weight-
  I don't care about storage: storage0
  Weight is the main thing for me: weight?
  After thinking about it for a while, I went with the one that is easier on my wallet: price-
  I edit videos for a living, so I need lots of gigabytes: storage+
  My brother has the same one: ""
  This laptop just seems better: ""
  I picked at random: ""
  The keyboard looks cool: ""
  asdf: ""
