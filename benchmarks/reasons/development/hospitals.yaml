schema:
  name: hospitals
  features:
    - {name: outcomes, type: number, description: how often operations succeed}
    - {name: waiting_list, type: number, description: weeks until treatment}
    - {name: infection_rate, type: number, description: how often patients catch something there}
    - {name: visiting, type: number, description: hours when family may come}
    - {name: single_room, type: boolean, description: you don't share a ward}
    - {name: distance, type: number, description: miles from home}
    - {name: bedside_manner, type: number, description: how kind the staff are}
    - {name: teaching, type: boolean, description: attached to a medical school}
reasons:
  I want the best odds of coming through it: outcomes+
  Their survival figures are the highest in the region: outcomes+
  The pain is too bad to put up with until spring: waiting_list-
  They can operate on Monday: waiting_list-
  My uncle got MRSA at the other one: infection_rate-
  My immune system is weak: infection_rate-
  I want my husband beside me day and night: visiting+
  The children can drop in whenever they like: visiting+
  I can't sleep with strangers coughing next to me: single_room+
  I want some privacy while I recover: single_room+
  My wife doesn't drive so it must be close: distance-
  I'll be going back for checkups every week and it's just down the road: distance-
  The nurses treated me like a person: bedside_manner+
  The other consultant was cold and rude: bedside_manner+
  They're up on the latest research: teaching+
  I don't want students practising on me: teaching-
  Excellent surgeons and a compassionate team: outcomes+ bedside_manner+
  It's nearby and they can fit me in soon: distance- waiting_list-
  Spotless hygiene, and a room to myself: infection_rate- single_room+
  It's for my hip: ""
  I was born there: ""
  I left it to my daughter: ""
