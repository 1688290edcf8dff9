schema:
  name: bank accounts
  description: Current accounts for personal use
  features:
    - {name: interest, type: number, description: what your savings earn}
    - {name: branches, type: number, description: places where you can be served in person}
    - {name: app, type: number, description: quality of mobile banking}
reasons:
  I want my nest egg to grow: interest+
  Four percent beats inflation: interest+
  A better return on my deposit: interest+
  I like talking to a teller face to face: branches+
  There is one on my high street that I can walk into: branches+
  I do everything on my iPhone: app+
  The other's software keeps crashing: app+
  Higher yield and a slick interface: interest+ app+
  I never visit a branch: branches0
  My father banked there: ""
  The card is a nice shade of blue: ""
  I opened the account last week: ""
  It is raining today: ""
  Good bank: ""
