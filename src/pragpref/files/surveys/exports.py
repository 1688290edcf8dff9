"""What spreadsheets and survey tools do to a table, undone before its roles are sought."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby, product
from typing import Any

from pragpref.files.options import ReadOptions
from pragpref.files.surveys.checks import first_copies, warn_of_repeats
from pragpref.files.surveys.designs import with_design
from pragpref.files.surveys.drafter.hints import hints_at
from pragpref.files.surveys.sheet import Sheet
from pragpref.files.tables.cells import as_text, is_blank
from pragpref.files.tables.columns import find_column, words_of
from pragpref.files.tables.table import Row, Table

_SLOT = re.compile(r"(\D+?)([-._])(\d+)\2(\d+)\2(\d+)")
_REPEAT = re.compile(r"(.*?)( #\d+)?", re.DOTALL)
# The headers under which tools mark what is no real response, and those marks.
_TESTS = {
    r"status|response_(status|type)": r"(\w+_)?(preview|spam)|survey_test|test_(data|response)",
    r"(response|respondent|participant)_status": r"test",
    r"distribution_channel|collector(_name|_type)?": r"preview|test",
    r"is_(test|preview)(_\w+)?|test_(data|response|mode)": r"1|true|yes|y",
}
# Qualtrics' numbers for the same: preview, test, and spam of several origins.
_QUALTRICS_TESTS = r"1|2|8|9|12|17"


def cleaned_sheet(
    rows: Sequence[Row], table: Table, reading: ReadOptions, *, every_row: bool = False
) -> Sheet:
    """The rows as a sheet, joined to any design. With `every_row`, tests and repeats stay."""
    sheet = _without_sums(Sheet.of(rows, table.wording), table)
    if not every_row:
        sheet = _without_repeats(_without_tests(sheet, table), table)
    sheet = _with_joined_answers(_with_named_slots(sheet))
    return with_design(sheet, reading) if reading.design else sheet


def _without_sums(sheet: Sheet, table: Table) -> Sheet:
    """Leave out a last row that has gaps, and in two columns or more the sum of those above it."""
    last = {header: cells[-1] for header, cells in sheet.cells.items()}
    if len(sheet) < 4 or not any(map(is_blank, last.values())):
        return sheet
    sums = 0
    for header in (header for header, cell in last.items() if not is_blank(cell)):
        with suppress(ValueError):
            *above, total = (float(text or 0) for text in sheet.texts(header))
            if not math.isclose(total, sum(above), rel_tol=1e-6):
                return sheet
            sums += total > max(above)
    if sums < 2:
        return sheet
    table.warn(f"row {sheet.numbers[-1]} holds the columns' sums, and is left out")
    return sheet.where([True] * (len(sheet) - 1) + [False])


def _without_tests(sheet: Sheet, table: Table) -> Sheet:
    """Leave out previews and spam, unless there is nothing else, as while a survey is tried out."""
    marks = dict(_TESTS)
    if find_column("ResponseId", sheet.headers) and find_column("Progress", sheet.headers):
        marks["status"] = _QUALTRICS_TESTS
    real = [True] * len(sheet)
    for header, (name, mark) in product(sheet.headers, marks.items()):
        if re.fullmatch(name, words_of(header)):
            tests = {text for text in sheet.counts(header) if re.fullmatch(mark, words_of(text))}
            real = [
                r and text not in tests for r, text in zip(real, sheet.texts(header), strict=True)
            ]
    if not any(real):
        table.warn("every row is marked as a preview, a test or spam; they are read all the same")
        return sheet
    if count := real.count(False):
        table.warn(f"left out {count:,} of the rows, which are marked as previews, tests or spam")
    return sheet.where(real)


def _without_repeats(sheet: Sheet, table: Table) -> Sheet:
    """Count rows once that come again. Their ids may name one row, or a run such as a task's."""
    ids = [header for header in sheet.headers if hints_at(header, "id", "person", "task")]
    # R and pandas number the rows anew when they write a table.
    contents = sheet.groups(h for h in sheet.headers if not hints_at(h, "row number"))
    if not ids or len(set(contents)) == len(sheet):
        return sheet
    labels = [header for header in sheet.headers if hints_at(header, "alternative")]
    singles = [(key, [row]) for row, key in enumerate(sheet.groups(ids + labels))]
    runs = groupby(range(len(sheet)), sheet.groups(ids).__getitem__)
    for blocks in singles, [(key, list(rows)) for key, rows in runs]:
        keys, members = zip(*blocks, strict=True)
        first = first_copies(keys, [tuple(map(contents.__getitem__, rows)) for rows in members])
        if not all(first) and len(set(keys)) > 2:
            kept = [is_first for is_first, rows in zip(first, members, strict=True) for _ in rows]
            warn_of_repeats(kept, table)
            return sheet.where(kept)
    return sheet


def _with_named_slots(sheet: Sheet) -> Sheet:
    """Name the columns of a conjoint whose attributes come in another order for each person.

    There `F-1-3` says which attribute is the third of task 1, and `F-1-2-3` has its level for
    option 2. That level moves to a column such as `F-1-2-Price`.
    """
    levels: dict[str, list[Any]] = {}
    moved = set()
    for found in filter(None, map(_SLOT.fullmatch, sheet.headers)):
        stem, gap, task, option, slot = found.groups()
        if (names := gap.join((stem, task, slot))) in sheet.cells:
            moved |= {found[0], names}
            for row, name in enumerate(sheet.texts(names)):
                if name:
                    if (header := gap.join((stem, task, option, name))) not in levels:
                        levels[header] = [None] * len(sheet)
                    levels[header][row] = sheet.cells[found[0]][row]
    cells = {header: cells for header, cells in sheet.cells.items() if header not in moved}
    return Sheet(sheet.numbers, cells | levels, sheet.wording) if moved else sheet


def _with_joined_answers(sheet: Sheet) -> Sheet:
    """Make one column of a question that has one for each answer, as SurveyMonkey exports it.

    There `Which? Option A` holds `Option A` or nothing, and so does each of its neighbours.
    """
    questions: dict[str, list[str]] = {}
    for header in (header for header in sheet.headers if " " in header):
        name, repeat = _REPEAT.fullmatch(header).groups("")  # type: ignore[union-attr]
        answer = as_text(next(filter(None, sheet.cells[header]), "")).strip()
        if answer and name.endswith(f" {answer}") and len(sheet.counts(header)) == 1:
            questions.setdefault(name.removesuffix(answer).strip() + repeat, []).append(header)
    names: dict[str, str] = {}
    joined = {}
    for question, headers in questions.items():
        answers = [list(filter(None, row)) for row in sheet.groups(headers)]
        single = max(map(len, answers)) <= 1
        if single and len(headers) > 1 and question not in sheet.cells:
            names |= dict.fromkeys(headers, question)
            joined[question] = [own[0] if own else None for own in answers]
    cells = {names.get(header, header): cells for header, cells in sheet.cells.items()}
    return Sheet(sheet.numbers, cells | joined, sheet.wording) if joined else sheet
