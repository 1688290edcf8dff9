schema:
  name: coffees
  features:
    - {name: kenya, type: boolean}
    - {name: brazil, type: boolean}
    - {name: colombia, type: boolean}
    - {name: sumatra, type: boolean}
    - {name: acidity, type: number, range: [0, 10]}
    - {name: bitterness, type: number, range: [0, 10]}
    - {name: bag_size, type: number, range: [100, 1000], unit: grams}
    - {name: price, type: number, range: [4, 36], unit: USD}
  exclusive: {origin: [kenya, brazil, colombia, sumatra]}
reasons:
  kenya: kenya+
  give me brazil: brazil+
  colombia is my favourite: colombia+
  no sumatra: sumatra-
  I can't stand Brazil: brazil-
  I enjoy Kenya and Sumatra: kenya+ sumatra+
  Colombia beats Kenya: colombia+ kenya-
  Sumatra good, Colombia bad: sumatra+ colombia-
  I don't care about Kenya: kenya0
  avoid Kenya and Brazil: kenya- brazil-
  sumatra coffee with low acidity: sumatra+ acidity-
  high bitterness: bitterness+
  less bitterness, more acidity: bitterness- acidity+
  moderate acidity: acidity?
  bitterness matters most: bitterness?
  a large bag size from colombia: bag_size+ colombia+
  cheapest brazil: price- brazil+
  about 20 dollars: price?
  a pricey one: price+
  price doesn't matter, I want kenya with little bitterness: price0 kenya+ bitterness-
  acidity is not important: acidity0
  good morning, a small bag size would suit me: bag_size-
  sour coffee hurts my stomach: acidity-
  I drink two cups a day: ""
  surprise me: ""
