"""The attitude of each remark: stated in it, or taken from the list or comparison it is in."""

from pragpref.core.parse import Strength
from pragpref.parsing.lexicon.remarks import (
    OPINIONS,
    Attitude,
    Kind,
    Remark,
    are_alternatives,
)
from pragpref.parsing.lexicon.terms import Term

# A "not" with no verb of liking does not reach past this many unknown words.
_NEGATION_REACH = 2
_KINDS: dict[str, Kind] = {
    "matter": "importance",
    "judge": "judgement",
    "verb": "wish",
    "mind": "wish",
}


def settle(remarks: list[Remark]) -> None:
    """Set each remark's attitude."""
    for remark in remarks:
        if remark.cues:
            remark.attitude, remark.settled = _stated(remark), True
        elif len(remark.terms) > len(remark.topics):
            remark.attitude = Attitude(strength=_strength(remark, []))
    for at in range(1, len(remarks)):
        earlier, remark = remarks[at - 1], remarks[at]
        if remark.refers_back and not remark.topics and earlier.attitude.kind == "plain":
            _judge_fact(earlier, remark.attitude)
        elif remark.cues and _speaks_for_earlier(remark):
            _share_backward(remarks, at)
    previous = Remark(set())
    for remark, closer in zip(remarks, _closers(remarks), strict=True):
        if remark.links == {"and"} and not (remark.cues or remark.describes):
            remark.describes = previous.describes
            remark.links |= previous.links & {"despite", "other"}
        if attitude := _from_context(previous, remark, closer):
            remark.attitude, remark.settled = attitude, True
        previous = remark


def _stated(remark: Remark) -> Attitude:
    roles = {cue.role: cue for cue in remark.cues}
    if "indifferent" in roles:
        return Attitude("indifference")
    negations = [cue for cue in remark.cues if cue.role == "not"]
    if negations and OPINIONS.isdisjoint(roles):
        negations = _in_reach(negations, remark)
    weighed = roles.get("matter") or roles.get("mind")
    if weighed and sum(_denies(negation, weighed, remark) for negation in negations) % 2:
        return Attitude("tolerance" if weighed.role == "mind" else "indifference", 1, "weak")
    strength = _strength(remark, negations)
    # Both "too loud" and "not too loud" ask for less, unlike "I like it too".
    if "too" in roles and remark.topics and remark.topics[-1].end > roles["too"].end:
        return Attitude("wish", -1, strength)
    if "enough" in roles:
        return Attitude("wish", 1, strength)
    against = "mind" in roles or any(cue.cue.sign < 0 for cue in remark.cues)
    sign = -1 if (len(negations) + against) % 2 else 1
    if sign < 0 and any(cue.cue.kind == "need" and _is_denied(cue, remark) for cue in remark.cues):
        return Attitude("needless", -1, "weak")
    kind: Kind = next((_KINDS[role] for role in _KINDS if role in roles), "plain")
    return Attitude(kind, sign, strength)


def _in_reach(negations: list[Term], remark: Remark) -> list[Term]:
    limit = remark.topics[0].start if remark.topics else 0
    words = [term for term in remark.terms if term.role == "word" and term.start < limit]
    barrier = words[-1 - _NEGATION_REACH].start if len(words) > _NEGATION_REACH else -1
    return [negation for negation in negations if negation.start > barrier]


def _is_denied(opinion: Term, remark: Remark) -> bool:
    """Tell "I don't need stairs" from "I need no stairs"."""
    return remark.cues[0].role == "not" and remark.cues[0].start < opinion.start


def _denies(negation: Term, opinion: Term, remark: Remark) -> bool:
    """Whether a "not" is about the opinion, which it is not in "no noise is important"."""
    if negation.start > opinion.start:
        return False
    first = remark.topics[0].start if remark.topics else -1
    return negation.cue.kind == "doubt" or not negation.start < first < opinion.start


def _strength(remark: Remark, negations: list[Term]) -> Strength:
    strength: Strength = "normal"
    for term in remark.terms:
        if term.cue.strength == "weak":
            return "weak"
        if term.cue.strength == "strong":
            # "don't really like" and "don't love" soften, while "not ... at all" does not.
            if negations and negations[0].end <= term.start and term.cue.kind != "total":
                return "weak"
            strength = "strong"
    return strength


def _judge_fact(fact: Remark, opinion: Attitude) -> None:
    """In "no stairs, which I hate" the opinion is of the whole fact, with its "no"."""
    if opinion.kind != "plain":
        fact.attitude, fact.settled = opinion._replace(sign=opinion.sign * fact.attitude.sign), True


