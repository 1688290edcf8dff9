"""Splitting a text into remarks, and working out the attitude that each one takes."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from pragpref.core.parse import Strength
from pragpref.parsing.backends.lexicon.vocabulary import Term

_TOPICS = frozenset({"feature", "group", "others"})
_OPINIONS = frozenset({"verb", "judge", "matter", "indifferent", "mind"})
_CUES = _OPINIONS | {"not", "too", "enough"}
# When several links meet (", and", ". But"), the last of them in this order stands for all.
_LINKS = ("and", "or", "comma", "subject", "but", "stop", "except", "rival")
_LIST_LINKS = frozenset({"and", "or", "comma"})
# A "not" with no verb of liking does not reach past this many unknown words.
_NEGATION_REACH = 2

Kind = Literal["plain", "wish", "judgement", "importance", "indifference", "tolerance", "needless"]


class Attitude(NamedTuple):
    """`sign` is -1 when the speaker is against what the remark names."""

    kind: Kind = "plain"
    sign: int = 1
    strength: Strength = "normal"


@dataclass(slots=True)
class Remark:
    """Words with one attitude: "not too heavy", or one item of a list."""

    link: str
    # The "and" or "or" among its links, which closes a list.
    conjunction: str = ""
    terms: list[Term] = field(default_factory=list)
    topics: list[Term] = field(default_factory=list)
    cues: list[Term] = field(default_factory=list)
    attitude: Attitude = Attitude()
    # Whether its attitude was stated in it or taken from a neighbour, not just assumed.
    settled: bool = False

    def add(self, term: Term) -> None:
        self.terms.append(term)
        if term.role in _TOPICS:
            self.topics.append(term)
        elif term.role in _CUES:
            self.cues.append(term)

    @property
    def cues_trail(self) -> bool:
        """Whether the opinion follows its subject, as in "noise is bad"."""
        return bool(self.cues and self.topics) and self.cues[0].start > self.topics[0].start


def remarks_of(terms: list[Term]) -> list[Remark]:
    remarks = _split(terms)
    for remark in remarks:
        if len(remark.terms) > len(remark.topics):
            remark.attitude, remark.settled = _attitude(remark), bool(remark.cues)
    if len(remarks) > 1:
        _share_backward(remarks)
        _share_forward(remarks)
    return remarks


def _split(terms: list[Term]) -> list[Remark]:
    remarks = [Remark("stop")]
    for term in terms:
        remark, role = remarks[-1], term.role
        if role in _LINKS:
            if role == "but" and _excepts(remark):
                role = "except"
            if remark.terms:
                remarks.append(remark := Remark(role))
            remark.link = max(remark.link, role, key=_LINKS.index)
            if role in ("and", "or"):
                remark.conjunction = role
            elif term.cue.kind == "alone" or role == "rival":
                remark.conjunction = term.cue.kind if term.cue.sign >= 0 else "below"
            continue
        if role == "feature" and remark.topics and remark.cues:
            remarks += _run_on(remarks.pop())
        remarks[-1].add(term)
    return remarks


def _excepts(remark: Remark) -> bool:
    """Whether a "but" after these words means "except": "anything but", "any brand but"."""
    last = [term.role for term in remark.terms[-2:]]
    if last[-1:] in (["all"], ["any"], ["not"]):
        return True
    return last[:1] in (["all"], ["any"]) and last[1] in ("group", "word")


def _run_on(remark: Remark) -> list[Remark]:
    """Cut "like this hate that" before the second opinion, and "this is bad that..." after it."""
    last_topic = remark.topics[-1]
    trailing = [cue for cue in remark.cues if cue.start > last_topic.start]
    if not trailing:
        return [remark]
    leads = trailing[-1].role in ("verb", "not", "too") or remark.cues[0] is not trailing[0]
    linked = any(term.role == "is" and term.start > last_topic.start for term in remark.terms)
    attributive = remark.terms[-1].role == "judge" and not linked
    if linked and trailing[-1].role != "verb" or not (leads or attributive):
        return [remark, Remark("stop")]
    first, second = Remark(remark.link, remark.conjunction), Remark("stop")
    for term in remark.terms:
        (first if term.start <= last_topic.start else second).add(term)
    return [first, second]


def _attitude(remark: Remark) -> Attitude:
    opinions = [cue for cue in remark.cues if cue.role in _OPINIONS]
    negations = [cue for cue in remark.cues if cue.role == "not"]
    if negations and not opinions:
        negations = [cue for cue in negations if _reaches(cue, remark)]
    roles = {cue.role: cue for cue in remark.cues}
    strength = _strength(remark, negations)
    sign = -1 if len(negations) % 2 else 1
    if "indifferent" in roles:
        return Attitude("indifference")
    if weighed := roles.get("matter") or roles.get("mind"):
        if any(_denies(negation, weighed, remark) for negation in negations):
            return Attitude("tolerance" if weighed.role == "mind" else "indifference", 1, "weak")
        sign *= -1 if weighed.role == "mind" else 1
    if any(cue.cue.sign < 0 for cue in opinions):
        sign = -sign
    if "too" in roles and _in_excess(roles["too"], remark):
        return Attitude("wish", -1, strength)
    if "enough" in roles:
        return Attitude("wish", 1, strength)
    if sign < 0 and negations and any(cue.cue.kind == "need" for cue in opinions):
        return Attitude("needless", -1, "weak")
    return Attitude(_kind(roles), sign, strength)


def _kind(roles: dict[str, Term]) -> Kind:
    if "matter" in roles:
        return "importance"
    if "judge" in roles:
        return "judgement"
    return "wish" if "verb" in roles or "mind" in roles else "plain"


def _reaches(negation: Term, remark: Remark) -> bool:
    limit = remark.topics[0].start if remark.topics else 0
    between = sum(term.role == "word" and negation.start < term.start < limit for term in remark.terms)
    return between <= _NEGATION_REACH


def _denies(negation: Term, opinion: Term, remark: Remark) -> bool:
    """Whether a "not" is about the opinion. It is not in "no noise is important"."""
    return negation.cue.kind == "doubt" or not any(
        negation.start < topic.start < opinion.start for topic in remark.topics
    )


def _in_excess(too: Term, remark: Remark) -> bool:
    """Tell "too loud" and "the noise is too much" from "I like it too"."""
    return any(topic.end > too.end for topic in remark.topics)


def _strength(remark: Remark, negations: list[Term]) -> Strength:
    strength: Strength = "normal"
    negated_from = negations[0].end if negations else None
    for term in remark.terms:
        if term.cue.strength == "weak":
            return "weak"
        if term.cue.strength == "strong":
            # "don't really like" and "don't love" soften, while "not at all" does not.
            if negated_from is not None and term.start >= negated_from and term is not remark.terms[-1]:
                return "weak"
            strength = "strong"
    return strength


def _share_backward(remarks: list[Remark]) -> None:
    """Give "A and B are bad" to A, and "as for A, I don't care" to A."""
    for at, remark in enumerate(remarks):
        afterthought = (
            remark.cues
            and not remark.topics
            and remark.link in ("comma", "subject")
            and remark.terms[-1].role not in ("word", "all")
        )
        if not (afterthought or (remark.cues_trail and remark.conjunction in ("and", "or"))):
            continue
        first = at
        while first and remarks[first - 1].topics and not remarks[first - 1].settled:
            first -= 1
            if remarks[first].link not in _LIST_LINKS:
                break
        # Where an earlier opinion also claims the list, the last comma parts the two.
        if first and remarks[first].link in _LIST_LINKS and remarks[first - 1].settled:
            if not remarks[first - 1].cues_trail:
                commas = [n for n in range(first, at + 1) if remarks[n].link == "comma"]
                first = commas[-1] if commas else first
        for earlier in remarks[first:at]:
            if afterthought and any(topic.direction or topic.amount for topic in earlier.topics):
                continue
            earlier.attitude, earlier.settled = remark.attitude, True


def _share_forward(remarks: list[Remark]) -> None:
    """Give "I hate A, B and C" to B and C, and turn it round after "except" or "over"."""
    closers = _closers(remarks)
    for (previous, remark), closer in zip(pairwise(remarks), closers[1:], strict=True):
        if remark.settled:
            continue
        if remark.link == "except":
            against = previous.attitude.sign < 0 or previous.attitude.kind == "indifference"
            kind: Kind = "importance" if previous.attitude.kind == "indifference" else "wish"
            remark.attitude = Attitude(kind, 1 if against else -1)
        elif remark.link == "rival":
            remark.attitude = _rival_attitude(previous, remark)
        elif remark.link in _LIST_LINKS and _continues(previous, remark, closer):
            own = remark.attitude.strength
            remark.attitude = previous.attitude._replace(strength=own) if own != "normal" else previous.attitude
        else:
            continue
        remark.settled = True


def _closers(remarks: list[Remark]) -> list[str]:
    """For each remark, the "and" or "or" that ends the list it stands in."""
    closers, closer = [], ""
    for remark in reversed(remarks):
        listed = remark.link in _LIST_LINKS and not remark.cues
        closer = (remark.conjunction or closer) if listed else ""
        closers.append(closer)
    return closers[::-1]


def _continues(previous: Remark, remark: Remark, closer: str) -> bool:
    """Whether a remark is one more item under the opinion before it."""
    if not previous.settled or previous.cues_trail and previous.attitude.kind != "wish":
        return False
    if closer == "or":
        return True
    if any(term.role == "is" or term.after in ("just", "only") for term in remark.terms):
        return False
    pointed = any(topic.direction or topic.amount for topic in remark.topics)
    if previous.attitude.kind == "plain" or any(cue.role == "too" for cue in previous.cues):
        return remark.link == "and" and _same_family(previous, remark)
    if any(topic.comparative for topic in remark.topics) and previous.attitude.sign < 0:
        return any(topic.comparative for topic in previous.topics)
    if previous.attitude.kind in ("indifference", "tolerance") and pointed:
        return bool(closer) and any(topic.direction for topic in previous.topics)
    return bool(closer) or (bool(previous.topics) and not pointed)


def _same_family(first: Remark, second: Remark) -> bool:
    """Whether two remarks name values of one category, or members of one group."""
    families = [
        {sense.topic.group or sense.topic for topic in remark.topics for sense in topic.senses[:1]}
        for remark in (first, second)
    ]
    return bool(families[0] & families[1])


def _rival_attitude(previous: Remark, remark: Remark) -> Attitude:
    """The attitude to B in "A over B". In "A less than B" it turns on A as well."""
    if remark.conjunction == "alone":
        return Attitude("judgement", -1, "weak")
    if previous.attitude.kind in ("importance", "indifference"):
        return Attitude("importance", 1, "weak")
    if remark.conjunction == "below":
        previous.attitude = previous.attitude._replace(sign=-previous.attitude.sign)
    elif previous.attitude.sign < 0 and not any(cue.role == "not" for cue in previous.cues):
        return previous.attitude._replace(strength="weak")  # "I hate A more than B"
    return Attitude("plain", -previous.attitude.sign)
