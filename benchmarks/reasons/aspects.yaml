# Model-written parts for customers' reviews. `scripts/reviews.py` draws a schema from the aspects of
# a domain, and joins remarks on them. Each list is one string, with semicolons between its entries.
#
# names    The aspect's usual names, each with a description.
# within   The aspect that it counts under when a schema lacks it.
# things   Nouns that fall under it. `is` has what is said of them, and `acts` how they come up in passing.
# remarks  Whole clauses. {} is a thing of the domain's first aspect, which is then spoken of too.

food:
  names: {food: how good the meals are, meals: the taste and quality of what is served, cuisine: what the kitchen turns out, catering: the food on offer, cooking: how well the dishes are made, food_quality: taste and freshness}
  things: >-
    food; meal; dishes; dinner; lunch; breakfast; brunch; entrees; appetizers; starters; mains; sides; dessert; portions; steak; ribeye; filet mignon;
    burger; fries; pizza; crust; pasta; lasagna; gnocchi; ravioli; risotto; carbonara; meatballs; sushi; sashimi; tuna roll; tempura; ramen; miso soup;
    dumplings; dim sum; fried rice; noodles; pad thai; green curry; pho; spring rolls; tikka masala; naan; biryani; samosas; tacos; burrito; enchiladas;
    guacamole; chips and salsa; quesadilla; ceviche; paella; tapas; falafel; hummus; gyro; kebab; salmon; sea bass; cod; shrimp; scallops; lobster; crab cakes;
    oysters; mussels; calamari; clam chowder; chicken; wings; duck; lamb; pork chop; ribs; brisket; veal; short rib; sausage; bacon; eggs; omelette; pancakes;
    waffles; french toast; bagels; sandwich; salad; caesar salad; soup; bread; rolls; cheese plate; vegetables; mashed potatoes; mac and cheese; tofu;
    sauce; gravy; dressing; cheesecake; tiramisu; creme brulee; chocolate cake; ice cream; apple pie; pastries; croissants; foie gras; meat; fish; seafood;
    ingredients; flavors; buffet; barbecue; toppings; eats; grub; plate of ribs; first course; beans; rice; potatoes; mushrooms; spinach; cookies; fruit
  is: >-
    delicious; tasty; bland; cold; greasy; fresh; overcooked; undercooked; dry; salty; tender; flavorful; soggy; stale; cooked to perfection; to die for;
    inedible; yummy; authentic; too spicy; rubbery; burnt; juicy; crispy; tasteless; well seasoned; homemade; mouthwatering; lukewarm; beautifully plated
  acts: we ordered the {}; I had the {}; my wife got the {}; try the {}; we shared the {}; we started with the {}; we came for the {}; they are known for their {}; it comes with {}; skip the {}; I couldn't finish the {}
  remarks: >-
    everything we ate was delicious; everything tasted great; it all tasted microwaved; I got food poisoning; we left hungry; we ate very well; the chef really knows how to cook;
    nothing had any flavor; so yummy; absolutely delicious; I cleaned my plate; every bite was heaven; best Italian I have had in years; decent Mexican; really authentic Thai;
    what we ordered was barely edible; it tasted like it came out of a can; we were stuffed; could have used more seasoning; very tasty; I took two bites and gave up; the kitchen is consistent
drinks:
  names: {drinks: the beverages, bar: 'beer, wine and cocktails', beverages: what there is to drink}
  within: food
  things: drinks; cocktails; wine; beer; margaritas; martini; sangria; coffee; espresso; latte; tea; lemonade; sake; champagne; mojito; draft beer; bottle of red; mimosas; soda; smoothies; glass of merlot; whiskey
  is: watered down; strong; refreshing; flat; warm; well mixed; too sweet; ice cold
  acts: we ordered the {}; I had the {}; try the {}; we stayed for the {}
  remarks: they pour generously; there was barely any alcohol in it; I got a little tipsy on the house special
menu:
  names: {menu: the range of dishes offered, choice: how much there is to pick from, variety: how varied the menu is, options: what is on the menu}
  within: food
  things: menu; wine list; selection; specials; kids menu; tasting menu; vegetarian options; set menu; beer list; lunch menu; prix fixe; choices; dessert menu; bar menu
  is: limited; extensive; huge; creative; short; the same as last year; varied; seasonal; confusing
  acts: we looked over the {}; I picked something off the {}; they changed the {}; ask for the {}
  remarks: there was nothing for vegans; something for everyone; too much to choose from; the {} is no longer on the menu; the menu runs from {} to just about anything; the {} is the best thing on the menu
