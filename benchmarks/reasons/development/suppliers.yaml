schema:
  name: suppliers
  features:
    - {name: unit_cost, type: number, description: price for each part}
    - {name: lead_time, type: number, description: weeks from order to delivery}
    - {name: defect_rate, type: number, description: share of parts that are faulty}
    - {name: minimum_order, type: number, description: smallest quantity they will sell}
    - {name: capacity, type: number, description: how much they can produce}
    - {name: certified, type: boolean, description: meets ISO and legal standards}
    - {name: customisation, type: number, description: how far they adapt the product}
    - {name: payment_terms, type: number, description: days of credit given}
    - {name: domestic, type: boolean, description: based in our own country}
reasons:
  Our margins are razor thin: unit_cost-
  Finance told us to cut spending by ten percent: unit_cost-
  Our line stops if we wait a month for stock: lead_time-
  They ship within days: lead_time-
  We had to recall a whole batch because of the last vendor: defect_rate-
  Every piece passes inspection: defect_rate-
  We're a tiny startup and only need fifty: minimum_order-
  I don't want a warehouse full of spares: minimum_order-
  We expect to triple next year and they can keep up: capacity+
  They can handle the holiday rush: capacity+
  Our auditors would never sign off on the other: certified+
  We're in a regulated industry: certified+
  They'll build to our own drawings: customisation+
  Off the shelf doesn't fit our needs: customisation+
  Cash flow is tight until our customers pay us: payment_terms+
  Net ninety helps a lot: payment_terms+
  No customs or tariffs to deal with: domestic+
  We want to say Made in Canada: domestic+
  Bespoke parts, turned around quickly: customisation+ lead_time-
  They're compliant and can scale with us: certified+ capacity+
  Not the cheapest, but nothing arrives broken: defect_rate-
  Small batches from a factory down the road: minimum_order- domestic+
  Their rep took us to lunch: ""
  The board meets on Tuesday: ""
  We had to choose one: ""
