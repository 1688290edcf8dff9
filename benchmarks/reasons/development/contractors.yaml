schema:
  name: contractors
  features:
    - {name: bid, type: number, description: the estimate for the work}
    - {name: timeline, type: number, description: weeks to finish}
    - {name: licensed, type: boolean, description: holds official certification}
    - {name: workmanship, type: number, description: quality of the finish}
    - {name: tidiness, type: number, description: how clean they leave the site}
    - {name: communication, type: number, description: how well they keep you informed}
    - {name: guarantee, type: number, description: years they stand behind the work}
    - {name: references, type: number, description: past clients who vouch for them}
reasons:
  We've already gone way over what we planned to spend: bid-
  He came in four grand under the other guy: bid-
  We can't live without a kitchen until Christmas: timeline-
  It has to be done before the baby comes: timeline-
  I don't want a cowboy: licensed+
  The inspector will ask for his credentials: licensed+
  His tiling is flawless: workmanship+
  I want it done properly the first time: workmanship+
  The last crew left dust and nails everywhere: tidiness+
  They sweep up every evening: tidiness+
  She texts me progress each day: communication+
  I hate being left in the dark: communication+
  If the roof leaks later they'll come back for free: guarantee+
  Twenty years of cover in writing: guarantee+
  Three people on our street praised him: references+
  I rang his former customers and they were glowing: references+
  Meticulous work, and he always picks up the phone: workmanship+ communication+
  They're fully qualified and can wrap up in a fortnight: licensed+ timeline-
  I'd happily pay extra for someone who doesn't leave a mess: tidiness+
  He drives a blue van: ""
  We've been meaning to do this for years: ""
  It was a toss-up: ""