staff:
  names: {staff: the people who work there, employees: how friendly and helpful they are, personnel: the attitude of the workers, team: the people who look after you, friendliness: how the staff treat you}
  within: service
  things: >-
    staff; waiter; waitress; server; hostess; host; bartender; manager; owner; receptionist; front desk; cashier; employees; crew; girl at the counter; guy behind the bar;
    wait staff; concierge; attendant; clerk; people working there; maitre d; busboy; supervisor; workers; lady who helped us; management; doorman; assistant
  is: rude; friendly; attentive; helpful; clueless; polite; snobby; welcoming; nowhere to be found; knowledgeable; unprofessional; sweet; condescending; accommodating; overwhelmed; courteous; dismissive
  acts: we asked the {}; the {} told us to come back later; the {} came over; I spoke to the {}; the {} apologized; the {} said there was nothing to be done; we had to flag down the {}; the {} never came back
  remarks: >-
    they treated us like family; she rolled her eyes at me; nobody greeted us; everyone was so nice to us; he argued with me; they made us feel welcome; Maria took great care of us;
    the waiter brought the {}; our server recommended the {}; the manager took the {} off; the waitress forgot the {}; I asked the guy about the {} and he had no idea; they were chatting and ignored us
service:
  names: {service: how well you are looked after, customer_service: how customers are treated, service_quality: how prompt and attentive it is, hospitality: the standard of service}
  within: staff
  things: service; customer service; table service; delivery; takeout service; reservation system; room service; level of service
  is: slow; prompt; attentive; spotty; impeccable; nonexistent; quick; rushed; efficient; inconsistent; friendly
  acts: we noticed the {}; you pay for the {}; a word about the {}
  remarks: >-
    they got our order wrong; they lost our reservation; we were ignored; our glasses were never empty; we had to ask three times; we were rushed out; we were well taken care of;
    they fixed the mistake right away; nobody checked on us; we were served right away; they forgot the {}; the {} arrived before we were ready; they were happy to make changes for us; we were treated badly
wait:
  names: {wait: how long you have to wait, waiting_time: time spent in line, speed: how long things take, queues: the length of the lines}
  within: service
  things: wait; line; wait time; queue; waiting time
  is: endless; short; ridiculous; over an hour; not bad; out the door
  acts: be ready for the {}; we joined the {}
  remarks: we waited 45 minutes; it took forever; we were seen right away; in and out in ten minutes; we stood around for an hour; the {} took forever to come; the {} came out quickly; we waited ages for the {}; we got in immediately
atmosphere:
  names: {atmosphere: the feel of the place, ambience: the mood and decor, vibe: what it feels like to be there, setting: the look and mood of the surroundings, environment: decor and general feel, ambiance: how pleasant the surroundings are}
  within: premises
  things: atmosphere; ambiance; ambience; decor; vibe; lighting; interior; setting; mood; scene; artwork; candles; decorations; background music; crowd; furnishings; feel of the place; environment; fireplace; live jazz; surroundings; theme
  is: cozy; romantic; dated; elegant; relaxed; charming; drab; trendy; warm and inviting; sterile; tacky; laid back; intimate; stuffy; lively; rustic; classy; depressing; festive
  acts: we soaked up the {}; people come for the {}; they redid the {}
  remarks: >-
    it is very cozy inside; it feels like a hospital waiting room; beautifully decorated; such a cute little spot; dimly lit and romantic; the place looks run down; it has a fun funky feel; it felt cold and uninviting;
    exposed brick and fairy lights; the place is gorgeous; a relaxing place to spend an evening; it was dark and dingy; very upscale and chic; it needs a makeover; casual and homey; it felt comfortable and welcoming inside
noise:
  names: {noise: how noisy it is, quiet: the amount of noise, noise_level: loudness, volume: how much you can hear around you}
  things: noise; noise level; volume; acoustics; din; racket; sound level
  is: deafening; low; unbearable; moderate; a bit much
  acts: we noticed the {}; be warned about the {}
  remarks: >-
    it was very loud; it was nice and quiet; we could not hear each other; you can actually hold a conversation; we had to shout; the music was blasting; it gets noisy; calm and peaceful; kids were screaming the whole time;
    you could hear a pin drop; the people next to us were yelling; it was not too loud; we could talk without raising our voices; everything echoes; the TVs were turned way up; it was silent; a rowdy group drowned everything out
