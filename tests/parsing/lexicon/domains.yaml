# Model-written schemas and texts. A reading lists the mentions in order:
# + more, - less, ? matters, 0 indifferent; then =value, @amount, and ! strong or ~ weak.
# Strength is only checked where a reading marks it.
laptops:
  features:
    - {name: price, type: number, range: [300, 3000], unit: USD, synonyms: [cost, budget], more: [expensive], less: [cheap]}
    - {name: batteryLife, type: number, range: [4, 20], unit: hours}
    - {name: screen_size, type: number, range: [11, 17], unit: inches}
    - {name: weight_kg, type: number, range: [0.8, 3]}
    - {name: ram, type: number, range: [4, 64], unit: GB, synonyms: [memory]}
    - {name: storage, type: number, range: [128, 2000], unit: GB}
    - {name: touchscreen, type: boolean}
    - {name: finish, type: category, values: [silver, black, rose gold]}
    - {name: dell, type: boolean}
    - {name: lenovo, type: boolean}
    - {name: apple, type: boolean, synonyms: [mac, macbook]}
  exclusive: {brand: [dell, lenovo, apple]}
  readings:
    negation:
      no touchscreen, cheap: -touchscreen -price
      I don't want a touchscreen or a heavy machine: -touchscreen -weight_kg
      neither Dell nor Lenovo: -dell -lenovo
      not dell, lenovo or apple: -dell -lenovo -apple
      not a dell and lightweight: -dell -weight_kg
      I hate Dell, cheapest one please: -dell -price
      I don't like Dell and want a long battery life: -dell +batteryLife
      it isn't expensive: -price
      not too heavy and not too expensive: -weight_kg -price
      I can't live without a touchscreen: +touchscreen
      I wouldn't buy one without a touchscreen: +touchscreen
      no touchscreen is a dealbreaker: +touchscreen
      a touchscreen is a dealbreaker: -touchscreen
      Lenovo isn't bad: +lenovo
      not only cheap but also light: -price -weight_kg
      I don't think I want a mac: -apple
      no, I want a mac: +apple
      dont like dell dont like lenovo: -dell -lenovo
      love apple hate dell: +apple -dell
      dell is bad lenovo is good: -dell +lenovo
      not enough storage: +storage
      the screen is too small: +screen_size
      the price is too high: -price
      no or little memory: -ram
      too little memory: +ram
      I like Dell too: +dell
      I hate Dell too: -dell
      I don't want to spend a lot: -price
      I want no touchscreen and a mac: -touchscreen +apple
      I don't want a Dell or more memory: -dell -ram
      I have a strong dislike of Dell: -dell!
      no dell no lenovo: -dell -lenovo
      cheap but not a dell: -price -dell
      I can't afford an expensive one: -price
      I don't have much money: -price
      the battery doesn't last long enough: +batteryLife
      it has a touchscreen, which I hate: -touchscreen
      Dell? No thanks.: -dell
    contrast:
      Apple over Dell: +apple -dell
      I like Dell less than Lenovo: -dell +lenovo
      black rather than silver: +finish=black -finish=silver
      rather than a Dell, I'd take a Lenovo: -dell +lenovo
      Lenovo before Dell: +lenovo -dell
      dont want to queue dont want a dell: -dell
      I can live with a Dell: +dell~
      I prefer Lenovo to Dell: +lenovo -dell
      anything but Dell: -dell
      nothing but Apple: +apple
      anything except silver or black: -finish=silver -finish=black
      Lenovo > Dell: +lenovo -dell
      Apple > Lenovo > Dell: +apple -lenovo -dell
      Dell is worse than Lenovo: -dell +lenovo
      I hate Dell more than Lenovo: -dell -lenovo
      battery matters more than price: "?batteryLife! ?price~"
      battery life over price: "?batteryLife ?price"
      the other one was heavier: -weight_kg
      the other one has no touchscreen: +touchscreen
      I'd pick Apple over Dell, Lenovo, and silver: +apple -dell -lenovo +finish=silver
      cheaper, even though it is heavier: -price ?weight_kg~
      I like Apple the most and Dell the least: +apple -dell
      Dell is my least favourite: -dell
    indifference:
      I don't care about price: 0price
      price doesn't matter: 0price
      price is no object: 0price
      weight is not an issue, but the battery is important: 0weight_kg ?batteryLife
      price, weight and storage don't matter: 0price 0weight_kg 0storage
      I love Apple, price and weight are irrelevant: +apple 0price 0weight_kg
      don't care about weight, just make it cheap: 0weight_kg -price
      I couldn't care less about the finish: 0finish
      I don't care for Dell: -dell
      I don't mind the weight: 0weight_kg
      I don't mind paying more: 0price
      I don't need a touchscreen: 0touchscreen
      as for storage, I don't care: 0storage
      any finish is fine: 0finish
      light, regardless of cost: -weight_kg 0price
      I don't care if it's heavy: 0weight_kg
      it doesn't matter how much it costs: 0price
      I don't care whether it is black or silver: 0finish=black 0finish=silver
      nothing matters but price: "?price"
      I only care about price: "?price"
      I don't think weight matters: 0weight_kg
      with or without a touchscreen: 0touchscreen
      cheap, I don't care about anything else: -price
      I care about price but not weight: "?price 0weight_kg"
      battery matters, storage doesn't: "?batteryLife 0storage"
      Price doesn't matter. Neither does weight.: 0price 0weight_kg
      budget is not an issue: 0price
      a touchscreen is not a must: 0touchscreen
      no touchscreen is important to me: -touchscreen
    groups:
      any brand: 0dell 0lenovo 0apple
      it doesn't matter which brand: 0dell 0lenovo 0apple
      the brand doesn't matter: 0dell 0lenovo 0apple
      I love Apple, all the others are bad: +apple -dell -lenovo
      I hate all brands except Apple: -dell -lenovo +apple
      I hate all laptops except Apple: -dell -lenovo +apple
      any brand but Dell: 0lenovo 0apple -dell
      Apple over all the others: +apple -dell -lenovo
      I prefer Apple to other brands: +apple -dell -lenovo
      Dell is my favourite brand: +dell
    degrees:
      bigger screen and longer battery: +screen_size +batteryLife
      less expensive: -price
      the least heavy: -weight_kg
      the lightest, priciest one: -weight_kg +price
      a small cheap one: -screen_size -price
      the lower the price the better: -price
      "storage: the more the better": +storage
      the price should be as low as possible: -price!
      keep the cost down: -price
      it costs less and weighs less: -price -weight_kg
      a lot less memory: -ram
      it is important to have a lot of memory: +ram
      I care more about storage: "?storage"
      price matters most: "?price!"
      better price, better battery: -price +batteryLife
      the battery is terrible: +batteryLife
      a battery that lasts all day: +batteryLife
      I'd pay more for a better battery: "?price +batteryLife"
      more memory and storage: +ram +storage
      half the price: -price
      the pricier options: +price
      mid priced: "?price"
      price: "?price"
      I really love Apple: +apple!
      I slightly prefer black: +finish=black~
      I don't really like Dell: -dell~
      I really don't like Dell: -dell!
      I don't like Dell very much: -dell~
      I don't like Dell at all: -dell!
      a touchscreen would be nice: +touchscreen~
      a touchscreen is a must: +touchscreen!
      very cheap and a bit lighter: -price! -weight_kg~
    amounts:
      under $1,200: -price@1200
      no more than 900 dollars: -price@900
      I don't want to pay more than 1.5k: -price@1500
      around $1500: "?price@1500"
      about $400: -price@400
      between $1000 and $2000: "?price@1500"
      $1000-1400: "?price@1200"
      my budget is $1500: -price@1500
      at least 16GB of RAM and 1 TB storage: +ram@16 ?storage@1000
      16gb+ ram: +ram@16
      10 hours or more: +batteryLife@10
      anything under 1000: -price@1000
      max 2 kg: -weight_kg@2
      under 1500 g: -weight_kg@1.5
      a 17-inch screen: +screen_size@17
      a 17" screen: +screen_size@17
      under €900: -price
      the cheap one: -price
      lighter than 2 kg and cheaper than the other: -weight_kg@2 -price
      ram 16 storage 2000: -ram@16 +storage@2000
      I have 3 kids: ""
    spelling:
      chaep with a good batery: -price +batteryLife
      lenvo, not expensve: +lenovo -price
      touch screen: +touchscreen
      touch-screens: +touchscreen
      I don’t want DELL’s: -dell
      “cheap” — and naïvely, Rosé Gold 😀: -price +finish=rose gold
      it won a prize, so I apply with pride: ""
      a blank sliver of history: ""
      <b>cheap</b> Lenovo: -price +lenovo
      cheap/light: -price -weight_kg
    rambling:
      Hi there! Could you please find me something light? Thanks so much.: -weight_kg
      I don't travel much these days so a big screen is what I'm after: +screen_size
      Not sure, to be honest, but I guess the cheaper one: -price
      I'm a big fan of Lenovo: +lenovo
      I had no idea what to pick this time: ""
    priorities:
      mostly the price, then the weight: "?price! ?weight_kg~"
      price, then weight and storage: "?price! ?weight_kg~ ?storage~"
      I looked at price and weight first. Storage was secondary.: "?price! ?weight_kg! ?storage~"
      price over storage: "?price! ?storage~"
      price > weight > storage: "?price! ?weight_kg~ ?storage~"
      price over a touchscreen: "?price! ?touchscreen~"
      weight matters less than price: "?weight_kg~ ?price!"
      weight was not as important: "?weight_kg~"
      Mainly price. Storage, only if those tied.: "?price! ?storage~"
      If the price was the same, I went by storage: "?price ?storage~"
      I used weight to break ties: "?weight_kg~"
      weight was the third most important: "?weight_kg~"
    accounts:
      Price decided it. I checked the weight. Price again, always.: "?price ?weight_kg ?price"
      I never looked at the price or the weight: 0price 0weight_kg
      I looked at the price: "?price"
      work covers the price, so that doesn't matter: 0price
      things like weight, stickers, and storage don't matter: 0weight_kg 0storage
      the weight and the logo were not important: 0weight_kg
      Weight didn't matter. If it was cheap I took it.: 0weight_kg -price
      I need at least some storage: +storage
