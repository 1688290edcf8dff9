schema:
  name: parcel services
  features:
    - {name: swiftpost, type: boolean, description: carried by Swiftpost}
    - {name: redbox, type: boolean, description: carried by Redbox, synonyms: [red box]}
    - {name: parcelco, type: boolean, description: carried by Parcelco}
    - {name: postage, type: number, description: the charge for sending it, range: [0, 40], unit: USD,
       synonyms: [price, cost, fee], more: [expensive], less: [cheap]}
    - {name: delivery_days, type: number, description: days until it arrives, range: [1, 9], unit: days,
       synonyms: [delivery time], more: [slow], less: [fast, quick, overnight]}
    - {name: delivery_attempts, type: number, description: times that the driver tries the door,
       range: [1, 5], synonyms: [attempts, tries]}
    - {name: tracking, type: boolean, description: you can follow it online, synonyms: [tracked]}
  exclusive: {carrier: [swiftpost, redbox, parcelco]}
reasons:
  swiftpost: swiftpost+
  redbox please: redbox+
  always parcelco: parcelco+
  never redbox: redbox-
  I dislike Swiftpost: swiftpost-
  Redbox rather than Parcelco: redbox+ parcelco-
  Parcelco is great, Swiftpost is awful: parcelco+ swiftpost-
  send it with anyone except parcelco: parcelco-
  I'm neutral about Redbox: redbox0
  swiftpost or redbox: swiftpost+ redbox+
  the carrier doesn't matter, just make it quick: swiftpost0 redbox0 parcelco0 delivery_days-
  cheap redbox delivery: postage- redbox+
  fast tracked swiftpost parcel: delivery_days- tracking+ swiftpost+
  lowest postage: postage-
  the most expensive service: postage+
  under $8: postage-
  about $20: postage?
  mid range cost with parcelco: postage? parcelco+
  around 5 days: delivery_days?
  three attempts: delivery_attempts?
  lots of delivery attempts: delivery_attempts+
  fewest delivery days: delivery_days-
  few attempts and slow delivery: delivery_attempts- delivery_days+
  I want a long delivery time: delivery_days+
  more tries at a low fee: delivery_attempts+ postage-
  the number of attempts matters: delivery_attempts?
  delivery time is what I look at: delivery_days?
  cost isn't a concern: postage0
  I don't care about attempts. I like Redbox. I hate high prices.: delivery_attempts0 redbox+ postage-
  no tracking: tracking-
  tracking is a must and I prefer overnight: tracking+ delivery_days-
  I have a parcel to send, can you find me a cheap service?: postage-
  hello, I would like Parcelco for this delivery, thank you: parcelco+
  not too slow and not swiftpost: delivery_days- swiftpost-
  it's a birthday present and the party is tomorrow: delivery_days-
  I like to see where my package is: tracking+
  same as last time: ""
  the top one: ""