premises:
  names: {space: the layout and seating, seating: where you sit, premises: the building and its rooms, venue: the physical space, facilities: 'the rooms, tables and outdoor areas'}
  within: atmosphere
  things: dining room; patio; tables; booths; bar area; terrace; garden; seating; back room; lounge; rooftop; chairs; space; upstairs; counter; outdoor seating; lobby; stools; room; deck
  is: cramped; spacious; tiny; packed; airy; too close together; roomy; comfortable; narrow; empty
  acts: we sat in the {}; they put us by the {}; we waited in the {}; we moved to the {}; ask for the {}
  remarks: we sat at the bar; we got a table by the window; there is nowhere to sit; we ate outside; they squeezed us in a corner; we had the {} at the bar; it only seats twenty; we had the {} out on the patio
price:
  names: {price: how much it costs, cost: what you pay, value: value for money, prices: how expensive it is, affordability: whether it is cheap, pricing: the amount charged}
  things: price; prices; bill; cost; check; price tag; rates; tab; total; charge; pricing; fees
  is: reasonable; steep; outrageous; fair; too high; low; affordable; a bit much; hard to beat
  acts: we paid the {}; look at the {}; when we got the {} we checked it twice
  remarks: >-
    it is overpriced; cheap; a bit pricey; not worth the money; great value; it cost us $120; worth every penny; a total rip off; it won't break the bank; they charged us extra; a real bargain; good for the money;
    the {} was overpriced; $18 for the {}; the {} is a steal; they charge a fortune for the {}; inexpensive {}; you get what you pay for; I got it on sale; way too expensive
cleanliness:
  names: {cleanliness: how clean it is, hygiene: dirt and sanitation, upkeep: how clean and well kept it is}
  things: housekeeping; cleaning; hygiene; cleanliness
  is: spotty; thorough; lacking
  acts: I checked the {}
  remarks: it was spotless; the floor was sticky; the bathroom was filthy; there was hair everywhere; we saw a cockroach; very clean; it smelled of mold; dust on every surface; trash was overflowing; stains all over; neat and tidy; the toilets were gross; immaculate
location:
  names: {location: where it is, position: how well placed it is, convenience: how easy it is to get to, proximity: closeness to things}
  things: location; neighborhood; address; surrounding area
  is: central; convenient; out of the way; handy; remote
  acts: we picked it for the {}
  remarks: it is right downtown; five minutes from the station; in the middle of nowhere; walking distance to everything; it is hard to find; close to my office; a long drive from anything; steps from the beach; just off the highway; right around the corner from us
parking:
  names: {parking: where to leave the car, car_park: spaces and their cost}
  things: parking; parking lot; garage; valet; street parking
  is: full; free; tight; plentiful; a nightmare
  acts: we used the {}
  remarks: we circled the block for twenty minutes; nowhere to park; plenty of spaces out front; we got towed
room:
  names: {room: the guest room, rooms: comfort and condition of the rooms, accommodation: where you sleep, comfort: the bed and bathroom}
  things: room; bed; pillows; mattress; suite; shower; bathroom; sheets; towels; balcony; air conditioning; cabin; closet; water pressure; minibar; tub; curtains; carpet
  is: comfy; tiny; spacious; lumpy; broken; worn; newly renovated; huge; stuffy
  acts: we were given the {}; I checked out the {}; we asked to change the {}
  remarks: we slept like babies; there was no hot water; barely space to open a suitcase; we were upgraded to a king
amenities:
  names: {amenities: 'pool, gym and other extras', facilities: what there is to use on site, extras: things provided for guests}
  things: pool; gym; spa; hot tub; sauna; wifi; shuttle; kids club; laundry room; business center; water slides; tennis courts; elevator; game room; locker room
  is: closed; heated; crowded; out of order; well equipped; free
  acts: we used the {}; the kids lived in the {}
  remarks: there is plenty to do on site; no place to work out
entertainment:
  names: {entertainment: shows and things to do, activities: what there is to do, program: organised events}
  things: shows; comedian; excursions; band; karaoke; trivia night; casino; rides; magician; guided tour; fireworks; snorkeling trip; dance class; parade; roller coasters; exhibits
  is: fun; boring; cheesy; thrilling; cancelled
  acts: we went to the {}; we signed up for the {}
  remarks: we were never bored; nothing to do after eight
