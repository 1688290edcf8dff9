schema:
  name: holidays
  features:
    - {name: budget, type: number, description: total cost of the trip}
    - {name: flight_time, type: number, description: hours in the air to get there}
    - {name: temperature, type: number, description: how warm it is}
    - {name: beach, type: boolean, description: is by the sea}
    - {name: culture, type: number, description: museums and historic sites}
    - {name: crime, type: number, description: risk of theft or violence}
    - {name: hiking, type: boolean, description: has trails for walking in nature}
    - {name: english, type: boolean, description: locals speak English}
reasons:
  We just paid for a wedding, so we're watching our spending: budget-
  It's half the price: budget-
  I can't sit on a plane for twelve hours: flight_time-
  Long haul with a baby is a nightmare: flight_time-
  I want to escape the freezing winter: temperature+
  I wilt in the heat: temperature-
  I want sand between my toes: beach+
  We're keen surfers: beach+
  Snorkelling every morning: beach+
  I could spend days in art galleries: culture+
  Ancient ruins and cathedrals are my thing: culture+
  I got mugged last time: crime-
  As a woman on my own I need to feel safe: crime-
  I just bought new boots and want to climb some mountains: hiking+
  Forests, peaks and a backpack: hiking+
  I'm hopeless at foreign languages: english+
  I want to be understood when I order: english+
  Hot and on the coast: temperature+ beach+
  Castles to visit, no pickpockets, and only a short hop away: culture+ crime- flight_time-
  Great trekking for very little money: hiking+ budget-
  No language barrier and plenty of sun: english+ temperature+
  I'm not bothered about the weather, I'm going for the architecture: temperature0 culture+
  I hate beaches: beach-
  It's been on my list for years: ""
  We really need a holiday: ""
  Both look great: ""
  My partner decided: ""
