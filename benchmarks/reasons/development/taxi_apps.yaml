schema:
  name: taxi apps
  features:
    - {name: wait, type: number, description: minutes until pickup}
    - {name: fare, type: number, description: cost of the ride}
    - {name: vetting, type: number, description: how carefully drivers are checked}
    - {name: child_seat, type: boolean, description: cars have seats for infants}
    - {name: cash, type: boolean, description: you can pay with notes and coins}
    - {name: driver_pay, type: number, description: share of the fare that the driver keeps}
    - {name: vehicle_size, type: number, description: passengers and bags that fit}
    - {name: prebooking, type: boolean, description: rides can be scheduled ahead}
reasons:
  I'm already late for my interview: wait-
  There's always a car around the corner: wait-
  Surge pricing on the other one is brutal: fare-
  I take it twice a day so it mounts up: fare-
  I'm a woman travelling alone at night: vetting+
  They run criminal background checks: vetting+
  I'm travelling with my eighteen month old: child_seat+
  The baby has to be strapped in properly: child_seat+
  I don't have a bank card: cash+
  I prefer handing over actual money: cash+
  I don't want to exploit gig workers: driver_pay+
  They treat their people fairly: driver_pay+
  There are seven of us with golf clubs: vehicle_size+
  We need a minivan: vehicle_size+
  My flight is at 5am and I want it arranged the night before: prebooking+
  I like to reserve in advance: prebooking+
  It comes fast and I feel safe with their drivers: wait- vetting+
  Room for all our luggage, booked a day early: vehicle_size+ prebooking+
  Cheaper, and they take banknotes: fare- cash+
  It was already on my phone: ""
  I'm going to the station: ""
  No preference really: ""
