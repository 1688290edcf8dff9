schema:
  name: breakfast cereals
  features:
    - {name: sugar, type: number, description: grams of sweetener in a serving}
    - {name: protein, type: number, description: grams of protein in a serving}
    - {name: gluten_free, type: boolean, description: contains no wheat}
    - {name: organic, type: boolean, description: grown without pesticides}
    - {name: nuts, type: boolean, description: contains nuts}
    - {name: price, type: number, description: cost of a box}
    - {name: brand, type: category, values: [Sunfield, Oakmill, store brand]}
    - {name: calories, type: number, description: energy in a serving}
reasons:
  I'm diabetic: sugar-
  My dentist told me off about cavities: sugar-
  I have a sweet tooth: sugar+
  I'm trying to build muscle: protein+
  Good after lifting weights: protein+
  I have coeliac disease: gluten_free+
  Bread and barley upset my stomach: gluten_free+
  I don't want chemicals sprayed on my food: organic+
  All natural farming matters to me: organic+
  My daughter has a peanut allergy: nuts-
  I love almonds and pecans: nuts+
  It was on special offer: price-
  Feeding six on one wage isn't easy: price-
  I always buy Oakmill: brand+
  Never Sunfield again: brand-
  I'm on a diet: calories-
  I want to slim down before summer: calories-
  Not too sweet, and it's good value: sugar- price-
  Less fattening, with crunchy hazelnuts: calories- nuts+
  High protein, low sugar, no nuts: protein+ sugar- nuts-
  I don't count calories and the brand is irrelevant: calories0 brand0
  The box has a tiger on it: ""
  I eat cereal every day: ""
  They're equal: ""
  Why not: ""
