schema:
  name: home security systems
  features:
    - {name: monitoring, type: boolean, description: a staffed centre responds to alarms}
    - {name: false_alarms, type: number, description: how often it goes off for nothing}
    - {name: installation, type: number, description: how hard it is to fit}
    - {name: night_vision, type: number, description: how well cameras see in the dark}
    - {name: backup_power, type: boolean, description: works during an outage}
    - {name: local_storage, type: boolean, description: footage stays in your house}
    - {name: integrations, type: number, description: other devices that it works with}
    - {name: monthly_fee, type: number, description: ongoing charge}
reasons:
  Someone calls the police even if I'm asleep: monitoring+
  We're abroad for months and need a person watching: monitoring+
  The cat set off the old one every night: false_alarms-
  I'm tired of sirens over a moth: false_alarms-
  I rent, so I can't drill holes: installation-
  You just stick the sensors on yourself: installation-
  Prowlers come at 3am: night_vision+
  I could make out a face with no lights on: night_vision+
  Storms knock out our electricity all the time: backup_power+
  It keeps going in a blackout: backup_power+
  I don't want videos of my family on somebody's server: local_storage+
  Nothing goes to the cloud: local_storage+
  It talks to my Hue lights and Google Home: integrations+
  I want everything hooked into one system: integrations+
  Not another subscription: monthly_fee-
  I pay once and never again: monthly_fee-
  Simple to put up and no recurring bill: installation- monthly_fee-
  It has a battery for power cuts and real people on call: backup_power+ monitoring+
  Clear images after dusk, saved on an SD card: night_vision+ local_storage+
  There was a leaflet in the mail: ""
  We just moved in: ""
  They're much the same: ""
