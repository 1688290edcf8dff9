"""Numbers, distances and star ratings, in digits or in words."""

import re
from typing import NamedTuple

from pragpref.maps.osm.geometry import METRES_PER_MILE
from pragpref.maps.words.text import folded_words

NUMBER, DISTANCE = "NUMBER", "DISTANCE"

_METRES_PER_MINUTE = 80  # On foot.
_LARGEST = 10**9 - 2
_COUNTING = (
    "one two three four five six seven eight nine ten eleven twelve",
    "eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
)
_TENS = (
    "ten twenty thirty forty fifty sixty seventy eighty ninety",
    "zehn zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig",
)
_NUMBERS: dict[str, float] = {"fifteen": 15, "funfzehn": 15, "dozen": 12, "anderthalb": 1.5}
_NUMBERS |= {word: n for row in _COUNTING for n, word in enumerate(folded_words(row), 1)}
_NUMBERS |= {word: 10 * n for row in _TENS for n, word in enumerate(folded_words(row), 1)}
_NUMBERS |= {f"{word}hundert": 100 * n for word, n in _NUMBERS.items() if n < 10}
_FACTORS = {"hundred": 100, "hundert": 100, "thousand": 1000, "tausend": 1000}
_FACTORS_OF_UNITS = {"half": 0.5, "halben": 0.5, "halber": 0.5, "quarter": 0.25}
_ARTICLES = {"a", "an", "of", "ein", "eine", "einem", "einen", "einer", "eines"}
_UNITS = {
    word: metres
    for words, metres in {
        "m meter meters metre metres metern mtr": 1,
        "km kms k kilometer kilometers kilometre kilometres kilometern": 1000,
        "mi mile miles meile meilen": METRES_PER_MILE,
        "yd yds yard yards": 0.9144,
        "ft feet": 0.3048,
        "min mins minute minutes minuten gehminuten": _METRES_PER_MINUTE,
    }.items()
    for word in words.split()
}
_SEVERAL = {"several", "multiple", "mehrere"}
# How a bound moves the least and the most that an amount allows. None is no limit.
_BOUNDS_BEFORE = {
    **dict.fromkeys(("more than", "over", "above", "mehr als", "uber"), (1, None)),
    **dict.fromkeys(("at least", "minimum", "minimum of", "mindestens", "ab"), (0, None)),
    **dict.fromkeys(("less than", "fewer than", "under", "below", "weniger als"), (None, -1)),
    **dict.fromkeys(("at most", "up to", "maximum", "hochstens", "bis zu"), (None, 0)),
}
_BOUNDS_AFTER = {
    **dict.fromkeys(("or more", "or better", "or above", "or higher", "and up", "plus"), (0, None)),
    **dict.fromkeys(("or less", "or fewer", "or below", "or lower", "oder weniger"), (None, 0)),
    "oder mehr": (0, None),
}
_RATING = re.compile(
    rf"(?:(?P<before>{'|'.join(_BOUNDS_BEFORE)}) )?(?P<number>\w+) "
    r"(?:(?:(?:or|to|oder|bis) )?(?P<last>[2-7]|two|three|four|five) )?"
    rf"(?:(?P<inside>{'|'.join(_BOUNDS_AFTER)}) )?(?:stars?|stern|sternen?) "
    rf"(?:(?P<after>{'|'.join(_BOUNDS_AFTER)}) )?"
)
_MOST_STARS = 7


class Amount(NamedTuple):
    type: str
    value: int
    length: int  # In words.


def stars_at(words: list[str]) -> tuple[range, int] | None:
    """The ratings that these words begin with, as in "at least 4 stars", and how many words."""
    match = _RATING.match(" ".join(words[:8]) + " ")
    if not match or not (number := _number(match["number"])) or number > _MOST_STARS:
        return None
    after = _BOUNDS_AFTER.get(match["inside"] or match["after"], (0, 0))
    least, most = _BOUNDS_BEFORE.get(match["before"], after)
    low = 1 if least is None else int(number) + least
    high = _MOST_STARS if most is None else int(_number(match["last"] or "") or number) + most
    return (range(low, high + 1), len(match[0].split())) if low <= high else None


def bounded_amount_at(words: list[str], at: int) -> Amount | None:
    """The amount at a position. "More than one" and "several" are at least 2."""
    if words[at] in _SEVERAL:
        return Amount(NUMBER, 2, 1)
    before = (" ".join(words[max(at - length, 0) : at]) for length in (1, 2))
    is_exceeded = any(_BOUNDS_BEFORE.get(each) == (1, None) for each in before)
    amount = amount_at(words[at:])
    if is_exceeded and not amount and words[at] in ("one", "ein", "eine", "einen"):
        amount = Amount(NUMBER, 1, 1)
    if is_exceeded and amount and amount.type == NUMBER:
        return amount._replace(value=amount.value + 1)
    return amount


def amount_at(words: list[str]) -> Amount | None:
    """The amount that these folded words begin with. A distance is in metres."""
    if words[0] == "of":  # "The number of miles" is no distance.
        return None
    value, length, plain = 0.0, 0, None
    for word in words[:7]:
        if length and word in _UNITS:
            return Amount(DISTANCE, min(round((value or 1) * _UNITS[word]), _LARGEST), length + 1)
        number = _number(word)
        if number is not None and (
            not value or (word.isalpha() and number < value and value >= 20)
        ):
            value += number
        elif factor := _FACTORS.get(word) or _FACTORS_OF_UNITS.get(word):
            value = (value or 1) * factor
        elif (word not in _ARTICLES or value >= 1) and (word != "and" or value < 100):
            break
        length += 1
        if value >= 1 and value.is_integer() and word not in (*_ARTICLES, "and"):
            plain = Amount(NUMBER, int(min(value, _LARGEST)), length)
    # "The nearest one" and "a second" count nothing.
    return None if words[0] in _ARTICLES or (words[0] == "one" and length == 1) else plain


def _number(word: str) -> float | None:
    if re.fullmatch(r"[1-9][0-9]{0,2}([.,][0-9]{3})+", word):
        return float(re.sub("[.,]", "", word))
    if re.fullmatch(r"[0-9]{1,12}([.,][0-9]+)?", word):
        return float(word.replace(",", "."))
    return _NUMBERS.get(word)
