schema:
  name: wedding venues
  features:
    - {name: fee, type: number, description: what it costs to hire for the day}
    - {name: capacity, type: number, description: how many guests it holds}
    - {name: catering, type: boolean, description: provides the food}
    - {name: scenery, type: number, description: how beautiful the surroundings are}
    - {name: lodging, type: boolean, description: has bedrooms for an overnight stay}
    - {name: rain_cover, type: boolean, description: offers shelter in bad weather}
    - {name: curfew, type: number, description: the hour at which the music must stop}
    - {name: transit, type: boolean, description: can be reached by public transport}
reasons:
  We don't want to start married life in debt: fee-
  We'd rather put the money towards a house: fee-
  Twelve thousand is more than we have saved: fee-
  We're paying for everything ourselves: fee-
  It's a steal compared with the other: fee-
  My family alone is a hundred and fifty people: capacity+
  We'd have to uninvite half our friends at the other one: capacity+
  The invitation list keeps growing: capacity+
  It's only twelve of us, and a huge hall would feel empty: capacity-
  Everyone can squeeze in: capacity+
  Their chef does a wonderful roast: catering+
  I don't want to organise dinner on top of everything else: catering+
  The tasting menu won us over: catering+
  A three course meal is part of the package: catering+
  Someone else does the cooking: catering+
  The view over the lake took my breath away: scenery+
  The photos will be stunning: scenery+
  Rolling hills and a rose garden: scenery+
  The other one looks onto an industrial estate: scenery+
  Imagine the sunset behind the mountains: scenery+
  People can just stumble upstairs to sleep: lodging+
  Our relatives from abroad won't need a hotel: lodging+
  We'd wake up there the next morning: lodging+
  It comes with a honeymoon suite: lodging+
  Grandma can go and lie down whenever she wants: lodging+
  It's Scotland in October, it will pour: rain_cover+
  I don't want my dress getting soaked: rain_cover+
  There's a marquee in case of a storm: rain_cover+
  I don't want to be checking the forecast all month: rain_cover+
  We need a roof as a plan B: rain_cover+
  We want to dance until dawn: curfew+
  The other place shuts the party down at ten: curfew+
  The band can play as late as we like: curfew+
  Our friends are night owls: curfew+
  I don't want the DJ cut off before midnight: curfew+
  Hardly any of our friends drive: transit+
  It's five minutes from the railway station: transit+
  A bus stops right outside: transit+
  Nobody should need a taxi to get there: transit+
  You can take the tube: transit+
  Gorgeous, and it's within our budget: scenery+ fee-
  Room for all two hundred, and they lay on a buffet: capacity+ catering+
  We can party late and then crash on site: curfew+ lodging+
  It's on the train line and we'd stay dry: transit+ rain_cover+
  Lovely ocean views. Lunch is taken care of too.: scenery+ catering+
  Cheaper, bigger and prettier: fee- capacity+ scenery+
  There are cabins for the cousins and a barn if it drizzles: lodging+ rain_cover+
  The disco goes on till 3am, and the night tram gets people home: curfew+ transit+
  Delicious canapes for not much money: catering+ fee-
  We have a huge crowd coming and they'll all need beds: capacity+ lodging+
  A picturesque vineyard with an indoor option for showers: scenery+ rain_cover+
  It's affordable and near the metro: fee- transit+
  Her parents are paying so we don't care what it costs, we just want a spectacular backdrop: fee0 scenery+
  We'll all be gone by nine anyway, what counts is a good supper: curfew0 catering+
  It's where we met: ""
  My fiancee fell for it: ""
  We flipped a coin: ""
  The manager answered our email first: ""
  I can't put my finger on it: ""
  We're so excited to get married: ""
