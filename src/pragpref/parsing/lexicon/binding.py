"""Tying each adjective and amount to the feature that it speaks of."""

from collections.abc import Sequence

from pragpref.parsing.lexicon.amounts import Amount
from pragpref.parsing.lexicon.english import Cue
from pragpref.parsing.lexicon.features import COMMON, STATED, FeatureInfo, Meaning
from pragpref.parsing.lexicon.measures import UNITS
from pragpref.parsing.lexicon.terms import Term

Roles = frozenset[str]

_REACH = 4
# A word in more features' names than this, with nothing to choose by, names none of them.
_MOST_GUESSED = 2
# What may stand between a feature and a modifier before it, or after it.
_NOTHING = frozenset({"filler"})
_BEFORE = _NOTHING | {"word", "degree"}
_AFTER = _BEFORE | {"is", "not", "verb", "too", "about", "subject", "matter", "option"}
_FEATURES = _NOTHING | {"feature"}
_BEFORE_AMOUNT = _AFTER | {"scale"}
_OPINIONS = frozenset({"matter", "judge", "verb", "mind"})
_MODIFIERS = frozenset({"amount", "scale", "middle", "bound"})
_NO_TERM = Term("stop", Cue("stop"), 0, 0)


def bind(terms: list[Term], numbers: Sequence[FeatureInfo]) -> list[Term]:
    """Fold modifiers into their features' terms. `numbers` are the schema's number features."""
    # No step turns a term into a modifier, so those found here are all that there will be.
    modifiers = [at for at, term in enumerate(terms) if term.role in _MODIFIERS]
    _name_features(terms)
    for at in modifiers:
        if (term := terms[at]).role == "amount" and term.amount:
            _bind_amount(terms, at, term.amount, numbers)
    # Right to left, so that in "much less noise" each word finds the feature next to it.
    for at in reversed(modifiers):
        term = terms[at]
        if term.role in ("scale", "middle"):
            _bind_scale(terms, at)
        elif term.role == "bound":
            # With no amount after it, "over" compares two things.
            term.role = "rival" if term.cue.kind == "rival" else "word"
    return terms


def _name_features(terms: list[Term]) -> None:
    named, shared = [at for at, term in enumerate(terms) if term.meanings], False
    for at in named:
        if (term := terms[at]).role == "feature" and len(term.meanings) == 1:
            term.direction = term.meaning.direction
        elif meanings := _choose_meanings(terms, at):
            _name(term, meanings)
            shared = shared or not term.is_settled
    if shared:
        _settle_shared(terms)
    for at in named:
        # A level with a bound asks for a direction, and not for that level: "at least moderate".
        if (term := terms[at]).meaning.value and term.is_level and (sign := _take_bound(terms, at)):
            _name(term, (Meaning(term.info, STATED, sign), *term.meanings))


def _beside(terms: list[Term], at: int, step: int, across: Roles = _NOTHING) -> Term:
    """The nearest term on one side whose role is not among `across`."""
    beyond = at + step * (_REACH + 1)
    while (at := at + step) != beyond and 0 <= at < len(terms):
        if terms[at].role not in across:
            return terms[at]
    return _NO_TERM


def _name(term: Term, meanings: tuple[Meaning, ...]) -> None:
    """Make a term name the feature of the first of these meanings."""
    term.role, term.direction = "feature", meanings[0].direction
    term.set_meanings(meanings)


def _absorb(feature: Term, modifier: Term) -> None:
    if modifier.start < feature.start:
        feature.start = modifier.start
    if modifier.end > feature.end:
        feature.end = modifier.end
    modifier.role = "filler"


def _choose_meanings(terms: list[Term], at: int) -> tuple[Meaning, ...]:
    """Settle a word that could name several features, or could be plain English."""
    term = terms[at]
    if term.role == "feature" and not any(each.value or each.direction for each in term.meanings):
        return term.meanings
    following, preceding = _beside(terms, at, 1), _beside(terms, at, -1, _AFTER)
    # An adjective goes with the noun beside it: "medium weight", "the screen is big".
    for neighbour in (following, preceding):
        if _is_noun(neighbour):
            for meaning in term.meanings:
                if meaning.info is neighbour.info and (meaning.value or meaning.direction):
                    return (meaning,)
    names = term.role == "feature" or _names_alone(term, following, preceding)
    return term.meanings if names else ()


