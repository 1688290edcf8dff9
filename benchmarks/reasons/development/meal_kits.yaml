schema:
  name: meal kits
  features:
    - {name: prep_time, type: number, description: minutes to cook}
    - {name: vegetarian, type: boolean, description: offers meat-free dishes}
    - {name: portion, type: number, description: amount of food per serving}
    - {name: packaging, type: number, description: how much waste it comes in}
    - {name: variety, type: number, description: number of recipes to choose from}
    - {name: calories, type: number, description: energy per meal}
    - {name: gluten_free, type: boolean, description: has options without wheat}
    - {name: skip, type: boolean, description: you can pause deliveries}
reasons:
  I get home at eight exhausted: prep_time-
  Dinner's on the table in a flash: prep_time-
  I haven't got an hour to chop things: prep_time-
  I don't eat animals: vegetarian+
  My daughter went vegan: vegetarian+
  Lots of tofu and lentils: vegetarian+
  I have two teenage boys: portion+
  I was still hungry after the other: portion+
  There are leftovers for lunch: portion+
  All that plastic makes me feel guilty: packaging-
  My bin overflows: packaging-
  Every clove in its own sachet is ridiculous: packaging-
  I get bored eating the same thing: variety+
  Thai one night and Mexican the next: variety+
  The menu changes weekly: variety+
  I'm trying to lose ten pounds: calories-
  My doctor told me to slim down: calories-
  I'm bulking: calories+
  I'm coeliac: gluten_free+
  Bread and pasta make me ill: gluten_free+
  My son can't have flour: gluten_free+
  I'm often out of town: skip+
  Some weeks I don't need a box: skip+
  No penalty for taking a break: skip+
  Fast, filling and plant based: prep_time- portion+ vegetarian+
  Good for my diet with less rubbish to throw out: calories- packaging-
  Always something new and I can put it on hold: variety+ skip+
  I had a voucher from a friend: ""
  The box is green: ""
  I do like eating: ""