merchandise:
  names: {products: the goods they sell, merchandise: quality of what is on sale, goods: the items themselves, quality: how good the products are}
  things: produce; shoes; jeans; dresses; furniture; tools; toys; bananas; deli meat; bedding; jewelry; candles; plants; store brand; jackets; makeup; books; lumber; frozen stuff; handbags; rugs; items
  is: well made; flimsy; fresh; expired; damaged; high quality; junk
  acts: I bought the {}; I picked up the {}; we went in for the {}
  remarks: it fell apart in a week; everything I have bought here has lasted; half of it was rotten
stock:
  names: {selection: the range on offer, availability: whether things are in stock, assortment: how many kinds they carry, range: breadth of choice}
  things: selection; range; inventory; assortment; variety; stock
  is: huge; limited; picked over; wide
  acts: I browsed the {}
  remarks: the shelves were empty; they never have my size; they carry everything; sold out again; so many brands to choose from; they were out of the {}; I always find what I need
shipping:
  names: {delivery: shipping speed and condition, shipping: how the order arrives, logistics: dispatch and delivery, fulfilment: getting the order to you}
  things: shipping; delivery; courier; packaging; tracking; box; driver; package
  is: fast; late; crushed; on time; lost
  acts: I waited for the {}
  remarks: it came the next day; it took three weeks to arrive; it was left in the rain; it never showed up; the {} arrived two days early; it was well packed
support:
  names: {support: help when something goes wrong, customer_support: the help desk, after_sales: warranty and returns, customer_care: how problems are handled}
  within: service
  things: tech support; customer service; help desk; warranty; live chat; rep; call center; return policy; agent; repair center; hotline
  is: useless; responsive; unreachable; patient; scripted
  acts: I contacted {}; I was transferred to the {}
  remarks: I was on hold for an hour; they sent a replacement right away; nobody answers emails; they refused to refund me; my ticket was closed with no reply; they walked me through it on the phone; I had to send it in twice
performance:
  names: {performance: how fast it runs, speed: processing power, responsiveness: how quickly it reacts}
  things: processor; performance; speed; boot time; RAM; graphics card; i7; chip; frame rate; load times; CPU
  is: fast; sluggish; snappy; underpowered; blazing
  acts: I upgraded the {}; I benchmarked the {}
  remarks: it lags; it starts up in seconds; it chokes with ten tabs open; it handles video editing with ease; everything opens instantly; painfully slow; games run smoothly; it takes ages to load
display:
  names: {display: the screen, screen: brightness and sharpness, picture: image quality on the panel}
  things: screen; display; resolution; brightness; colors; touchscreen; contrast; panel; viewing angles; retina display; blacks; backlight
  is: crisp; dim; washed out; vivid; sharp; glossy
  acts: I adjusted the {}
  remarks: I can't see anything in sunlight; there is a dead pixel; movies look stunning on it; too much glare; text looks fuzzy
battery:
  names: {battery: how long a charge lasts, battery_life: time between charges, power: battery and charging}
  things: battery; battery life; charger; charging; standby time; power adapter
  is: weak; long lasting; dead by noon
  acts: I replaced the {}
  remarks: it lasts all day; it dies after two hours; I charge it once a week; it has to stay plugged in; it drains overnight; full in forty minutes
audio:
  names: {sound: audio quality, audio: how it sounds, speakers: the sound it puts out}
  things: speakers; sound; bass; audio; microphone; treble; call quality; mids; volume
  is: tinny; rich; muffled; clear; distorted; punchy
  acts: I tested the {}
  remarks: music sounds great; people can't hear me; there is a constant hiss; voices come through clearly
looks:
  names: {design: how it looks, appearance: style and color, style: its looks, aesthetics: how attractive it is}
  things: design; look; color; finish; styling; shape; pattern; trim; logo
  is: sleek; ugly; stylish; plain; modern; cute; gaudy
  acts: I chose the {}
  remarks: it looks great; I get compliments all the time; it is an eyesore; it matches my kitchen; very pretty; the red is gorgeous; looks like something from the 90s
portability:
  names: {size: how big and heavy it is, weight: how much it weighs, portability: how easy it is to carry, bulk: dimensions and weight}
  things: size; weight; footprint; thickness; dimensions
  is: compact; bulky; just right
  acts: check the {}
  remarks: it fits in my pocket; it weighs a ton; light as a feather; it takes up half the counter; thin and light; too big for my bag; easy to carry around; my arm gets tired holding it
