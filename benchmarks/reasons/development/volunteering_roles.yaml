schema:
  name: volunteering roles
  features:
    - {name: hours, type: number, description: time asked each week}
    - {name: impact, type: number, description: how much good it does}
    - {name: outdoors, type: boolean, description: takes place in the open air}
    - {name: training, type: boolean, description: teaches you new skills}
    - {name: social, type: number, description: how much you work with others}
    - {name: physical, type: number, description: how strenuous it is}
    - {name: flexible, type: boolean, description: you choose your own shifts}
    - {name: expenses, type: boolean, description: travel and meals are reimbursed}
reasons:
  I can only spare a Saturday morning: hours-
  My plate is already full: hours-
  I'm retired and want to fill my days: hours+
  I want to make a real difference: impact+
  It actually changes lives: impact+
  The other felt pointless: impact+
  I'm stuck at a desk all week: outdoors+
  I like mud and sunshine: outdoors+
  I hate being out in the cold: outdoors-
  I'd come away with a certificate: training+
  I want to learn something: training+
  They mentor newcomers: training+
  I'm new in town and want friends: social+
  I'm an introvert: social-
  There's a lovely team: social+
  I have a bad back: physical-
  No heavy lifting at my age: physical-
  It doubles as a workout: physical+
  My schedule changes every week: flexible+
  I can fit it around the school run: flexible+
  I turn up when it suits me: flexible+
  I can't end up out of pocket: expenses+
  They pay my bus fare: expenses+
  Lunch is covered: expenses+
  Meaningful, and I set my own times: impact+ flexible+
  In the fresh air with a nice bunch of people: outdoors+ social+
  Easy on the body and only a small commitment: physical- hours-
  I saw a poster: ""
  My cousin did it: ""
  Why not: ""