flats:
  features:
    - {name: monthly_rent, type: number, range: [500, 2500], unit: EUR}
    - {name: floor_area, type: number, range: [20, 120], unit: m²}
    - {name: commute_minutes, type: number, range: [5, 90]}
    - {name: num_bedrooms, type: number, range: [0, 4]}
    - {name: noise_level, type: number}
    - {name: has_balcony, type: boolean}
    - {name: pets_allowed, type: boolean, description: whether cats and dogs may live there}
    - {name: no_fee, type: boolean}
    - {name: furnished, type: boolean}
    - {name: heating, type: category, values: [gas, electric, heat_pump]}
  readings:
    bare names:
      cheap, quiet and spacious: -monthly_rent -noise_level +floor_area
      lower rent and a shorter commute: -monthly_rent -commute_minutes
      close to work: -commute_minutes
      not too far: -commute_minutes
      a small balcony is fine: +has_balcony
      it has to allow pets: +pets_allowed
      I have a dog: +pets_allowed
      I hate noise: -noise_level
      I hate commuting: -commute_minutes
      no fee: +no_fee
      I hate fees: +no_fee
      unfurnished: -furnished
      more bedrooms, less noise: +num_bedrooms -noise_level
      a heat pump, not gas: +heating=heat_pump -heating=gas
      the heating: "?heating"
      more space: +floor_area
    trade-offs:
      A is a bit more expensive but it has a balcony: "?monthly_rent~ +has_balcony"
      it has a balcony, though it's small: +has_balcony ?floor_area
      noisier but cheaper: "?noise_level -monthly_rent"
      it has fewer bedrooms but it's quiet: "?num_bedrooms -noise_level"
      A has a balcony but B is cheaper: +has_balcony -monthly_rent
      I'd pay more for a balcony: "?monthly_rent~ +has_balcony"
      I won't pay more for a balcony: -monthly_rent ?has_balcony
      I'm willing to pay up to 900 euros: -monthly_rent@900
      despite the long commute: "?commute_minutes"
      I took B although A is cheaper: "?monthly_rent"
      the balcony is worth the extra cost: +has_balcony ?monthly_rent
      the low rent makes up for the noise: -monthly_rent ?noise_level
      I can live with a long commute: "?commute_minutes~"
      I can't live with noise: -noise_level
      I don't mind a long commute: 0commute_minutes
      I'd give up the balcony for a lower rent: "?has_balcony -monthly_rent"
      I won't give up the balcony: +has_balcony
      a long commute is fine as long as it's quiet: "?commute_minutes -noise_level"
      a balcony would be nice if it's cheap: +has_balcony -monthly_rent
      I'd rather have more space than a short commute: +floor_area ?commute_minutes
    descriptions:
      B is noisy and far: "?noise_level ?commute_minutes"
      it costs more: "?monthly_rent"
      the other one is noisy and far: -noise_level -commute_minutes
      the other one is cheaper: "?monthly_rent"
      the other flat has no balcony: +has_balcony
      it has no balcony, which I hate: +has_balcony
      it has no balcony and that's a shame: +has_balcony
      neither the rent nor the commute matters: 0monthly_rent 0commute_minutes
      both are expensive: ""
      they are both far: ""
      neither has a balcony: ""
      less noise at the same price: -noise_level
      it is both cheap and quiet: -monthly_rent -noise_level
    odd wishes:
      expensive but not furnished: +monthly_rent -furnished
      I like expensive but not furnished: +monthly_rent -furnished
      one that is expensive: +monthly_rent
      it should be expensive: +monthly_rent
      ok with a long commute: +commute_minutes~
    amounts:
      at least two bedrooms: +num_bedrooms@2
      2 bedrooms under €1.200: "?num_bedrooms@2 -monthly_rent@1200"
      3+ bedrooms: +num_bedrooms@3
      a commute of less than half an hour: -commute_minutes@30
      within 20 minutes of the office: -commute_minutes@20
      no more than an hour: -commute_minutes@60
      over 80 square metres: +floor_area@80
      rent below 900 a month: -monthly_rent@900
