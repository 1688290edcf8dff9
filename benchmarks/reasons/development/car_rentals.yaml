schema:
  name: car rentals
  features:
    - {name: daily_rate, type: number, description: cost per day}
    - {name: automatic, type: boolean, description: no manual gear changes}
    - {name: mileage, type: number, description: distance included}
    - {name: airport_desk, type: boolean, description: pickup is in the terminal}
    - {name: deposit, type: number, description: amount held on your card}
    - {name: young_drivers, type: boolean, description: accepts people under 25}
    - {name: roadside_help, type: boolean, description: assistance if you break down}
    - {name: fleet_age, type: number, description: how old the cars are}
reasons:
  It's for three weeks so small differences matter: daily_rate-
  Nineteen euros is hard to beat: daily_rate-
  I never learned to use a clutch: automatic+
  I can't drive stick: automatic+
  We're crossing the whole country: mileage+
  I don't want to watch the odometer: mileage+
  We land at midnight and don't want a shuttle: airport_desk+
  You walk off the plane and get the keys: airport_desk+
  I can't have two thousand frozen for the trip: deposit-
  They barely block anything upfront: deposit-
  I only turned twenty one in March: young_drivers+
  My college-age son will share the wheel: young_drivers+
  I couldn't change a tyre to save my life: roadside_help+
  We'll be in the desert if anything goes wrong: roadside_help+
  I don't want a clapped out banger: fleet_age-
  They're all this year's models: fleet_age-
  Unlimited kilometres in a brand new vehicle: mileage+ fleet_age-
  Right at arrivals, and it shifts by itself: airport_desk+ automatic+
  The deposit doesn't worry me but I want a tow if I'm stuck: deposit0 roadside_help+
  We're going to Sicily: ""
  I've used them once before: ""
  It came up first: ""
