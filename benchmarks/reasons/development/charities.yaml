schema:
  name: charities
  features:
    - {name: overhead, type: number, description: share spent on administration}
    - {name: transparency, type: number, description: how openly it reports}
    - {name: evidence, type: number, description: proof that its work helps}
    - {name: local, type: boolean, description: works in my own area}
    - {name: tax_deductible, type: boolean, description: gifts reduce your tax}
    - {name: religious, type: boolean, description: is run by a faith group}
    - {name: mailings, type: number, description: how often it asks for more}
    - {name: urgency, type: number, description: how pressing the need is}
reasons:
  I want my money to reach people and not pay executives: overhead-
  Ninety five cents of each dollar goes to the cause: overhead-
  They publish every receipt: transparency+
  I can see exactly where it went: transparency+
  It's backed by randomised trials: evidence+
  Independent studies show real results: evidence+
  Charity begins at home: local+
  It's the food bank in our town: local+
  I can write it off: tax_deductible+
  My accountant says I'll get some back from the IRS: tax_deductible+
  It's part of our church's mission: religious+
  I don't want aid to come with a sermon: religious-
  The last one buried me in begging letters: mailings-
  They don't pester you: mailings-
  People are starving right now: urgency+
  The earthquake victims can't wait: urgency+
  Lean, and open about its books: overhead- transparency+
  It's secular and proven to work: religious- evidence+
  They help my neighbours and leave me alone afterwards: local+ mailings-
  I give something every Christmas: ""
  A colleague is running a marathon: ""
  They're all good causes: ""
