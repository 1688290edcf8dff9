schema:
  name: ski resorts
  features:
    - {name: snow, type: number, description: how reliable the cover is}
    - {name: beginner_runs, type: number, description: amount of easy terrain}
    - {name: lift_queues, type: number, description: waiting time at the lifts}
    - {name: transfer, type: number, description: hours from the airport}
    - {name: apres_ski, type: number, description: evening party scene}
    - {name: pass_price, type: number, description: cost of the lift ticket}
    - {name: spa, type: boolean, description: has wellness facilities}
reasons:
  Last year we stared at green slopes all week: snow+
  It's on a glacier so there's always powder: snow+
  I've never been on skis in my life: beginner_runs+
  The kids are still doing snowplough: beginner_runs+
  I don't want to stand in line half the day: lift_queues-
  You ski straight onto the chair: lift_queues-
  My son throws up on long coach rides: transfer-
  We land and we're there in forty minutes: transfer-
  We're a stag group and want to drink: apres_ski+
  I like to be in bed by nine: apres_ski-
  Times five people it gets ruinous: pass_price-
  Bulgaria is a third of what Switzerland charges: pass_price-
  My wife would rather get a massage: spa+
  A hot tub for sore legs: spa+
  Gentle slopes and hardly any waiting: beginner_runs+ lift_queues-
  Guaranteed white stuff and lively bars: snow+ apres_ski+
  A short drive from Geneva, with a sauna for afterwards: transfer- spa+
  Nightlife is neither here nor there for us: apres_ski0
  We go every February: ""
  The village has a funny name: ""
  My friends outvoted me: ""
