schema:
  name: houseplants
  features:
    - {name: light_needs, type: number, description: how much sun it requires}
    - {name: watering, type: number, description: how often it needs a drink}
    - {name: toxic, type: boolean, description: poisonous if eaten}
    - {name: height, type: number, description: how tall it grows}
    - {name: flowers, type: boolean, description: it blooms}
    - {name: scent, type: number, description: how fragrant it is}
reasons:
  My room faces north: light_needs-
  It's going in a windowless bathroom: light_needs-
  It will sit on a blazing south sill: light_needs+
  I'm away for weeks at a time: watering-
  I forget about them: watering-
  Basically a cactus: watering-
  My cat chews everything: toxic-
  The baby puts leaves in her mouth: toxic-
  Safe for the puppy: toxic-
  I want to fill an empty corner up to the ceiling: height+
  It has to sit on a shelf: height-
  Something for my desk: height-
  I want a splash of colour in spring: flowers+
  I love blossoms: flowers+
  Pollen makes me sneeze: flowers-
  It perfumes the whole room: scent+
  Smells like jasmine: scent+
  Strong odours give me migraines: scent-
  Survives neglect and a dark hallway: watering- light_needs-
  Pretty petals and it won't harm the kitten: flowers+ toxic-
  Huge and sweet smelling: height+ scent+
  The pot is cute: ""
  It reminded me of my aunt: ""
  I wanted a plant: ""
