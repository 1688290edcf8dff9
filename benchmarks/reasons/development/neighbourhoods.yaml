schema:
  name: neighbourhoods
  features:
    - {name: crime, type: number, description: offences per resident}
    - {name: schools, type: number, description: quality of local education}
    - {name: transit, type: number, description: bus and rail connections}
    - {name: nightlife, type: number, description: bars and clubs}
    - {name: parks, type: number, description: green space}
    - {name: air_quality, type: number, description: how clean the air is}
    - {name: flood_risk, type: number, description: chance of being under water}
    - {name: community, type: number, description: how friendly the residents are}
reasons:
  I want to walk home at night without fear: crime-
  We were burgled twice: crime-
  You can leave the door unlocked: crime-
  Our eldest starts kindergarten next year: schools+
  The teachers there are excellent: schools+
  It's in the catchment for the best academy: schools+
  I don't drive: transit+
  The metro is on the doorstep: transit+
  We sold the car: transit+
  I like to go out dancing: nightlife+
  There's always somewhere for a late drink: nightlife+
  I'm too old for drunks under my window: nightlife-
  I need trees around me: parks+
  Somewhere to jog and throw a ball: parks+
  Picnics on the grass: parks+
  My son has asthma: air_quality+
  The other is next to the motorway fumes: air_quality+
  No smog: air_quality+
  The river burst its banks there last winter: flood_risk-
  It's up on high ground: flood_risk-
  I never want to see sandbags again: flood_risk-
  People say hello in the street: community+
  I don't want to be lonely: community+
  They hold block parties: community+
  Safe streets and a tram stop: crime- transit+
  Leafy, with neighbours who look out for each other: parks+ community+
  Good for the kids' learning and their lungs: schools+ air_quality+
  Pubs don't matter to me any more: nightlife0
  I grew up near there: ""
  The name sounds posh: ""
  It felt right: ""
