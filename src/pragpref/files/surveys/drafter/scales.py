"""The order of levels that form a common scale, such as Bad, Moderate, Good."""

import math
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from pragpref.files.tables.columns import words_of

# Each scale's steps from low to high. A `0` marks its middle, and `|` joins equal steps.
_BETTER = [
    "terrible|awful|worst bad|poor below_average 0 fair above_average good great "
    "excellent|outstanding|best exceptional",
    "dissatisfied 0 satisfied",
    "dirty 0 clean",
    "dangerous 0 safe",
    "difficult|hard 0 easy",
]
_NEUTRAL = [
    "minimal|hardly_any little|few|bit low|limited|mild|light|minor|partial below_average 0 "
    "above_average high|lot|lots|much|many|heavy|major|substantial severe|extensive|great_deal "
    "full|complete|maximum|extreme unlimited",
    "tiny|xxs xs small|s|compact 0 m large|l|big xl xxl|huge",
    "never rarely|seldom occasionally 0 sometimes often|frequently usually always",
    "never yearly|annually quarterly monthly 0 weekly daily hourly",
    "budget|economy basic 0 plus premium_economy premium|business luxury|first",
    "bronze 0 silver gold platinum diamond",
    "beginner|novice 0 intermediate advanced expert",
    "short 0 long",
    "slow 0 fast",
    "close|near 0 far",
    "weak 0 strong",
    "cheap 0 expensive",
    "silent quiet 0 loud|noisy",
    "cold cool 0 warm hot",
    "disagree 0 agree",
    "lower|less|fewer|smaller|decrease 0 higher|more|larger|increase",
]
_MIDDLE = re.compile(
    r"medium|mid|moderate|average|neutral|normal|standard|regular|ok|okay|acceptable|some|same"
    r"|no_change|mixed|(neither|half|both|equally)_.+"
)
_NOTHING = re.compile(r"none|no|nothing|zero|free|(not|none)_at_all")
# How far an adverb moves a word from the middle of its scale.
_DEGREES = {
    **dict.fromkeys(["slightly", "little", "bit"], 0.7),
    **dict.fromkeys(["somewhat", "fairly", "moderately", "rather", "probably"], 0.8),
    **dict.fromkeys(["mostly", "quite"], 0.9),
    **dict.fromkeys(["very", "highly", "strongly", "much", "extra", "really"], 1.1),
    **dict.fromkeys(["extremely", "all", "completely", "entirely", "fully", "definitely"], 1.2),
}
_FILLERS = {"a", "an", "of", "amount"}
_AMOUNT = re.compile(
    r"(?:(?P<under><|≤|under|below|less than|fewer than|up to)|(?P<over>>|≥|over|above|more than))?"
    r"\s*[$€£]?(?P<number>\d+(?:,\d{3})*(?:\.\d+)?)(?P<to>\s*(?:[-–]|to)\s*[$€£]?[\d.,]+)?"
    r"\s*(?P<unit>[^\W\d]*|%)\s*(?P<more>\+|or \w+|and \w+)?\s*(?P<rest>[^\W\d]*)"
)
# Units that measure one thing, each in the smallest of them.
_UNITS: list[dict[str, float]] = [
    {"min": 1, "minute": 1, "h": 60, "hr": 60, "hour": 60, "day": 1440, "week": 10_080}
    | {"month": 43_830, "year": 525_960},
    {"mb": 1, "gb": 1e3, "tb": 1e6},
    {"m": 1, "km": 1e3},
    {"g": 1, "kg": 1e3},
    {"ml": 1, "l": 1e3},
]


class Scale(NamedTuple):
    """The values from low to high. `better` is given where their words say which end that is."""

    values: tuple[str, ...]
    better: Literal["more"] | None = None


