# Model-written answers to "A or B, and why?", with model-labelled stances, marked as in
# domains.yaml.
cars:
  features:
  - name: price
    type: number
    unit: USD
    range:
    - 5000
    - 40000
  - name: mileage
    type: number
    unit: miles
  - name: age
    type: number
    unit: years
  - name: trunk_space
    type: number
  - name: safety_rating
    type: number
  - name: sunroof
    type: boolean
  - name: transmission
    type: category
    values:
    - manual
    - automatic
  reasons:
    I can live with high mileage if the price is low: ?mileage -price
    The only downside is the small trunk: +trunk_space
    B is way too expensive for what it is: -price
    Safety comes first with two kids: ?safety_rating
    I need a big trunk for the stroller: +trunk_space
    A has no sunroof, which is a shame: +sunroof
    I didn't pick A because it is so old: -age
    I chose the newer one although it costs more: -age ?price
    Same price, but B has a sunroof: +sunroof
    I don't mind an older car: 0age
    The other car is older and more expensive: -age -price
    A costs more but it's a lot safer: ?price +safety_rating
    Lower mileage means fewer repairs: -mileage
    Newer and safer: -age +safety_rating
    Neither has a sunroof so I chose on price: ?price
    I would give up the sunroof for a lower price: ?sunroof -price
    They cost about the same so I took the safer one: +safety_rating
    The low price makes up for the high mileage: -price ?mileage
    Older cars break down all the time: -age
    Why pay more for a sunroof I'd never use?: -price 0sunroof
    Despite the small trunk, A is the better deal on price: ?trunk_space -price
    I couldn't care less about a sunroof, I just want it cheap: 0sunroof -price
    Both are old, so I went with the cheaper one: -price
    I'm willing to accept an older car to save money: ?age -price
    I'd sacrifice some trunk space for better safety: ?trunk_space +safety_rating
    I picked A because B has really high mileage: -mileage
    I'd happily pay extra for a sunroof: ?price +sunroof
    B is cheaper and has lower mileage: -price -mileage
    Under $15,000 is all I can afford: -price
    It's pricier, but I get more trunk space: ?price +trunk_space
    B, it has a better safety rating: +safety_rating
    I wish it had a sunroof, but it's cheaper: +sunroof -price
    A is cheap but the trunk is tiny: -price ?trunk_space
    I'd rather have a safe car than a cheap one: +safety_rating ?price
    A sunroof would be nice but it's not essential: +sunroof
    The bigger trunk is worth the higher price: +trunk_space ?price
    Even though it's older, the mileage is much lower: ?age -mileage
    The sunroof isn't worth the extra money: ?sunroof -price
    Neither the age nor the mileage matters to me: 0age 0mileage
    The high mileage on B worries me: -mileage
