name: flights
features:
  - {name: arrival_time_before_meeting, type: number, range: [0, 1], display_range: [0, 25], unit: hours}
  - {name: american, type: boolean}
  - {name: delta, type: boolean}
  - {name: jetblue, type: boolean}
  - {name: southwest, type: boolean}
  - {name: longest_stop, type: number, range: [0, 1], display_range: [0, 25], unit: hours}
  - {name: number_of_stops, type: number, range: [0, 1], display_range: [0, 4], unit: stops}
  - {name: price, type: number, range: [0, 1], display_range: [0, 100], unit: USD}
exclusive:
  airline: [american, delta, jetblue, southwest]
