schema:
  name: hotels
  features:
    - {name: nightly_rate, type: number, description: cost of a room for one night}
    - {name: distance, type: number, description: how far it is from the city centre}
    - {name: breakfast, type: boolean, description: a morning meal is included}
    - {name: pool, type: boolean, description: has somewhere to swim}
    - {name: wifi, type: number, description: speed of the internet connection}
    - {name: cleanliness, type: number, description: how well the rooms are kept}
    - {name: accessible, type: boolean, description: suits guests with limited mobility}
    - {name: cancellation, type: boolean, description: the booking can be refunded}
reasons:
  We're backpacking on a shoestring: nightly_rate-
  I'd rather spend my cash on other things: nightly_rate-
  Four hundred euros is outrageous: nightly_rate-
  We want to stroll to all the sights: distance-
  The other is in the middle of nowhere: distance-
  It's right downtown: distance-
  I can't function without coffee and eggs: breakfast+
  I wake up starving: breakfast+
  Free pancakes!: breakfast+
  The kids love splashing around: pool+
  I do laps every day: pool+
  I packed my bikini for a reason: pool+
  I have video calls all week: wifi+
  I need to upload big files for a client: wifi+
  We stream Netflix in bed: wifi+
  The reviews of the other one mention bedbugs: cleanliness+
  I'm a bit of a germophobe: cleanliness+
  No stains, no mould, no hair in the shower: cleanliness+
  My mother uses a wheelchair: accessible+
  I can't manage stairs since my hip operation: accessible+
  Our plans might change: cancellation+
  I want my money back if the visa doesn't come through: cancellation+
  Spotless and central: cleanliness+ distance-
  It has a buffet and a water slide, and it's a good deal: breakfast+ pool+ nightly_rate-
  I'm on crutches and have to stay online for work: accessible+ wifi+
  We may have to call the trip off, and we don't have much to spend: cancellation+ nightly_rate-
  I never eat in the morning, but I do like a dip: breakfast0 pool+
  The pool doesn't matter: pool0
  I looked at the wifi and the distance: wifi? distance?
  We're only there for two days, so we can't waste time on buses into town: distance-
  We stayed there on our honeymoon: ""
  Seems like a nice hotel: ""
  Either would do: ""
  The name made me laugh: ""
  n/a: ""
