"""Joining a design, which has each task's options, to answers that lack them."""

import re
from collections import Counter
from typing import Any

from pragpref.core.errors import InputError, listed, shown
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.answers import code_of
from pragpref.files.surveys.drafter.hints import hints_at
from pragpref.files.surveys.sheet import Sheet, mapped
from pragpref.files.tables.columns import find_column, words_of
from pragpref.files.tables.rows import open_table

# Sawtooth numbers its attributes, as in `Att 1 - Brand`.
_ATTRIBUTE = re.compile(r"^att(?:ribute)? ?\d+ ?[-:] ?(?=\S)", re.IGNORECASE)


def with_design(answers: Sheet, reading: ReadOptions) -> Sheet:
    """The answers, with a further column for each value that the design shows on their row.

    A design's rows are told apart by a version, a task and perhaps an option. What the answers have
    no column for goes into the new headers, as in `task2_option1_price`. So the result is a layout
    that the drafter knows.

    Raises:
        InputError: The design can't be read.
        ValueError: It doesn't match the answers.
    """
    table = open_table(str(reading.design), ReadOptions(encoding=reading.encoding), otherwise="csv")
    design = Sheet.of(list(table.rows), {})
    task, option = _named(design, "task"), _named(design, "alternative")
    if not task:
        has = listed(design.headers) or "no rows"
        cause = f"the design needs a column such as `task` or `set`; it has {has}"
        raise InputError(cause, source=table.name)
    versions = [h for h in design.headers if hints_at(h, "design", "person") and h != task]
    matches = {h: _match(design, h, answers, "design", "person", "id") for h in versions}
    matches |= {task: _match(design, task, answers, "task")}
    matches |= {option: _match(design, option, answers, "alternative")} if option else {}
    keys = {header: match for header, match in matches.items() if match}
    if len(set(design.groups([*keys, task, *filter(None, [option])]))) < len(design):
        unmatched = [header for header in versions if header not in keys]
        raise ValueError(
            f"no column says which {shown(unmatched[0])} of the design each row saw; --rename it so"
            if unmatched
            else f"no column of the design tells apart its rows for one {shown(task)}"
        )
    tasks = design.groups([*keys.keys() - {option}, task]) if option else []
    for group, size in Counter(tasks).items():
        if size == 1:
            cause = f"no other option has this row's {shown(task)}; a task needs two or more"
            raise InputError(cause, source=table.name, row=design.numbers[tasks.index(group)])
    shown_to: dict[tuple[str, ...], dict[str, Any]] = {}
    counted: dict[tuple[str, ...], dict[str, int]] = {}
    features = {h: _ATTRIBUTE.sub("", h) for h in design.headers if h not in matches}
    for row, key in enumerate(_keys(design, list(keys))):
        seen = counted.setdefault(key, {})
        number = seen.setdefault(code_of(design.cells[task][row]), len(seen) + 1)
        prefix = "" if task in keys else f"task{number}_"
        prefix += (
            f"option_{code_of(design.cells[option][row])}_" if option and option not in keys else ""
        )
        own = {prefix + name: design.cells[header][row] for header, name in features.items()}
        shown_to.setdefault(key, {}).update(own)
    wanted = _keys(answers, list(keys.values()))
    for number, key in zip(answers.numbers, wanted, strict=True):
        if all(key) and key not in shown_to:
            what = " and ".join(f"{name} {value}" for name, value in zip(keys, key, strict=True))
            raise ValueError(f"the design has no {what}, which row {number} names")
    rows = [shown_to.get(key, {}) for key in wanted]
    headers = dict.fromkeys(header for own in shown_to.values() for header in own)
    added = {header: [row.get(header) for row in rows] for header in headers}
    cells = {_spelled_out(header, answers): cells for header, cells in answers.cells.items()}
    return Sheet(answers.numbers, cells | added, answers.wording)


def _named(sheet: Sheet, kind: str) -> str | None:
    return next((header for header in sheet.headers if hints_at(header, kind)), None)


def _match(design: Sheet, header: str, answers: Sheet, *kinds: str) -> str | None:
    """The answers' column with this one's name, or else with its kind of name and of values."""
    codes = set(map(code_of, design.counts(header)))
    kinds = kinds[:1] if hints_at(header, kinds[0]) else kinds[1:]
    given = {h: {*map(code_of, answers.counts(h))} for h in answers.headers if hints_at(h, *kinds)}
    alike = (h for h, own in given.items() if len(own & codes) > max(len(own) / 2, len(codes) > 1))
    return find_column(header, answers.headers) or next(alike, None)


def _keys(sheet: Sheet, headers: list[str]) -> list[tuple[Any, ...]]:
    columns = [mapped(sheet.texts(header), code_of) for header in headers]
    return list(zip(*columns, strict=True)) or [()] * len(sheet)


def _spelled_out(header: str, answers: Sheet) -> str:
    """MaxDiff tools name a task's best and worst `MD_1_b` and `MD_1_w`."""
    stem, _, end = words_of(header).rpartition("_")
    paired = end in ("b", "w") and all(find_column(f"{stem}_{e}", answers.headers) for e in "bw")
    return header + ("est" if end == "b" else "orst") * paired
