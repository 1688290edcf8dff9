schema:
  name: coworking spaces
  features:
    - {name: day_rate, type: number, description: what a desk costs}
    - {name: quiet, type: number, description: how little background sound there is}
    - {name: meeting_rooms, type: boolean, description: private rooms can be booked}
    - {name: commute, type: number, description: minutes to get there from home}
    - {name: daylight, type: number, description: how much sun comes in}
    - {name: round_the_clock, type: boolean, description: open at all hours}
    - {name: bike_storage, type: boolean, description: a secure place for bicycles}
    - {name: kitchen, type: boolean, description: somewhere to prepare food}
reasons:
  As a freelancer I have to watch every dollar: day_rate-
  My clients pay late so I can't commit to much: day_rate-
  I can't concentrate when people are chatting around me: quiet+
  I record a podcast and the mic picks up everything: quiet+
  I see customers face to face and need a door that shuts: meeting_rooms+
  We do a team planning session every Monday: meeting_rooms+
  I'm not going to spend half my life on the train: commute-
  I could roll out of bed and be there: commute-
  Basements make me depressed: daylight+
  It has huge windows facing south: daylight+
  My colleagues are in Tokyo so I'm up at midnight: round_the_clock+
  I do my best thinking at 2am: round_the_clock+
  I cycle everywhere and my last one got nicked: bike_storage+
  I won't leave my Brompton on the street: bike_storage+
  I bring leftovers and need a microwave: kitchen+
  I like to make my own lunch: kitchen+
  It's bright and airy, and only a ten minute walk from my door: daylight+ commute-
  I need peace to write but I can't pay much for it: quiet+ day_rate-
  Somewhere to lock up my ride and heat up my soup: bike_storage+ kitchen+
  I rarely have visitors, so meeting rooms are wasted on me: meeting_rooms0
  I toured both of them last Thursday: ""
  Honestly the second one just appealed to me more: ""
  The receptionist was wearing a great hat: ""