durability:
  names: {durability: how long it lasts, build_quality: how well it is made, reliability: whether it keeps working, quality: materials and workmanship, construction: how sturdy it is}
  things: build quality; construction; materials; hinge; casing; workmanship; plastic; stitching; reliability; motor
  is: solid; flimsy; sturdy; cracked; cheaply made
  acts: I inspected the {}
  remarks: it broke after a month; still going strong after six years; it stopped working; I dropped it twice and not a scratch; it was dead on arrival; built like a tank; this is my third replacement; it feels like it will snap; it has never let me down; it started to rust
usability:
  names: {ease_of_use: how simple it is to operate, usability: how intuitive it is, interface: the controls and navigation, user_experience: how easy it is to get things done, simplicity: how little there is to learn}
  things: interface; controls; menus; buttons; navigation; layout; setup; keyboard; trackpad; remote; instructions; dial; UI; learning curve
  is: intuitive; confusing; clunky; straightforward; fiddly; user friendly
  acts: I figured out the {}
  remarks: it is easy to use; my grandma could work it; I can never find anything; it takes six taps to do one thing; I was up and running in minutes; way too complicated; I never needed the manual; a pain to put together
functions:
  names: {features: what it can do, functionality: the functions and options offered, capabilities: the range of things it does, extras: added functions}
  things: features; dark mode; timer; offline mode; voice control; presets; GPS; export option; widgets; auto shutoff; bluetooth; filters; reminders; fingerprint reader; sleep tracking; search function; settings; alarm; cruise control
  is: handy; missing; useful; gimmicky; limited
  acts: it comes with {}; I use the {} a lot; they should add {}; it has no {}
  remarks: it does everything I need; I wish it could sync with my calendar; there is no way to schedule anything; lots of bells and whistles; you can customize everything; pretty bare bones
stability:
  names: {stability: crashes and bugs, bugs: how often it goes wrong, reliability: whether it works without errors}
  things: bugs; glitches; stability; error messages; crashes
  is: constant; rare
  acts: I reported the {}
  remarks: it keeps crashing; it freezes on the login page; the update broke everything; it has never gone down; I get a blank screen; it lost all my data; it logs me out at random; works flawlessly
software:
  names: {software: the operating system and programs, apps: the programs that run on it, operating_system: the system software}
  things: software; Windows; operating system; apps; drivers; bloatware; Android; firmware; companion app; updates; Office; iOS
  is: buggy; outdated; polished; preinstalled
  acts: I installed the {}; I had to remove the {}
  remarks: it came loaded with junk programs; none of my old programs run on it
storage:
  names: {storage: how much it holds, capacity: the room inside, space: how much fits in it}
  things: storage; hard drive; capacity; SSD; trunk; memory card slot; compartments; cargo space
  is: roomy; full already; ample
  acts: I filled the {}
  remarks: it holds everything I own; I ran out of room in a month; 256 GB is plenty; it fits a week of groceries
ads:
  names: {ads: advertising shown, advertising: how many ads there are}
  things: ads; pop ups; commercials; banners; sponsored posts
  is: constant; intrusive; skippable
  acts: I sat through the {}
  remarks: a thirty second video after every level; it keeps nagging me to upgrade
privacy:
  names: {privacy: what happens to your data, security: how safe your account is, data_protection: tracking and permissions}
  things: privacy policy; encryption; permissions; two factor login; tracking; security
  is: invasive; strong; shady
  acts: I read about the {}
  remarks: my account got hacked; they sell your information; why does it need my contacts; someone used my card
effectiveness:
  names: {effectiveness: how well it does its job, results: whether it works, efficacy: how much it helps, performance: how good the outcome is}
  things: results; effect; improvement; suction; cleaning power; coverage; relief
  is: noticeable; immediate; minimal
  acts: I tracked the {}
  remarks: it works like a charm; it did nothing for me; my pain was gone in two days; it gets every stain out; I see no difference; my skin cleared up; it picks up all the dog hair; I finally sleep through the night; it does the job; my symptoms came right back
side_effects:
  names: {side_effects: unwanted reactions, tolerability: how it makes you feel, adverse_effects: harm that it causes}
  things: side effects; nausea; headaches; rash; drowsiness; weight gain; dizziness; dry mouth; withdrawal; irritation
  is: mild; brutal; gone in a week
  acts: I got the {}; watch out for the {}
  remarks: it made me throw up; I broke out in hives; I felt like a zombie; it burned my skin; it gave me nightmares
scent:
  names: {scent: how it smells, fragrance: the smell, smell: its odor}
  things: scent; smell; fragrance; perfume; aroma
  is: overpowering; subtle; fresh; chemical
  acts: I noticed the {}
  remarks: it smells like coconut; it stinks; a light hint of lavender; it reeks of plastic
