schema:
  name: daycare centres
  features:
    - {name: ratio, type: number, description: children per carer}
    - {name: closing_time, type: number, description: how late you can collect}
    - {name: meals, type: boolean, description: lunch and snacks are provided}
    - {name: playground, type: boolean, description: has an outside play area}
    - {name: curriculum, type: number, description: how much teaching there is}
    - {name: security, type: number, description: how well the entrance is controlled}
    - {name: fees, type: number, description: monthly charge}
    - {name: updates, type: boolean, description: sends parents photos and messages}
reasons:
  I want someone to notice when she's upset: ratio-
  One adult for twelve toddlers can't be right: ratio-
  My shifts often run past seven: closing_time+
  I'm always stuck in traffic at five thirty: closing_time+
  I'd love to stop packing a box every morning: meals+
  They cook for the children on site: meals+
  He needs to run and climb or he won't sleep: playground+
  They get to dig in the sandpit every day: playground+
  I want her reading before she starts school: curriculum+
  At three they should just be playing: curriculum-
  No stranger could just wander in: security+
  There are cameras and a keypad on the gate: security+
  The other would swallow my whole paycheck: fees-
  With two of them enrolled it really adds up: fees-
  I like to see what he's up to during the day: updates+
  I'm an anxious first-time mum and need to hear how it's going: updates+
  They feed him and stay open until I'm done at the hospital: meals+ closing_time+
  Letters and numbers in the morning, swings in the afternoon: curriculum+ playground+
  Plenty of staff and the doors are always locked: ratio- security+
  She turns two in April: ""
  We looked at a lot of places: ""
  My gut feeling, nothing more: ""
