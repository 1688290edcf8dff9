# Model-written sentences that suit any schema. They are marked as `marked.py` describes.
#
# {1}, {2} and {3} stand for features, and a mark names one by its number. {it} is the noun for an
# option, and {them} its plural. In a mark, > is the feature's better direction.

# How someone decided, with no word on any feature.
filler:
  en:
    - I picked the {it} that felt right.
    - I compared the two {them} side by side.
    - This {it} is the one for me.
    - It's a good {it}.
    - The other {it} was worse.
    - Both {them} were about the same.
    - Neither {it} appealed to me.
    - I have had a lot of {them} over the years.
    - My brother recommended this {it}.
    - I don't know much about {them}.
    - A is the better {it}.
    - B is a terrible {it}.
    - When choosing between the {them} I had a system.
    - I thought about which {it} I would really want.
    - Overall a decent {it}.
    - I went for the {it} with the most going for it.
    - There are so many {them} to choose from.
    - I first heard of this {it} last year.
    - Some {them} were clearly better than others.
    - I imagined living with each {it}.
    - Love this {it}!
    - What a disappointing {it}.
    - The {it} is fine, nothing special.
    - Has anyone else tried this {it}?
    - I would choose the same {it} again.
    - A and B are much the same kind of {it}.
    - I weighed up the pros and cons.
    - There were a few things I cared about and the rest I skipped.
    - Those were my top priorities.
    - The rest made little difference.
    - Everything else was secondary.
    - None of the other attributes mattered.
    - I ignored the remaining categories.
    - If it was still a draw I just guessed.
    - Sometimes I went on instinct.
    - I counted how many rows each side won.
    - It got easier as I went along.
    - I tried to be consistent.
    - That was usually enough to decide.
    - My strategy changed about halfway.
    - Some of the decisions were really hard.
    - I had two or three must-haves.
    - I looked for deal breakers first.
    - The quality of each feature was rated from poor to excellent.
    - I wanted the best overall package.
    - If one was very good and the other only moderate, that settled it.
    - I gave some things more weight than others.
    - These are things you can't change later.
    - That is very important to me.
    - It just isn't a big deal.
    - I answered as honestly as I could.
    - Thanks, this was an interesting survey.
    - I took my time over each pair.
    - I asked myself what I would do in real life.
    - It depends on the situation.
    - That's about it.
    - In that order.
    - For instance.
    - I am 45 and married.
    - I read all the information given.
    - The amount of difference mattered too.
    - I chose whichever had higher ratings in the areas I care about.
    - I based it on my own needs and past experience.
    - Nothing was perfect so I had to compromise.
    - After those, I considered the less important ones.
    - I'm not sure I did it right.
    - A is better.
    - A is much more appealing than B.
    - B is just bad.
    - They are identical as far as I can see.
    - Both are good.
    - Both are equally poor.
    - A wins by default.
    - I can't choose between A and B.
    - no reason
    - just because
    - It's hard to say.
    - Hope that helps.
    - I was there last week with a friend.
    - You could do a lot worse.
    - I wouldn't bother.
    - It is what it is.
    - Things have changed a lot since then.
    - Don't believe everything you read.
    - We were very pleased.
    - What a waste.
  de:
    - Ich habe nach Bauchgefühl entschieden.
    - Der Rest war mir nicht so wichtig.
    - Ich habe Vor- und Nachteile abgewogen.
    - Beide sind ungefähr gleich.
    - A gefällt mir einfach besser.
    - Kann ich nur empfehlen.
    - Wir waren sehr enttäuscht.
    - Das waren meine wichtigsten Kriterien.
    - Ich war letzte Woche mit einer Freundin da.
    - Schwer zu sagen.
  es:
    - Elegí por intuición.
    - Lo demás me daba igual.
    - Comparé las dos opciones con calma.
    - Son prácticamente iguales.
    - Muy recomendable.
    - No volveremos.
    - Fuimos el sábado con unos amigos.
    - Esos fueron mis criterios.
    - Todo perfecto, como siempre.
  fr:
    - J'ai choisi au feeling.
    - Le reste comptait peu.
    - J'ai pesé le pour et le contre.
    - Je recommande vivement.
    - Très déçus, nous ne reviendrons pas.
    - Nous étions quatre ce soir-là.
    - A est mieux, c'est tout.
    - Une bonne adresse.
  zh:
    - 凭感觉选的。
    - 其他的都不太重要。
    - 两个差不多。
    - 我把各方面都比较了一下。
    - 总体来说还不错。
    - 不会再来了。
    - 上周和同事一起去的。
    - 强烈推荐。
  it: [Ho scelto d'istinto., Sono più o meno uguali., Lo consiglio a tutti., Che delusione.]
  pt: [Escolhi por instinto., O resto não importava., Recomendo muito., Fomos lá no domingo.]
  nl: [Ik koos op gevoel., De rest maakte niet uit., Een echte aanrader., We waren er met vrienden.]
  ru: [Выбирал наугад., Остальное неважно., Всем рекомендую., Больше не придём., Зашли вчера вечером.]
  tr: [İçimden geleni seçtim., İkisi de aynı., Bir daha gitmem., Arkadaşlarla gittik.]
  pl: [Wybrałem na wyczucie., Polecam każdemu.]
  ja: [なんとなく選びました。, どちらも同じくらいです。, おすすめです。]
  ko: [그냥 느낌으로 골랐어요., 추천합니다.]
  ar: [اخترت بشكل عشوائي., أنصح به الجميع.]

# Sentences about any features.
any:
  en:
    - The first thing I checked was [the {1}|1?!].
    - My top priority was [{1}|1?!].
    - I mainly went by [{1}|1?!] and [{2}|2?!].
    - "[{1}|1?!] was by far the biggest factor for me."
    - "[The {1}|1?!] was the deciding factor nearly every time."
    - What mattered most was [the {1}|1?!], followed by [the {2}|2?] and lastly [the {3}|3?~].
    - Mostly [the {1}|1?!], then [the {2}|2?~].
    - "[{1}|1?!] over [{2}|2?~]."
    - "[{1}|1?!] is more important to me than [{2}|2?~]."
    - I cared less about [{1}|1?~] than about [{2}|2?!].
    - "[The {1}|1?~] counted, but not as much as [the {2}|2?!]."
    - I would sacrifice [{1}|1?~] for the sake of [{2}|2?!].
    - I focused on [{1}|1?!], and only looked at [{2}|2?~] if those tied.
    - If they were close, I used [{1}|1?~] as a tie breaker.
    - When all else was equal I went by [{1}|1?~] or [{2}|2?~].
    - Last of all I glanced at [the {1}|1?~].
    - "[{1}|1?~] played a minor role."
    - To a lesser extent, [{1}|1?~] and [{2}|2?~].
    - Occasionally [the {1}|1?~] swayed me.
    - Next I considered [the {1}|1?].
    - Then I looked at [{1}|1?] and [{2}|2?].
    - I also took [the {1}|1?] into account.
    - After that came [{1}|1?], [{2}|2?] and [{3}|3?].
    - I made my choices based on [the {1}|1?], [the {2}|2?], and [the {3}|3?].
    - The things I paid attention to were [{1}|1?] and [{2}|2?], since those affect you every day.
    - For each {it} I compared [the {1}|1?].
    - "[The {1} of the {it}|1?] was a factor as well."
    - I chose the {it} according to [its {1}|1?].
    - "My order was 1) [{1}|1?!] 2) [{2}|2?] 3) [{3}|3?~]"
    - I weighed [{1}|1?] against [{2}|2?].
    - "[{1}|1?]"
    - "[The {1}|1?] can't be ignored."
    - I couldn't overlook [the {1}|1?], it isn't a small thing.
    - Nothing matters more than [{1}|1?!].
    - "[The {1}|10] didn't matter, given my situation."
    - I didn't care about [{1}|10] or [{2}|20].
    - "[{1}|10], [{2}|20] and [{3}|30] were not important to me at all."
    - I ignored [the {1}|10] completely.
    - I paid no attention to [{1}|10], [{2}|20] or [{3}|30].
    - "[{1}|10] had no influence on my choices."
    - "[The {1}|10] was a non-issue since I'm on my own these days."
    - At my age [{1}|10] is hardly a concern.
    - I never even looked at [the {1}|10].
    - "[{1}|10] wasn't really a factor, and neither was [{2}|20]."
    - I'm not fussy about [{1}|10].
    - I can live with any [{1}|10], you get used to it.
    - "[The {1}|10] can always be sorted out later, so I left it aside."
    - The least important thing was [the {1}|10].
    - I couldn't care less about [the {1} of the {it}|10].
    - Things like [{1}|10] and [{2}|20] didn't come into it.
    - "[{1}|10] didn't mean much to me, but [{2}|2?!] certainly did."
    - I don't mind about [{1}|10] as long as [the {2}|2?] is right.
    - I looked at [{1}|1?] and [{2}|2?] and disregarded [{3}|30].
    - Regardless of [the {1}|10], I went by [{2}|2?!].
    - "[{1}|1?!] was key, whereas [{2}|20] and [{3}|30] were irrelevant."
    - I wasn't too worried about [{1}|10].
    - "[{1}|10] played almost no part."
    - "[{1}|10], [{2}|20] and [the {3}|30] had zero effect on what I picked."
    - "I left out some things altogether: [{1}|10] and [{2}|20]."
    - I disregarded [{1}|10] in favour of [{2}|2?!].
    - "[The {1}|10] got discounted early on."
    - "[{1}|10] and [{2}|20] were right at the bottom of my list."
    - "[The {1}|10] can be changed or worked around."
    - I could cope with [the {1}|10] whatever it was, but not [the {2}|2?!].
    - "[The {1} and|10] [the {2}|20] don't matter much to me, as I'm hardly ever there."
    - "[{1}|10] is no problem for me either way."
    - I don't have a family, so I have no need for [{1}|10].
    - I gave [{1}|10] no weight at all.
    - "[The {1}|10] is unimportant, I'd make do."
    - I didn't consider [{1}|10], nor [the {2}|20].
    - It makes no difference to me [what the {1} is|10].
    - "[The {1}|10] wasn't an issue or [the {2}|20], my main focus was [the {3}|3?!]."
  de:
    - Am wichtigsten war mir [{1}|1?!], danach [{2}|2?~].
    - "[{1}|10] war mir völlig egal."
    - "[{1}|10] und [{2}|20] spielten keine Rolle."
    - Ich habe auch auf [{1}|1?] geachtet.
    - Nur bei Gleichstand zählte [{1}|1?~].
  es:
    - Lo más importante fue [{1}|1?!], y luego [{2}|2?~].
    - No me importaba [{1}|10] ni [{2}|20].
    - También me fijé en [{1}|1?].
  fr:
    - J'ai surtout regardé [{1}|1?!], ensuite [{2}|2?~].
    - "[{1}|10] n'avait aucune importance."
    - J'ai aussi tenu compte de [{1}|1?].
  zh:
    - 我最看重[{1}|1?!]，其次是[{2}|2?~]。
    - "[{1}|10]对我来说无所谓。"

# Sentences about features that have a `better`. A fault of either option is a wish for the quality.
judged:
  en:
    - A has [better {1}|1>] than B.
    - B has [poor {1}|1>].
    - A is [bad on {1}|1>] too, but B is worse.
    - Both have [terrible {1}|1>].
    - Neither has [good {1}|1>].
    - Both are [good on {1}|1>].
    - A [falls down on {1}|1>], while B [has awful {2}|2>].
    - B [has the better {1}|1>], but A [wins on {2}|2>!].
    - I wanted a {it} with [decent {1}|1>] and [good {2}|2>].
    - "[The {1} had to be at least acceptable|1>]."
    - If [the {1} was bad|1>!] I ruled it out immediately.
    - I always took the one with [the best {1}|1>!].
    - "[Good {1}|1>~] was a nice bonus."
    - I could put up with [bad {1}|10] if [the {2} was great|2>!].
    - "[The {1} is a disgrace|1>]."
    - "[Excellent {1}|1>], shame about [the {2}|2>]."
  de: ["Bei beiden ist [{1} schlecht|1>].", "A ist [bei {1} besser|1>]."]
  es: ["Ninguno tiene [buen {1}|1>]."]
  fr: ["B est [mauvais côté {1}|1>]."]

# Sentences about numbers, which give a direction outright.
amounts:
  en:
    - I tended to go for [more {1}|1+].
    - I preferred the {them} with [less {1}|1-].
    - "[The lower the {1} the better|1-], as I see it."
    - I wanted [high {1}|1+] and [low {2}|2-].
    - I avoided anything with [a lot of {1}|1-].
    - I wouldn't pick one with [hardly any {1}|1+].
    - Above all I need [plenty of {1}|1+!].
    - "[Very high {1}|1-!] was a deal breaker."
    - If it was a tie I took the one with [lower {1}|1-~].
    - B has [more {1}|1-].
    - B has [less {1}|1+].
    - A has [more {1}|1+] than B.
    - A has [less {1}|1-] and B has [lower {2}|2+].
    - B [lacks {1}|1+].
    - Neither has [enough {1}|1+].
    - Both have [too much {1}|1-].
    - A offers [{1}|1+], B does not.
    - B doesn't give [any {1}|1+].
    - I hate [{1}|1-].
    - I need [{1}|1+] to get by.
    - I would like [some extra {1}|1+], just in case.
    - I don't want to be stuck [without {1}|1+].
    - I can't cope with [high {1}|1-].
    - My priority is [not to have {1}|1-!].
    - I looked at [{1}|1-] and [{2}|2-], with less of each being better.
    - I enjoy [{1}|1+], so that was a plus.
