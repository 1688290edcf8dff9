schema:
  name: credit cards
  features:
    - {name: apr, type: number, description: interest charged on a balance}
    - {name: annual_fee, type: number, description: yearly charge for holding it}
    - {name: rewards, type: number, description: points or cash earned on spending}
    - {name: foreign_use, type: boolean, description: no surcharge abroad}
    - {name: limit, type: number, description: the most you can borrow}
    - {name: approval, type: number, description: how easy it is to be accepted}
    - {name: fraud_protection, type: number, description: how well it guards against theft}
reasons:
  I don't always clear it each month: apr-
  I'm carrying some debt: apr-
  Thirty percent is daylight robbery: apr-
  I refuse to pay just to own a card: annual_fee-
  It's free to keep: annual_fee-
  Ninety five a year for nothing, no thanks: annual_fee-
  I collect air miles: rewards+
  I get two percent back on groceries: rewards+
  I like getting something for my shopping: rewards+
  I'm in Europe every other month: foreign_use+
  I buy things in yen: foreign_use+
  I travel overseas constantly: foreign_use+
  I have a kitchen to pay for: limit+
  I keep maxing out my current one: limit+
  I don't trust myself with too much rope: limit-
  My credit history is a mess: approval+
  I was turned down twice: approval+
  I just moved to this country and have no record: approval+
  My details were stolen last year: fraud_protection+
  I worry about scammers: fraud_protection+
  Somebody cloned my old one: fraud_protection+
  Cashback and nothing to pay yearly: rewards+ annual_fee-
  They take people with bad scores and the rate is low: approval+ apr-
  Safe from hackers and good on holiday in Spain: fraud_protection+ foreign_use+
  I pay in full so the interest is irrelevant: apr0
  It came in the post: ""
  It's shiny metal: ""
  Whichever: ""
