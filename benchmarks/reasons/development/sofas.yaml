schema:
  name: sofas
  features:
    - {name: price, type: number}
    - {name: comfort, type: number}
    - {name: width, type: number}
    - {name: delivery_time, type: number}
    - {name: washable, type: boolean}
    - {name: material, type: category, values: [leather, velvet, linen]}
    - {name: warranty, type: number}
reasons:
  the cheaper one: price-
  way too expensive otherwise: price-
  i'm skint: price-
  you just sink into it: comfort+
  soft and cosy for naps: comfort+
  the other was hard as a rock: comfort+
  it has to be narrow to get through our door: width-
  long enough to stretch across the whole wall: width+
  it ships tomorrow: delivery_time-
  we can't wait three months for it to arrive: delivery_time-
  the covers go in the machine: washable+
  my kids spill juice on everything: washable+
  i love the smell of real hide: material+
  no velvet: material-
  the fabric is what decided it: material?
  guaranteed for ten years: warranty+
  they'll replace it if it breaks: warranty+
  comfy and cheap: comfort+ price-
  leather, wide, fast delivery: material+ width+ delivery_time-
  stains come right out and it's here by friday: washable+ delivery_time-
  price is no issue, comfort is everything: price0 comfort+
  don't need a warranty: warranty0
  not linen but must be washable: material- washable+
  around 800 dollars: price?
  my wife chose: ""
  nice sofa: ""
  ok: ""
  no idea really: ""
