schema:
  name: dentists
  features:
    - {name: wait, type: number, description: days until an appointment}
    - {name: gentleness, type: number, description: how they treat nervous patients}
    - {name: insurance, type: boolean, description: accepts my health plan}
    - {name: weekends, type: boolean, description: open on Saturday and Sunday}
    - {name: experience, type: number, description: years in practice}
    - {name: parking, type: boolean, description: has spaces for patients' cars}
    - {name: languages, type: boolean, description: staff speak more than English}
reasons:
  I'm in agony and can't hold on until next month: wait-
  They can see me tomorrow: wait-
  The other is booked solid till June: wait-
  I'm terrified of the drill: gentleness+
  I faint at needles: gentleness+
  She talks you through it kindly: gentleness+
  They're in network: insurance+
  I don't want to pay out of pocket: insurance+
  My policy covers them: insurance+
  I can't get time off Monday to Friday: weekends+
  My boss won't let me leave during the week: weekends+
  Saturday is my only free day: weekends+
  I don't want someone fresh out of school: experience+
  He has done thousands of these: experience+
  A seasoned pair of hands: experience+
  I'll be driving there: parking+
  I hate circling the block: parking+
  I got a ticket last time: parking+
  My mother only understands Cantonese: languages+
  I explain things better in Spanish: languages+
  We won't need an interpreter: languages+
  A veteran who is good with anxious people: experience+ gentleness+
  I can get in right away and leave the car outside: wait- parking+
  Covered by my plan and open Sundays: insurance+ weekends+
  I take the bus so parking is moot: parking0
  My teeth are fine mostly: ""
  The waiting room has a fish tank: ""
  No real reason: ""
