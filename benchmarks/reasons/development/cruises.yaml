schema:
  name: cruises
  features:
    - {name: duration, type: number, description: nights at sea}
    - {name: ports, type: number, description: number of places visited}
    - {name: balcony, type: boolean, description: cabin has a private veranda}
    - {name: all_inclusive, type: boolean, description: drinks and tips are in the fare}
    - {name: adults_only, type: boolean, description: no children on board}
    - {name: entertainment, type: number, description: shows and music}
    - {name: stability, type: number, description: how little the ship rolls}
    - {name: dress_code, type: number, description: how formal it is}
reasons:
  I only get a week off: duration-
  We want to be gone a whole month: duration+
  A short taster is enough: duration-
  A new city every morning: ports+
  I want to see as much as possible: ports+
  The other hardly stops anywhere: ports+
  Coffee outside our room watching the waves: balcony+
  I'd feel trapped in an inside cabin: balcony+
  Our own spot for sunsets: balcony+
  No nasty bill at the end: all_inclusive+
  Unlimited cocktails: all_inclusive+
  I can leave my wallet in the safe: all_inclusive+
  No screaming kids by the pool: adults_only+
  We're bringing the grandchildren: adults_only-
  I'm a teacher and need a break from them: adults_only+
  There's a cabaret every night: entertainment+
  We love a live band and a dance floor: entertainment+
  Comedians and a casino: entertainment+
  I get seasick: stability+
  My stomach can't take swell: stability+
  You barely feel it move: stability+
  I'm not packing a tuxedo: dress_code-
  I love getting out the ball gown: dress_code+
  Shorts at dinner please: dress_code-
  Grown-ups only with an open bar: adults_only+ all_inclusive+
  Lots of islands in just a few days: ports+ duration-
  Casual, and I won't be queasy: dress_code- stability+
  It's our anniversary: ""
  The brochure was glossy: ""
  The agent suggested it: ""
