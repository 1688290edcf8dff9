schema:
  name: winter coats
  features:
    - {name: warmth, type: number, description: how well it insulates}
    - {name: rainproof, type: boolean, description: sheds water}
    - {name: pockets, type: number, description: places to put things}
    - {name: animal_free, type: boolean, description: "no down, fur or leather"}
    - {name: smartness, type: number, description: how elegant it looks}
    - {name: machine_wash, type: boolean, description: can be cleaned at home}
    - {name: fair_labour, type: boolean, description: made by well treated workers}
    - {name: color, type: category, values: [navy, red, beige], description: its shade}
reasons:
  It hits minus thirty here: warmth+
  I'm always freezing: warmth+
  I stand at bus stops in January: warmth+
  I got soaked through last time: rainproof+
  Scottish weather: rainproof+
  I never carry an umbrella: rainproof+
  I don't carry a handbag: pockets+
  Room for keys, phone and gloves: pockets+
  Somewhere for my hands: pockets+
  I'm vegan: animal_free+
  No geese should suffer for me: animal_free+
  Cruelty is a dealbreaker: animal_free+
  I wear it over a suit to meet clients: smartness+
  The other makes me look like a marshmallow: smartness+
  Very chic: smartness+
  Dry cleaners are a hassle: machine_wash+
  I spill things constantly: machine_wash+
  I can chuck it in with the laundry: machine_wash+
  No sweatshops: fair_labour+
  The sewers get a living wage: fair_labour+
  I care who stitched it: fair_labour+
  Dark blue goes with everything: color+
  I want a scarlet one: color+
  Anything but tan: color-
  Toasty and stays dry in a downpour: warmth+ rainproof+
  Stylish, in navy: smartness+ color+
  Ethically sewn with synthetic filling: fair_labour+ animal_free+
  Looks are beside the point when it's this cold: smartness0 warmth+
  My old one is ancient: ""
  I tried it on: ""
  My sister picked: ""
