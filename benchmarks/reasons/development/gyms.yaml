schema:
  name: gyms
  features:
    - {name: membership, type: number, description: the monthly price}
    - {name: opening_hours, type: number, description: how much of the day and night it is open}
    - {name: crowding, type: number, description: how busy it gets}
    - {name: classes, type: boolean, description: runs group sessions with an instructor}
    - {name: sauna, type: boolean}
    - {name: childcare, type: boolean, description: someone minds your children while you train}
    - {name: distance, type: number, description: kilometres from home}
reasons:
  I can't justify ninety a month: membership-
  It's the thrifty option: membership-
  I finish my shift at 3am: opening_hours+
  I like to go before dawn: opening_hours+
  The other one shuts too early: opening_hours+
  I hate queuing for the squat rack: crowding-
  Too many people make me anxious: crowding-
  It's nearly empty most of the time: crowding-
  I love Zumba and yoga: classes+
  I need a teacher shouting at me to stay motivated: classes+
  Nothing beats sweating in the steam afterwards: sauna+
  I'm Finnish, I need my hot room: sauna+
  I'm a single mum with a two year old: childcare+
  They have a creche: childcare+
  I can't get a babysitter every time: childcare+
  It's just around the corner: distance-
  If I have to drive there I'll never go: distance-
  It's on my street and never packed: distance- crowding-
  Spinning lessons, a nursery for the baby, and affordable too: classes+ childcare+ membership-
  It's 24/7 and it has a spa: opening_hours+ sauna+
  No classes for me, thanks: classes-
  I couldn't care less about a sauna, but it has to be nearby: sauna0 distance-
  Whatever it costs is fine: membership0
  I want to get fit: ""
  This gym has a good vibe: ""
  Just because: ""
  I have no strong opinion: ""
