schema:
  name: business software
  features:
    - {name: subscription, type: number, description: the price per user each month}
    - {name: ease_of_use, type: number, description: how quickly a newcomer learns it}
    - {name: privacy, type: number, description: how well it protects confidential data}
    - {name: offline, type: boolean, description: works without an internet connection}
    - {name: integrations, type: number, description: how many other tools it connects to}
    - {name: speed, type: number, description: how fast it responds}
    - {name: languages, type: number, description: how many translations it has}
    - {name: helpdesk, type: boolean, description: staff answer your questions}
reasons:
  We're a tiny charity with no funds: subscription-
  Finance would never approve the other one: subscription-
  With three hundred seats every dollar adds up: subscription-
  Our budget was just cut in half: subscription-
  It's practically free: subscription-
  My team is not tech savvy: ease_of_use+
  Even my grandmother could figure it out: ease_of_use+
  We have no time for training courses: ease_of_use+
  The other one has a baffling maze of menus: ease_of_use+
  It's intuitive from the first click: ease_of_use+
  We handle patient records: privacy+
  We were hacked last year: privacy+
  Everything is encrypted end to end: privacy+
  Our lawyers insist on GDPR compliance: privacy+
  A leak would ruin us: privacy+
  Our crews are out in fields with no signal: offline+
  The wifi here goes down twice a day: offline+
  I get most of my work done on planes: offline+
  We're on a ship for weeks at a time: offline+
  It keeps going when the network drops: offline+
  It has to talk to Salesforce and Slack: integrations+
  I'm sick of copying and pasting between apps: integrations+
  It syncs with our calendar and email: integrations+
  They have an API and hundreds of plugins: integrations+
  It fits into our existing stack: integrations+
  The other one lags horribly: speed+
  I hate staring at a loading spinner: speed+
  Reports come up instantly: speed+
  It feels snappy: speed+
  Our current system takes a minute to open a page: speed+
  Half the warehouse only speaks Spanish: languages+
  We have offices in Tokyo, Paris and Sao Paulo: languages+
  It's available in Arabic: languages+
  Not everyone here reads English: languages+
  We're a multilingual company: languages+
  We have no IT department to turn to: helpdesk+
  I want someone to phone when I'm stuck: helpdesk+
  Their live chat sorted my problem in minutes: helpdesk+
  A forum is no substitute for a real person: helpdesk+
  They reply to tickets even on weekends: helpdesk+
  Simple and inexpensive: ease_of_use+ subscription-
  It's secure and it hooks into QuickBooks: privacy+ integrations+
  No lag, and it comes in German: speed+ languages+
  It runs in airplane mode, and there's a support line: offline+ helpdesk+
  Client secrets must stay secret. It also can't be complicated.: privacy+ ease_of_use+
  Cheap, quick and user friendly: subscription- speed+ ease_of_use+
  Our Polish drivers can read it and use it in dead zones: languages+ offline+
  It links up with Google Drive and never freezes: integrations+ speed+
  They hold our hand during setup and don't sell our information: helpdesk+ privacy+
  No learning curve, plus it works with Zapier: ease_of_use+ integrations+
  It saves us money and there's a French version: subscription- languages+
  Passwords are locked down, and it's lightning quick: privacy+ speed+
  Cost doesn't matter here, we just can't have a breach: subscription0 privacy+
  We all speak English, so I only looked at how sluggish they are: languages0 speed+
  The boss already made up her mind: ""
  I saw it at a trade fair: ""
  They look identical to me: ""
  The mascot is cute: ""
  Call it a hunch: ""
  We have to pick something by Friday: ""
