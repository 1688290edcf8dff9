schema:
  name: wines
  features:
    - {name: sweetness, type: number, description: how much sugar it has}
    - {name: body, type: number, description: how heavy it feels in the mouth}
    - {name: alcohol, type: number, description: strength by volume}
    - {name: price, type: number, description: cost of a bottle}
    - {name: age, type: number, description: years since the harvest}
    - {name: organic, type: boolean, description: grown without pesticides}
    - {name: sparkling, type: boolean, description: has bubbles}
    - {name: origin, type: category, values: [france, italy, chile], description: where it comes from}
reasons:
  I like it bone dry: sweetness-
  It's to go with dessert: sweetness+
  It has to stand up to a steak: body+
  Something delicate for a summer afternoon: body-
  I have to drive afterwards: alcohol-
  I don't want a hangover: alcohol-
  It's only going in the stew: price-
  I need twelve of them so it can't be dear: price-
  A 1998 vintage is something special: age+
  I like them young and fresh: age-
  I avoid anything that has been sprayed: organic+
  The vineyard is biodynamic: organic+
  We're toasting her promotion: sparkling+
  I love the pop and the fizz: sparkling+
  I'm loyal to Bordeaux: origin+
  It reminds me of Tuscany: origin+
  Fizzy and not too boozy: sparkling+ alcohol-
  A rich, mature bottle: body+ age+
  Chemical free for under a tenner: organic+ price-
  The label has a fox on it: ""
  I don't know much about this stuff: ""
  We're having people over: ""
