schema:
  name: treatments
  features:
    - {name: effectiveness, type: number, description: chance that it cures the condition}
    - {name: side_effects, type: number, description: how unwell the medicine makes you feel}
    - {name: injection, type: boolean, description: given with a needle}
    - {name: recovery, type: number, description: weeks until you are back to normal life}
    - {name: copay, type: number, description: what the patient pays}
reasons:
  I just want the one that works: effectiveness+
  Best odds of beating this thing for good: effectiveness+
  Nine out of ten people get better on it: effectiveness+
  I couldn't bear the nausea again: side_effects-
  I don't want to lose my hair or be dizzy all day: side_effects-
  The last drug gave me awful headaches: side_effects-
  I faint at the sight of a syringe: injection-
  I'd much rather swallow a pill: injection-
  A quick jab is easier than remembering tablets: injection+
  I need to be on my feet in time for the harvest: recovery-
  I can't spend months in bed: recovery-
  I'd heal sooner: recovery-
  My insurance barely covers the other: copay-
  We're already behind on the bills: copay-
  It has a higher success rate and won't make me sick: effectiveness+ side_effects-
  No shots, and I'm back at my desk in days: injection- recovery-
  It's free, and it does the job: copay- effectiveness+
  Needles don't bother me: injection0
  I'll pay anything if it gets rid of the disease: copay0 effectiveness+
  I talked it over with my family last night. In the end we were most afraid of the vomiting and rashes.: side_effects-
  I'll do whatever you think: ""
  Treatment A: ""
  I need more time to think: ""
  Thanks for the survey: ""
