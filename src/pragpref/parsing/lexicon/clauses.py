"""Splitting a text into clauses: runs of words that take one attitude."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pragpref.core.parse import Strength
from pragpref.parsing.lexicon.english import UNKNOWN
from pragpref.parsing.lexicon.terms import Term
from pragpref.parsing.references import Reference

OPINIONS = frozenset({"verb", "judge", "matter", "indifferent", "mind"})
LIST_LINKS = frozenset({"and", "or", "comma"})
_LINKS = LIST_LINKS | {"subject", "but", "stop", "except", "rival", "despite", "other"}
_LINK_KINDS = frozenset({"if", "so", "sentence"})
_TARGETS = frozenset({"feature", "group", "others"})
_DESCRIBING = frozenset({"has", "costs", "weighs"})
_STATING = frozenset({"is", "was", "has", "had"})
_CUES = OPINIONS | {"not", "too", "enough"}

Kind = Literal[
    "plain", "wish", "judgement", "importance", "indifference", "tolerance", "needless",
    "concession",
]  # fmt: skip


class Attitude(NamedTuple):
    """`sign` is -1 when the speaker is against what the clause names."""

    kind: Kind = "plain"
    sign: int = 1
    strength: Strength = "normal"


@dataclass(slots=True)
class Clause:
    """Such as "not too heavy", or one item of a list. `links` join it to the clause before."""

    links: set[str]
    terms: list[Term] = field(default_factory=list)
    targets: list[Term] = field(default_factory=list)
    cues: list[Term] = field(default_factory=list)
    attitude: Attitude = Attitude()  # noqa: RUF009
    # Whether its attitude was stated in it or taken from a neighbour, not just assumed.
    explicit: bool = False
    # Whether it says what an option is or has, and whether it opens with a "which".
    describes: bool = False
    refers_back: bool = False
    # Whether it puts up with something or gives it up, which "I can't live with" does not.
    concedes: bool = False
    same: Term | None = None
    # The option that it is about, and how many of its words the lexicon doesn't know.
    option: Reference | None = None
    unknown: int = 0
    # Its word such as "mostly" or "next", which places it among the speaker's priorities.
    rank: Term | None = None
    # Whether a "but" sets it against a drawback of the same option, or a merit of another.
    is_merit: bool = False

    def add(self, term: Term) -> None:
        if term.role == "attention":
            denied = self.cues and self.cues[-1].role == "not" and not self.option
            if not denied:
                return
            term.role = "matter"
        self.terms.append(term)
        # "It is big" describes an option, while "one that is big" and "big is for me" ask for one.
        tells = (term.role == "is" and term.word != "be") or term.word in _DESCRIBING
        if tells and term.previous_word != "that":
            self.describes |= not any(t.direction and t.end < term.end for t in self.targets[-2:])
        if term.role in _TARGETS:
            self.targets.append(term)
        elif term.role in _CUES:
            self.cues.append(term)
            self.concedes |= term.cue.kind == "yield" and self.cues[0].role != "not"
        elif term.role == "same":
            self.same = term
        elif term.role == "word":
            self.unknown += term.is_unknown
        elif term.role == "option":
            self.option = term.reference

    def adopt(self, attitude: Attitude) -> None:
        self.attitude, self.explicit = attitude, True

    def has(self, role: str) -> bool:
        return any(term.role == role for term in self.terms)

    def opens_with(self, word: str) -> bool:
        return bool(self.cues) and self.cues[0].word == word

    @property
    def listed(self) -> bool:
        """Whether only commas, "and" and "or" part it from the clause before."""
        return self.links <= LIST_LINKS

    @property
    def cues_trail(self) -> bool:
        """Whether the opinion follows its subject, as in "noise is bad"."""
        return bool(self.cues and self.targets) and self.cues[0].start > self.targets[0].start


# What stands before the first clause and after the last.
NO_CLAUSE = Clause(set())


def split(terms: list[Term]) -> list[Clause]:
    clause = Clause({"stop"})
    clauses = [clause]
    prefers = False
    for term in terms:
        # Most terms of a long text are plain words, which start no clause unless a cost precedes.
        if term.role == "word" and not clause.targets and term.word not in _DESCRIBING:
            clause.terms.append(term)
            clause.unknown += term.cue is UNKNOWN and term.word.isalpha()
            continue
        if term.role == "filler":
            clause.rank = clause.rank or (term if term.cue.kind == "rank" else None)
            continue
        if term.word == "nor" and clause.opens_with("neither"):
            continue
        if term.role in _LINKS:
            clause = _link(clauses, term)
            continue
        if clause.terms and (links := _unmarked_links(clause, term, prefers)):
            clauses.append(clause := Clause(links))
        elif term.word in _STATING and _names_the_other(clause):
            clause.links.add("other")
            clause.targets.clear()
        if term.role == "verb":
            prefers = term.cue.kind == "prefer"
        elif term.role == "feature" and clause.targets and clause.cues:
            last = clause.targets[-1]
            if last.info is not term.info:
                clauses += _run_on(clauses.pop())
                clause = clauses[-1]
        clause.add(term)
    return clauses


def _link(clauses: list[Clause], term: Term) -> Clause:
    """End the last clause at a conjunction or a mark, and return the clause that follows it."""
    clause, kind = clauses[-1], term.cue.kind
    link = "except" if term.role == "but" and _excepts(clause) else term.role
    if link == "except" and clause.cues and not clause.targets:
        # In "I hate all laptops except Dell", "all" is the rest of Dell's group.
        clause.terms = [each for each in clause.terms if each.role != "word"]
        clause.targets = [each for each in clause.terms if each.word == "all"]
    if clause.terms:
        clauses.append(clause := Clause(set()))
    clause.links.add(link)
    if kind in _LINK_KINDS:
        clause.links.add(kind)
    elif kind == "which":
        clause.refers_back = True
    elif kind == "then":
        clause.rank = clause.rank or term
    return clause


def are_alternatives(first: Term, second: Term) -> bool:
    """Whether two terms name values of one category, or members of one group."""
    if not first.role == second.role == "feature":
        return False
    if first.info.group:
        return first.info.group == second.info.group
    return first.info is second.info and bool(first.meaning.value)


def _unmarked_links(clause: Clause, term: Term, prefers: bool) -> set[str] | None:
    """The links of a clause that starts at this term with no conjunction, if one does."""
    if term.word == "dont" and clause.opens_with("dont"):
        return {"stop"}
    if term.role == "option" and clause.option:
        return {"rival"} if prefers else {"stop"}
    if not clause.targets:
        return None
    last = clause.targets[-1]
    ranks = term.previous_word == "before" or (prefers and term.previous_word == "to")
    if ranks and (term.role == "others" or are_alternatives(last, term)):
        return {"rival"}
    # After a cost, "for" brings what is gained: "pay more for a view".
    gains = last.meanings and (term.word == "for" or term.previous_word in ("to", "get", "have"))
    costly = gains and (last.direction * last.info.better < 0 or clause.concedes)
    return {"stop", "for"} if costly or (gains and "despite" in clause.links) else None


def _names_the_other(clause: Clause) -> bool:
    named = [(term.previous_word, term.word) for term in clause.targets[:2]]
    return named == [("the", "other")] and not clause.cues


def _excepts(clause: Clause) -> bool:
    """Whether a "but" after these words means "except": "anything but", "any brand but"."""
    last = clause.terms[-2:]
    if last and (last[-1].role in ("all", "any") or last[-1].word in ("nothing", "none")):
        return True
    if len(last) < 2 or last[0].role not in ("all", "any"):
        return False
    return last[1].role in ("group", "word") or (
        last[1].role == "feature" and last[1].info.feature.type == "category"
    )


def _run_on(clause: Clause) -> list[Clause]:
    """Cut "like this hate that" before the second opinion, and "this is bad that" after it."""
    last_target = clause.targets[-1]
    if clause.cues[-1].start < last_target.start:
        return [clause]
    tail = [term for term in clause.terms if term.start > last_target.start]
    cue = clause.cues[-1]
    if cue.role in ("not", "too") or (tail[0].role != "is" and cue.role in ("verb", "judge")):
        first, second = Clause(clause.links, rank=clause.rank), Clause({"stop"})
        for term in clause.terms:
            (first if term.start <= last_target.start else second).add(term)
        return [first, second]
    return [clause, Clause({"stop"})]
