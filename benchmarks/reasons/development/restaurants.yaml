schema:
  name: restaurants
  features:
    - {name: cost, type: number, description: the typical bill for one person}
    - {name: wait, type: number, description: minutes until you get a table}
    - {name: vegetarian, type: boolean, description: serves dishes without meat}
    - {name: spiciness, type: number, description: how hot the food is}
    - {name: outdoor_seating, type: boolean, description: has tables in the open air}
    - {name: kid_friendly, type: boolean, description: welcomes families with children}
    - {name: alcohol, type: boolean, description: licensed to sell drinks}
    - {name: rating, type: number, description: average score from online reviews}
    - {name: cuisine, type: category, values: [italian, japanese, mexican]}
reasons:
  Payday isn't until Friday: cost-
  I'm treating eight people and I'm not rich: cost-
  Somewhere fancy and expensive for once: cost+
  I won't stand in line for an hour: wait-
  We're in a hurry, the show starts at eight: wait-
  They can seat us right away: wait-
  My girlfriend is vegan: vegetarian+
  I don't eat animals: vegetarian+
  They do good tofu and salads: vegetarian+
  Chillies give me heartburn: spiciness-
  I like it when my mouth burns: spiciness+
  Mild is all I can handle: spiciness-
  It's a lovely evening to be on a terrace: outdoor_seating+
  We'd like to sit in the garden under the stars: outdoor_seating+
  We're bringing our toddler: kid_friendly+
  They have high chairs and crayons: kid_friendly+
  No screaming babies please: kid_friendly-
  I could use a glass of wine: alcohol+
  They make great cocktails: alcohol+
  I'm sober and prefer not to be around beer: alcohol-
  It has five stars on Yelp: rating+
  Everyone raves about it: rating+
  I'm craving sushi: cuisine+
  Pizza and pasta never fail: cuisine+
  I'm tired of tacos: cuisine-
  A pint on the patio sounds perfect: alcohol+ outdoor_seating+
  No queue, and the twins will be happy there: wait- kid_friendly+
  Critics love it, it's plant based, and it's inexpensive: rating+ vegetarian+ cost-
  I want ramen, but nothing too fiery: cuisine+ spiciness-
  I don't mind waiting if the reviews are good: wait0 rating+
  Inside or outside, whatever: outdoor_seating0
  It was my turn to choose: ""
  I'd go to this restaurant: ""
  Not sure, they look about the same: ""
  My cousin is a waiter there: ""
