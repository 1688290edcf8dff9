schema:
  name: summer camps
  features:
    - {name: cost, type: number, description: price per week}
    - {name: overnight, type: boolean, description: children sleep there}
    - {name: swimming, type: boolean, description: has a pool or lake}
    - {name: arts, type: number, description: "amount of painting, drama and music"}
    - {name: science, type: number, description: amount of coding and experiments}
    - {name: medical_staff, type: boolean, description: a nurse is on site}
    - {name: bus, type: boolean, description: transport is provided}
    - {name: screens, type: boolean, description: phones and tablets are allowed}
reasons:
  We've three to send and not much spare: cost-
  They offered us a bursary: cost-
  She gets terribly homesick: overnight-
  He's ready for a week in a cabin away from us: overnight+
  She's a little fish: swimming+
  He'd be in the water all day if he could: swimming+
  She's always drawing and putting on plays: arts+
  He's more creative than sporty: arts+
  He builds robots in his bedroom: science+
  She wants to be an astronaut: science+
  He has diabetes and needs injections: medical_staff+
  With her nut allergy someone must know how to use an EpiPen: medical_staff+
  I can't drive them there and get to work: bus+
  They collect from the end of our street: bus+
  I want him off TikTok for a while: screens-
  I need to be able to text her at night: screens+
  Chemistry in the morning and diving after lunch: science+ swimming+
  They pick her up and she's home by bedtime: bus+ overnight-
  Pottery and theatre, with no devices: arts+ screens-
  School ends in June: ""
  His best friend's mum mentioned it: ""
  We just went for it: ""
