# Model-written parts for reasons in which a rater compares two texts. `scripts/corpus.py` draws
# schemas from the qualities, and joins the remarks to subjects such as "A" and "Neither".
#
# `names` are a quality's names with their descriptions. `has` are remarks on a text that has the
# quality, and `lacks` on one that doesn't.

kinds: [answers, essays, responses, posts, comments, replies, drafts, cases, statements, articles,
        submissions, messages, debate_entries, opinions]

qualities:
  depth:
    names:
      depth: how thoroughly it develops its points
      elaboration: gives reasons and examples, and explains them
      thoroughness: how much it explains, and how specifically
      level_of_detail: the amount of explanation, specifics and illustration
      substance: how many reasons and particulars it offers
      informativeness: how much information and explanation it gives
      completeness: how fully the points are explained
      detail: richness of specifics and supporting reasons
    has: [goes into more detail, is more detailed, gives more reasons, gives a reason, explains why,
      provides several reasons for its position, elaborates, expands on the idea, has more depth,
      gives examples, offers a concrete example, is more specific, has more information,
      is thorough, makes more points, explains itself better, gives a fuller explanation,
      has more substance, is better developed, says why it thinks so, has more supporting points,
      spells things out, covers more ground, provides specifics, lists reasons to back its view,
      gives an explanation, has a bit more to it, justifies its position, is more informative,
      uses an example from real life, went further into it, gave many reasons and details,
      offers more content, is fleshed out, describes it in depth, supplies actual reasons]
    lacks: [gives no reason, doesn't explain why, is vague, has no detail, does not elaborate,
      offers no examples, is too general, barely says anything, lacks depth, has fewer points,
      makes a statement without explaining it, has little information, is underdeveloped,
      never gives any reasons, has no substance, fails to justify its claim, is shallow,
      only scratches the surface, provides no explanation, is less detailed, doesn't back it up with reasons]
  evidence:
    names:
      evidence: supported by data, facts or citations
      factual_support: uses facts and statistics
      sourcing: cites studies, figures or references
      proof: hard facts offered in support
      grounding: backed up by verifiable information and sources
      use_of_facts: numbers, research and references
    has: [uses facts, is more factual, cites a source, gives statistics, provides evidence,
      has factual information behind it, quotes a study, backs it up with numbers, states a fact,
      refers to research, has proof, is based on facts, includes data, links to a reference,
      offers scientific evidence, is well researched, has solid facts, mentions real figures,
      cites historical records, supports the claim with evidence, is well informed, names an authority]
    lacks: [has no facts, offers no evidence, cites nothing, has no proof, is unsupported by any data,
      makes unverified claims, has no sources, uses made-up numbers, is not based on fact,
      lacks factual backing, gets its facts wrong]
  logic:
    names:
      logic: the soundness of its reasoning
      reasoning: how logical and well considered it is
      validity: the conclusions follow, with no fallacies or contradictions
      soundness: how well the thinking holds up
      rigour: carefully thought through and rational
      logical_quality: how sensible and consistent the line of thought is
    has: [is more logical, makes more sense, makes sense, is well reasoned, is well thought out,
      uses logic, has sound reasoning, makes a valid point, is more reasonable, is rational,
      has better reasoning, is more thoughtful, is consistent with itself, put some thought into it,
      draws a sensible conclusion, has valid arguments, reasons it through, is logically stronger,
      makes a sound case, holds up]
    lacks: [makes no sense, is illogical, contradicts itself, is a fallacy, has flawed reasoning,
      is nonsense, is not thought through, is contradictory, is circular, doesn't hold water,
      jumps to conclusions, rests on a bad assumption, is irrational, is full of holes, is invalid,
      undermines its own point, is a slippery slope, is absurd, uses a false analogy, does not follow,
      is poorly reasoned]
  clarity:
    names:
      clarity: how easy it is to read and understand
      readability: clear, well organised writing
      coherence: well expressed and easy to follow
      writing_quality: how well and how clearly it is written
      fluency: reads smoothly and is understandable
      presentation: clear wording and structure
    has: [is clearer, is easy to understand, is better written, is well written, is more coherent,
      is easier to follow, is well organized, flows well, is worded better, is articulate,
      is easier to read, is straightforward, has a clear structure, is well put, is more eloquent,
      gets its point across clearly, is well composed, is phrased nicely, is laid out neatly,
      is simple and plain, uses better language, is well formulated]
    lacks: [is confusing, is hard to follow, is poorly written, is unclear, is incoherent, rambles,
      is badly worded, is difficult to read, is a jumble, is hard to understand, is disorganized,
      leaves me unsure what it means, is convoluted, is garbled, is awkwardly phrased,
      is all over the place, is unreadable, is not well formed]
  mechanics:
    names:
      grammar: free of grammatical and spelling errors
      spelling: words spelled and punctuated properly
      mechanics: spelling, punctuation and syntax
      language_accuracy: no typos or grammar mistakes
      proofreading: correct grammar, capitals and spelling
    has: [has better grammar, is spelled correctly, uses proper punctuation, has fewer typos,
      is grammatically correct, uses complete sentences, is more literate, has good spelling]
    lacks: [has bad grammar, is full of typos, has spelling errors, has no punctuation,
      is written in text speak, has grammatical mistakes, misspells words, is in broken English,
      has poor grammer, is all in capitals, has run-on sentences, has lots of errors in the writing]
  relevance:
    names:
      relevance: stays on the subject and addresses what was asked
      focus: keeps to the topic
      on_topic: responds to the actual question
      pertinence: how directly it deals with the issue
      responsiveness: answers the question that was put
      topicality: how closely it keeps to the matter under discussion
    has: [stays on topic, answers the question, is more relevant, addresses the issue, is on point,
      sticks to the subject, deals with the actual question, is focused, relates to the topic,
      speaks directly to the matter at hand, addresses the prompt, keeps to the point being debated,
      responds to what was asked, is pertinent, tackles the real issue, actually discusses the topic]
    lacks: [is off topic, is irrelevant, doesn't answer the question, does not address the topic,
      goes on a tangent, has nothing to do with the subject, misses the point, is unrelated,
      strays from the issue, avoids the question, never touches on the issue, changes the subject,
      misunderstands the question, doesn't address the argument, talks about something else,
      is beside the point, doesn't pertain to the debate, ignores the topic]
  civility:
    names:
      civility: polite to others, without abuse
      politeness: a courteous tone
      respectfulness: no insults, hostility or personal attacks
      tone: calm and respectful, not rude or aggressive
      courtesy: free of name-calling, swearing and rants
    has: [is polite, is respectful, keeps calm, is more civil, has a measured tone, avoids insults,
      is even-tempered, is courteous, doesn't attack anyone, is more mature in tone]
    lacks: [is rude, is insulting, attacks the other person, is offensive, uses name calling, is a rant,
      swears, is hostile, is mean, is condescending, is an ad hominem, is aggressive, is vulgar,
      is angry, uses foul language, is disrespectful, is hateful, is crass, belittles people,
      is just abuse]
  seriousness:
    names:
      seriousness: written in earnest, not as a joke
      sincerity: a genuine attempt, not trolling or sarcasm
      earnestness: takes the task seriously
      good_faith: a real effort, as against spam, gibberish or a gag
    has: [takes it seriously, is a genuine attempt, is sincere, is more serious, is in earnest]
    lacks: [is a joke, is sarcastic, is silly, is trolling, is spam, is not serious, is random letters,
      is just trying to be funny, is flippant, is gibberish, makes fun of the whole thing, is goofy]
  objectivity:
    names:
      objectivity: impartial, not driven by feelings or personal views
      neutrality: unbiased and even-handed
      balance: considers both sides, and is more than an opinion
      impartiality: free of bias, emotion and mere personal preference
      detachment: not subjective or emotional
    has: [is objective, is unbiased, considers both sides, is balanced, is more neutral,
      keeps feelings out of it, is fair to the other view, is more than an opinion]
    lacks: [is just an opinion, is biased, is only a personal view, is too emotional, is subjective,
      is one-sided, is based on feelings, only states an opinion, is prejudiced, is opinion based,
      is merely a personal preference, relies on stereotypes, is opinionated, is pure belief]
  correctness:
    names:
      accuracy: what it says is true
      correctness: no wrong answers or false statements
      truthfulness: doesn't make things up
    has: [is correct, is accurate, gets the right answer, has code that works, is truthful]
    lacks: [is wrong, is inaccurate, hallucinates, miscalculates, has a bug, contains a false claim]
  originality:
    names:
      originality: has fresh ideas
      creativity: how imaginative it is
      novelty: says something new
    has: [is more creative, has a fresh angle, is original, is imaginative, surprised me]
    lacks: [is a cliche, is generic, is predictable, is copied, says what everyone says]
  confidence:
    names:
      confidence: how firmly it commits to a view
      assertiveness: takes a definite stand
      decisiveness: picks a side without wavering
    has: [is more confident, takes a firm stance, sounds sure, commits to a side, has conviction]
    lacks: [is unsure, wavers, doesn't pick a side, hedges, sits on the fence, is wishy-washy]
  formatting:
    names:
      formatting: use of headings, lists and markdown
      layout: how it looks on the page
    has: [has helpful headings, uses a table, puts the code in a block, has numbered steps]
    lacks: [is a wall of text, has broken markdown, has no paragraphs]
  compliance:
    names:
      instruction_following: obeys the constraints in the request
      compliance: does as it was told
    has: [follows the instructions, respects the requested format, meets all the requirements]
    lacks: [ignores the instructions, refuses the task, breaks the rule it was given]
  # It has no better direction: `has` are remarks on a long text, and `lacks` on a short one.
  length:
    names:
      length: the number of words
      size: how long the text is
      word_count: how long or short it is
      verbosity: how much text there is
      text_length: whether it is long or brief
    has: [is longer, is lengthy, is long, has more words, is the longer one, writes more]
    lacks: [is shorter, is short, is brief, is only one line, is the shorter one, is a single sentence]
    more: [is too short, is too brief, is not long enough, is too small a response]
    less: [is too long, is wordy, is long-winded, is concise, is more succinct, is short and to the point,
      goes on and on, keeps it nice and brief, is more concise]

# Remarks on no quality. {} is a claim or a subject.
nothing: [is better, is more convincing, is stronger, is weak, is a good one, is not convincing,
  is more persuasive, makes a good point, makes a better case, is more compelling, says the same thing,
  has a similar view, makes the same point, is terrible, wins, is okay, didn't sway me, is one I agree with,
  has a better argument, makes no real argument, asks a question, replies to someone, is about equal,
  is exactly the same, is no different, is practically identical, says much the same, is just as good,
  has the same idea, gives its view, makes a statement, takes the other side, is a response, appeals to me,
  has a nice insight, is equally bad, offers a perspective, shares a thought, comes to the same conclusion,
  is interesting, presents an argument, is a solid effort, has a point]
reports: ["says {}", "states that {}", "argues that {}", "points out that {}", "claims {}", "thinks {}",
  "shows that {}", "makes the point that {}", "believes {}", "suggests that {}", "notes that {}",
  "assumes {}", "is saying {}", "basically says {}", "only says that {}", "shows how {}", "feels {}",
  "brings up the point that {}", "seems to think {}", "is convincing because {}",
  "tells us {}", "is right that {}"]
discusses: ["talks about {}", "mentions {}", "brings up {}", "discusses {}", "is about {}",
  "focuses on {}", "describes {}", "compares it to {}", "is against {}", "supports {}", "refers to {}",
  "raises the matter of {}", "shows the benefits of {}", "looks at {}"]
claims: [cars pollute the air, children need more sleep, the tax hurts the poor, zoos protect rare animals,
  prisons don't work, immigrants are treated unfairly, the church should stay out of it, guns kill people,
  women are paid less, everyone deserves respect, lying is sometimes right, video games cause violence,
  the general lost the war, Linux is more secure, cities are lonely, smoking is a personal choice,
  parents know best, the death penalty is murder, people should be kind, money can't buy happiness,
  China will overtake America, bullying is a serious problem, love is a feeling, life is short,
  the law is the law, exams are stressful, racism still exists, God made the world, meat is unhealthy,
  hate speech should be banned, reading improves your spelling, the news is fake, dogs are loyal,
  teachers work long hours, it would save money, nobody would be harmed, we are all equal,
  the internet lets you find information, he would protect his family, it is morally wrong]
subjects: [the economy, religion, climate change, her own childhood, the cost of college, human rights,
  free speech, drug addiction, the Roman empire, animal cruelty, online privacy, mental health, recycling,
  public safety, the constitution, divorce, social media, slavery, nuclear power, sexual assault,
  team sports, the founder of the company, poverty in Africa, learning a language, friendship, the army,
  discrimination, a new phone, science lessons, people's emotions, the legal system, a famous painter]