taste:
  names: {taste: how it tastes, flavor: the flavors in it, palate: what it tastes like}
  things: taste; flavor; aftertaste; notes of caramel; chocolate flavor; hint of citrus; vanilla; spice; roast; berry notes; mint; hops; smokiness
  is: bitter; rich; artificial; smooth; bold; bland; sour
  acts: you get the {}; I picked up the {}
  remarks: nutty and a bit earthy; tastes like cardboard; lots of cherry and cocoa; delicious; malty with some toffee; fruity and floral; peppery; my kids spit it out; buttery; grassy with a touch of lemon
texture:
  names: {texture: how it feels, consistency: thickness and feel, feel: its texture}
  things: texture; consistency; mouthfeel; fabric; lather; crunch
  is: creamy; gritty; silky; sticky; thick; runny; scratchy
  acts: I noticed the {}
  remarks: it is very soft; thin and watery; it goes on smooth; chewy; it leaves a greasy film
ingredients:
  names: {ingredients: what is in it, nutrition: how healthy it is, healthiness: 'sugar, fat and additives'}
  things: ingredients; sugar content; protein; calories; sodium; additives; preservatives; fiber
  is: natural; sky high; organic
  acts: I read up on the {}
  remarks: it is full of corn syrup; no parabens; only 90 calories; nothing I can't pronounce
fit:
  names: {fit: how well it fits, sizing: whether it is true to size}
  things: fit; sizing; waist; sleeves; length; toe box; cut; inseam
  is: snug; baggy; true to size; too narrow
  acts: check the {}
  remarks: it runs small; I had to size up; it fits like a glove; I was swimming in it; tight across the shoulders
comfort:
  names: {comfort: how comfortable it is, ergonomics: how it feels to use for long}
  things: seats; padding; cushioning; legroom; ride; arch support; straps; suspension; headrest; grip
  is: comfy; hard; supportive; plush; stiff
  acts: I tried the {}
  remarks: my back hurt after an hour; I forget I am wearing it; it gave me blisters; like sitting on a cloud; my knees were jammed in; you feel every bump
driving:
  names: {performance: power and handling, driving: how it drives, handling: steering and acceleration}
  things: engine; acceleration; handling; steering; brakes; transmission; horsepower; turbo; V6; torque; cornering
  is: peppy; sluggish; responsive; jerky
  acts: I tested the {}
  remarks: it struggles up hills; it is a blast on back roads; plenty of power for passing; it hugs the curves
economy:
  names: {fuel_economy: how far it goes on a tank, efficiency: energy use, mileage: miles per gallon}
  things: gas mileage; fuel economy; mpg; range; energy use
  is: thirsty; better than advertised
  acts: I track the {}
  remarks: I fill up once a month; it guzzles gas; I average 38 on the highway; my electric bill doubled
safety:
  names: {safety: how safe it is, crime: risk of harm, security: whether you feel safe}
  things: safety; crime rate; policing; security; street lighting
  is: worrying; improving
  acts: I looked up the {}
  remarks: I never felt unsafe; it is sketchy at night; my friend got mugged; a bit rough; cars get broken into; you can walk home alone; there are gangs; it is dodgy; people leave their doors unlocked; there was a stabbing last month; a very safe part of town
transit:
  names: {transport: public transport links, transit: buses and trains, connections: how easy it is to get around, commute: getting to work}
  things: subway; buses; train service; transport links; metro; tram; commute; bike lanes; night bus; rail connections
  is: frequent; unreliable; packed
  acts: I take the {}
  remarks: twenty minutes to the center by train; you need a car for everything; it is well connected; it is on two lines; the last bus is at six; easy to get to the airport
nightlife:
  names: {nightlife: bars and clubs, going_out: things to do at night}
  things: nightlife; bars; clubs; pubs; music venues; party scene
  is: buzzing; dead; open late
  acts: we hit the {}
  remarks: everything shuts at nine; great for a night out; there is always a gig on; you can dance until four
shops:
  names: {shopping: the shops nearby, shops: stores and markets, retail: places to buy things}
  things: shops; mall; boutiques; farmers market; supermarkets; main street stores; vintage stores; outlets
  is: boarded up; independent; handy
  acts: I browse the {}
  remarks: you can buy anything you need; the nearest grocery is ten miles away