jobs:
  features:
    - {name: salary, type: number, range: [30000, 150000], unit: USD}
    - {name: remote, type: boolean, synonyms: [work from home, wfh], less: [in the office]}
    - {name: vacation_days, type: number, range: [10, 40]}
    - {name: hours_per_week, type: number, range: [20, 60]}
    - {name: company size, type: category, values: [small, medium, large], value_synonyms: {small: [startup]}}
  readings:
    mixed:
      it pays more and I can work from home: +salary +remote
      higher salary, fewer hours: +salary -hours_per_week
      I hate long hours: -hours_per_week
      at least $90k: +salary@90000
      I won't take less than 80k: +salary@80000
      more time off: +vacation_days
      at least 25 days of vacation: +vacation_days@25
      under 40 hours: -hours_per_week@40
      I don't want to be in the office: +remote
      a startup, not a large company: +company size=small -company size=large
      a large salary: +salary
      money isn't important, I want to work remotely: 0salary +remote
      the pay is too low: +salary
hotels:
  features:
    - {name: price_per_night, type: number, range: [40, 400], unit: GBP}
    - {name: rating, type: number, range: [1, 5], unit: stars}
    - {name: distance_to_center, type: number, unit: km}
    - {name: distance_to_beach, type: number, unit: km}
    - {name: free_wifi, type: boolean}
    - {name: breakfast_included, type: boolean}
    - {name: smoking, type: boolean}
    - {name: café, type: boolean, synonyms: [咖啡]}
    - {name: view, type: category, values: [none, city, sea]}
  readings:
    mixed:
      close to the beach: -distance_to_beach
      far from the centre: +distance_to_center
      within 500 m of the beach: -distance_to_beach@0.5
      at least 4 stars: +rating@4
      highly rated, with Wi-Fi and breakfast: +rating +free_wifi +breakfast_included
      better reviews: +rating
      non-smoking with a sea view: -smoking +view=sea
      smoke-free: -smoking
      under 100 pounds a night: -price_per_night@100
      a cafe: +café
      我要咖啡: "?café"
      none of them: ""
      feel free to choose: ""
