name: laptops
description: choosing a laptop
features:
  - name: price
    type: number
    description: what it costs
    range: [400, 2400]
    unit: USD
    synonyms: [cost, budget, money]
    more: [expensive, pricey]
    less: [cheap, affordable]
  - name: battery
    type: number
    description: how long it runs on one charge
    range: [4, 20]
    unit: hours
    synonyms: [battery life, charge]
    more: [lasts all day, lasts longer]
  - name: weight
    type: number
    description: how heavy it is to carry
    range: [0.9, 2.7]
    unit: kg
    more: [heavy, bulky]
    less: [light, portable]
  - name: memory
    type: number
    description: how much RAM it has
    range: [8, 64]
    unit: GB
    synonyms: [ram]
  - name: touchscreen
    type: boolean
    description: whether the screen responds to touch
    synonyms: [touch screen, touch]
  - name: finish
    type: category
    description: the colour of the case
    values: [silver, black, blue]
    synonyms: [colour, color]
