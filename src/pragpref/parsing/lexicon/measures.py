"""General English for quantities: numbers, units, and the attributes that most things have."""

from typing import NamedTuple

from pragpref.parsing.lexicon.english import phrases

_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS: dict[str, float] = {
    **{word: number for number, word in enumerate(_COUNTING.split())},
    **{word: 10 * number for number, word in enumerate(_TENS.split(), 2)},
    "fifteen": 15,
    "single": 1,
    "half": 0.5,
}
MULTIPLIERS = {"hundred": 100, "k": 1e3, "thousand": 1e3, "grand": 1e3, "million": 1e6}


class Unit(NamedTuple):
    """Units convert when they share a `base`. Currencies share a dimension but no base."""

    dimension: str
    base: str = ""
    size: float = 1


_UNITS = {
    Unit("money", "usd"): "$, usd, dollar, dollars, buck, bucks",
    Unit("money", "eur"): "€, eur, euro, euros",
    Unit("money", "gbp"): "£, gbp, quid",
    Unit("money", "jpy"): "¥, jpy, yen",
    Unit("money", "inr"): "₹, inr, rupees",
    Unit("time", size=1 / 60): "sec, secs, seconds",
    Unit("time"): "min, mins, minute, minutes",
    Unit("time", size=60): "h, hr, hrs, hour, hours",
    Unit("time", size=1440): "day, days",
    Unit("time", size=10_080): "week, weeks",
    Unit("time", size=43_830): "month, months",
    Unit("time", size=525_960): "yr, yrs, year, years",
    Unit("mass", size=0.001): "g, gram, grams",
    Unit("mass"): "kg, kgs, kilo, kilos, kilogram, kilograms",
    Unit("mass", size=0.45359237): "lb, lbs, pound, pounds",
    Unit("length", size=0.001): "mm",
    Unit("length", size=0.01): "cm",
    Unit("length", size=0.0254): "inch, inches",
    Unit("length", size=0.3048): "ft, foot, feet",
    Unit("length"): "m, meter, meters, metre, metres",
    Unit("length", size=1000): "km, kms, kilometer, kilometers, kilometre, kilometres",
    Unit("length", size=1609.344): "mi, mile, miles",
    Unit("area"): "sqm, m2, sq m, square meters, square metres",
    Unit("area", size=0.09290304): "sqft, sq ft, square feet, square foot",
    Unit("data", size=0.001): "mb, megabytes",
    Unit("data"): "gb, gig, gigs, gigabyte, gigabytes",
    Unit("data", size=1000): "tb, terabyte, terabytes",
    Unit("percent"): "%, percent",
}
UNITS = {name: unit for unit, names in _UNITS.items() for name in phrases(names)}


class Attribute(NamedTuple):
    """Words that a feature gains when its name holds one of `names`.

    `better` is the direction that "a good one" means, or 0 where tastes differ. A phrase among
    the `complaints` names the feature and asks for that direction, whatever surrounds it.
    """

    names: str
    synonyms: str = ""
    more: str = ""
    less: str = ""
    better: int = 1
    dimension: str = ""
    complaints: str = ""


_CHEAP = """cheap, inexpensive, affordable, economical, bargain, on a budget, tight budget,
    budget friendly, save money, saves me money, money is tight, budget is tight, good deal,
    best deal, in budget, within budget, budget option, budget one, price sensitive,
    cost conscious"""
_EXPENSIVE = """expensive, pricey, pricy, costly, dearer, luxury, high end, upscale, splurge,
    a fortune"""
_UNAFFORDABLE = """cant afford, cannot afford, couldnt afford, can not afford, overpriced,
    unaffordable, im broke, am broke, were broke, skint, out of budget, out of price range"""

