schema:
  name: mattresses
  features:
    - {name: firmness, type: number, description: how hard it feels}
    - {name: cooling, type: number, description: how well it sheds body heat}
    - {name: motion_isolation, type: number, description: how little movement travels across it}
    - {name: trial, type: number, description: nights you can test it before sending it back}
    - {name: price, type: number, description: purchase cost}
    - {name: natural, type: boolean, description: made of organic materials}
reasons:
  I hate sinking in: firmness+
  I want to sleep on a cloud: firmness-
  My physio says I need something solid under my spine: firmness+
  I wake up drenched: cooling+
  Hot flushes keep me up: cooling+
  Summers here are sweltering: cooling+
  My husband tosses and turns: motion_isolation+
  I feel it whenever she gets up: motion_isolation+
  The cat jumping on wakes me: motion_isolation+
  I may change my mind: trial+
  I can't tell from five minutes in a showroom: trial+
  I want a way out if I hate it: trial+
  It was half off: price-
  I'm not spending a fortune on this: price-
  We just had a big tax bill: price-
  I don't want to breathe chemicals all night: natural+
  Only wool and cotton for me: natural+
  Synthetic foam is bad for the planet: natural+
  Stays cool and I can return it: cooling+ trial+
  Supportive, and I won't notice my partner rolling over: firmness+ motion_isolation+
  No toxic stuff, at a fair price: natural+ price-
  Soft and cheap: firmness- price-
  I saw an advert: ""
  We need a new bed: ""
  Flip of a coin: ""
