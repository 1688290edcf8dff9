schema:
  name: personal trainers
  features:
    - {name: session_price, type: number, description: charge per hour}
    - {name: strictness, type: number, description: how hard they push you}
    - {name: home_visits, type: boolean, description: comes to your house}
    - {name: nutrition, type: boolean, description: gives diet plans}
    - {name: injury_knowledge, type: number, description: skill at rehabilitation}
    - {name: flexibility, type: number, description: how easily sessions can be moved}
    - {name: gender, type: category, values: [woman, man], description: whether they are female or male}
reasons:
  I can only spare thirty a week: session_price-
  The other one charges like a surgeon: session_price-
  I need a drill sergeant or I slack off: strictness+
  Being yelled at makes me quit: strictness-
  I'm too self-conscious for a public gym: home_visits+
  She brings the weights to my living room: home_visits+
  My real problem is what I eat: nutrition+
  He writes out my meals too: nutrition+
  I'm coming back from a torn ACL: injury_knowledge+
  She used to be a physio and understands my shoulder: injury_knowledge+
  I'm on call and often cancel last minute: flexibility+
  He doesn't mind rescheduling: flexibility+
  I'd be more at ease with a lady: gender+
  I'd prefer a guy: gender+
  Tough love plus advice on food: strictness+ nutrition+
  She comes to me and works around my rota: home_visits+ flexibility+
  Careful with my bad knee, for a modest fee: injury_knowledge+ session_price-
  New year, new me: ""
  His profile photo was nice: ""
  I messaged both and picked one: ""
