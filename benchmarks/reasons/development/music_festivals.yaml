schema:
  name: music festivals
  features:
    - {name: lineup, type: number, description: how good the acts are}
    - {name: ticket_price, type: number, description: cost of entry}
    - {name: camping, type: boolean, description: you can sleep on site}
    - {name: toilets, type: number, description: how clean the facilities are}
    - {name: family_friendly, type: boolean, description: welcomes children}
    - {name: size, type: number, description: number of people attending}
    - {name: weather, type: number, description: chance of sunshine}
    - {name: step_free, type: boolean, description: wheelchair users can get around}
reasons:
  Three of my favourite bands are playing: lineup+
  The headliner never tours anymore: lineup+
  I've already blown my summer budget: ticket_price-
  Three hundred for a weekend is too steep: ticket_price-
  I want to crawl to my tent after the last set: camping+
  I'm too old to sleep in a field: camping-
  I still have nightmares about those portaloos: toilets+
  They actually flush: toilets+
  We're taking our five year old: family_friendly+
  There's a kids' zone with face painting: family_friendly+
  I get panicky in a crush: size-
  I love being in a sea of a hundred thousand: size+
  I've had enough of wellies and mud: weather+
  It's in Portugal in July so it won't rain: weather+
  My partner is paraplegic: step_free+
  There are ramps and viewing platforms: step_free+
  Amazing artists, and the little ones can come: lineup+ family_friendly+
  It's small and it'll be hot and dry: size- weather+
  Decent loos matter more to me than who is playing: toilets+
  We go somewhere every year: ""
  My mate has a spare wristband idea: ""
  Not sure, it just sounded fun: ""
