"""The structure of a table with a row per choice: its people, tasks and answers."""

from collections.abc import Sequence

from pragpref.core.errors import shown
from pragpref.core.survey import Column, Role
from pragpref.files.surveys.answers import (
    bare_number,
    mark_of,
    places_in,
)
from pragpref.files.surveys.roles.codes import names_options, yes_no_codes
from pragpref.files.surveys.roles.findings import FAULTS, Findings
from pragpref.files.surveys.roles.hints import hints_at, is_identifier
from pragpref.files.surveys.roles.long import are_ranks
from pragpref.files.surveys.roles.option_columns import Sides
from pragpref.files.surveys.roles.people import find_person
from pragpref.files.surveys.sheet import Sheet, members
from pragpref.files.tables.columns import is_name, label_of, words_of

_MANY_ROWS = 20


def read_wide(found: Findings, sides: Sides) -> None:
    """Give the roles that a wide table has."""
    give_sides(found, sides)
    found.give("reason", found.usual("reason"))
    found.give("answer", found.usual("chosen"))
    found.give("person", find_person(found, range(len(found.sheet))))
    full = (h for h in found.free if found.drafting and "" not in found.sheet.texts(h))
    hinted = (header for header in full if hints_at(header, "task"))
    counters = (header for header in found.free if found.drafting and _counts_tasks(found, header))
    found.give("task", found.usual("id") or next(hinted, None) or next(counters, None))
    labels = list(sides)
    if "rejected" in sides:
        return
    if not found.having("answer", "rank"):
        found.give("answer", _find_answer(found, labels))
    picks = [h for h in found.free if hints_at(h, "worst", "rank", "place")]
    picks = [header for header in picks if names_options(found.sheet, header, labels)]
    found.give("worst", *(header for header in picks if hints_at(header, "worst")))
    places = [header for header in picks if header not in found.columns]
    cells = [text for header in places for text in found.sheet.counts(header)]
    # A lone `rank` with one number in each cell is about something else.
    ordinal = any(hints_at(header, "place") for header in places)
    if len(places) > 1 or ordinal or any(len(places_in(cell)) > 1 for cell in cells):
        found.give("ranking", *places)
    if found.drafting and not found.having("answer", "rank", "ranking"):
        _find_unnamed_marks(found, sides)


def give_sides(found: Findings, sides: Sides, task: str | None = None) -> None:
    """Each option's columns hold its features, but for those about its availability or its fate."""
    for stem in dict.fromkeys(stem for side in sides.values() for stem in side):
        headers = {label: side[stem] for label, side in sides.items() if stem in side}
        role = _role_of(found, stem, headers)
        for label, header in headers.items():
            name = stem if role == "feature" else None
            if role:
                found.columns[header] = Column(role=role, name=name, option=label, task=task)


def _role_of(found: Findings, stem: str, headers: dict[str, str]) -> Role | None:
    if found.feature_of and found.feature_of(stem):
        return "feature"
    sheet, columns = found.sheet, list(headers.values())
    if hints_at(stem, "available") and _are_marks(sheet, columns) and _bars(found, headers):
        return "available"
    if hints_at(stem, "answer") and len(columns) == 1 and _are_marks(sheet, columns):
        return None  # `choice_car` answers for the whole task.
    if hints_at(stem, "worst") and _mark_one(sheet, columns):
        return "worst"
    if not found.usual("chosen") and hints_at(stem, "answer") and _mark_one(sheet, columns):
        return "answer"
    if hints_at(stem, "rank", "answer") and _are_ranks(sheet, columns):
        return "rank" if _agrees(found, headers) else "feature" if found.drafting else None
    return "feature" if found.drafting else None


def _are_marks(sheet: Sheet, columns: Sequence[str]) -> bool:
    return all(mark_of(text) is not None for header in columns for text in sheet.counts(header))


def _rows(sheet: Sheet, columns: Sequence[str]) -> list[list[str]]:
    return list(map(list, zip(*map(sheet.texts, columns), strict=True)))


def _mark_one(sheet: Sheet, columns: Sequence[str]) -> bool:
    if len(columns) < 2 or not _are_marks(sheet, columns):
        return False
    marks = [list(map(mark_of, row)).count(1) for row in _rows(sheet, columns)]
    several = sum(1 < count < len(columns) for count in marks)
    return several <= FAULTS * len(marks) and marks.count(1) >= len(marks) / 2


