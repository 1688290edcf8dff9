"""Rows from grids of cells: CSV, TSV and workbooks."""

import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice
from typing import Any

from pragpref.core.errors import InputError, shown
from pragpref.core.limits import MAX_LINE_CHARACTERS
from pragpref.files.options import ReadOptions
from pragpref.files.tables.cells import unescape_formula
from pragpref.files.tables.columns import is_header, listed
from pragpref.files.tables.table import Table

logger = logging.getLogger(__name__)

Record = tuple[int, Sequence[str]]
DELIMITERS = ",;\t|"
_HEAD_ROWS = 30

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _find_header(head: Sequence[Sequence[str]], options: ReadOptions) -> int:
    """The first row with a usual column name, or else the first that is too wide for a title."""
    if options.header_row:
        return options.header_row - 1
    named = (n for n, cells in enumerate(head) if is_header(cells, options))
    widest = max(map(_filled, head), default=0)
    wide = (n for n, cells in enumerate(head) if 2 * _filled(cells) > widest)
    return next(chain(named, wide), 0)


def _is_subheader(record: Record) -> bool:
    """Qualtrics follows the header with the questions' wording, and then with their import ids."""
    return any(cell == "Response ID" or cell.startswith('{"ImportId"') for cell in record[1])


def grid_rows(
    records: Iterable[Record], table: Table, options: ReadOptions
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Name each cell by its column, leaving out titles and empty rows."""
    records = iter(records)
    head = list(islice(records, options.header_row or _HEAD_ROWS))
    at = _find_header([cells for _, cells in head], options)
    if at >= len(head):
        return
    number, header = head[at]
    if not options.header_row and any(_filled(cells) for _, cells in head[:at]):
        table.warn(f"row {number} is read as the header (see --header-row)")
    names, seen = [], Counter[str]()
    for column in map(str.strip, header):
        seen[column] += 1
        names.append(f"{column} #{seen[column]}" if column and seen[column] > 1 else column)
    table.repeated = [column for column, count in seen.items() if column and count > 1]
    table.header_row = number
    for number, cells in dropwhile(_is_subheader, chain(head[at + 1 :], records)):
        if not "".join(cells).strip() or (cells == header and len(names) > 1):
            continue
        if _filled(cells[len(names) :]):
            cause = (
                f"it has {len(cells)} cells but the header has {len(names)}; "
                "put a text that contains the delimiter in double quotes"
            )
            raise InputError(cause, source=table.name, row=number)
        padded = chain(cells, [""] * (len(names) - len(cells)))
        yield (
            number,
            {
                column or f"column_{n}": cell
                for n, (column, cell) in enumerate(zip(names, padded, strict=False), 1)
                if column or cell.strip()
            },
        )


def find_dialect(head: str, options: ReadOptions) -> dict[str, Any]:
    """The settings for `csv.reader` that give the most regular table."""

    def regularity(delimiter: str) -> tuple[int, bool, int, int, bool]:
        reader = csv.reader(io.StringIO(head, newline=""), delimiter=delimiter)
        rows = list(islice(reader, (options.header_row or 0) + _HEAD_ROWS))
        at = _find_header(rows, options)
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
            yield number, [unescape_formula(cell) for cell in cells]
            number = reader.line_num + 1
    except csv.Error:
        cause = (
            "a cell opens with a double quote but doesn't end with one; "
            'inside a quoted cell, write each " twice'
        )
        raise InputError(cause, source=name, row=number) from None


def workbook_records(content: bytes, name: str, options: ReadOptions) -> Iterator[Record]:
    """The cells of the named sheet, or else of the first one that looks like a table."""
    import fastexcel

    try:
        book = fastexcel.read_excel(content)
        if options.sheet and options.sheet not in book.sheet_names:
            cause = f"no sheet is named {shown(options.sheet)}; it has {listed(book.sheet_names)}"
            raise InputError(cause, source=name)
        titles = [options.sheet] if options.sheet else book.sheet_names
        # Cells are read as text, since a column's guessed type would turn 007 into 7.
        loaded = (book.load_sheet(t, header_row=None, skip_rows=0, dtypes="string") for t in titles)
        sheets = {
            sheet.name: sheet.to_polars().fill_null("")
            for sheet in loaded
            if sheet.width and (options.sheet or sheet.visible == "visible")
        }
        if not sheets:
            return
        heads = {title: cells.head(_HEAD_ROWS).rows() for title, cells in sheets.items()}
        title = max(heads, key=lambda t: any(is_header(cells, options) for cells in heads[t]))
        numbers = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="float").to_polars()
    except fastexcel.FastExcelError:
        cause = "this is not a readable workbook; save it again as .xlsx, without a password"
        raise InputError(cause, source=name) from None
    if len(sheets) > 1:
        logger.warning("%s: reading %s, of %s (see --sheet)", name, shown(title), listed(sheets))
    rows = zip(sheets[title].iter_rows(), numbers.iter_rows(), strict=True)
    for number, (texts, values) in enumerate(rows, 1):
        yield number, list(map(_unrounded, texts, values))


def _unrounded(text: str, value: float | None) -> str:
    """As text, fastexcel gives a number only nine decimals."""
    rounded = value is not None and re.fullmatch(r"-?\d+(\.\d+)?", text) and float(text) != value
    return repr(value) if rounded else text