cars:
  features:
    - {name: Price (USD), type: number}
    - {name: mileage, type: number, unit: miles}
    - {name: mpg, type: number, synonyms: [fuel economy], more: [efficient], less: [gas guzzler]}
    - {name: top_speed, type: number}
    - {name: age, type: number, unit: years}
    - {name: doors, type: category, values: [2, 4]}
    - {name: colour, type: category, values: [red, white]}
    - {name: transmission, type: category, values: [manual, automatic]}
  readings:
    mixed:
      newer, faster and low mileage: -age +top_speed -mileage
      no gas guzzlers: +mpg
      good fuel economy: +mpg
      inefficient cars annoy me: +mpg
      under 50,000 miles and less than 5 years old: -mileage@50000 -age@5
      4 doors: +doors=4
      I have 2 kids: ""
      any color but red: -colour=red
      automatic, I can't drive a manual: +transmission=automatic -transmission=manual
      around $9000: "?Price (USD)@9000"
      I read it while waiting: ""
venues:
  features:
    - {name: noise, type: category, values: [Low, Moderate, High], ordered: true, better: less}
    - {name: seating, type: category, values: [Bad, Moderate, Good], ordered: true}
    - {name: snacks_on_sale, type: category, values: [None, A Little, A Lot], ordered: true}
    - {name: drinks_on_sale, type: category, values: [None, A Little, A Lot], ordered: true}
    - {name: books_on_sale, type: boolean}
    - {name: seated_vs_standing, type: category, values: [All Seated, Mixed, All Standing], ordered: true}
    - {name: stage_size, type: number}
    - {name: venue_size, type: number}
    - {name: year_opened, type: number}
    - {name: screen, type: number, synonyms: [projection quality], description: the TV or monitor}
  readings:
    ordered levels:
      I hate noise: -noise
      more snacks: +snacks_on_sale
      not too loud: -noise
      low noise please: +noise=Low
      I hate high noise: -noise=High
      no more than moderate noise: -noise
      the seating must be moderate or better: +seating
      I prefer standing: +seated_vs_standing
    shared words:
      The noise doesn't matter. The seating does. I need at least moderate.: 0noise ?seating +seating
      a lot of drinks: +drinks_on_sale=A Lot
      moderate: ""
      the size: "?venue_size"
      the size of the stage: "?stage_size"
      there was a sale: ""
    parts of names and descriptions:
      when it opened: "?year_opened"
      the projection: "?screen"
      the T.V.: "?screen"
      I went by the noise, and peeked at their monitor: "?noise ?screen"
      my doctor will monitor me: ""
      I waited 30 minutes: ""
flights:
  readings:
    shared words:
      brief layovers, and plenty of layovers: -longest_stop +number_of_stops
      each stop ought to be short: -longest_stop
      a 2 hour layover: -longest_stop@2
      two layovers: "?number_of_stops@2"
      whichever has the briefest longest stop: -longest_stop
      a direct flight that lands early: -number_of_stops +arrival_time_before_meeting
      non-stop on South West: -number_of_stops +southwest
      get me there just in time: -arrival_time_before_meeting
mushrooms:
  readings:
    shared words:
      medium sized, of medium weight: +size=medium +weight=average
      it smells good: +smell=good
      a good choice: ""
      heavier and dotted: +weight=heavy +texture=dot
      a large red cap: +size=large +color=red ?shape