def _are_ranks(sheet: Sheet, columns: Sequence[str]) -> bool:
    return are_ranks(_rows(sheet, columns))


def role_by_cells(sheet: Sheet, columns: Sequence[str]) -> Role | None:
    """What a column for each option says of it, if they rank the options or mark one."""
    return "rank" if _are_ranks(sheet, columns) else "answer" if _mark_one(sheet, columns) else None


def _cells_of_picks(found: Findings, headers: dict[str, str]) -> list[str]:
    """The chosen option's cell, in each row whose answer is plainly a label."""
    if not (answer := found.usual("chosen")):
        return []
    sheet = found.sheet
    plain = [(row, label_of(text)) for row, text in enumerate(sheet.texts(answer))]
    if "0" in sheet.counts(answer) and "0" not in headers:
        return []
    return [sheet.texts(headers[label])[row] for row, label in plain if label in headers]


def _bars(found: Findings, headers: dict[str, str]) -> bool:
    """Unlike a feature that is called `available`, availability rules an option out."""
    cells = _cells_of_picks(found, headers)
    asked = found.usual("chosen") or any(hints_at(h, "answer") for h in found.sheet.headers)
    telling = asked or found.drafting or any(map(is_name, headers))
    return bool(telling) and sum(not mark_of(cell) for cell in cells) <= FAULTS * len(cells)


def _agrees(found: Findings, headers: dict[str, str]) -> bool:
    """Unlike a feature that is called `rank`, a person's ranks start with their pick."""
    cells = _cells_of_picks(found, headers)
    return all(bare_number(cell) == 1 for cell in cells) and bool(
        cells or not found.usual("chosen")
    )


def _counts_tasks(found: Findings, header: str) -> bool:
    """Whether a column runs 1, 2, 3 through each person's rows."""
    if not (people := found.having("person")) or len(found.sheet.counts(header)) < 3:
        return False
    texts, groups = found.sheet.texts(header), members(found.sheet.groups(people))
    return all(texts[row] == str(n) for rows in groups for n, row in enumerate(rows, 1))


def _find_answer(found: Findings, labels: Sequence[str]) -> str | None:
    sheet, people = found.sheet, found.having("person")
    candidates = [
        header
        for header in found.free
        if hints_at(header, "answer") or not (is_identifier(header) or _counts_tasks(found, header))
        if not hints_at(header, "worst", "rank", "place", "paradata")
        if names_options(sheet, header, labels)
        or (hints_at(header, "answer") and yes_no_codes(found, header, labels))
    ]
    if people and len(sheet.counts(people[0])) < len(sheet):
        groups = sheet.groups(people)
        candidates = [
            h for h in candidates if hints_at(h, "answer") or not sheet.is_constant(h, groups)
        ]
    # Small numbers may count anything, whereas a label such as `gc` or `Option B` is telling.
    worded = [h for h in candidates if any(bare_number(text) is None for text in sheet.counts(h))]
    if len(worded) == 1 and any(
        is_name(words_of(t)) and words_of(t) in labels for t in sheet.counts(worded[0])
    ):
        return worded[0]
    hinted = [header for header in candidates if hints_at(header, "answer")]
    return found.only_answer(
        hinted or worded or [h for h in candidates if len(sheet.counts(h)) > 1]
    )


def _find_unnamed_marks(found: Findings, sides: Sides) -> None:
    """With no other answer, a stem that ranks the options or marks one of them is the answer."""
    stems = [stem for stem in next(iter(sides.values())) if all(stem in s for s in sides.values())]
    roles: dict[str, Role] = {}
    for stem in stems if len(found.sheet) >= _MANY_ROWS else []:
        if role := role_by_cells(found.sheet, [side[stem] for side in sides.values()]):
            roles[stem] = role
    if len(roles) == 1:
        [(stem, role)] = roles.items()
        found.columns |= {side[stem]: Column(role=role, option=k) for k, side in sides.items()}
        found.notes.append(f"the columns of {shown(stem)} are taken for each option's {role}")
