schema:
  name: care homes
  features:
    - {name: staffing, type: number, description: carers per resident}
    - {name: dementia_unit, type: boolean, description: specialist memory care}
    - {name: activities, type: number, description: how much there is to do}
    - {name: garden, type: boolean, description: has outdoor space}
    - {name: food, type: number, description: quality of the meals}
    - {name: proximity, type: number, description: how near it is to family}
    - {name: weekly_fee, type: number, description: what it charges}
    - {name: private_room, type: boolean, description: a bedroom that is not shared}
reasons:
  Someone comes straight away when she rings: staffing+
  He shouldn't be left alone for hours: staffing+
  The other place seemed short handed: staffing+
  Mum has Alzheimer's: dementia_unit+
  Dad wanders and forgets where he is: dementia_unit+
  She no longer recognises us: dementia_unit+
  He'd go mad staring at a TV all day: activities+
  There's bingo, choir and outings: activities+
  She needs to be kept busy: activities+
  She has always loved her roses: garden+
  He needs fresh air: garden+
  Somewhere to sit in the sun: garden+
  They have a real chef: food+
  He's lost weight because he won't eat slop: food+
  Lunch smelled delicious: food+
  I can pop in after work: proximity+
  I don't want a two hour drive to visit: proximity+
  It's ten minutes from my sister: proximity+
  Her savings would be gone in a year: weekly_fee-
  We'd have to sell the house for the other: weekly_fee-
  The council allowance covers it: weekly_fee-
  She values her own space: private_room+
  He couldn't bear a roommate: private_room+
  A door she can close: private_room+
  Near us and within our means: proximity+ weekly_fee-
  Tasty dinners, a lawn, and plenty going on: food+ garden+ activities+
  Lots of nurses who understand memory loss: staffing+ dementia_unit+
  It's a hard decision: ""
  The manager is called Sue: ""
  My brother preferred it: ""
