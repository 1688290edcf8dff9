"""Tying each adjective and amount to the feature that it speaks of."""

from collections.abc import Iterator, Sequence

from pragpref.core.parse import Strength
from pragpref.parsing.backends.lexicon.english import Cue, Role
from pragpref.parsing.backends.lexicon.senses import COMMON, STATED, Sense, Topic
from pragpref.parsing.backends.lexicon.vocabulary import Term

_REACH = 4
# What may stand between a feature and a modifier before it, or after it.
_BEFORE = frozenset({"filler", "word", "degree"})
_AFTER = _BEFORE | {"is", "not", "verb", "too", "about", "subject"}
_OPINIONS = frozenset({"matter", "judge", "verb", "mind"})
_NOBODY = Term("stop", Cue("stop"), 0, 0)


def bind(terms: list[Term], numbers: Sequence[Topic]) -> list[Term]:
    """Fold modifiers into their features' terms. `numbers` are the schema's number features."""
    for at, term in enumerate(terms):
        if term.senses:
            _choose_sense(terms, at)
    for at, term in enumerate(terms):
        if term.role == "amount":
            _bind_amount(terms, at, numbers)
    # Right to left, so that in "much less noise" each word finds the feature next to it.
    for at in range(len(terms) - 1, -1, -1):
        role = terms[at].role
        if role in ("scale", "middle"):
            _bind_scale(terms, at)
        elif role == "bound":
            _reread_bound(terms, at)
    return [term for term in terms if term.role != "filler"]


def _at(terms: list[Term], at: int) -> Term:
    return terms[at] if 0 <= at < len(terms) else _NOBODY


def _walk(terms: list[Term], at: int, step: int) -> Iterator[Term]:
    """The terms within reach on one side, nearest first."""
    side = terms[at + 1 : at + 1 + _REACH] if step > 0 else terms[max(at - _REACH, 0) : at][::-1]
    return (term for term in side if term.role != "filler")


def _beside(terms: list[Term], at: int, step: int, across: frozenset[str] = frozenset()) -> Term:
    return next((term for term in _walk(terms, at, step) if term.role not in across), _NOBODY)


def _mean(term: Term, sense: Sense) -> None:
    term.role, term.direction = "feature", sense.direction
    if term.senses[:1] != (sense,):
        term.senses = (sense, *term.senses)


def _absorb(feature: Term, modifier: Term) -> None:
    feature.start, feature.end = min(feature.start, modifier.start), max(feature.end, modifier.end)
    feature.comparative |= modifier.comparative
    modifier.role = "filler"


def _choose_sense(terms: list[Term], at: int) -> None:
    """Settle a word that could name several features, or could be plain English."""
    term = terms[at]
    if term.role == "feature" and len(term.senses) == 1:
        term.direction = term.senses[0].direction
        return
    following, preceding = _at(terms, at + 1), _beside(terms, at, -1, _AFTER)
    for neighbour in (following, preceding):
        if neighbour.role == "feature":
            named = neighbour.senses[0]
            for sense in term.senses:
                if sense.topic is named.topic and not named.value and _adds(term, sense, named):
                    return _mean(term, sense)
    if term.role == "feature" or _names_alone(term, following, preceding):
        _mean(term, term.senses[0])
    return None


def _adds(term: Term, sense: Sense, named: Sense) -> bool:
    """Whether a word is an adjective for its neighbour, as in "medium weight"."""
    return bool(sense.value or sense.direction or term.role != "feature") and not named.direction


def _names_alone(term: Term, following: Term, preceding: Term) -> bool:
    """Whether a word that is also plain English, such as "large", names a feature here."""
    sense = term.senses[0]
    if sense.rank == STATED and not (sense.value or sense.direction):
        return True
    if term.role not in ("scale", "middle", "indifferent"):
        return bool(sense.direction) and sense.rank == STATED
    if following.role == "feature":
        return term.role != "indifferent" and following.senses[0].topic.feature.type == "category"
    if preceding.role == "feature" and not (preceding.direction or preceding.senses[0].value):
        return term.role != "indifferent" and preceding.senses[0].topic.feature.type != "number"
    if sense.rank == COMMON:
        return following.role not in ("matter", "verb", "judge") or following.cue.kind == "idiom"
    return following.role != "about" and (not sense.value or term.cue.kind not in ("level", "quantity"))