def _settle_shared(terms: list[Term]) -> None:
    """Give a level or a word that several features share to the one being spoken of."""
    named = [term for term in terms if term.role == "feature"]
    # Where each feature last came up. Until one has, the first to come up counts as the latest.
    latest = {term.info: -term.start for term in reversed(named) if term.is_settled}
    for at, term in enumerate(terms):
        if term.role == "feature" and not term.is_settled:
            _settle(terms, at, latest)
        if term.role == "feature":
            latest[term.info] = term.end


def _settle(terms: list[Term], at: int, latest: dict[FeatureInfo, int]) -> None:
    term = terms[at]
    first = term.meaning
    rivals = {each.info: each for each in reversed(term.meanings) if each.rank == first.rank}
    beside = [_beside(terms, at, step, _AFTER) for step in (1, -1)]
    near = [each.info for each in beside if each.role == "feature" and each.is_settled]
    if first.value:  # A level is about the latest subject, however far off that is.
        near += sorted((info for info in rivals if info in latest), key=lambda info: -latest[info])
    if meaning := next((rivals[info] for info in near if info in rivals), None):
        _name(term, (meaning,))
    elif first.value or (first.partial and len(rivals) > _MOST_GUESSED):
        term.role, term.direction = "word", 0
        term.set_meanings(())


def _is_noun(term: Term) -> bool:
    return term.role == "feature" and not (term.meaning.direction or term.meaning.value)


def _names_alone(term: Term, following: Term, preceding: Term) -> bool:
    """Whether a word that is also plain English, such as "large", names a feature here."""
    meaning = term.meaning
    grades = meaning.direction and term.role == "scale"
    if meaning.rank == STATED and not (meaning.value or grades):
        return True
    if term.role not in ("scale", "middle"):
        # "Irrelevant" names a feature `relevance`, except in "the price is irrelevant".
        return meaning.rank == COMMON and bool(meaning.direction) and not _is_noun(preceding)
    if _is_noun(following):
        # "A large cap" may give a size, but "a lot of music" says nothing of the food.
        quantity = term.cue.kind in ("quantity", "level")
        return not (following.info.graded or following.info.boolean or quantity)
    if _is_noun(preceding) and preceding.info.graded:
        return False
    if meaning.rank == COMMON:
        return not (_is_opinion(following) or following.word in ("more", "less"))  # "far more"
    return not meaning.value or term.cue.kind not in ("level", "quantity")


def _is_opinion(term: Term) -> bool:
    return term.role in _OPINIONS and term.cue.kind != "idiom"


def _bind_amount(
    terms: list[Term], at: int, amount: Amount, numbers: Sequence[FeatureInfo]
) -> None:
    term = terms[at]
    unit = amount.unit
    if unit == UNITS["pounds"] and all(info.dimension != "mass" for info in numbers):
        unit = UNITS["£"]
    before = _beside(terms, at, -1)
    if rough := before.role == "about":
        _absorb(term, before)
    term.amount = amount = Amount(amount.number, unit, _take_bound(terms, at))
    # A number with no unit and no feature beside it is more often a count of something else.
    measures = unit or ((amount.bound or rough) and _beside(terms, at, 1).role != "word")
    if found := _measured(terms, at, amount):
        feature, meaning = found
        _name(feature, (meaning, *feature.meanings))
        feature.amount = amount
        _absorb(feature, term)
    elif measures and (info := amount.owner(numbers)):
        _name(term, (Meaning(info, STATED), *term.meanings))
    else:
        term.role = "word"


def _take_bound(terms: list[Term], at: int) -> int:
    """Absorb the words that make an amount or a level a floor (1) or a ceiling (-1)."""
    term = terms[at]
    before = _beside(terms, at, -1)
    if before.word == "than":
        adjective = _beside(terms, at, -1, _NOTHING | {"rival"})
        if sign := adjective.direction or adjective.cue.sign * (adjective.role == "scale"):
            _absorb(term, before)
            if adjective.role == "scale":
                _absorb(term, adjective)
            return sign
    # "3 rooms or more" has its bound beyond the feature.
    after = _beside(terms, at, 1, _FEATURES)
    for side in (before, after):
        bounds = side.role == "bound" and (side is after) == (side.cue.kind == "after")
        if bounds or (side.role == "scale" and side.cue.kind == "limit"):
            _absorb(term, side)
            return side.cue.sign if bounds else -side.cue.sign
    return 0


