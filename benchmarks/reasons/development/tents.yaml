schema:
  name: tents
  features:
    - {name: price, type: number, range: [50, 650], unit: USD, synonyms: [cost], less: [cheap]}
    - {name: weight, type: number, range: [1, 9], unit: kg, more: [heavy], less: [light]}
    - {name: floor_area, type: number, range: [2, 12], synonyms: [space, room], more: [roomy]}
    - {name: peak_height, type: number, range: [80, 220], unit: cm, synonyms: [height, headroom]}
    - {name: number_of_doors, type: number, range: [1, 5], synonyms: [doors]}
    - {name: setup_time, type: number, range: [1, 40], unit: minutes, synonyms: [pitching]}
    - {name: color, type: category, values: [orange, grey, olive], synonyms: [colour]}
    - {name: shape, type: category, values: [dome, tunnel, pyramid]}
reasons:
  cheap tent: price-
  light and roomy: weight- floor_area+
  heavy is good: weight+
  more doors: number_of_doors+
  as few doors as possible: number_of_doors-
  3 doors: number_of_doors?
  roughly 5 kg: weight?
  medium height: peak_height?
  average price, lots of headroom: price? peak_height+
  a low peak height: peak_height-
  short setup time: setup_time-
  less floor area and a lower cost: floor_area- price-
  biggest floor area: floor_area+
  high price, many doors, low weight: price+ number_of_doors+ weight-
  orange: color+
  grey dome: color+ shape+
  I don't like tunnel tents: shape-
  olive is ugly: color-
  because of the shape: shape?
  colour and weight: color? weight?
  the height, the shape and the price: peak_height? shape? price?
  setup time is important: setup_time?
  weight makes no difference to me: weight0
  I don't care about the color, only the space: color0 floor_area?
  doors are irrelevant. I want a pyramid under $150.: number_of_doors0 shape+ price-
  I love a cheap tent but I hate a heavy one: price- weight-
  we are going camping next month and want plenty of room: floor_area+
  I'd like to be able to stand up inside: peak_height+
  it pops up in seconds: setup_time-
  this tent, please: ""
  they are identical: ""
