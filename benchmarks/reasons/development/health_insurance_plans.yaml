schema:
  name: health insurance plans
  features:
    - {name: premium, type: number, description: what you pay each month}
    - {name: deductible, type: number, description: what you pay before cover starts}
    - {name: network, type: number, description: how many doctors take it}
    - {name: dental, type: boolean, description: covers teeth}
    - {name: maternity, type: boolean, description: covers pregnancy and birth}
    - {name: mental_health, type: boolean, description: covers therapy}
    - {name: prescriptions, type: number, description: how much of medicine costs is covered}
    - {name: paperwork, type: number, description: effort needed to claim}
reasons:
  I can't have that much leaving my account regularly: premium-
  I'm young and broke: premium-
  I couldn't find five thousand if something happened: deductible-
  I'd like it to kick in from the first visit: deductible-
  I want to keep seeing my own GP: network+
  Every hospital in the state accepts it: network+
  I need a root canal soon: dental+
  Both kids will need braces: dental+
  We're trying for a baby: maternity+
  My wife is due in the autumn: maternity+
  I see a counsellor for my anxiety: mental_health+
  I've struggled with depression: mental_health+
  I take insulin every day: prescriptions+
  My pills are outrageously expensive at the pharmacy: prescriptions+
  I hate filling in forms: paperwork-
  They settle directly so I don't have to do a thing: paperwork-
  It pays for my fillings and my psychologist: dental+ mental_health+
  We're starting a family and want our pick of clinics: maternity+ network+
  No red tape, and a small monthly payment: paperwork- premium-
  We're done having children so maternity is of no interest: maternity0
  Enrolment closes on Friday: ""
  It's all so confusing: ""
  HR suggested it: ""