plans:
  features:
  - name: monthly_cost
    type: number
    unit: USD
    range:
    - 10
    - 90
  - name: data
    type: number
    unit: GB
    range:
    - 1
    - 100
  - name: contract_length
    type: number
    unit: months
  - name: speed
    type: number
  - name: coverage
    type: number
  - name: roaming
    type: boolean
  - name: hotspot
    type: boolean
  reasons:
    I'd pay a little more to get better coverage: ?monthly_cost +coverage
    The long contract put me off B: -contract_length
    I'm fine with less data as long as the coverage is good: ?data +coverage
    Slow internet drives me crazy: +speed
    The cost is what matters most: ?monthly_cost
    More data for less money: +data -monthly_cost
    Unfortunately A has no hotspot: +hotspot
    Speed is more important than cost: ?speed ?monthly_cost
    I like that there's no long contract: -contract_length
    Coverage is terrible with B: +coverage
    Better coverage justifies the higher cost: +coverage ?monthly_cost
    Neither roaming nor hotspot is important: 0roaming 0hotspot
    I don't need roaming: 0roaming
    It has less data, but I'm mostly on wifi and it's cheap: ?data -monthly_cost
    It's a bit more expensive but includes roaming: ?monthly_cost +roaming
    Paying more for roaming makes no sense for me: -monthly_cost 0roaming
    Roaming is worth the extra cost since I travel: +roaming ?monthly_cost
    The data is the same, so the cheaper one: -monthly_cost
    B doesn't have a hotspot and that's a dealbreaker: +hotspot
    I can do without a hotspot: 0hotspot
    Cheaper, even if it means less data: -monthly_cost ?data
    Faster speed and a hotspot: +speed +hotspot
    I always run out of data: +data
    I don't mind a longer contract if it's cheaper: 0contract_length -monthly_cost
    I need at least 20 GB: +data
    A is slower but much cheaper: ?speed -monthly_cost
    Shorter contract: -contract_length
    I went with B since A has no roaming: +roaming
    I never use that much data: 0data
    B is overpriced: -monthly_cost
    I'd trade speed for more data: ?speed +data
    I don't want to be locked into a long contract: -contract_length
    I can put up with slower speeds for a cheaper plan: ?speed -monthly_cost
    A has more data, though it is slower: +data ?speed
    They are equally fast, but B has more data: +data
    Although the contract is longer, you get more data: ?contract_length +data
    The cost difference is small, so I took more data: +data
    Both have roaming, and A is faster: +speed
    I'd rather have good coverage than lots of data: +coverage ?data
    Great coverage, at the cost of a longer contract: +coverage ?contract_length
restaurants:
  features:
  - name: price
    type: number
  - name: distance
    type: number
    unit: km
  - name: wait_time
    type: number
    unit: minutes
  - name: rating
    type: number
    range:
    - 1
    - 5
  - name: noise
    type: number
  - name: portion_size
    type: number
  - name: terrace
    type: boolean
    description: has outdoor seating
  - name: parking
    type: boolean
  reasons:
    I like it lively, so noise is no problem: 0noise
    Both are expensive, but A is quieter: -noise
    Sure it's expensive, but the reviews are great: ?price +rating
    It's a special occasion so price doesn't matter: 0price
    I hate waiting: -wait_time
    In spite of the noise, I like the terrace: ?noise +terrace
    Worth the longer wait for the big portions: ?wait_time +portion_size
    I chose A. B is noisy and far away.: -noise -distance
    Not worth the long wait: -wait_time
    The lack of parking ruled out A: +parking
    Similar ratings, so I picked the closer one: -distance
    It's closer and has better reviews: -distance +rating
    I'd rather eat somewhere quiet than somewhere cheap: -noise ?price
    I don't mind a long wait: 0wait_time
    I'm happy to drive further for higher ratings: ?distance +rating
    A is too loud to have a conversation: -noise
    I'd spend more to avoid a long wait: ?price -wait_time
    Nobody wants to wait an hour: -wait_time
    Small portions leave me hungry: +portion_size
    B is farther away but the rating is much higher: ?distance +rating
    Low ratings are a red flag: +rating
    The other place has a long wait: -wait_time
    No terrace, but it's close to home: ?terrace -distance
    Bigger portions at a lower price: +portion_size -price
    Neither price nor distance is a concern: 0price 0distance
    They're both far, so I went by rating: ?rating
    Higher rated and not much more expensive: +rating -price
    A is nearby and there is parking: -distance +parking
    Outdoor seating!: +terrace
    I prefer a quiet place even though it costs more: -noise ?price
    The long wait at B is a turn-off: -wait_time
    I'll take a longer wait over a noisy room: ?wait_time -noise
    Short wait, and I'm hungry: -wait_time
    The portions are smaller, however it is cheaper: ?portion_size -price
    Parking is a must: +parking
    I can tolerate a noisy place if it's cheap: ?noise -price
    I'd wait longer for a table on the terrace: ?wait_time +terrace
    The terrace makes up for the long wait: +terrace ?wait_time
    It's quiet, although a little pricey: -noise ?price
    There's no parking, which is annoying: +parking
