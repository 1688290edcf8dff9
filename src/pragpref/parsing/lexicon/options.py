"""Which option each clause is about, and what that makes of its words."""

from pragpref.core.query import Query
from pragpref.parsing.lexicon.clauses import Clause
from pragpref.parsing.lexicon.english import Cue
from pragpref.parsing.lexicon.features import STATED
from pragpref.parsing.lexicon.terms import Term
from pragpref.parsing.references import Reference

_OPTION = Cue("option")
_PRONOUNS = frozenset({"it", "its", "that", "they", "their", "theyre", "he", "she"})


def mark_options(terms: list[Term], found: list[Reference], has_options: bool) -> list[Term]:
    """Put one `option` term in place of the terms of each "B" or "the other one"."""
    marked, at = [], 0
    for reference in found:
        start, end = reference.start, reference.end
        while at < len(terms) and terms[at].end <= start:
            marked.append(terms[at])
            at += 1
        first = at
        while at < len(terms) and terms[at].start < end:
            at += 1
        # The schema's own words win: "B" may be a value, and "the others" the other brands.
        covered = terms[first:at]
        meanings = [meaning for term in covered for meaning in term.meanings]
        stated = any(meaning.rank == STATED or meaning.value for meaning in meanings)
        if stated or any(term.word == "others" for term in covered):
            marked += covered
            continue
        if not has_options:  # "The second was the price" may count priorities, not options.
            marked += [term for term in covered if term.cue.kind == "rank"]
        marked.append(Term("option", _OPTION, start, end, reference=reference))
    return marked + terms[at:]


def assign_options(clauses: list[Clause]) -> None:
    """Give a clause that names no option the one before it: "B is heavy and has no camera"."""
    current: Reference | None = None
    for clause in clauses:
        if clause.option:
            if "rival" in clause.links:
                # In "cheaper than B and lighter", B is only the yardstick.
                if not clause.targets:
                    continue
                clause.links.discard("rival")
            clause.links.discard("other")
            current = clause.option
        elif current and _goes_on(clause):
            clause.option = current
        elif "rival" not in clause.links:
            current = None


def _goes_on(clause: Clause) -> bool:
    """Whether a clause still speaks of what the clause before it spoke of."""
    if not clause.terms or clause.links & {"subject", "other", "rival"}:
        return False
    first = clause.terms[0]
    return "stop" not in clause.links or not _PRONOUNS.isdisjoint((first.word, first.previous_word))


def reverse_rejected(clauses: list[Clause]) -> None:
    """A fact about a rejected option is held against it: "B has no camera" wants a camera."""
    for clause in clauses:
        if clause.option and clause.attitude.kind == "plain":
            clause.describes = True
            if clause.option.chosen is False:
                clause.attitude = clause.attitude._replace(sign=-clause.attitude.sign)


def advantage(query: Query, term: Term, option: int | None) -> int:
    """Whether an option has more (1) or less (-1) than the others of a term's feature or value.

    It is 0 for a tie, for a place in the middle, and where the query doesn't tell.
    """
    feature, value = term.info.feature, term.meaning.value
    cells = [each.get(feature.name) for each in query.options]
    if option is None or not 0 <= option < len(cells):
        return 0
    if feature.ordered and (term.direction or not value):
        numbers: list[float] = [feature.values.index(c) for c in cells if c in feature.values]
    elif value:
        numbers = [float(cell == value) for cell in cells if cell is not None]
    else:
        numbers = [cell for cell in cells if isinstance(cell, int | float)]
    if len(numbers) < len(cells):
        return 0
    return (numbers[option] == max(numbers)) - (numbers[option] == min(numbers))
