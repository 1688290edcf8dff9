schema:
  name: campsites
  features:
    - {name: showers, type: boolean, description: has hot washing facilities}
    - {name: seclusion, type: number, description: how far from other people}
    - {name: dogs, type: boolean, description: pets may stay}
    - {name: hookup, type: boolean, description: mains electricity at the pitch}
    - {name: lake, type: boolean, description: next to open water}
    - {name: fires, type: boolean, description: campfires are permitted}
    - {name: shade, type: number, description: tree cover}
reasons:
  I can't go three days without washing my hair: showers+
  My wife refuses to bathe in a river: showers+
  We come back muddy: showers+
  I go to get away from everyone: seclusion+
  I don't want to hear the next tent snoring: seclusion+
  Not a soul for miles: seclusion+
  Rex comes everywhere with us: dogs+
  We can't leave the spaniel behind: dogs+
  Kennels are out of the question: dogs+
  I need to plug in my CPAP: hookup+
  The van's fridge needs power: hookup+
  We have phones to charge: hookup+
  We're bringing the kayaks: lake+
  He wants to fish at dawn: lake+
  I love a wild swim: lake+
  Toasting marshmallows is the whole point: fires+
  We like sitting round the flames: fires+
  I cook over wood: fires+
  I burn in ten minutes: shade+
  The tent turns into an oven by eight: shade+
  It's under big oaks: shade+
  Our lab can come and we can go canoeing: dogs+ lake+
  Remote, but you can still get clean: seclusion+ showers+
  S'mores and a socket: fires+ hookup+
  Out of the sun and away from the crowds: shade+ seclusion+
  We went there as kids: ""
  The website looked okay: ""
  It's in August: ""
