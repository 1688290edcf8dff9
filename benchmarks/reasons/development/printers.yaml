schema:
  name: printers
  features:
    - {name: ink_cost, type: number, description: price per page}
    - {name: speed, type: number, description: pages a minute}
    - {name: color, type: boolean, description: prints in more than black}
    - {name: scanner, type: boolean, description: can copy and digitise paper}
    - {name: wireless, type: boolean, description: connects without a cable}
    - {name: jams, type: number, description: how often paper gets stuck}
    - {name: footprint, type: number, description: desk space it takes}
    - {name: setup, type: number, description: how easy it is to install}
reasons:
  Cartridges cost more than champagne: ink_cost-
  Refills are pennies: ink_cost-
  I don't want to be fleeced on toner: ink_cost-
  I run off hundreds before class: speed+
  No standing around waiting: speed+
  The old one took forever: speed+
  The kids' projects need reds and blues: color+
  I do family photos: color+
  It's only ever plain text: color-
  I have to email signed forms: scanner+
  I'm archiving old letters: scanner+
  I photocopy IDs a lot: scanner+
  I send things from my phone: wireless+
  It lives in another room from the computer: wireless+
  No more USB leads: wireless+
  I'm done pulling out crumpled sheets: jams-
  It feeds smoothly every time: jams-
  The last one chewed everything: jams-
  My study is a cupboard: footprint-
  It fits on a shelf: footprint-
  The other is enormous: footprint-
  I'm hopeless with technology: setup+
  Working five minutes out of the box: setup+
  No fighting with drivers: setup+
  Compact, and cheap to run: footprint- ink_cost-
  Plug and play, over wifi: setup+ wireless+
  Quick and it never clogs: speed+ jams-
  The office has the same: ""
  I need a printer: ""
  It was in stock I think: ""
