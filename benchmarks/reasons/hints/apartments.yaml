schema:
  name: apartments
  features:
    - {name: rent, type: number, description: what the flat costs each month}
    - {name: commute, type: number, description: minutes of travel to work}
    - {name: size, type: number, description: floor area in square metres}
    - {name: pets, type: boolean, description: whether animals are allowed}
    - {name: noise, type: number, description: how loud the street and neighbours are}
    - {name: parking, type: boolean, description: comes with a place for a car}
    - {name: daylight, type: number, description: how much natural light the rooms get}
    - {name: laundry, type: boolean, description: has its own washing machine}
reasons:
  I have a dog: pets+
  My two cats are coming with me, no matter what: pets+
  I could never give up my rabbit: pets+
  We are adopting a puppy in the spring: pets+
  The landlord was fine with our old labrador: pets+
  I'm on a student budget: rent-
  Half my paycheck would be gone on the other one: rent-
  We are trying to save for a deposit: rent-
  Money has been tight since I went part time: rent-
  I simply can't afford the second one: rent-
  I could walk to the office from there: commute-
  I'm done with spending two hours a day on the train: commute-
  It's three subway stops from my job: commute-
  I hate sitting in rush hour traffic every morning: commute-
  My shifts start at six, so I have to live close to the hospital: commute-
  We have a baby on the way and need the extra bedroom: size+
  All my furniture has to fit: size+
  The other one felt like a shoebox: size+
  I get claustrophobic in cramped places: size+
  There are five of us and we'd be on top of each other: size+
  I'm a very light sleeper: noise-
  The other one is right above a nightclub: noise-
  I need peace and quiet to write: noise-
  You could hear every word through those walls: noise-
  Sirens and honking all night would drive me mad: noise-
  I don't want to circle the block every evening looking for a spot: parking+
  My truck needs to go somewhere: parking+
  It has a garage: parking+
  I drive everywhere and I'm sick of getting tickets: parking+
  We own two vehicles: parking+
  My plants need sun: daylight+
  Basements make me depressed: daylight+
  Those big south-facing windows sold me: daylight+
  The other one was dark and gloomy even at noon: daylight+
  I love waking up to a bright bedroom: daylight+
  I'm tired of hauling dirty clothes down the road: laundry+
  No more hoarding quarters for the dryer: laundry+
  With cloth nappies we do a load every day: laundry+
  My scrubs have to be cleaned after each shift: laundry+
  I refuse to spend Sundays at the launderette: laundry+
  It's cheaper, and my beagle is welcome: rent- pets+
  Close to my office and lots of sunshine: commute- daylight+
  I need somewhere for the van and I can't stand hearing traffic: parking+ noise-
  Roomy enough for the kids without breaking the bank: size+ rent-
  I can bike to the lab in ten minutes, plus there's a washer and dryer: commute- laundry+
  It's a calm cul-de-sac. It also has a driveway.: noise- parking+
  My parrot can come, it's bright, and it's within my means: pets+ daylight+ rent-
  We wanted a spare room for guests and a shorter drive to the plant: size+ commute-
  The kitten needs a home too, and I don't earn much: pets+ rent-
  Sunny, spacious and silent at night: daylight+ size+ noise-
  I'd like to wash my sheets at home and keep my Honda off the road: laundry+ parking+
  I work nights and sleep days, so the building site next door rules the other out: noise-
  Money is no object, I just want to be near the office: rent0 commute-
  I don't own a car, but I do have a hamster: parking0 pets+
  I just had a good feeling about it: ""
  My sister told me to take this one: ""
  Honestly it was a coin toss: ""
  The agent was friendly: ""
  Both seemed fine to me: ""
  I liked the colour of the front door: ""