def find_scale(name: str, values: Sequence[str]) -> Scale | None:
    """The scale of a category's values, if each has a place of its own on one."""
    phrases = [[w for w in words_of(value).split("_") if w not in _FILLERS] for value in values]
    # `Low noise` and `High noise` end in what is measured.
    nouns = {each[-1] for each in phrases if len(each) > 1}
    bare = [each[:-1] or each for each in phrases] if len(nouns) == 1 else phrases
    readings = [
        (_on_scale(each, steps), steps in _BETTER)
        for each in (phrases, bare)
        for steps in (*_NEUTRAL, *_BETTER)
    ]
    readings += [(_by_degree(name, phrases), False), (_by_amount(values), False)]
    for places, judged in readings:
        if places and len(set(places)) == len(values) > 1:
            ordered = tuple(value for _, value in sorted(zip(places, values, strict=True)))
            # A fast delivery is less of a delivery time.
            turned = re.search("time|wait", name) and any("fast" in each for each in phrases)
            return Scale(ordered[::-1] if turned else ordered, "more" if judged else None)
    return None


def _on_scale(phrases: Sequence[list[str]], scale: str) -> list[float] | None:
    steps = scale.split()
    places = {
        word: at - steps.index("0") for at, step in enumerate(steps) for word in step.split("|")
    }
    found: list[float] = []
    for words in phrases:
        whole, degree = "_".join(words), _DEGREES.get(words[0]) if words else None
        if _NOTHING.fullmatch(whole):
            found.append(-math.inf)
        elif whole in places and whole != "0":
            found.append(places[whole])
        elif _MIDDLE.fullmatch(whole):
            found.append(0.5 if whole != "some" else 0)
        elif degree and (word := "_".join(words[1:])) in places:
            found.append(places[word] * degree)
        else:
            return None
    return found if any(abs(place) > 0.5 and math.isfinite(place) for place in found) else None


def _by_degree(name: str, phrases: Sequence[list[str]]) -> list[float] | None:
    """Degrees of any word (`Very spicy`), or of two opposite ones (`Mostly indoors`)."""
    graded = []
    for words in phrases:
        whole = "_".join(words)
        negated = re.fullmatch(r"not_(at_all_|very_)?(.+?)(_at_all)?", whole)
        if _MIDDLE.fullmatch(whole):
            graded.append((0.0, ""))
        elif negated:
            graded.append((0.2 if negated[1] == "very_" else 0.1, negated[2]))
        else:
            degree = _DEGREES.get(words[0]) if len(words) > 1 else None
            graded.append((degree or 1, "_".join(words[bool(degree) :])))
    poles = list(dict.fromkeys(word for _, word in graded if word))
    if len(phrases) < 3 or len(poles) > 2 or len({degree for degree, _ in graded if degree}) < 2:
        return None
    # The low end is the one that negates the other, or else that the name has first.
    negations = [
        word for word in poles for other in poles if word != other and word.endswith(other)
    ]
    low = min(negations or poles, key=name.find) if len(poles) == 2 else None
    middle = 0 if low else 0.75
    return [-degree if word == low else degree or middle for degree, word in graded]


def _by_amount(values: Sequence[str]) -> list[float] | None:
    """Bands and amounts: `Under 18`, `18-24`, `65+`, or `None`, `6 months`, `1 year`."""
    texts = [value.lower() for value in values]
    ends = {text: -math.inf for text in texts if _NOTHING.fullmatch(words_of(text))}
    ends |= {text: math.inf for text in texts if text in ("unlimited", "lifetime")}
    amounts = {text: found for text in texts if (found := _AMOUNT.fullmatch(text))}
    if len(amounts) < 2 or len(amounts) + len(ends) < len(texts) or all(map(str.isdecimal, texts)):
        return None
    units = {text: found["unit"].removesuffix("s") for text, found in amounts.items()}
    used = set(units.values()) - {"", "or", "and"}
    sizes = next((each for each in _UNITS if used <= each.keys()), {})
    if len(used) > 1 and not sizes:
        return None
    for text, found in amounts.items():
        size = sizes.get(units[text], 1) if len(used) > 1 else 1
        side = bool(found["over"] or found["to"]) - bool(found["under"] or "less" in text)
        ends[text] = float(found["number"].replace(",", "")) * size + side * 1e-6
    return [ends[text] for text in texts]
