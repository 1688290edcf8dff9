schema:
  name: universities
  features:
    - {name: tuition, type: number, description: fees for a year of study}
    - {name: prestige, type: number, description: position in the rankings}
    - {name: class_size, type: number, description: students per teacher}
    - {name: nightlife, type: number, description: bars and parties nearby}
    - {name: sports, type: number, description: strength of the athletic programmes}
    - {name: housing, type: boolean, description: guarantees a room on campus}
    - {name: climate, type: category, values: [warm, mild, cold], description: the local weather}
    - {name: exchange, type: boolean, description: offers a term in another country}
    - {name: employment, type: number, description: share of graduates who find work}
    - {name: research, type: number, description: opportunities to join scientific projects}
reasons:
  I don't want to be in debt until I'm fifty: tuition-
  My parents can't help me financially: tuition-
  Everyone has heard of it: prestige+
  It's Ivy League: prestige+
  The name carries a lot of weight: prestige+
  I want professors who know who I am: class_size-
  I'd get lost in a lecture with five hundred others: class_size-
  I want to go clubbing every weekend: nightlife+
  I'm not there to drink and dance: nightlife-
  I hope to make the basketball team: sports+
  I've been rowing since I was twelve: sports+
  I want to live in a dorm: housing+
  Hunting for a flat in a strange city scares me: housing+
  I can't face another snowy winter: climate-
  Sunshine all year: climate+
  I dream of a semester in Tokyo: exchange+
  I could do Erasmus: exchange+
  I need a job at the end of it: employment+
  Recruiters snap up their alumni: employment+
  I want to get into a lab and publish papers: research+
  I'm planning on a PhD: research+
  Famous, and they gave me a scholarship: prestige+ tuition-
  Intimate seminars, great pubs, and a good football squad: class_size- nightlife+ sports+
  Accommodation is sorted and I can study overseas: housing+ exchange+
  Reputation is overrated; what counts is getting hired: prestige0 employment+
  I'm indifferent to sports: sports0
  My best friend is going there: ""
  It is the right university for me: ""
  Hard to say: ""
  The brochure was pretty: ""
