"""Which columns say who answered, which task it was, and which option a row is."""

from collections import Counter
from string import ascii_lowercase

from pragpref.core.errors import shown
from pragpref.files.surveys.answers import bare_number, code_of, mark_of
from pragpref.files.surveys.drafter.assignment import Layout, Roles
from pragpref.files.surveys.drafter.hints import hints_at
from pragpref.files.surveys.drafter.long_tasks import find_labels
from pragpref.files.surveys.long_table import LongTable, Variable
from pragpref.files.surveys.sheet import Texts, places_within, run_lengths
from pragpref.files.tables.columns import label_of, words_of

_FEWEST_PEOPLE, _MANY_PEOPLE = 5, 20


def find_people_and_tasks(roles: Roles, layout: Layout) -> None:
    sheet, table = roles.sheet, layout.table
    if table.has_several_tasks:  # A row with several tasks is one person's.
        ids = [header for header in roles.free if hints_at(header, "person", "id", "task")]
        ids = [h for h in ids if len(sheet.counts(h)) == sheet.counts(h).total() > len(sheet) / 2]
        ids.sort(key=lambda header: (-len(sheet.counts(header)), not hints_at(header, "person")))
        roles.give("person", roles.usual("person") or next(iter(ids), None))
        return
    roles.give("person", roles.usual("person") or _find_person(roles, layout))
    if not table.is_long:
        full = [h for h in roles.free if roles.drafting and all(sheet.texts(h))]
        tasks = sorted(full, key=lambda header: not hints_at(header, "task"))
        found = (h for h in tasks if hints_at(h, "task") or counts_tasks(roles, h))
        roles.give("task", roles.usual("id") or next(found, None))
        return
    roles.give("task", *(header for header in layout.key if header not in roles.columns))
    if header := _find_alternative(roles, table):
        roles.give("alternative", header)
        table.names = [text or "" for text in sheet.texts(header)]


def _find_person(roles: Roles, layout: Layout) -> str | None:
    """The column that gathers whole tasks as people do."""
    table, scores = layout.table, {}
    for variable in (each for each in roles.open if each.header in roles.free):
        header, people = variable.header, table.first(variable.texts)
        if hints_at(header, "design") or people.count(None) > len(people) / 10:
            continue
        evidence = _evidence(roles, header, people, header in layout.key and len(layout.key) > 1)
        if evidence and not variable.varies and not _numbers_questions(roles, layout, variable):
            scores[header] = evidence, len(set(people))
    person = max(scores, key=scores.__getitem__, default=None)
    if person and not (roles.drafting and hints_at(person, "person", "id")):
        roles.notes.append(f"{shown(person)} is taken for the person (see --person-column)")
    return person


def _evidence(roles: Roles, header: str, people: Texts, in_key: bool) -> int:
    """How strongly a column's value for each task suggests people. 0 for not at all."""
    count, words = len(set(people)), words_of(header)
    repeats, together = count < len(people), len(run_lengths(people)) == count
    numbered = words.endswith(("id", "num", "number", "no", "nr"))
    if hints_at(header, "person") and (together or numbered or in_key):
        return 4 * (repeats or roles.drafting)
    if not repeats or hints_at(header, "task"):
        # `case` is a task in most files, but a person where it holds several of them.
        return 2 * (repeats and "case" in words)
    # A table sorted by a fact has runs too, but of unequal lengths, and few.
    size, times = Counter(Counter(people).values()).most_common(1)[0]
    even = size > 1 and times >= max(_FEWEST_PEOPLE, count / 2)
    if hints_at(header, "id") and (words == "id" or roles.drafting or in_key):
        return 3 * (together or even or in_key or words == "id")
    if in_key:
        return 1 + together
    order = list(dict.fromkeys(people))
    serial = count >= _MANY_PEOPLE and order == [str(n + 1) for n in range(count)]
    return int(roles.drafting and together and (even or serial))


def _numbers_questions(roles: Roles, layout: Layout, variable: Variable) -> bool:
    """Whether tasks with the same value show the same options, as those of one question do."""
    features = [*layout.variables, *map(layout.table.variable, roles.having("feature"))]
    if hints_at(variable.header, "person") or not features:
        return False
    tasks = set(zip(*(layout.table.first(v.texts) for v in (variable, *features)), strict=True))
    return len(tasks) == len({value for value, *_ in tasks})


def counts_tasks(roles: Roles, header: str) -> bool:
    """Whether a column runs 1, 2, 3 through each person's rows."""
    if not (people := roles.having("person")) or len(roles.sheet.counts(header)) < 3:
        return False
    return places_within(roles.sheet.groups(people)) == roles.sheet.texts(header)


def _find_alternative(roles: Roles, table: LongTable) -> str | None:
    """A column that has each of a few values once in a task, as a rule in the same order."""

    def differs(variable: Variable) -> bool:
        return variable.distinct == len(table.tasks)

    hinted, widest = find_labels(roles), max(table.sizes)
    if hinted and (hinted == roles.usual("option") or differs(table.variable(hinted))):
        return hinted
    answer = roles.usual("chosen")
    named = set(map(code_of, roles.sheet.counts(answer))) if answer else set()
    for variable in roles.open:
        counts = variable.counts
        if variable.header == answer or counts.total() < len(table.tasks) or not differs(variable):
            continue
        words = all(bare_number(text) is None and mark_of(text) is None for text in counts)
        if words and named and named <= set(map(code_of, counts)):
            return variable.header
        if len(counts) == widest and len(table.sizes) > 2 and variable.header in roles.free:
            order, *others = (cells for cells in variable.patterns if len(cells) == widest)
            counted = "".join(map(str, range(1, widest + 1))) + ascii_lowercase
            if not others and (words or "".join(label_of(str(c)) for c in order) in counted):
                return variable.header
    return None
