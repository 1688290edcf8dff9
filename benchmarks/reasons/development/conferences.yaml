schema:
  name: conferences
  features:
    - {name: ticket, type: number, description: registration cost}
    - {name: speakers, type: number, description: how distinguished the presenters are}
    - {name: networking, type: number, description: chances to meet people}
    - {name: travel, type: number, description: hours to get there}
    - {name: workshops, type: boolean, description: has hands-on sessions}
    - {name: recorded, type: boolean, description: talks can be watched later}
    - {name: attendance, type: number, description: how many people go}
    - {name: length, type: number, description: days it runs}
reasons:
  My department has no budget: ticket-
  I'm paying for it myself: ticket-
  Early bird is only ninety: ticket-
  A Nobel laureate is giving the keynote: speakers+
  The lineup is all big names: speakers+
  My hero is on stage: speakers+
  I'm looking for collaborators: networking+
  I want to come home with a stack of business cards: networking+
  The hallway chats are the point: networking+
  It's in my own city: travel-
  I can't face a long haul flight: travel-
  One short train ride: travel-
  I learn by doing: workshops+
  I want to practise and not just listen: workshops+
  You build something yourself: workshops+
  I'll miss the first day: recorded+
  I can catch up on the videos: recorded+
  Parallel tracks always clash, so replays help: recorded+
  Huge crowds drain me: attendance-
  An intimate gathering suits me: attendance-
  Everyone in the field will be there: attendance+
  I can't leave the kids for a week: length-
  In and out in an afternoon: length-
  A full five days makes it worthwhile: length+
  Nearby and inexpensive: travel- ticket-
  Famous presenters and practical labs: speakers+ workshops+
  Small enough that you really get to know people: attendance- networking+
  My supervisor told me to: ""
  It's in October: ""
  The logo is neat: ""
