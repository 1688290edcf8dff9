"""Which column says who answered."""

from collections import Counter
from collections.abc import Sequence

from pragpref.core.errors import shown
from pragpref.files.surveys.roles.findings import Findings
from pragpref.files.surveys.roles.hints import hints_at
from pragpref.files.surveys.sheet import Groups, is_contiguous, members
from pragpref.files.tables.columns import words_of

_FEWEST_PEOPLE, _MANY_PEOPLE = 5, 20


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
    # A table sorted by a fact has runs too, but of unequal lengths, and few.
    size, times = Counter(sizes.values()).most_common(1)[0]
    even = size > 1 and times >= max(_FEWEST_PEOPLE, len(sizes) / 2)
    if hints_at(header, "id") and (words_of(header) == "id" or found.drafting or in_key):
        return 3 * (together or even or in_key or words_of(header) == "id")
    if in_key:
        return 1 + together
    serial = len(sizes) >= _MANY_PEOPLE and list(sizes) == [str(n + 1) for n in range(len(sizes))]
    return int(found.drafting and together and (even or serial))


def _numbers_questions(found: Findings, header: str, firsts: list[int]) -> bool:
    """Whether tasks with the same value show the same options, as those of one question do."""
    values = found.sheet.texts(header)
    if hints_at(header, "person") or not (features := found.having("feature")):
        return False
    options = found.sheet.groups(features)
    return len({(values[r], options[r]) for r in firsts}) == len({values[r] for r in firsts})
