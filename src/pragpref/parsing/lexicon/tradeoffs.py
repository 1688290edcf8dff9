"""What a reason only describes, puts up with or gives up, which must not be read as wanted."""

from itertools import pairwise

from pragpref.parsing.lexicon.remarks import Attitude, Remark
from pragpref.parsing.lexicon.terms import Term

_CONCEDED = Attitude("concession", 1, "weak")


def concede(remarks: list[Remark]) -> None:
    """Take the direction from each remark that is not a wish."""
    spoken = [remark for remark in remarks if remark.topics]
    conceded = [remark for remark in spoken if _is_drawback(remark)]
    for first, second in pairwise(spoken):
        if "for" in second.links and first.attitude.sign < 0 and not first.yields:
            conceded.append(second)  # "I won't pay more for a view"
        elif ("for" in second.links or "if" in second.links) and _is_price(first, second):
            conceded.append(first)
        elif "but" in second.links:
            conceded += _worse_half(first, second)
    for remark in conceded:
        remark.attitude = _CONCEDED
    for remark in spoken:
        if remark.attitude.kind in ("plain", "concession"):
            remark.topics = _without_ties(remark)


def _merit(remark: Remark) -> int:
    """Above 0 if the remark would ask for what most people want, below 0 for the opposite."""
    usual = sum(term.direction * term.topic.better for term in remark.topics if term.senses)
    return usual * remark.attitude.sign


def _is_drawback(remark: Remark) -> bool:
    if remark.yields:
        # "I can live with Dell" still sets Dell above the brands that go unnamed.
        return _merit(remark) <= 0 and not _names_a_kind(remark)
    if remark.attitude.kind != "plain":
        return False
    if "rival" in remark.links:
        return _merit(remark) < 0
    # "Expensive" alone is a wish, however odd. "It is expensive" is not.
    return "despite" in remark.links or (
        (remark.describes or "other" in remark.links) and _merit(remark) < 0
    )


def _names_a_kind(remark: Remark) -> bool:
    """Whether it names a brand or a category's value, of which none is better in general."""
    return any(not t.senses or t.topic.group or t.senses[0].value for t in remark.topics)


def _is_price(first: Remark, second: Remark) -> bool:
    """The first words of "I'd pay more for a view", or of "less data is fine if it is cheap"."""
    kind, sign, strength = first.attitude
    mild = strength == "weak" or (kind == "plain" and "for" in second.links)
    return mild and sign > 0 and kind != "tolerance" and _may_be_cost(first)


def _worse_half(first: Remark, second: Remark) -> list[Remark]:
    """In "it is slower but cheaper" one half is a drawback: the first, if nothing tells which."""
    described = any(half.describes and half.attitude.kind == "plain" for half in (first, second))
    trades = described or _merit(first) * _merit(second) < 0
    worse = min(first, second, key=_appeal)
    return [worse] if trades and worse.attitude.kind == "plain" and _may_be_cost(worse) else []


def _may_be_cost(remark: Remark) -> bool:
    return _appeal(remark) <= 0 and not _names_a_kind(remark)


def _appeal(remark: Remark) -> int:
    """The merit, or else 1 for "it has a view" and -1 for "it has no view"."""
    term = remark.topics[0]
    boolean = bool(term.senses) and term.topic.feature.type == "boolean"
    return _merit(remark) or boolean * (term.direction or 1) * remark.attitude.sign


def _without_ties(remark: Remark) -> list[Term]:
    """What the options share, as in "same price" or "neither has a view", is no reason."""
    first, topics = remark.terms[0], remark.topics
    both = first.after == "both" and (remark.describes or first.role == "word")
    if both or (first.word == "neither" and remark.describes and len(topics) == 1):
        return []
    if not (same := remark.same):
        return topics
    # "The same for rent" repeats an opinion, and "equal at 5" gives one.
    if any(t.word == "for" or t.after == "at" for t in remark.terms if t.start > same.start):
        return topics
    tied = min(topics, key=lambda term: (term.start < same.start, abs(term.start - same.start)))
    return [term for term in topics if term is not tied]
