"""Cells from a workbook, which is measured before it is unpacked."""

import io
import logging
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import lru_cache

from pragpref.core.errors import InputError, shown
from pragpref.core.limits import (
    MAX_SHEET_CELLS,
    MAX_UNPACKED_BYTES,
    MAX_UNPACKED_RATIO,
    SMALL_UNPACKED_BYTES,
)
from pragpref.files.options import ReadOptions
from pragpref.files.tables.columns import is_header, listed
from pragpref.files.tables.headers import HEAD_ROWS, Record

logger = logging.getLogger(__name__)

_UNREADABLE = (
    "this is not a readable workbook; save it again as .xlsx, without a password, or if it is a "
    "zip archive, unpack it"
)
_TOO_MUCH = "it unpacks to more than its limit of {:,} bytes; save it as CSV"
# A sheet with this share of the largest one's cells, and no usual header, is a cover or notes.
_NOTES = 0.1
# A row or a cell, its reference if it has one, and whether something is in it.
_TAG = re.compile(
    rb"""<(?:\w+:)?(row|c)\b(?:[^<>]*?\sr=["']([A-Za-z]*)(\d+)["'])?[^<>]*>((?<!/>)\s*(?=<\w))?"""
)
_SHARED = re.compile(rb"""\bt=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
_STRING = re.compile(rb"<(?:\w+:)?si\b")
_COUNT = re.compile(rb"""uniqueCount=["'](\d{1,20})""")
# OpenDocument writes a run of equal rows or cells once.
_RUN = re.compile(rb"<table:table-(row|cell)\b([^<>]*)>|<text:p\b[^<>]*>([^<]*)|<table:table\s")
_REPEATS = re.compile(rb"""-repeated=["'](\d{1,12})""")


def workbook_records(content: bytes, name: str, options: ReadOptions) -> Iterator[Record]:
    """The cells of the named sheet, or else of the first one that looks like a table."""
    import fastexcel

    _check_size(content, name)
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
        heads = {title: cells.head(HEAD_ROWS).rows() for title, cells in sheets.items()}
        sizes = {title: cells.height * cells.width for title, cells in sheets.items()}
        named = [t for t in heads if any(is_header(cells, options) for cells in heads[t])]
        title = next(iter(named or (t for t in sizes if sizes[t] > _NOTES * max(sizes.values()))))
        numbers = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="float").to_polars()
    except fastexcel.FastExcelError:
        raise InputError(_UNREADABLE, source=name) from None
    if len(sheets) > 1:
        logger.warning("%s: reading %s, of %s (see --sheet)", name, shown(title), listed(sheets))
    rows = zip(sheets[title].iter_rows(), numbers.iter_rows(), strict=True)
    for number, (texts, values) in enumerate(rows, 1):
        yield number, list(map(_unrounded, texts, values))


def _unrounded(text: str, value: float | None) -> str:
    """As text, fastexcel gives a number only nine decimals."""
    rounded = value is not None and re.fullmatch(r"-?\d+(\.\d+)?", text) and float(text) != value
    return repr(value) if rounded else text


def _check_size(content: bytes, name: str) -> None:
    """The reader makes room for every cell up to the last, and aborts the process if it can't."""
    if not content.startswith(b"PK"):
        return
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = archive.infolist()
            most = max(SMALL_UNPACKED_BYTES, MAX_UNPACKED_RATIO * len(content))
            if sum(part.file_size for part in parts) > (most := min(most, MAX_UNPACKED_BYTES)):
                raise InputError(_TOO_MUCH.format(most), source=name)
            shared = (p for p in parts if p.filename.lower().endswith("sharedstrings.xml"))
            lengths = [n for part in shared for n in _text_lengths(archive.read(part), name)]
            sizes = [
                _runs_size(archive.read(part))
                if part.filename == "content.xml"
                else _sheet_size(archive.read(part), lengths)
                for part in parts
                if not part.filename.endswith((".bin", ".png", ".jpeg", "Strings.xml"))
            ]
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise InputError(_UNREADABLE, source=name) from None
    if sum(rows * columns for rows, columns, _ in sizes) > MAX_SHEET_CELLS:
        rows, columns, _ = max(sizes, key=lambda size: size[0] * size[1])
        cause = (
            f"a sheet reaches row {rows:,} and column {columns:,}, and a workbook's limit is "
            f"{MAX_SHEET_CELLS:,} cells; delete any cell far from the table, or save it as CSV"
        )
        raise InputError(cause, source=name)
    if sum(text for _, _, text in sizes) > MAX_UNPACKED_BYTES:
        raise InputError(_TOO_MUCH.format(MAX_UNPACKED_BYTES), source=name)


def _text_lengths(xml: bytes, name: str) -> list[int]:
    """The size of each shared text. The reader makes room for as many as the file declares."""
    head, *texts = _STRING.split(xml)
    if any(int(count) > MAX_SHEET_CELLS for count in _COUNT.findall(head)):
        raise InputError(f"it has more than the limit of {MAX_SHEET_CELLS:,} texts", source=name)
    return list(map(len, texts))


def _sheet_size(xml: bytes, lengths: list[int]) -> tuple[int, int, int]:
    """A sheet's last row, its last column, and the bytes of the shared texts in its cells."""
    rows = columns = row = column = 0
    for tag, letters, number, filled in map(re.Match.groups, _TAG.finditer(xml)):
        # Without a reference, a row or a cell follows the one before.
        if tag == b"row":
            row, column = int(number[:12]) if number else row + 1, 0
            continue
        column = _column_number(letters[:8].upper()) if letters else column + 1
        if filled is not None:  # A cell that only has a format takes no room.
            rows, columns = max(rows, int(number[:12]) if number else row), max(columns, column)
    used = (int(found[1]) for found in _SHARED.finditer(xml))
    return rows, columns, sum(lengths[at] for at in used if at < len(lengths))


@lru_cache(maxsize=1024)
def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters)))


def _runs_size(xml: bytes) -> tuple[int, int, int]:
    """As `_sheet_size`, for an OpenDocument file."""
    rows = columns = text = row = column = 0
    runs = {b"row": 1, b"cell": 1}
    for found in _RUN.finditer(xml):
        if found[1]:
            runs[found[1]] = int(times[1]) if (times := _REPEATS.search(found[2])) else 1
            row += runs[b"row"] * (found[1] == b"row")
            column = 0 if found[1] == b"row" else column + runs[b"cell"]
            if b"value-type" in found[2]:
                rows, columns = max(rows, row), max(columns, column)
        elif found[3] is None:
            row = 0
        else:
            text += len(found[3]) * runs[b"row"] * runs[b"cell"]
    return rows, columns, text
