schema:
  name: moving companies
  features:
    - {name: quote, type: number, description: the total charge}
    - {name: packing, type: boolean, description: they box everything for you}
    - {name: insured, type: boolean, description: breakages are compensated}
    - {name: punctuality, type: number, description: how often they come on time}
    - {name: storage, type: boolean, description: can hold your things for a while}
    - {name: van_size, type: number, description: how much the truck holds}
    - {name: availability, type: number, description: how soon they can do it}
reasons:
  They came in hundreds lower: quote-
  The deposit has cleaned us out: quote-
  Best value of the three: quote-
  I have no time to wrap plates: packing+
  I'm eight months pregnant and can't fill cartons: packing+
  I'd rather do my own boxes: packing-
  I own some valuable antiques: insured+
  If the piano is dropped I want paying: insured+
  Covered in case of damage: insured+
  We must be out by noon sharp: punctuality+
  The last crew showed up four hours late: punctuality+
  They arrive when they say: punctuality+
  The new place isn't ready until June: storage+
  There's a gap between the two dates: storage+
  They have a warehouse: storage+
  We have five bedrooms of furniture: van_size+
  Everything in one trip: van_size+
  It's only a bed and a few bags: van_size-
  We have to go this Friday: availability+
  They had a slot at short notice: availability+
  The others are booked for weeks: availability+
  They wrap it all and pay for anything broken: packing+ insured+
  A huge lorry, never late: van_size+ punctuality+
  Can come tomorrow and won't rip me off: availability+ quote-
  Moving is stressful: ""
  Their vans are orange: ""
  First result I clicked: ""
