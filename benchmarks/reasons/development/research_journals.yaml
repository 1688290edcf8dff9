schema:
  name: research journals
  features:
    - {name: impact, type: number, description: how often its papers are cited}
    - {name: review_time, type: number, description: months until a decision}
    - {name: open_access, type: boolean, description: free for anyone to read}
    - {name: publication_fee, type: number, description: what authors are charged}
    - {name: acceptance, type: number, description: share of submissions taken}
    - {name: page_limit, type: number, description: how long an article may be}
    - {name: anonymous, type: boolean, description: reviewers don't see the authors' names}
reasons:
  I'm up for tenure and need a prestigious name: impact+
  Everyone in my field reads it: impact+
  I graduate in May and need an answer before then: review_time-
  The other sat on my manuscript for a year: review_time-
  My funder forbids paywalls: open_access+
  Colleagues in poorer countries should be able to see it: open_access+
  My grant has run out: publication_fee-
  Three thousand dollars to publish is a racket: publication_fee-
  I can't stomach another rejection: acceptance+
  We stand a realistic chance there: acceptance+
  Our proofs run to fifty pages: page_limit+
  I don't want to cut half the results: page_limit+
  I'm unknown and want a fair hearing: anonymous+
  Double blind removes the bias: anonymous+
  Highly regarded with a quick turnaround: impact+ review_time-
  No subscription needed and it costs us nothing: open_access+ publication_fee-
  Prestige is not what I'm after, I only want it accepted: impact0 acceptance+
  My coauthor decided: ""
  The paper is about beetles: ""
  It has a nice typeface: ""
