"""What spreadsheets and survey tools do to a table, undone before its roles are sought."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

from pragpref.files.surveys.sheet import Sheet
from pragpref.files.tables.cells import as_text
from pragpref.files.tables.table import Row

_SLOT = re.compile(r"(\D+?)([-._])(\d+)\2(\d+)\2(\d+)")
_REPEAT = re.compile(r"(.*?)( #\d+)?", re.DOTALL)


def without_sums(rows: Sequence[Row]) -> Sequence[Row]:
    """Leave out a last row that has gaps, and in two columns or more the sum of those above it."""
    cells = {header: as_text(cell).strip() for header, cell in rows[-1].values.items()}
    if len(rows) < 4 or all(cells.values()):
        return rows
    sums = 0
    for header, text in cells.items():
        with suppress(ValueError):
            total = float(text)
            above = [float(as_text(row.values.get(header)).strip() or 0) for row in rows[:-1]]
            if not math.isclose(total, math.fsum(above), rel_tol=1e-6):
                return rows
            sums += total > max(above)
    return rows[:-1] if sums > 1 else rows


def with_named_slots(rows: Sequence[Row]) -> Sequence[Row]:
    """Name the columns of a conjoint whose attributes come in another order for each person.

    There `F-1-3` says which attribute is the third of task 1, and `F-1-2-3` has its level for
    option 2. That level moves to a column such as `F-1-2-Price`.
    """
    headers = rows[0].values if rows else {}
    slots = {}
    for header in headers:
        if found := _SLOT.fullmatch(header):
            stem, gap, task, option, slot = found.groups()
            if (name := gap.join((stem, task, slot))) in headers:
                slots[header] = name, gap.join((stem, task, option, ""))
    if not slots:
        return rows
    moved = {*slots, *(name for name, _ in slots.values())}
    return [
        Row(
            number,
            {header: cell for header, cell in row.items() if header not in moved}
            | {f"{at}{row[name]}": row.get(h) for h, (name, at) in slots.items() if row.get(name)},
        )
        for number, row in rows
    ]


def with_joined_answers(sheet: Sheet) -> Sheet:
    """Make one column of a question that has one for each answer, as SurveyMonkey exports it.

    There `Which? Option A` holds `Option A` or nothing, and so does each of its neighbours.
    """
    questions: dict[str, list[str]] = {}
    for header in (header for header in sheet.headers if " " in header):
        name, repeat = _REPEAT.fullmatch(header).groups("")  # type: ignore[union-attr]
        answers = list(sheet.counts(header))
        if len(answers) == 1 and name.endswith(f" {answers[0]}"):
            questions.setdefault(name.removesuffix(answers[0]).strip() + repeat, []).append(header)
    joined = {
        question: headers
        for question, headers in questions.items()
        if question not in sheet.headers and len(headers) > 1
        if all(sum(map(bool, cells)) <= 1 for cells in zip(*map(sheet.texts, headers), strict=True))
    }
    if not joined:
        return sheet
    names = {header: question for question, headers in joined.items() for header in headers}
    rows = []
    for number, values in sheet.rows:
        row = {names.get(header, header): cell for header, cell in values.items()}
        row |= {names[header]: values[header] for header in names if values[header]}
        rows.append(Row(number, row))
    return Sheet(rows)
