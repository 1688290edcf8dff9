"""What spreadsheets and survey tools do to a table, undone before its roles are sought."""

import math
import re
from typing import Any

import polars as pl

from pragpref.files.surveys.checks import UNIQUE_IDS, warn_of_repeats
from pragpref.files.surveys.drafter.hints import hints_at
from pragpref.files.surveys.sheet import Sheet, frame, group_ids, mapped
from pragpref.files.tables.cells import as_text, is_blank
from pragpref.files.tables.columns import find_column, words_of
from pragpref.files.tables.table import Table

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


def without_sums(sheet: Sheet, table: Table) -> Sheet:
    """Leave out a last row that has gaps, and in two columns or more the sum of those above it."""
    last = {header: cells[-1] for header, cells in sheet.cells.items()}
    if len(sheet) < 4 or not any(map(is_blank, last.values())):
        return sheet
    sums = 0
    for header in (header for header, cell in last.items() if not is_blank(cell)):
        numbers = sheet.texts(header).fill_null("0").cast(pl.Float64, strict=False)
        if not numbers.has_nulls():
            *above, total = numbers.to_list()
            if not math.isclose(total, sum(above), rel_tol=1e-6):
                return sheet
            sums += total > max(above)
    if sums < 2:
        return sheet
    table.warn(f"row {sheet.numbers[-1]} holds the columns' sums, and is left out")
    return sheet.where(pl.Series(sheet.numbers) != sheet.numbers[-1])


def without_tests(sheet: Sheet, table: Table) -> Sheet:
    """Leave out previews and spam, unless there is nothing else, as while a survey is tried out."""
    marks = dict(_TESTS)
    if find_column("ResponseId", sheet.headers) and find_column("Progress", sheet.headers):
        marks["status"] = _QUALTRICS_TESTS
    found = [
        mapped(sheet.texts(header), words_of).str.contains(f"^({mark})$").fill_null(False)
        for header in sheet.headers
        for name, mark in marks.items()
        if re.fullmatch(name, words_of(header))
    ]
    tests = frame(*found).select(pl.any_horizontal(pl.all())).to_series() if found else None
    if tests is None or not tests.any():
        return sheet
    if tests.all():
        table.warn("every row is marked as a preview, a test or spam; they are read all the same")
        return sheet
    table.warn(f"left out {tests.sum():,} of the rows, which are marked as previews, tests or spam")
    return sheet.where(~tests)


def without_repeats(sheet: Sheet, table: Table) -> Sheet:
    """Count rows once that come again with the same ids, as when a file was appended twice.

    The ids may name one row, or a run of rows such as a task's or a person's. Where they name
    neither, equal rows are only people who gave equal answers.
    """
    ids = [header for header in sheet.headers if hints_at(header, "id", "person", "task")]
    if not ids:
        return sheet
    # R and pandas number the rows anew when they write a table.
    content = sheet.groups(h for h in sheet.headers if not hints_at(h, "row number"))
    if content.n_unique() == len(sheet):
        return sheet
    labels = [header for header in sheet.headers if hints_at(header, "alternative")]
    single = sheet.groups(ids + labels), pl.int_range(len(sheet), eager=True)
    for key, runs in single, (sheet.groups(ids), sheet.groups(ids).rle_id()):
        blocks = (
            frame(runs, key, content).group_by("0", maintain_order=True).agg(pl.first("1"), "2")
        )
        first = group_ids(blocks["2"]).is_first_distinct()
        distinct = blocks["1"].filter(first)
        if not first.all() and distinct.n_unique() >= max(3, UNIQUE_IDS * len(distinct)):
            kept = first.gather(runs)
            warn_of_repeats(len(sheet) - int(kept.sum()), table)
            return sheet.where(kept)
    return sheet


def with_named_slots(sheet: Sheet) -> Sheet:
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
            for row, name in enumerate(sheet.texts(names).to_list()):
                if name:
                    if (header := gap.join((stem, task, option, name))) not in levels:
                        levels[header] = [None] * len(sheet)
                    levels[header][row] = sheet.cells[found[0]][row]
    cells = {header: cells for header, cells in sheet.cells.items() if header not in moved}
    return Sheet(sheet.numbers, cells | levels, sheet.wording) if moved else sheet


def with_joined_answers(sheet: Sheet) -> Sheet:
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
        answers = frame(*map(sheet.texts, headers))
        single = (answers.select(pl.all().is_not_null()).sum_horizontal() <= 1).all()
        if single and len(headers) > 1 and question not in sheet.cells:
            names |= dict.fromkeys(headers, question)
            joined[question] = answers.select(pl.coalesce(pl.all())).to_series().to_list()
    cells = {names.get(header, header): cells for header, cells in sheet.cells.items()}
    return Sheet(sheet.numbers, cells | joined, sheet.wording) if joined else sheet
