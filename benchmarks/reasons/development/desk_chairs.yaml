schema:
  name: desk chairs
  features:
    - {name: lumbar_support, type: number, description: how well it holds the lower back}
    - {name: adjustability, type: number, description: how many parts can be moved to fit}
    - {name: breathable, type: boolean, description: lets air through}
    - {name: assembly, type: number, description: effort to put it together}
    - {name: max_load, type: number, description: heaviest person it can hold}
    - {name: wheels, type: boolean, description: rolls on castors}
    - {name: looks, type: number, description: how attractive it is}
    - {name: price, type: number, description: how much it sells for}
reasons:
  I slipped a disc two years ago: lumbar_support+
  My spine aches by mid afternoon: lumbar_support+
  My wife and I share it and she's a foot shorter: adjustability+
  I can tweak the arms, tilt and height: adjustability+
  I get sweaty sitting on vinyl: breathable+
  Mesh is a must in this heat: breathable+
  I'm useless with an allen key: assembly-
  It arrives ready built: assembly-
  I'm a big guy, about 300 pounds: max_load+
  The last one buckled under me: max_load+
  I scoot between two desks: wheels+
  They would scratch my parquet: wheels-
  It's going to be in the living room where guests see it: looks+
  The other one is an eyesore: looks+
  My company only reimburses 150: price-
  I found it in the clearance sale: price-
  Good for my posture and it doesn't get sticky in summer: lumbar_support+ breathable+
  Handsome, and no screws to deal with: looks+ assembly-
  It's sturdy enough for my weight although it's ugly: max_load+
  I sit down a lot: ""
  It was the first one I saw: ""
  Meh: ""
