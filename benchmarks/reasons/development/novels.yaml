schema:
  name: novels
  features:
    - {name: length, type: number, description: number of pages}
    - {name: pace, type: number, description: how fast the plot moves}
    - {name: humour, type: number, description: how funny it is}
    - {name: darkness, type: number, description: how grim the subject is}
    - {name: romance, type: boolean, description: has a love story}
    - {name: difficulty, type: number, description: how demanding the prose is}
    - {name: series, type: boolean, description: has sequels}
    - {name: audiobook, type: boolean, description: can be listened to}
reasons:
  I want to finish it on one flight: length-
  I love a doorstop I can live in for a month: length+
  I couldn't put it down: pace+
  I enjoy a slow burn: pace-
  I need a good laugh right now: humour+
  It had me giggling on the bus: humour+
  I've had a rough year and can't take more misery: darkness-
  The bleaker the better: darkness+
  I'm a sucker for enemies to lovers: romance+
  No kissing please: romance-
  English is my second language: difficulty-
  My brain is fried by bedtime: difficulty-
  I hate saying goodbye to characters after one book: series+
  I want a standalone: series-
  I get through books while driving: audiobook+
  The narrator has a wonderful voice: audiobook+
  Short and hilarious: length- humour+
  A page turner with six more volumes to follow: pace+ series+
  An easy read where the couple end up together: difficulty- romance+
  The cover caught my eye: ""
  It's for book club: ""
  I've no idea what it's about: ""
