"""Which column says who answered."""

from collections import Counter
from collections.abc import Sequence

from pragpref.core.errors import shown
from pragpref.files.surveys.roles.findings import Findings
from pragpref.files.surveys.roles.hints import hints_at
from pragpref.files.surveys.sheet import Groups, is_contiguous, members
from pragpref.files.tables.columns import words_of

_FEWEST_PEOPLE = 5


def find_person(found: Findings, tasks: Groups, key: Sequence[str] = ()) -> str | None:
    """The column that gathers whole tasks as people do. The `key` columns tell tasks apart."""
    if person := found.usual("person"):
        return person
    sheet = found.sheet
    firsts = [rows[0] for rows in members(tasks)]
    scores = {}
    for header in found.free:
        people = [sheet.texts(header)[row] for row in firsts]
        if hints_at(header, "design") or people.count("") > len(people) / 10:
            continue
        evidence = _evidence(found, header, people, in_key=header in key and len(key) > 1)
        if evidence and sheet.is_constant(header, tasks):
            scores[header] = evidence, len(set(people))
    likeliest = sorted(scores, key=scores.__getitem__, reverse=True)
    person = next((h for h in likeliest if not _numbers_questions(found, h, firsts)), None)
    if person and not (found.drafting and hints_at(person, "person", "id")):
        found.notes.append(f"{shown(person)} is taken for the person (see --person-column)")
    return person


def _evidence(found: Findings, header: str, people: list[str], *, in_key: bool) -> int:
    """How strongly a column's value for each task suggests people. 0 for not at all."""
    sizes = Counter(people)
    repeats, together = len(sizes) < len(people), is_contiguous(people)
    numbered = words_of(header).endswith(("id", "num", "number", "no", "nr"))
    if hints_at(header, "person") and (together or numbered or in_key):
        return 4 * (repeats or found.drafting)
    if not repeats:
        return 0
    if hints_at(header, "task"):
        # `case` is a task in most files, but a person where it holds several of them.
        return 2 * ("case" in words_of(header))
    if hints_at(header, "id") and (words_of(header) == "id" or found.drafting or in_key):
        return 3 * (together or in_key or words_of(header) == "id")
    if in_key:
        return 1 + together
    # A table sorted by a fact has runs too, but of unequal lengths.
    regular = Counter(sizes.values()).most_common(1)[0]
    even = regular[0] > 1 and regular[1] >= max(_FEWEST_PEOPLE, len(sizes) / 2)
    return int(found.drafting and together and even)


def _numbers_questions(found: Findings, header: str, firsts: list[int]) -> bool:
    """Whether tasks with the same value show the same options, as those of one question do."""
    values = found.sheet.texts(header)
    if hints_at(header, "person") or not (features := found.having("feature")):
        return False
    options = found.sheet.groups(features)
    return len({(values[r], options[r]) for r in firsts}) == len({values[r] for r in firsts})
