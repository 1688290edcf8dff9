schema:
  name: online shops
  features:
    - {name: shipping_time, type: number, description: days until the order arrives}
    - {name: returns, type: number, description: how easy it is to send things back}
    - {name: selection, type: number, description: range of products}
    - {name: prices, type: number, description: how much the goods cost}
    - {name: security, type: number, description: how well payment data is protected}
    - {name: reviews, type: number, description: what other buyers say}
    - {name: local, type: boolean, description: run by a small nearby business}
reasons:
  Her birthday is on Thursday and I've left it late: shipping_time-
  I'm impatient and want it on my doorstep tomorrow: shipping_time-
  I usually order three sizes and keep one: returns+
  If it doesn't fit I don't want a fight: returns+
  I can get everything in one place: selection+
  They stock obscure things that nobody else does: selection+
  The same basket came to ten pounds less: prices-
  I'm saving up for a house: prices-
  The other site was hacked last year: security+
  I'm wary of typing my card number just anywhere: security+
  Thousands of happy customers can't be wrong: reviews+
  It has 4.9 out of 5: reviews+
  I'd rather not make a billionaire richer: local+
  I like my money to stay in our town: local+
  They have a massive range and it comes next day: selection+ shipping_time-
  Refunds are painless, plus it supports the little guy: returns+ local+
  It's a bit dearer but people rave about it: reviews+
  Delivery speed isn't a concern, I just want the best deal: shipping_time0 prices-
  I do most of my shopping on Sundays: ""
  I can't really put my finger on it: ""
  Both seem perfectly okay: ""
