# Model-written. The domains whose reviews are put together from `aspects.yaml`, and words that speak of
# no aspect. In those, {it} is a noun for an option, and {name} a name that is made up for one.

# Each domain's names, and its aspects, of which the first is the thing itself.
domains:
  hotels; motels; inns; guesthouses: room; staff; service; location; price; cleanliness; noise; amenities; food; parking; atmosphere; booking
  resorts; cruises; lodges; holiday_villages: food; drinks; menu; room; staff; service; entertainment; amenities; price; atmosphere; crowding; noise; cleanliness
  cafeterias; canteens; food_halls; buffets: food; drinks; menu; staff; service; wait; price; premises; atmosphere; noise; cleanliness; location
  taverns; lounges; supper_clubs; banquet_halls: food; drinks; menu; staff; service; wait; price; premises; atmosphere; noise; parking; entertainment
  caterers; meal_deliveries; food_trucks: food; menu; price; service; staff; wait; drinks; ingredients; booking
  stores; shops; supermarkets; retailers: merchandise; stock; staff; service; price; wait; cleanliness; parking; location; atmosphere; crowding
  online_stores; sellers; marketplaces: merchandise; stock; shipping; support; price; usability; privacy; billing
  laptops; computers; tablets; phones; smartwatches: performance; display; battery; audio; looks; portability; durability; usability; software; storage; price; support; functions; shipping
  tvs; monitors; projectors: display; audio; looks; usability; software; functions; price; durability; support; shipping
  speakers; earbuds; headsets: audio; battery; comfort; looks; durability; price; functions; usability; portability
  apps; websites; platforms; programs: functions; usability; stability; performance; ads; privacy; price; support; looks; billing
  vacuums; appliances; washers; power_tools; gadgets: effectiveness; durability; usability; noise; portability; price; looks; functions; support; shipping; storage
  medications; supplements; remedies: effectiveness; side_effects; price; taste; ingredients; usability
  lotions; cosmetics; shampoos; detergents: effectiveness; scent; texture; side_effects; ingredients; price; shipping
  snacks; coffees; teas; beers; chocolates: taste; texture; scent; ingredients; price; shipping; stock
  clothes; shoes; jackets; boots: fit; comfort; looks; durability; texture; price; shipping; support
  cars; trucks; vehicles; suvs: driving; economy; comfort; looks; durability; storage; price; noise; functions; audio; support
  cities; towns; suburbs; districts; regions: housing_cost; safety; transit; nightlife; shops; eating_out; nature; people; schools; sights; weather; noise; cleanliness; parking
  employers; companies; workplaces: pay; benefits; balance; leadership; colleagues; career; location
  courses; classes; workshops; colleges: teaching; content; assessment; price; location; support; amenities
  clinics; hospitals; practices: care; staff; wait; booking; billing; cleanliness; price; parking; location
  trains; bus_lines; ferries; railways: punctuality; comfort; crowding; staff; service; price; booking; cleanliness; coverage; food; noise
  movies; shows; novels; series: plot; characters; visuals; music; pacing
  games; video_games: gameplay; plot; characters; visuals; music; stability; price; ads; performance
  providers; carriers; phone_plans: coverage; price; support; billing; staff; usability
  theme_parks; attractions; museums; fairs: entertainment; price; wait; crowding; staff; food; cleanliness; parking; atmosphere; location
  gyms; spas; salons; studios: amenities; staff; service; price; cleanliness; crowding; atmosphere; noise; booking; location; billing

# What may be said of any thing.
verdicts: >-
  great; good; excellent; amazing; awful; terrible; bad; mediocre; okay; fine; decent; fantastic; horrible; wonderful; disappointing; outstanding; poor; average;
  nice; top notch; perfect; subpar; superb; so-so; lousy; incredible; lovely; pretty good; really bad; not great; not bad; awesome
frames: >-
  the {thing} was {verdict}; the {thing} is {verdict}; {verdict} {thing}; {thing} was {verdict}; {thing} is {verdict}; the {thing} was just {verdict};
  I thought the {thing} was {verdict}; they have {verdict} {thing}; the {thing} could not have been more {verdict}; the {thing} has always been {verdict}
reactions: >-
  I loved the {}; we hated the {}; I enjoyed the {}; I was not impressed with the {}; the {} left a lot to be desired; no complaints about the {}; the {} blew me away;
  the {} could be better; the best part is the {}; my only gripe is the {}; the {} sucks; can't say enough about the {}; the {} was a letdown; the {} needs work; I wasn't a fan of the {}

asides: >-
  I would highly recommend this {it}; this {it} is great; worst {it} ever; I love this {it}; avoid this {it}; five stars; never again; highly recommended; overall a good experience;
  it was a terrible experience; we will be back; I was very disappointed; do yourself a favor and pick {name} instead; I have tried {name} and {name}; {name} is much better;
  it beats {name} hands down; I switched from {name} last year; my sister told me about {name}; I had read a lot of reviews; I don't usually write reviews; I had high hopes for this {it};
  this is my second {it} from {name}; I was deciding between {name} and {name}; here are the pros and cons; let me explain; more on that later; to be fair; long story short;
  I have known this {it} for about three years; it was my birthday; that was last Saturday; my husband picked it; it was our first time; I did a lot of research on {them};
  I am no expert on {them}; I have been through a lot of {them}; as {them} go it is about average; it is one of the better {them}; don't believe the hype; you won't regret it;
  I can't understand the other reviews; it is what it is; maybe we were just unlucky; it used to be better; I would give it zero stars if I could; it met my expectations; not for me;
  {name} has done it again; shame on {name}; thank you {name}; I have nothing against {name}; a friend of mine has been with {name} for ages; it is called {name}; formerly known as {name};
  if you are looking for a {it} look no further; I would try {name} or {name}; {name} is a nice {it}; {name} is okay I guess; I don't know much about {name}; what can I say;
  I will update this if anything changes; hope this helps; there are a few things you should know; I have some complaints; it is not perfect; nothing special; a hidden gem; my new favorite;
  we were in town for a wedding; I needed something at short notice; I found it online; everyone I know raves about it; we had a great time; it ruined our day; I am on the fence
joints: [", ", " and ", " and ", " but ", ", but ", ", and ", ", although ", " - ", ", however ", " so ", ", plus ", " while ", "; ", " though "]
syllables: ka; zen; lo; mar; tek; vi; ro; sun; bel; nor; ax; li; don; pra; ko; ster; fin; ta; wick; ham; ex; on; tri; ly; bro; ven; sha; mi; ton; dex
suffixes: Pro; Plus; Max; 300; X2; Inn; Park; Street; Hill; House; Express; 5000; Mini; Green; Bay; Co; S40; Central; Garden; Star