def _bind_amount(terms: list[Term], at: int, numbers: Sequence[Topic]) -> None:
    term = terms[at]
    assert term.amount
    following, preceding = _beside(terms, at, 1), _beside(terms, at, -1, frozenset({"about"}))
    # "3 rooms or more" has its bound beyond the feature.
    beyond = _at(terms, at + 2) if following.role == "feature" else following
    bound = _bound_sign(preceding, after=False) or _bound_sign(beyond, after=True)
    if bound:
        _absorb(term, preceding if _bound_sign(preceding, after=False) else beyond)
    elif _at(terms, at - 1).role == "about":
        _absorb(term, terms[at - 1])
    amount = term.amount = term.amount._replace(bound=bound)
    if found := _measured(terms, at):
        feature, sense = found
        _mean(feature, sense)
        feature.amount = amount
        _absorb(feature, term)
    elif (amount.unit or following.role != "word") and (topic := amount.owner(numbers)):
        _mean(term, Sense(topic, STATED))
    else:
        term.role = "word"


def _bound_sign(term: Term, *, after: bool) -> int:
    if term.role == "bound" and after == (term.cue.kind == "after"):
        return term.cue.sign
    return -term.cue.sign if term.role == "scale" and term.cue.kind == "limit" else 0


def _measured(terms: list[Term], at: int) -> tuple[Term, Sense] | None:
    """The feature beside an amount that the amount can be a measure of."""
    amount = terms[at].amount
    assert amount
    following = _beside(terms, at, 1, _BEFORE if amount.unit else frozenset())
    preceding = _beside(terms, at, -1, _AFTER | {"rival", "scale"})
    if amount.spelled and not (amount.unit or amount.bound):
        preceding = _NOBODY  # "the cheap one"
    if amount.unit:
        money = amount.unit.dimension == "money"
        wanted = [(following, amount.unit.dimension), (preceding, amount.unit.dimension)]
        wanted += [] if money else [(following, ""), (preceding, "")]
    else:
        counted = following.role == "feature" and not following.senses[0].topic.unit
        sides = (following, preceding) if counted else (preceding, following)
        wanted = [(side, None) for side in sides if side is preceding or not side.direction]  # type: ignore[misc]
    for term, dimension in wanted:
        if term.role == "feature" and not term.amount:
            for sense in term.senses:
                if sense.topic.feature.type == "number" and dimension in (None, sense.topic.dimension):
                    return term, sense
    return None


def _bind_scale(terms: list[Term], at: int) -> None:
    term = terms[at]
    quantity = term.cue.kind == "quantity"
    following = _beside(terms, at, 1)
    opinion_next = following.role in _OPINIONS and following.cue.kind != "idiom"
    if quantity and (opinion_next or _beside(terms, at, -1).role == "matter"):
        return _grade_opinion(term, following if opinion_next else _beside(terms, at, -1))
    feature = _beside(terms, at, 1, _BEFORE)
    if feature.role == "feature" and _takes(feature, term, adjacent=feature is following):
        return _scale(feature, term)
    across = _AFTER | {"comma", "matter"} if following.cue.kind == "idiom" else _AFTER
    feature = _beside(terms, at, -1, across)
    linked = _beside(terms, at, -1, _BEFORE | {"too", "not"}).role == "is"
    if feature.role == "feature" and (linked or following.role != "word"):
        if quantity and (feature.direction or feature.senses[0].topic.feature.type != "number"):
            return _grade_opinion(term, _NOBODY)  # "I like it the least"
        if _takes(feature, term, adjacent=True):
            return _scale(feature, term)
    term.role = "word"
    return None


def _takes(feature: Term, scale: Term, *, adjacent: bool) -> bool:
    """Whether a scale word changes a feature: not in "a small garden" or "a small, cheap flat"."""
    quantity = scale.cue.kind in ("quantity", "count")
    if feature.senses[0].topic.feature.type != "number":
        return quantity and adjacent
    return not feature.direction or quantity or feature.several_words


def _scale(feature: Term, scale: Term) -> None:
    sign = scale.cue.sign
    if scale.cue.kind in ("length", "speed"):
        timed = next((sense for sense in feature.senses if sense.topic.dimension == "time"), None)
        if timed and timed is not feature.senses[0]:
            _mean(feature, timed)
        if scale.cue.kind == "speed" and (timed or feature.senses[0].topic.better < 0):
            sign = -sign
    feature.middling = scale.role == "middle" and not feature.direction
    feature.direction = (feature.direction or 1) * sign
    _absorb(feature, scale)


def _grade_opinion(term: Term, opinion: Term) -> None:
    """ "most important" and "least favourite" grade the opinion, not the feature."""
    role: Role = "not" if term.cue.sign < 0 and opinion.role != "matter" else "degree"
    term.role = role
    term.cue = Cue(role, strength="normal" if role == "not" else _GRADES[term.cue.sign])


_GRADES: dict[int, Strength] = {1: "strong", -1: "weak"}


def _reread_bound(terms: list[Term], at: int) -> None:
    """With no amount after them, "over" and "more than" compare two things."""
    term = terms[at]
    term.role = "and" if term.cue.kind == "after" else "rival" if term.cue.kind == "rival" else "word"
