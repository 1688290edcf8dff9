schema:
  name: train journeys
  features:
    - {name: duration, type: number, description: hours from start to finish}
    - {name: changes, type: number, description: times you must switch trains}
    - {name: fare, type: number, description: ticket price}
    - {name: departure, type: number, description: how late in the day it leaves}
    - {name: dining_car, type: boolean, description: food is served on board}
    - {name: scenery, type: number, description: how beautiful the route is}
    - {name: legroom, type: number, description: space between seats}
    - {name: sockets, type: boolean, description: power at each seat}
reasons:
  I want to get there as soon as humanly possible: duration-
  Nine hours in a seat would finish me: duration-
  I've got two suitcases and don't fancy running across platforms: changes-
  It goes straight through: changes-
  I'm travelling on a student loan: fare-
  Forty quid versus a hundred and ten: fare-
  I am not a morning person: departure+
  I have to be there for a nine o'clock start: departure-
  I won't have time to eat beforehand: dining_car+
  A hot meal and a glass of wine on the way: dining_car+
  It winds through the Alps: scenery+
  I like staring out of the window at the coast: scenery+
  I'm six foot five: legroom+
  My knees were jammed against the table last time: legroom+
  I'll be on my laptop the whole way: sockets+
  My phone is always about to die: sockets+
  It's direct and I get a lie-in: changes- departure+
  Lovely views, and I can stretch out: scenery+ legroom+
  Slower, but it saves me a lot of money: fare-
  I can plug in and grab a sandwich: sockets+ dining_car+
  I'm visiting my aunt: ""
  Trains are trains: ""
  That one, please: ""
