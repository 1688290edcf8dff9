"""Rows from grids of cells, and such grids from CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from pragpref.core.errors import InputError, shown
from pragpref.core.limits import MAX_LINE_CHARACTERS
from pragpref.files.options import ReadOptions
from pragpref.files.tables.cells import is_missing, unescape_formula
from pragpref.files.tables.columns import find_roles, is_header
from pragpref.files.tables.headers import (
    HEAD_ROWS,
    Cells,
    Record,
    filled,
    find_header,
    is_subheader,
    joined,
    numbered,
    under_groups,
)
from pragpref.files.tables.numbers import as_quantity
from pragpref.files.tables.table import Table

DELIMITERS = ",;\t|"
_SUMMARY = re.compile(
    r"\s*(?:(?P<sum>(grand |sub-? ?)?totals?|totale|sum|summe|gesamt(summe)?|итого|合计|合計)"
    r"|averages?|avg\.?|mean|median|count|mittelwert|moyenne|promedio)\s*:?\s*",
    re.IGNORECASE,
)

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


def grid_rows(
    records: Iterable[Record], table: Table, options: ReadOptions
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Name each cell by its column, leaving out titles, subheaders, empty rows and totals."""
    records = iter(records)
    head = list(islice(records, (options.header_row or 0) + HEAD_ROWS))
    at = find_header([cells for _, cells in head], options)
    if at >= len(head):
        return
    header = head[at][1]
    names, body = _names(head, at, table, options)
    text = find_roles(names, options).get("reason")
    texts = names.index(text) if text else None
    previous: Cells = []
    named = all(names)
    for number, cells in chain(body, records):
        line = "".join(cells)
        if not line.strip() or (cells == header and len(names) > 1):
            continue
        if _SUMMARY.match(line) and (label := _summary_label(cells, previous, texts)):
            table.warn(f"row {number}, {shown(label)}, sums up the others and is left out")
            continue
        previous = cells
        if len(cells) > len(names) and filled(cells[len(names) :]):
            cause = (
                f"it has {len(cells)} cells but the header has {len(names)}; "
                "put a text that contains the delimiter in double quotes"
            )
            table.refuse(InputError(cause, source=table.name, row=number))
            continue
        if named and len(cells) == len(names):
            yield number, dict(zip(names, cells, strict=True))
            continue
        padded = chain(cells, [""] * (len(names) - len(cells)))
        yield (
            number,
            {
                column or f"column_{n}": cell
                for n, (column, cell) in enumerate(zip(names, padded, strict=False), 1)
                if column or cell.strip()
            },
        )


def _names(
    head: list[Record], at: int, table: Table, options: ReadOptions
) -> tuple[list[str], list[Record]]:
    """The columns' names, and the rest of `head` that holds data."""
    table.header_row, header = head[at]
    if not options.header_row and any(filled(cells) for _, cells in head[:at]):
        table.warn(f"row {table.header_row} is read as the header (see --header-row)")
    if at and filled(head[at - 1][1]) > 1:
        header = under_groups(head[at - 1][1], header)
    body = [record for record in head[at + 1 :] if filled(record[1])]
    below: list[Cells] = []
    for _ in range(2):
        if not (body and is_subheader(header, body[0][1], [cells for _, cells in body[1:]])):
            break
        number, cells = body.pop(0)
        header, below = joined(header, cells), [*below, cells]
        table.warn(f"row {number} is read as part of the header")
    names, table.repeated = numbered(header)
    table.wording = dict(zip(names, below[0], strict=False)) if below else {}
    return names, body


def _summary_label(cells: Cells, previous: Cells, texts: int | None) -> str | None:
    """The "Total" or "Mean" of a row that has only numbers after it."""
    at, label = next((at, cell) for at, cell in enumerate(cells) if cell.strip())
    found = _SUMMARY.fullmatch(label)
    if not (found and previous and len(cells) > 1) or at == texts:
        return None
    if not all(is_missing(cell) or as_quantity(cell) for cell in cells[at + 1 :]):
        return None
    # `average` may be a level, but not in a column of numbers, nor with cells left blank.
    misfit = filled(cells) < filled(previous) or any(map(as_quantity, previous[at : at + 1]))
    return label if found["sum"] or misfit else None


def find_dialect(head: str, options: ReadOptions) -> dict[str, Any]:
    """The settings for `csv.reader` that give the most regular table."""

    def regularity(delimiter: str) -> tuple[int, bool, int, int, bool]:
        reader = csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)
        rows = list(islice(reader, (options.header_row or 0) + HEAD_ROWS))
        at = find_header(rows, options)
        header = rows[at] if at < len(rows) else []
        named = is_header(header, options)
        alike = sum(len(cells) == len(header) for cells in rows)
        spaced = any(cell.startswith(" ") for cell in header[1:])
        # A header with a usual name wins, and the nearer the top the better.
        return named * (len(head) - at), named or len(header) > 1, alike, len(header), spaced

    scores = {delimiter: regularity(delimiter) for delimiter in DELIMITERS}
    best = max(scores, key=scores.__getitem__)
    # Many programs write TSV with no quoting at all, which shows in a cell like `"Cheap" wins`.
    unquoted = best == "\t" and re.search(r'(?m)(^|\t)"[^"\t\n]+"[^"\t\r\n]', head)
    quoting = csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL
    return {"delimiter": best, "skipinitialspace": scores[best][-1], "quoting": quoting}


def csv_records(lines: Iterable[str], dialect: dict[str, Any], name: str) -> Iterator[Record]:
    """The cells of each record, with the line that it starts on."""
    reader = csv.reader(lines, strict=True, **dialect)
    number = 1
    try:
        for cells in reader:
            yield number, list(map(unescape_formula, cells)) if "'" in "".join(cells) else cells
            number = reader.line_num + 1
    except csv.Error:
        cause = (
            "a cell opens with a double quote but doesn't end with one; "
            'inside a quoted cell, write each " twice'
        )
        raise InputError(cause, source=name, row=number) from None
