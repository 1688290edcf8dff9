"""Comparisons of features in words, as strengths: "mostly the plot, then the acting"."""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

from pragpref.core.parse import Mention, Strength
from pragpref.parsing.lexicon.clauses import LIST_LINKS, Attitude, Clause, are_alternatives

_CARRYING_LINKS = LIST_LINKS | {"subject"}


def rank_priorities(clauses: list[Clause]) -> None:
    """Make the favoured features strong, and the lesser ones and the tie-breakers weak."""
    if not any(each.same or "rival" in each.links or _rank_of(each) for each in clauses):
        return
    for sentence in _sentences(clauses):
        _apply_ranks(sentence)
        named = [clause for clause in sentence if clause.targets]
        for first, second in pairwise(named):
            if "rival" in second.links:
                _compare(first, second)


def with_strength(mention: Mention, clauses: list[Clause]) -> Mention:
    """A mention of normal strength, with that of the clause that holds its middle."""
    if mention.start is None or mention.end is None or not clauses:
        return mention
    if mention.strength != "normal" or mention.stance == "indifferent":
        return mention
    middle = (mention.start + mention.end) // 2
    at = bisect(clauses, middle, hi=len(clauses) - 1, key=lambda clause: clause.terms[-1].end)
    return mention.model_copy(update={"strength": clauses[at].attitude.strength})


def _sentences(clauses: list[Clause]) -> Iterator[list[Clause]]:
    starts = [at for at, clause in enumerate(clauses) if at == 0 or "sentence" in clause.links]
    return (clauses[start:end] for start, end in pairwise([*starts, len(clauses)]))


def _apply_ranks(sentence: list[Clause]) -> None:
    """A word of rank holds for the list that it opens or closes."""
    rank, tied = 0, False
    unranked: list[Clause] = []
    for at, clause in enumerate(sentence):
        if not clause.links <= _CARRYING_LINKS:
            rank, unranked = 0, []
        if own := _rank_of(clause):
            closes = clause.rank and (
                not clause.targets or clause.targets[0].end <= clause.rank.start
            )
            then = clause.rank and clause.rank.cue.kind == "then"
            for earlier in unranked if closes or then else ():
                _set_strength(earlier, "strong" if own > 0 or then else "weak")
            if own < 0 and not then:
                _set_strength(clause, "weak", overrule=True)  # "the third most important"
            rank, unranked = own, []
        if rank or tied:
            _set_strength(clause, "strong" if rank > 0 and not tied else "weak")
        elif "if" not in clause.links:
            unranked.append(clause)
        if "if" in clause.links and clause.same:
            # "The yard, only if those tied" and "if those tied, the yard" both break a tie.
            tied = True
            if 0 < at == len(sentence) - 1:
                _set_strength(sentence[at - 1], "weak", overrule=True)


def _rank_of(clause: Clause) -> int:
    """1 for what comes first, -1 for what comes later, and otherwise 0."""
    if clause.rank:
        return clause.rank.cue.sign
    # "The most important thing I wanted was ..." ranks what follows.
    return 1 if clause.attitude == ("importance", 1, "strong") and not clause.targets else 0


def _compare(first: Clause, second: Clause) -> None:
    """Read "size over yard". Two brands or values are instead a wish for one and not the other."""
    ours, theirs = first.targets[-1], second.targets[0]
    if not ours.role == theirs.role == "feature" or are_alternatives(ours, theirs):
        return
    if ours.info is theirs.info or first.option or first.attitude.sign < 0:
        return
    if first.attitude.kind == "indifference" or first.attitude[::2] == ("importance", "weak"):
        if "rival" not in first.links:  # "Size matters less than the yard."
            _set_strength(second, "strong", overrule=True)
        return
    _set_strength(first, "strong")
    if not (second.cues or theirs.specific):
        second.attitude = Attitude("concession")  # It counts for less, but is not unwanted.
    _set_strength(second, "weak", overrule=True)


def _set_strength(clause: Clause, strength: Strength, *, overrule: bool = False) -> None:
    if overrule or clause.attitude.strength == "normal":
        clause.attitude = clause.attitude._replace(strength=strength)
