schema:
  name: backpacks
  features:
    - {name: volume, type: number, description: litres it holds}
    - {name: laptop_sleeve, type: boolean, description: has a padded computer compartment}
    - {name: comfort, type: number, description: how well the straps spread the load}
    - {name: anti_theft, type: boolean, description: has lockable hidden zips}
    - {name: carry_on, type: boolean, description: fits airline cabin limits}
    - {name: toughness, type: number, description: how well the fabric resists wear}
    - {name: recycled, type: boolean, description: made from reused material}
reasons:
  I'm living out of it for three months: volume+
  I only carry a sandwich and a book: volume-
  My MacBook goes everywhere with me: laptop_sleeve+
  I bring my work machine to the office: laptop_sleeve+
  My shoulders were raw after the last trek: comfort+
  I can wear it for ten hours and not notice: comfort+
  I got pickpocketed in Barcelona: anti_theft+
  Nobody can get into it on a crowded metro: anti_theft+
  I refuse to check luggage: carry_on+
  Ryanair won't charge me for it: carry_on+
  It will get dragged over rocks: toughness+
  I want to hand it down to my kids: toughness+
  It's woven from old bottles: recycled+
  I try not to buy virgin plastic: recycled+
  Roomy, yet it goes in the overhead bin: volume+ carry_on+
  Indestructible and thieves can't open it: toughness+ anti_theft+
  Easy on my back with a slot for my notebook PC: comfort+ laptop_sleeve+
  I lost my old one: ""
  There's a little logo on the front: ""
  Can't remember why: ""