def _measured(terms: list[Term], at: int, amount: Amount) -> tuple[Term, Meaning] | None:
    """The feature beside an amount that the amount can be a measure of."""
    unit = amount.unit
    following = _beside(terms, at, 1, _BEFORE if unit else _NOTHING)
    preceding = _beside(terms, at, -1, _BEFORE_AMOUNT)
    if terms[at].word == "one" and not (unit or amount.bound):
        preceding = _NO_TERM  # "the cheap one"
    sides = [side for side in (following, preceding) if side.role == "feature" and not side.amount]
    if len(sides) == 2 and _beside(terms, at, 1, _BEFORE | _FEATURES).role == "amount":
        sides.reverse()  # "rooms 2 floors 3"
    unitless = None
    for side in sides:
        for meaning in side.meanings:
            info, plain = meaning.info, side is preceding or not meaning.direction
            if info.numeric and (info.dimension == unit.dimension if unit else plain):
                return side, meaning
            if info.numeric and unit and unit.dimension != "money" and not info.dimension:
                unitless = unitless or (side, meaning)
    return unitless


def _bind_scale(terms: list[Term], at: int) -> None:
    term = terms[at]
    quantity = term.cue.kind == "quantity"
    following, preceding = _beside(terms, at, 1), _beside(terms, at, -1)
    ahead = _beside(terms, at, 1, _BEFORE)
    if ahead.role == "feature" and term.role == "middle" and ahead.direction:
        term.role = "word"  # "mid to high"
    elif ahead.role == "feature" and _takes(ahead, term, adjacent=ahead is following):
        _scale(ahead, term)
        _scale_second(terms[at + 1 : at + 1 + _REACH], term)
    elif quantity and (_is_opinion(following) or preceding.role == "matter"):
        _grade_opinion(term, of_importance="matter" in (following.role, preceding.role))
    elif (behind := _subject(terms, at)).role != "feature":
        term.role = "word"
    elif quantity and (behind.direction or not behind.info.graded):
        _grade_opinion(term, of_importance=False)  # "I like it the least"
    elif _takes(behind, term, adjacent=True):
        _scale(behind, term)
    else:
        term.role = "word"


def _subject(terms: list[Term], at: int) -> Term:
    """What an adjective that follows is about: "the rent is low", "rent, the lower the better"."""
    following = _beside(terms, at, 1)
    linked = _beside(terms, at, -1, _BEFORE | {"too", "not"}).role == "is"
    if following.role == "word" and not (linked or terms[at].cue.kind == "quantity"):
        return _NO_TERM
    return _beside(terms, at, -1, _AFTER | {"comma"} if following.cue.kind == "idiom" else _AFTER)


def _takes(feature: Term, scale: Term, *, adjacent: bool) -> bool:
    """Whether a scale word changes a feature: not in "a small garden" or "a small, cheap flat"."""
    quantity = scale.cue.kind in ("quantity", "count")
    if not feature.info.graded:
        return quantity and adjacent and feature.info.boolean
    return not feature.meaning.direction or quantity or feature.several_words


def _scale(feature: Term, scale: Term) -> None:
    sign = scale.cue.sign
    if scale.cue.kind in ("length", "speed"):
        timed = next((each for each in feature.meanings if each.info.dimension == "time"), None)
        if timed and timed.info is not feature.info:
            _name(feature, (timed, *feature.meanings))
        if scale.cue.kind == "speed" and (timed or feature.info.better < 0):
            sign = -sign
    if feature.is_level:
        feature.set_meanings((feature.meaning._replace(value=None),))
    feature.comparative |= scale.comparative
    feature.midrange = scale.role == "middle"
    feature.direction = (feature.direction or 1) * sign
    _absorb(feature, scale)


def _scale_second(following: list[Term], scale: Term) -> None:
    """Read "more light and space" as more of both, where that is the wanted way for the second."""
    roles = [term.role for term in following]
    if roles[:3] == ["feature", "and", "feature"] and _OPINIONS.union(["is"]).isdisjoint(roles):
        second = following[2]
        bare = second.previous_word == "and" and not second.specific and second.info.graded
        if bare and scale.cue.sign == (second.info.better or 1):
            second.direction = scale.cue.sign


def _grade_opinion(term: Term, *, of_importance: bool) -> None:
    """In "most important" and "least favourite" the word grades the opinion, not the feature."""
    if term.cue.sign > 0:
        term.cue = Cue("degree", strength="normal" if term.word == "more" else "strong")
    else:
        term.cue = Cue("degree", strength="weak") if of_importance else Cue("not")
    term.role = term.cue.role
