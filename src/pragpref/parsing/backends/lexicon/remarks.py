"""Splitting a text into remarks: runs of words that take one attitude."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pragpref.core.parse import Strength
from pragpref.parsing.backends.lexicon.terms import Term

OPINIONS = frozenset({"verb", "judge", "matter", "indifferent", "mind"})
LIST_LINKS = frozenset({"and", "or", "comma"})
_LINKS = LIST_LINKS | {"subject", "but", "stop", "except", "rival", "despite"}
_TOPICS = frozenset({"feature", "group", "others"})
_CUES = OPINIONS | {"not", "too", "enough"}

Kind = Literal["plain", "wish", "judgement", "importance", "indifference", "tolerance", "needless"]


class Attitude(NamedTuple):
    """`sign` is -1 when the speaker is against what the remark names."""

    kind: Kind = "plain"
    sign: int = 1
    strength: Strength = "normal"


@dataclass(slots=True)
class Remark:
    """Such as "not too heavy", or one item of a list. `links` join it to the remark before."""

    links: set[str]
    terms: list[Term] = field(default_factory=list)
    topics: list[Term] = field(default_factory=list)
    cues: list[Term] = field(default_factory=list)
    attitude: Attitude = Attitude()  # noqa: RUF009
    # Whether its attitude was stated in it or taken from a neighbour, not just assumed.
    settled: bool = False

    def add(self, term: Term) -> None:
        self.terms.append(term)
        if term.role in _TOPICS:
            self.topics.append(term)
        elif term.role in _CUES:
            self.cues.append(term)

    def has(self, role: str) -> bool:
        return any(term.role == role for term in self.terms)

    @property
    def listed(self) -> bool:
        """Whether only commas, "and" and "or" part it from the remark before."""
        return self.links <= LIST_LINKS

    @property
    def cues_trail(self) -> bool:
        """Whether the opinion follows its subject, as in "noise is bad"."""
        return bool(self.cues and self.topics) and self.cues[0].start > self.topics[0].start


def split(terms: list[Term]) -> list[Remark]:
    remark = Remark({"stop"})
    remarks = [remark]
    prefers = False
    for term in terms:
        if term.role in _LINKS:
            link = "except" if term.role == "but" and _excepts(remark) else term.role
            if remark.terms:
                remarks.append(remark := Remark(set()))
            remark.links.add(link)
            continue
        if term.role == "verb":
            prefers = term.cue.kind == "prefer"
        elif term.role == "others" and remark.topics and prefers and term.after == "to":
            remarks.append(remark := Remark({"rival"}))
        elif term.role == "feature" and remark.topics:
            last = remark.topics[-1]
            if prefers and term.after in ("to", "before") and are_alternatives(last, term):
                remarks.append(Remark({"rival"}))
            elif remark.cues and not (last.senses and last.topic is term.topic):
                remarks += _run_on(remarks.pop())
            remark = remarks[-1]
        remark.add(term)
    return remarks


def are_alternatives(first: Term, second: Term) -> bool:
    """Whether two terms name values of one category, or members of one group."""
    if not first.role == second.role == "feature":
        return False
    if first.topic.group:
        return first.topic.group == second.topic.group
    return first.topic is second.topic and bool(first.senses[0].value)


def _excepts(remark: Remark) -> bool:
    """Whether a "but" after these words means "except": "anything but", "any brand but"."""
    last = remark.terms[-2:]
    if last and (last[-1].role in ("all", "any") or last[-1].word in ("nothing", "none")):
        return True
    if len(last) < 2 or last[0].role not in ("all", "any"):
        return False
    return last[1].role in ("group", "word") or (
        last[1].role == "feature" and last[1].topic.feature.type == "category"
    )


def _run_on(remark: Remark) -> list[Remark]:
    """Cut "like this hate that" before the second opinion, and "this is bad that" after it."""
    last_topic = remark.topics[-1]
    if remark.cues[-1].start < last_topic.start:
        return [remark]
    tail = [term for term in remark.terms if term.start > last_topic.start]
    cue = remark.cues[-1]
    if cue.role in ("not", "too") or (tail[0].role != "is" and cue.role in ("verb", "judge")):
        first, second = Remark(remark.links), Remark({"stop"})
        for term in remark.terms:
            (first if term.start <= last_topic.start else second).add(term)
        return [first, second]
    return [remark, Remark({"stop"})]