eating_out:
  names: {eating_out: places to eat, food_scene: restaurants and cafes}
  things: restaurants; cafes; food scene; food trucks; takeaways; coffee shops; bakeries; curry houses
  is: varied; all chains
  acts: we tried the {}
  remarks: you can eat your way around the world; nowhere decent for dinner
nature:
  names: {green_space: parks and nature, nature: the outdoors, scenery: landscape and greenery, parks: open spaces}
  things: parks; trails; woods; river walk; gardens; trees; lake; beaches; mountains; countryside; playgrounds
  is: lush; neglected; scenic
  acts: I jog by the {}
  remarks: it is very leafy; nothing but concrete; lots of open space; deer come into the yard
people:
  names: {community: the people who live there, diversity: the mix of people, neighbors: what the locals are like}
  things: neighbors; locals; community; residents; mix of cultures
  is: friendly; cliquey; diverse; close knit
  acts: I got to know the {}
  remarks: everyone says hello; people from all over the world live there; nobody talks to each other; it is very multicultural
schools:
  names: {schools: the local schools, education: schooling for children}
  things: schools; school district; high school; elementary school; daycare; test scores
  is: highly rated; overcrowded
  acts: we moved for the {}
  remarks: my kids are getting a great education
sights:
  names: {attractions: things for visitors to see, sightseeing: landmarks and museums, culture: history and the arts}
  things: museums; cathedral; old town; castle; galleries; landmarks; monuments; theaters; architecture
  is: touristy; world class
  acts: we visited the {}
  remarks: there is so much to see; you can see it all in an hour; full of tourists
weather:
  names: {weather: the climate, climate: temperature and rain}
  things: weather; winters; summers; humidity; climate; rain
  is: mild; brutal; sunny
  acts: I got used to the {}
  remarks: it snows until April; 300 days of sunshine; it is gray for months
housing_cost:
  names: {cost_of_living: how expensive it is to live there, rent: housing costs, price: what it costs to live there}
  things: rent; house prices; cost of living; property taxes; rents
  is: sky high; affordable; going up
  acts: I compared the {}
  remarks: you need to be a millionaire to buy there; it is cheap; a one bedroom is 2400 a month; we were priced out; it is an expensive area; good if you are on a budget
pay:
  names: {pay: salary and bonuses, compensation: what you earn, salary: wages}
  things: pay; salary; raises; bonus; wages; commission; stock options; tips; hourly rate
  is: competitive; below market; frozen
  acts: I negotiated the {}
  remarks: I can't live on what they give us; you make good money; minimum wage for all that; we are underpaid
benefits:
  names: {benefits: insurance and perks, perks: extras for employees}
  things: benefits; health insurance; 401k match; PTO; dental; free snacks; parental leave; employee discount; pension; tuition help
  is: generous; stingy
  acts: I signed up for the {}
  remarks: five weeks of vacation; no sick days
balance:
  names: {work_life_balance: hours and flexibility, hours: the schedule and workload, flexibility: control over your time}
  things: hours; schedule; work life balance; shifts; overtime; workload; remote policy
  is: flexible; grueling; unpredictable
  acts: I asked about the {}
  remarks: I never see my kids; you can work from home; sixty hour weeks; they call you on weekends; I am out by five; everyone is burned out
leadership:
  names: {management: the bosses, leadership: how the company is run}
  things: management; CEO; my boss; supervisors; leadership; executives; HR; team leads
  is: supportive; clueless; out of touch
  acts: I went to {}
  remarks: they micromanage everything; nobody at the top listens; they play favorites; the strategy changes every month
colleagues:
  names: {culture: coworkers and atmosphere, colleagues: the people you work with}
  things: coworkers; culture; team; colleagues; office politics; morale
  is: toxic; collaborative; fun
  acts: I miss the {}
  remarks: I made friends for life; lots of gossip and backstabbing; smart people all around
career:
  names: {growth: chances to advance, career: promotion and training, development: learning on the job}
  things: promotions; training; career path; mentoring; opportunities
  is: rare; structured
  acts: I asked about {}
  remarks: it is a dead end; I moved up twice in three years; you learn a ton
