schema:
  name: skincare creams
  features:
    - {name: spf, type: number, description: protection from the sun}
    - {name: hydration, type: number, description: how well it moisturises}
    - {name: gentleness, type: number, description: how unlikely it is to irritate}
    - {name: fragrance, type: boolean, description: is perfumed}
    - {name: greasiness, type: number, description: how oily it feels}
    - {name: anti_ageing, type: number, description: effect on wrinkles}
    - {name: cruelty_free, type: boolean, description: not tested on animals}
    - {name: price, type: number, description: cost of a jar}
reasons:
  I'm a redhead who works outside: spf+
  Melanoma runs in my family: spf+
  My face flakes all winter: hydration+
  My hands are cracked and tight: hydration+
  I have eczema: gentleness+
  Most products bring me out in a rash: gentleness+
  I don't want to smell like a florist: fragrance-
  The rose scent is lovely: fragrance+
  It soaks right in: greasiness-
  I hate looking shiny: greasiness-
  I'm starting to see crow's feet: anti_ageing+
  I'd like to look ten years younger: anti_ageing+
  No bunnies were harmed: cruelty_free+
  I can't support what they do to lab rabbits: cruelty_free+
  Eighty dollars for a tiny pot is a joke: price-
  The drugstore one leaves me change: price-
  It blocks UV and doesn't sting: spf+ gentleness+
  Smooths my lines without leaving a film: anti_ageing+ greasiness-
  Unscented and inexpensive: fragrance- price-
  An influencer was talking about it: ""
  The tube is pink: ""
  I ran out of the old one: ""
