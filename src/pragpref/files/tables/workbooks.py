"""Cells from a workbook."""

import io
import logging
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from pragpref.core.errors import InputError, listed, shown
from pragpref.files.options import ReadOptions
from pragpref.files.tables.cells import as_text
from pragpref.files.tables.columns import is_header
from pragpref.files.tables.headers import HEAD_ROWS, Cells, Record
from pragpref.files.tables.workbook_sizes import UNREADABLE, check_archive, check_sizes

logger = logging.getLogger(__name__)

# A sheet with this share of the largest one's cells, and no usual header, is a cover or notes.
_NOTES = 0.1


class _Sheet(NamedTuple):
    visible: bool
    size: int
    head: list[Cells]
    rows: Callable[[], Iterator[Cells]]


def workbook_records(content: bytes, name: str, options: ReadOptions) -> Iterator[Record]:
    """The cells of the named sheet, or else of the first one that looks like a table."""
    every = (_zipped_sheets if content.startswith(b"PK") else _xls_sheets)(content, name)
    if options.sheet and options.sheet not in every:
        cause = f"no sheet is named {shown(options.sheet)}; it has {listed(every)}"
        raise InputError(cause, source=name)
    wanted = [options.sheet] if options.sheet else [t for t in every if every[t].visible]
    sheets = {title: every[title] for title in wanted if every[title].size}
    if not sheets:
        return iter(())
    largest = max(sheet.size for sheet in sheets.values())
    named = [t for t in sheets if any(is_header(cells, options) for cells in sheets[t].head)]
    title = next(iter(named or (t for t in sheets if sheets[t].size > _NOTES * largest)))
    if len(sheets) > 1:
        logger.warning("%s: reading %s, of %s (see --sheet)", name, shown(title), listed(sheets))
    return enumerate(sheets[title].rows(), 1)


def _zipped_sheets(content: bytes, name: str) -> dict[str, _Sheet]:
    """The sheets of an .xlsx, .xlsb or .ods file."""
    import fastexcel

    def load(title: str) -> _Sheet:
        # Cells are read as text, since a column's guessed type would turn 007 into 7.
        sheet = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
        texts = sheet.to_polars().fill_null("")

        def rows() -> Iterator[Cells]:
            numbers = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="float")
            for row in zip(texts.iter_rows(), numbers.to_polars().iter_rows(), strict=True):
                yield list(map(_unrounded, *row))

        size = texts.height * texts.width
        return _Sheet(sheet.visible == "visible", size, [*texts.head(HEAD_ROWS).rows()], rows)

    check_archive(content, name)
    try:
        book = fastexcel.read_excel(content)
        return {title: load(title) for title in book.sheet_names}
    except fastexcel.FastExcelError:
        raise InputError(UNREADABLE, source=name) from None


def _unrounded(text: str, value: float | None) -> str:
    """As text, fastexcel gives a number only nine decimals."""
    rounded = value is not None and re.fullmatch(r"-?\d+(\.\d+)?", text) and float(text) != value
    return repr(value) if rounded else text


def _xls_sheets(content: bytes, name: str) -> dict[str, _Sheet]:
    """The sheets of an old Excel file. Unlike fastexcel, xlrd makes no room for empty cells."""
    import xlrd

    def text_of(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_000_000:
            return str(xlrd.xldate_as_datetime(cell.value, book.datemode))
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return ""
        return as_text(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value)

    def load(sheet: Any) -> _Sheet:
        def rows() -> Iterator[Cells]:
            for row in sheet.get_rows():
                yield [*map(text_of, row), *[""] * (sheet.ncols - len(row))]

        size = sheet.nrows * sheet.ncols
        return _Sheet(not sheet.visibility, size, list(islice(rows(), HEAD_ROWS)), rows)

    sheets, sizes = {}, []
    try:
        book = xlrd.open_workbook(
            file_contents=content, ragged_rows=True, on_demand=True, logfile=io.StringIO()
        )
        for sheet in book:
            cells = (cell for row in range(sheet.nrows) for cell in sheet.row_values(row))
            text = sum(len(cell) for cell in cells if isinstance(cell, str))
            sizes.append((sheet.nrows, sheet.ncols, text))
            check_sizes(sizes, len(content), name)
            sheets[sheet.name] = load(sheet)
    except InputError:
        raise
    except Exception:  # xlrd meets a damaged file with whatever error its parsing runs into.
        raise InputError(UNREADABLE, source=name) from None
    return sheets
