schema:
  name: washing machines
  features:
    - {name: capacity, type: number, description: kilograms per load}
    - {name: noise, type: number, description: decibels while spinning}
    - {name: efficiency, type: number, description: how little power and water it uses}
    - {name: cycle_time, type: number, description: minutes a wash takes}
    - {name: dryer, type: boolean, description: also dries the clothes}
    - {name: warranty, type: number, description: years of free repairs}
    - {name: smart, type: boolean, description: controlled from a phone}
reasons:
  There are six of us: capacity+
  I want to do the duvet at home: capacity+
  I live alone and never fill it: capacity-
  It runs next to the baby's room: noise-
  The old one sounded like a jet taking off: noise-
  I put it on overnight and I'm a light sleeper: noise-
  Our utility bills are through the roof: efficiency+
  I'm trying to shrink my carbon footprint: efficiency+
  It's A rated: efficiency+
  I need the uniform clean by this afternoon: cycle_time-
  Three hours for a load is absurd: cycle_time-
  I'm always in a rush: cycle_time-
  We have nowhere to hang things: dryer+
  It rains all year so the line is useless: dryer+
  I'm sick of damp socks on radiators: dryer+
  If it dies I want them to fix it: warranty+
  Ten years of cover gives peace of mind: warranty+
  I got burned when the last broke at thirteen months: warranty+
  I can start it from the office: smart+
  It works with Alexa: smart+
  I don't want my appliances on the internet: smart-
  Whisper quiet and it takes a mountain of towels: noise- capacity+
  Quick, and kind to the electricity bill: cycle_time- efficiency+
  Guaranteed for a decade plus it tumbles: warranty+ dryer+
  An app is a gimmick to me. It should just be silent.: smart0 noise-
  It's white: ""
  The salesman pushed it: ""
  Laundry is boring: ""
