schema:
  name: internet providers
  features:
    - {name: speed, type: number, description: download rate}
    - {name: uptime, type: number, description: how rarely the connection drops}
    - {name: contract, type: number, description: months you are tied in}
    - {name: support, type: number, description: how helpful customer service is}
    - {name: monthly_cost, type: number, description: the bill}
    - {name: data_cap, type: boolean, description: limits how much you can use}
    - {name: privacy, type: number, description: how little they track and sell your browsing}
reasons:
  Five of us stream at once: speed+
  I'm sick of buffering: speed+
  Games are a hundred gigs these days: speed+
  I can't be cut off in the middle of a meeting: uptime+
  The last lot had outages weekly: uptime+
  It has to just work, always: uptime+
  We might move in the spring: contract-
  I hate being locked in: contract-
  I can leave whenever I like: contract-
  A human answers the phone: support+
  I spent three hours on hold with the others: support+
  They sort out problems politely: support+
  I'm on a pension: monthly_cost-
  It saves me twenty a month: monthly_cost-
  Every penny counts right now: monthly_cost-
  I don't want to count gigabytes: data_cap-
  Unlimited is a must: data_cap-
  We got throttled halfway through the month: data_cap-
  What I look at is my business: privacy+
  They keep no logs: privacy+
  I don't want advertisers profiling me: privacy+
  Blazing fast and no commitment: speed+ contract-
  Never goes down, and when I call someone helps: uptime+ support+
  Affordable and they don't snoop: monthly_cost- privacy+
  Speed is whatever, I need it dependable: speed0 uptime+
  My neighbour has them: ""
  The router is black: ""
  They sent a leaflet: ""
