schema:
  name: cars
  features:
    - {name: price, type: number, description: the amount paid to buy it}
    - {name: fuel_economy, type: number, description: miles it goes on a gallon}
    - {name: safety, type: number, description: crash test rating}
    - {name: seats, type: number, description: how many people it carries}
    - {name: cargo, type: number, description: room for luggage in the back}
    - {name: horsepower, type: number, description: how strong the engine is}
    - {name: four_wheel_drive, type: boolean, description: grips on rough or slippery ground}
    - {name: reliability, type: number, description: how rarely it needs repairs}
    - {name: color, type: category, values: [red, black, white], description: the paint}
reasons:
  I don't want to take out a loan: price-
  It's a bargain: price-
  My savings only stretch so far: price-
  Gas is killing me these days: fuel_economy+
  I hate stopping at the pump every other day: fuel_economy+
  The other one is a real guzzler: fuel_economy+
  I was in a bad accident last year: safety+
  My teenager is learning to drive and I want her protected: safety+
  It has airbags everywhere: safety+
  We have four children: seats+
  I take half the football team to practice: seats+
  The grandparents ride with us on Sundays: seats+
  My drum kit has to go in the trunk: cargo+
  We bring a stroller and three suitcases everywhere: cargo+
  I like to go fast: horsepower+
  The other one felt sluggish when overtaking: horsepower+
  We get a lot of snow up here: four_wheel_drive+
  The track to our farm is all mud: four_wheel_drive+
  I'm on first name terms with my mechanic and I'm sick of it: reliability+
  My last one broke down every month: reliability+
  I've always wanted a crimson one: color+
  Anything but white: color-
  Cheap to fill up and it will never leave me stranded: fuel_economy+ reliability+
  The whole family fits, and so does our camping gear: seats+ cargo+
  Quick off the line but still affordable: horsepower+ price-
  Icy roads scare me and I want to survive a collision: four_wheel_drive+ safety+
  Black, powerful and dependable: color+ horsepower+ reliability+
  Safety first, then price: safety+ price?
  Speed means nothing to me. I want to burn less petrol.: horsepower0 fuel_economy+
  Any color will do: color0
  To be honest I'm not a car person, I only need it to keep running for ten years: reliability+
  The dealer was nice to me: ""
  It's the car I prefer: ""
  I don't know: ""
  My gut says the second: ""
  The radio is easy to use: ""