ATTRIBUTES = (
    Attribute(
        "price, cost, rent, fee, fare, premium, tuition, nightly",
        synonyms="price, cost, money, pay, paid, spend, budget, expense",
        more=_EXPENSIVE,
        less=_CHEAP,
        better=-1,
        dimension="money",
        complaints=_UNAFFORDABLE,
    ),
    Attribute(
        "affordability, cheapness", "price, cost", _CHEAP, _EXPENSIVE, complaints=_UNAFFORDABLE
    ),
    Attribute(
        "salary, wage, pay, income, compensation",
        synonyms="salary, wage, pay, paid, income, compensation, money, earn, paycheck",
        more="well paid, pays well, lucrative",
        less="underpaid",
        dimension="money",
    ),
    Attribute(
        "weight, mass",
        synonyms="weight, weigh",
        more="heavy, hefty, bulky",
        less="light, lightweight, portable, easy to carry",
        better=-1,
    ),
    Attribute(
        "size",
        "size",
        "big, large, huge, spacious, roomy",
        "small, tiny, compact, cramped",
        better=0,
    ),
    Attribute(
        "area, space, sqm, sqft",
        "size, space",
        "big, large, spacious, roomy",
        "small, tiny, cramped",
    ),
    Attribute(
        "battery, endurance, runtime",
        more="long lasting, last long, last all day",
        complaints="dies, goes flat, runs flat, drains",
    ),
    Attribute(
        "distance, commute",
        synonyms="distance",
        more="far, farther, further, distant",
        less="close, near, nearby, walking distance, walkable",
        better=-1,
    ),
    Attribute("noise, loudness", "noise", "noisy, loud", "quiet, silent, peaceful", better=-1),
    Attribute("speed, performance", "speed", "fast, quick, speedy, powerful", "slow, sluggish"),
    Attribute("age", more="old", less="new, young, recent, modern", better=-1),
    Attribute("year", more="new, recent, modern", less="old"),
    Attribute(
        "rating, review, stars", "rating, rated, review, stars", "well reviewed, highly rated"
    ),
    Attribute("safety", more="safe, secure", less="unsafe, dangerous"),
    Attribute("risk, crime", more="risky, dangerous", less="safe", better=-1),
    Attribute("temperature", more="hot, warm", less="cold, cool, chilly", better=0),
    Attribute("height", more="tall", less="short", better=0),
    Attribute("thickness", more="thick", less="thin, slim", better=-1),
    Attribute("brightness", more="bright", less="dim, dark", better=0),
    Attribute("duration", more="long, slow", less="short, quick, fast", better=-1),
    Attribute("delay, wait, latency, mileage, emissions, consumption, deposit, tax", better=-1),
    Attribute("quality, coverage, capacity, storage, warranty, mpg, economy"),
    Attribute("color, colour", "color, colour", better=0),
    Attribute("center, centre", "center, centre, downtown", better=0),
    Attribute("vacation, holiday, pto", "vacation, holiday, pto, time off, days off"),
    Attribute("quietness", more="quiet, silent", less="noisy, loud, noise"),
    Attribute("lightness, portability", more="light, lightweight", less="heavy, bulky"),
    Attribute("closeness, proximity", more="close, near, nearby", less="far, further, distant"),
    Attribute("cleanliness, hygiene, tidiness", more="clean, tidy", less="dirty, filthy, messy"),
    Attribute("comfort", more="comfy, comfortable", less="uncomfortable"),
    Attribute("reliability", more="reliable, dependable", less="unreliable, flaky"),
    Attribute("durability", more="durable, sturdy", less="flimsy, fragile"),
    Attribute("length", more="long, lengthy", less="short, brief, concise", better=0),
    Attribute("clarity", more="clear, coherent", less="confusing, vague"),
    Attribute("politeness, civility, courtesy", more="polite, courteous", less="rude, hostile"),
    Attribute("relevance", more="relevant, on topic", less="irrelevant, off topic"),
    Attribute("accuracy, correctness", more="accurate, correct"),
    Attribute("service, support, design, efficiency, reputation, security, convenience"),
)
# Most people want less of these, but many want a heavy blanket, a thick mattress or an old wine.
TASTES = frozenset(phrases("weight, mass, thickness, age, duration, distance"))
# In a name, these make more of the feature less of what is named: `noise_damping`, `tax_relief`.
INVERTERS = frozenset(
    phrases(
        """reduction, isolation, insulation, cancelling, canceling, cancellation, damping, saving,
        savings, discount, protection, resistance, tolerance, relief, control, proof, free, freedom,
        refund, rebate, no, non, low, anti"""
    )
)
