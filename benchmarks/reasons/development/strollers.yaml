schema:
  name: strollers
  features:
    - {name: weight, type: number, description: kilograms}
    - {name: fold, type: number, description: how easily it collapses}
    - {name: terrain, type: number, description: how well it rolls off pavement}
    - {name: basket, type: number, description: storage underneath}
    - {name: double, type: boolean, description: seats two children}
    - {name: recline, type: boolean, description: lies flat}
    - {name: resale, type: number, description: value kept second hand}
reasons:
  I had a caesarean and can't lift much: weight-
  We're on the fourth floor with no lift: weight-
  Featherlight: weight-
  I can do it one-handed holding the baby: fold+
  I'm on and off buses: fold+
  The other took a wrestling match to close: fold+
  We walk in the woods: terrain+
  It has to cope with sand and gravel: terrain+
  Big chunky tyres for the farm: terrain+
  I do the weekly shop on foot: basket+
  The nappy bag has to go somewhere: basket+
  It holds loads: basket+
  We're expecting twins: double+
  Number two arrives in May: double+
  The toddler still wants a ride as well: double+
  She naps on the go: recline+
  Newborns have to be on their backs: recline+
  He sleeps best stretched out: recline+
  I can sell it on afterwards: resale+
  They go for nearly full price on eBay: resale+
  I'll get most of my money back: resale+
  Fits both kids and the groceries: double+ basket+
  Light, and packs down in seconds: weight- fold+
  Good on trails and he can snooze in it: terrain+ recline+
  My mother in law is buying: ""
  Grey goes with everything: ""
  We tried it in the shop: ""
