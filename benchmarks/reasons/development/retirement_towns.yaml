schema:
  name: retirement towns
  features:
    - {name: climate, type: number, description: how warm it is through the year}
    - {name: cost_of_living, type: number, description: how dear daily life is}
    - {name: healthcare, type: number, description: access to doctors and hospitals}
    - {name: walkability, type: number, description: how much can be reached on foot}
    - {name: culture, type: number, description: "theatres, museums and concerts"}
    - {name: family_distance, type: number, description: how far from our children}
    - {name: coast, type: boolean, description: is by the sea}
    - {name: golf, type: boolean, description: has a course}
reasons:
  I never want to shovel snow again: climate+
  I wilt above twenty five degrees: climate-
  Our pension would go twice as far: cost_of_living-
  We're on a fixed income: cost_of_living-
  With my heart condition I need a cardiologist close by: healthcare+
  At our age you think about the nearest ER: healthcare+
  I'll have to give up my licence soon: walkability+
  The baker and the library are a stroll away: walkability+
  We can't live without the opera: culture+
  There's a gallery opening every week: culture+
  I want to see the grandkids grow up: family_distance-
  Our daughter would be twenty minutes away: family_distance-
  I dream of waking up to the waves: coast+
  My husband wants to keep his sailboat: coast+
  I plan to play eighteen holes a day: golf+
  I'm working on my handicap: golf+
  Sunny all year and right on the beach: climate+ coast+
  Good clinics, and we wouldn't need a car: healthcare+ walkability+
  It's near our son, and our savings will last: family_distance- cost_of_living-
  Neither of us plays golf so that's no draw: golf0
  We stop working next year: ""
  We drove through it once: ""
  It simply feels like us: ""