def _speaks_for_earlier(remark: Remark) -> bool:
    """The last words of "A and B are bad", or of "as for A, I don't care"."""
    if remark.topics:
        joined = remark.listed and remark.links != {"comma"}
        return joined and remark.cues_trail and any(cue.role in OPINIONS for cue in remark.cues)
    last = remark.terms[-1]
    ends_there = last.role not in ("word", "all", "any") and last.cue.kind != "idiom"
    return ends_there and remark.links <= {"comma", "subject", "and"} and remark.links != {"and"}


def _share_backward(remarks: list[Remark], at: int) -> None:
    def is_bare(remark: Remark) -> bool:
        pointed = any(topic.pointed for topic in remark.topics) and not remarks[at].topics
        contrasted = remark.links & {"rival", "despite", "other", "except"}
        spoken_for = remark.settled or remark.has("is")
        return bool(remark.topics) and not (pointed or contrasted or spoken_for)

    first = at
    while first and (first == at or remarks[first].listed) and is_bare(remarks[first - 1]):
        first -= 1
    # Where an earlier opinion also claims the list, the last comma parts the two.
    if first and remarks[first].listed and not remarks[first - 1].cues_trail:
        commas = [n for n in range(first, at + 1) if "comma" in remarks[n].links]
        if commas and remarks[first - 1].topics:
            first = commas[-1]
    for earlier in remarks[first:at]:
        earlier.attitude, earlier.settled = remarks[at].attitude, True


def _closers(remarks: list[Remark]) -> list[str]:
    """For each remark, the "and" or "or" that ends the list it stands in."""
    closers, closer = [], ""
    for remark in reversed(remarks):
        if remark.cues or not remark.listed:
            closer = ""
        elif remark.links != {"comma"}:
            closer = "or" if "or" in remark.links else "and"
        closers.append(closer)
    return closers[::-1]


def _from_context(previous: Remark, remark: Remark, closer: str) -> Attitude | None:
    """The attitude that a remark takes from what comes before it, if any."""
    before, own = previous.attitude, remark.attitude
    if "other" in remark.links and own.kind == "plain":
        return Attitude("plain", -own.sign, "weak")
    if remark.settled:
        return Attitude("indifference") if _denies_importance(previous, remark) else None
    if "except" in remark.links:
        if before.kind == "indifference":
            return Attitude("importance")
        return Attitude("wish", -before.sign)
    if "rival" in remark.links:
        return Attitude("plain", -1) if remark.links & {"stop", "but"} else _to_rival(previous)
    if previous.settled and remark.listed and _continues(previous, remark, closer):
        return before if own.strength == "normal" else before._replace(strength=own.strength)
    return None


def _denies_importance(previous: Remark, remark: Remark) -> bool:
    """The last words of "I care about rent, not size" or of "rent matters, size doesn't"."""
    return (
        previous.attitude.kind in ("importance", "indifference")
        and remark.attitude[:2] == ("plain", -1)
        and ("stop" not in remark.links or remark.terms[0].word == "neither")
        and all(cue.word not in ("no", "non", "without") for cue in remark.cues)
        and all(
            term.role == "feature" and not term.pointed and term.topic.feature.type != "boolean"
            for term in remark.topics
        )
    )


def _to_rival(previous: Remark) -> Attitude:
    """The attitude to B in "A over B"."""
    before = previous.attitude
    if before.kind in ("importance", "indifference"):
        return Attitude("importance", 1, "weak")
    if "rival" in previous.links:
        return before  # "A over B over C"
    if before.kind == "wish" and before.sign < 0 and not previous.has("not"):
        return before._replace(strength="weak")  # "I hate A more than B"
    return Attitude("plain", -before.sign)


def _continues(previous: Remark, remark: Remark, closer: str) -> bool:
    """Whether a remark is one more item under the opinion before it."""
    if previous.cues_trail or previous.terms[-1].role == "not":
        return False
    if closer == "or":
        return True
    if any(term.role == "is" or term.after in ("just", "only") for term in remark.terms):
        return False
    # With no verb over it, the "no" of "no stairs and cheap" stays with its own word.
    if previous.attitude.kind == "plain" or (
        previous.cues and previous.cues[-1].role in ("not", "too")
    ):
        both = previous.topics and remark.topics
        return bool(closer and both) and are_alternatives(previous.topics[-1], remark.topics[0])
    # Across a lone comma, "I hate stairs, cheap please" starts afresh.
    pointed = any(topic.pointed for topic in remark.topics)
    return bool(closer or (previous.topics and not (pointed and previous.cues)))