teaching:
  names: {teaching: the instructor, instructor: how well it is taught, lecturer: the teacher's skill}
  things: professor; instructor; lectures; teacher; explanations; TA; tutor; office hours
  is: engaging; monotone; clear; disorganized
  acts: I emailed the {}
  remarks: he just reads off the slides; she makes hard ideas simple; she really cares about her students
content:
  names: {content: what is covered, curriculum: the topics and materials, material: the subject matter}
  things: material; syllabus; textbook; readings; topics; videos; case studies; modules; slides
  is: outdated; relevant; interesting; shallow
  acts: we went through the {}
  remarks: it never gets past the basics; I use what it covered every day
assessment:
  names: {assessment: exams and grading, grading: how work is marked, workload: assignments and tests}
  things: exams; homework; quizzes; grading; final project; midterm; assignments; rubric; essays
  is: fair; brutal; easy
  acts: I studied for the {}
  remarks: an easy A; three papers a week; we never got our marks back
care:
  names: {care: the quality of treatment, doctor: the clinician's skill and manner, treatment: medical care received}
  things: doctor; surgeon; diagnosis; treatment; nurses; dentist; exam; bedside manner; therapist; procedure; follow up
  is: thorough; gentle; rushed; compassionate
  acts: I saw the {}
  remarks: she listened to all my concerns; he missed a fracture; they explained every step; I was sent home in pain
booking:
  names: {booking: making a reservation or appointment, scheduling: getting a slot, ticketing: buying and changing tickets}
  within: service
  things: booking process; appointment system; ticket machine; online booking; scheduling; check in; reservation
  is: painless; a hassle
  acts: I went through the {}
  remarks: the next opening was in three months; I got a slot the same day; they cancelled on me twice; it took two minutes to book
punctuality:
  names: {punctuality: whether it runs on time, reliability: delays and cancellations, timeliness: keeping to the schedule}
  things: delays; timetable; punctuality; cancellations
  is: constant; rare
  acts: I checked the {}
  remarks: we left 40 minutes late; right on time; I missed my connection; it was cancelled again; we sat outside the station for an hour; we got in early
crowding:
  names: {crowding: how full it gets, crowds: the number of people, occupancy: how busy it is}
  things: crowds; rush hour crush; overcrowding
  is: insane; thin
  acts: we avoided the {}
  remarks: it was packed; I had to stand the whole way; we had it to ourselves; like sardines; wall to wall people
plot:
  names: {plot: the story, story: what happens, storyline: the narrative}
  things: plot; story; ending; twist; premise; subplot; climax; mystery; storyline; first act
  is: predictable; gripping; convoluted; full of holes
  acts: I followed the {}
  remarks: I guessed the killer right away; nothing makes sense by the end; it kept me guessing
characters:
  names: {characters: the people in it, acting: the cast and their roles, cast: the performances}
  things: characters; cast; acting; lead; villain; heroine; performances; chemistry; sidekick; protagonist
  is: wooden; believable; one dimensional; likable
  acts: I rooted for the {}
  remarks: I didn't care about any of them; she steals every scene; he is badly miscast
visuals:
  names: {visuals: how it looks, graphics: art and effects, cinematography: the images}
  things: visuals; graphics; special effects; animation; CGI; costumes; art style; camera work; sets; illustrations
  is: stunning; dated; fake looking
  acts: I admired the {}
  remarks: every shot is beautiful; it looks like a cheap cartoon
music:
  names: {music: the soundtrack, soundtrack: songs and score}
  things: soundtrack; score; songs; theme tune; vocals; guitar solos; melodies; lyrics
  is: catchy; haunting; repetitive
  acts: I keep humming the {}
  remarks: I bought the album afterwards
pacing:
  names: {pacing: how quickly it moves, pace: whether it drags}
  things: pacing; pace; runtime; editing
  is: brisk; uneven; glacial
  acts: I noticed the {}
  remarks: it drags in the middle; it flew by; it takes 200 pages to get going; it could be an hour shorter
gameplay:
  names: {gameplay: how it plays, mechanics: the rules and controls}
  things: gameplay; combat; puzzles; levels; boss fights; crafting; quests; multiplayer; rules
  is: addictive; repetitive; balanced
  acts: I got into the {}
  remarks: it is one long grind; every round plays differently
coverage:
  names: {network: signal and speed, coverage: where it works, connection: how fast and steady it is}
  things: signal; coverage; download speed; reception; 5G; connection; wifi
  is: spotty; strong; slow
  acts: I tested the {}
  remarks: calls drop all the time; I get five bars everywhere; it goes out whenever it rains; Netflix buffers every night
billing:
  names: {billing: invoices and charges, contract: terms and cancellation, account: payments and paperwork}
  things: billing; contract; invoice; statement; autopay; cancellation process; fine print; paperwork
  is: confusing; transparent; wrong every month
  acts: I went over the {}
  remarks: I was charged twice; it is impossible to cancel; they locked me in for two years
