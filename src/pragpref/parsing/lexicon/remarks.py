"""Splitting a text into remarks: runs of words that take one attitude."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pragpref.core.parse import Strength
from pragpref.parsing.lexicon.terms import Term

OPINIONS = frozenset({"verb", "judge", "matter", "indifferent", "mind"})
LIST_LINKS = frozenset({"and", "or", "comma"})
_LINKS = LIST_LINKS | {"subject", "but", "stop", "except", "rival", "despite", "other"}
_TOPICS = frozenset({"feature", "group", "others"})
_CUES = OPINIONS | {"not", "too", "enough"}

Kind = Literal[
    "plain", "wish", "judgement", "importance", "indifference", "tolerance", "needless",
    "concession",
]  # fmt: skip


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
    # Whether it says what an option is or has, and whether it opens with a "which".
    describes: bool = False
    refers_back: bool = False
    # Whether it puts up with something or gives it up, which "I can't live with" does not.
    yields: bool = False
    same: Term | None = None

    def add(self, term: Term) -> None:
        self.terms.append(term)
        # "It is big" describes an option, while "one that is big" and "big is for me" ask for one.
        tells = (term.role == "is" and term.word != "be") or term.word in ("has", "costs", "weighs")
        if tells and term.after != "that":
            self.describes |= not any(t.direction and t.end < term.end for t in self.topics[-1:])
        if term.role in _TOPICS:
            self.topics.append(term)
        elif term.role in _CUES:
            self.cues.append(term)
            self.yields |= term.cue.kind == "yield" and self.cues[0].role != "not"
        elif term.role == "same":
            self.same = term

    def has(self, role: str) -> bool:
        return any(term.role == role for term in self.terms)

    def opens_with(self, word: str) -> bool:
        return bool(self.cues) and self.cues[0].word == word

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
        if term.word == "nor" and remark.opens_with("neither"):
            continue
        if term.role in _LINKS:
            link = "except" if term.role == "but" and _excepts(remark) else term.role
            if link == "except" and remark.cues and not remark.topics:
                # In "I hate all laptops except Dell", "all" is the rest of Dell's group.
                remark.terms = [each for each in remark.terms if each.role != "word"]
                remark.topics = [each for each in remark.terms if each.word == "all"]
            if remark.terms:
                remarks.append(remark := Remark(set()))
            remark.links |= {link, "if"} if term.cue.kind == "if" else {link}
            remark.refers_back |= term.cue.kind == "which"
            continue
        if links := _unmarked_links(remark, term, prefers):
            remarks.append(remark := Remark(links))
        elif term.word in ("is", "was", "has", "had") and _names_the_other(remark):
            remark.links.add("other")
            remark.topics.clear()
        if term.role == "verb":
            prefers = term.cue.kind == "prefer"
        elif term.role == "feature" and remark.topics and remark.cues:
            last = remark.topics[-1]
            if not (last.senses and last.topic is term.topic):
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


def _unmarked_links(remark: Remark, term: Term, prefers: bool) -> set[str]:
    """The links of a remark that starts at this term with no conjunction, if one does."""
    if term.word == "dont" and remark.opens_with("dont"):
        return {"stop"}
    if not remark.topics:
        return set()
    last = remark.topics[-1]
    ranks = term.after == "before" or (prefers and term.after == "to")
    if ranks and (term.role == "others" or are_alternatives(last, term)):
        return {"rival"}
    # After a cost, "for" brings what is gained: "pay more for a view".
    gains = last.senses and (term.word == "for" or term.after in ("to", "get", "have"))
    costly = gains and (last.direction * last.topic.better < 0 or remark.yields)
    return {"stop", "for"} if costly or (gains and "despite" in remark.links) else set()


def _names_the_other(remark: Remark) -> bool:
    named = [(term.after, term.word) for term in remark.topics[:2]]
    return named == [("the", "other")] and not remark.cues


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
