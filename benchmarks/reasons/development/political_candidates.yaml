schema:
  name: political candidates
  features:
    - {name: experience, type: number, description: years in public office}
    - {name: honesty, type: number, description: how truthful they are}
    - {name: taxes, type: number, description: how much they would have people pay}
    - {name: environment, type: number, description: commitment to protecting nature}
    - {name: healthcare, type: number, description: support for public medicine}
    - {name: policing, type: number, description: toughness on crime}
    - {name: age, type: number, description: how old they are}
    - {name: local, type: boolean, description: lives in the district}
reasons:
  She has run a state before and knows how things get done: experience+
  I want an outsider for once: experience-
  The other one has been caught lying again and again: honesty+
  I believe what he says: honesty+
  The government takes enough of my paycheck: taxes-
  The rich should contribute more: taxes+
  The planet is burning and she gets it: environment+
  He'll stop the drilling: environment+
  Nobody should go bankrupt from getting cancer: healthcare+
  She promised more nurses: healthcare+
  Our streets aren't safe any more: policing+
  He'll lock up the dealers: policing+
  We need a new generation: age-
  I won't vote for an eighty year old: age-
  She grew up two streets from here: local+
  He's one of us and not parachuted in: local+
  A straight talker who will fund the hospitals: honesty+ healthcare+
  She's young and serious about climate change: age- environment+
  More cops and less out of my wages: policing+ taxes-
  The election is next month: ""
  I always vote: ""
  I liked the yard signs: ""
