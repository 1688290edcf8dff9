schema:
  name: dog breeds
  features:
    - {name: size, type: number, description: how big the adult gets}
    - {name: energy, type: number, description: how much exercise it needs}
    - {name: shedding, type: number, description: how much hair it loses}
    - {name: barking, type: number, description: how vocal it is}
    - {name: trainability, type: number, description: how easily it learns commands}
    - {name: lifespan, type: number, description: years it usually lives}
    - {name: good_with_children, type: boolean, description: gentle around young people}
reasons:
  It should fit in my handbag: size-
  I want a giant: size+
  We live in a tiny studio: size-
  I run marathons and want company: energy+
  I'm a couch potato: energy-
  I can only manage a short walk a day: energy-
  I have allergies: shedding-
  I don't want fur all over the sofa: shedding-
  I hate vacuuming: shedding-
  The neighbours would complain about the racket: barking-
  Yapping drives me up the wall: barking-
  I'd like it to make a noise when strangers come: barking+
  I want one that does what it's told: trainability+
  Clever enough to do tricks: trainability+
  The other breed is famously stubborn: trainability+
  Losing my last one so young broke my heart: lifespan+
  I want it by my side into old age: lifespan+
  We have three toddlers: good_with_children+
  My grandkids visit and pull tails: good_with_children+
  Small, quiet and obedient: size- barking- trainability+
  A hiking partner who is patient with our baby: energy+ good_with_children+
  It doesn't moult and will be around for ages: shedding- lifespan+
  Big or small makes no difference, as long as it's calm: size0 energy-
  Size and shedding: size? shedding?
  Look at that face: ""
  I love dogs: ""
  We had one when I was growing up: ""
  The first one, I guess: ""
