schema:
  name: pizzas
  features:
    - {name: price, type: number, synonyms: [cost, money], more: [expensive], less: [cheap]}
    - {name: diameter, type: number, synonyms: [size], more: [big, large], less: [small]}
    - {name: delivery_time, type: number, synonyms: [wait], more: [slow], less: [fast, quick]}
    - {name: delivery_fee, type: number, synonyms: [delivery charge]}
    - {name: olives, type: boolean}
    - {name: ham, type: boolean}
    - {name: onions, type: boolean}
    - {name: pineapple, type: boolean}
    - {name: crust, type: category, values: [thin, deep, stuffed]}
reasons:
  cheapest: price-
  olives: olives+
  no pineapple: pineapple-
  i love ham: ham+
  large and cheap: diameter+ price-
  ham and onions but never olives: ham+ onions+ olives-
  low delivery fee: delivery_fee-
  shortest delivery time please: delivery_time-
  i hate onions. i like thin crust. price matters too.: onions- crust+ price?
  the small one with olives: diameter- olives+
  i don't care about the cost, just make it fast: price0 delivery_time-
  most expensive one, with pineapple: price+ pineapple+
  size is the most important thing: diameter?
  stuffed crust, short wait, no ham: crust+ delivery_time- ham-
  i prefer a big pizza with a low price. can you pick one for me?: diameter+ price-
  i don't like ham or pineapple: ham- pineapple-
  delivery charge and price are what i look at: delivery_fee? price?
  not deep: crust-
  onions make no difference to me: onions0
  i want a longer delivery time because i'm not home yet: delivery_time+
  pick the second pizza: ""
  same as before: ""
