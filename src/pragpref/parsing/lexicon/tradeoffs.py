"""What a reason only describes, puts up with or gives up, which must not be read as wanted."""

from pragpref.parsing.lexicon.clauses import Attitude, Clause
from pragpref.parsing.lexicon.phrasing import is_kind
from pragpref.parsing.lexicon.terms import Term

_CONCEDED = Attitude("concession", 1, "weak")


def concede(clauses: list[Clause]) -> None:
    """Take the direction from each clause that is not a wish."""
    conceded = []
    # The last clause that named a feature, in this sentence or with a "but" since.
    previous = None
    for clause in clauses:
        if "sentence" in clause.links and "but" not in clause.links:
            previous = None
        if clause.targets:
            if _is_drawback(clause):
                conceded.append(clause)
            if previous:
                conceded += _traded(previous, clause)
            previous = clause
    for clause in conceded:
        clause.attitude = _CONCEDED
    for clause in clauses:
        describes = clause.targets and clause.attitude.kind in ("plain", "concession")
        if describes and "if" not in clause.links:
            clause.targets = _without_ties(clause)


def _traded(first: Clause, second: Clause) -> list[Clause]:
    """Which of two successive clauses is given up for the other, if either is."""
    if "for" in second.links and first.attitude.sign < 0 and not first.concedes:
        return [second]  # "I won't pay more for a view"
    if ("for" in second.links or "if" in second.links) and _is_paid_for(first, second):
        return [first]
    if "but" not in second.links:
        return []
    _mark_merit(first, second)
    _mark_merit(second, first)
    # In "it is slower but cheaper" one half is a drawback: the first, if nothing tells which.
    described = any(half.describes and half.attitude.kind == "plain" for half in (first, second))
    if not (described or _desirability(first) * _desirability(second) < 0):
        return []
    worse = min(first, second, key=_attractiveness)
    return [worse] if worse.attitude.kind == "plain" and _may_be_cost(worse) else []


def _desirability(clause: Clause) -> int:
    """Above 0 if the clause would ask for what most people want, below 0 for the opposite."""
    usual = sum([term.direction * term.info.better for term in clause.targets])
    return usual * clause.attitude.sign


def _is_drawback(clause: Clause) -> bool:
    if clause.concedes:
        # "I can live with Dell" still sets Dell above the brands that go unnamed.
        return _desirability(clause) <= 0 and not _names_a_kind(clause)
    if clause.attitude.kind != "plain":
        return False
    if "rival" in clause.links:
        return _desirability(clause) < 0
    if "despite" in clause.links:
        return True
    unpicked = clause.option and clause.option.chosen is None
    if unpicked and all(term.info.declared for term in clause.targets):
        return False  # With no pick known, a fault of either option asks for the quality.
    # "Expensive" alone is a wish, however odd. "It is expensive" is not.
    return (clause.describes or "other" in clause.links) and _desirability(clause) < 0


def _names_a_kind(clause: Clause) -> bool:
    """Whether it names a brand or a category's value, of which none is better in general."""
    return any(is_kind(term) or not term.meanings for term in clause.targets)


def _is_paid_for(first: Clause, second: Clause) -> bool:
    """The first words of "I'd pay more for a view", or of "less data is fine if it is cheap"."""
    kind, sign, strength = first.attitude
    mild = strength == "weak" or (kind == "plain" and "for" in second.links)
    return mild and sign > 0 and kind not in ("tolerance", "indifference") and _may_be_cost(first)


def _mark_merit(clause: Clause, other_half: Clause) -> None:
    if clause.option and other_half.option:
        same_option = clause.option.option == other_half.option.option
        merit = _desirability(other_half)
        clause.is_merit = clause.option.chosen is None and (merit < 0 if same_option else merit > 0)


def _may_be_cost(clause: Clause) -> bool:
    return _attractiveness(clause) <= 0 and not _names_a_kind(clause)


def _attractiveness(clause: Clause) -> int:
    """The merit, or else 1 for "it has a view" and -1 for "it has no view"."""
    term = clause.targets[0]
    return _desirability(clause) or term.info.boolean * (term.direction or 1) * clause.attitude.sign


def _without_ties(clause: Clause) -> list[Term]:
    """What the options share, as in "same price" or "neither has a view", is no reason."""
    first, targets = clause.terms[0], clause.targets
    both = first.previous_word == "both" and (clause.describes or first.role == "word")
    # "Both cost 500" is a tie, unlike "both cost and size matter".
    both |= (first.previous_word, first.word) == ("both", "cost") and first.specific
    if both or (first.word == "neither" and clause.describes and len(targets) == 1):
        return []
    if not (same := clause.same):
        return targets
    # "The same for rent" repeats an opinion, and "equal at 5" gives one.
    if any(
        t.word == "for" or t.previous_word == "at" for t in clause.terms if t.start > same.start
    ):
        return targets
    tied = min(targets, key=lambda term: (term.start < same.start, abs(term.start - same.start)))
    return [term for term in targets if term is not tied]
