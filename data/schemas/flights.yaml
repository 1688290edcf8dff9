name: flights
description: Flights to a meeting, as in the FlightPref booking game
features:
  - name: arrival_time_before_meeting
    type: number
    description: the time between landing and the meeting; arriving early means more of it
    range: [0, 1]
    display_range: [0, 25]
    unit: hours
    synonyms: [time before meeting, meeting time, time before, time to prepare, time to spare,
               arrival time, buffer, spare time, free time]
    more: [early, arrive early, well before meeting, ahead of time]
    less: [late, just in time, right before meeting, just before meeting, close to meeting,
           last minute]
  - name: american
    type: boolean
    description: flown by American Airlines
    synonyms: [american airlines, america, aa]
  - name: delta
    type: boolean
    description: flown by Delta
    synonyms: [delta airlines]
  - name: jetblue
    type: boolean
    description: flown by JetBlue
    synonyms: [jet blue, jetblue airlines, jb]
  - name: southwest
    type: boolean
    description: flown by Southwest
    synonyms: [southwest airlines, sw]
  - name: longest_stop
    type: number
    description: how long the longest layover lasts
    range: [0, 1]
    display_range: [0, 25]
    unit: hours
    synonyms: [layover, stopover, connection, stop time, stop length, stop duration, stop hours,
               layover time, layover length, length of stop, length of layover, duration of stop,
               time between stops, time between flights, time at stops, time for stops, wait time]
    more: [long wait]
    less: [short wait]
  - name: number_of_stops
    type: number
    description: how many times the flight stops on the way
    range: [0, 1]
    display_range: [0, 4]
    unit: stops
    synonyms: [stops, layovers, stopovers, connections, transfers, amount of stops, "# of stops"]
    less: [nonstop, direct]
  - name: price
    type: number
    description: what the ticket costs
    range: [0, 1]
    display_range: [0, 100]
    unit: USD
    synonyms: [cost, fare, airfare, rate]
    more: [expensive, first class]
    less: [cheap]
exclusive:
  airline: [american, delta, jetblue, southwest]
