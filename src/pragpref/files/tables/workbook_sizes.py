"""Measuring a workbook before it is unpacked: a small file can stand for gigabytes of cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from functools import lru_cache

from pragpref.core.errors import InputError
from pragpref.core.limits import (
    MAX_SHEET_CELLS,
    MAX_UNPACKED_BYTES,
    MAX_UNPACKED_RATIO,
    SMALL_UNPACKED_BYTES,
)

# A sheet's last row, its last column, and the bytes of the shared texts in its cells.
Size = tuple[int, int, int]

# Past these cells, a workbook may have only so many for each byte. A filled one takes several.
_FEW_CELLS, _CELLS_PER_BYTE = 1_000_000, 20
UNREADABLE = (
    "this is not a readable workbook; save it again as .xlsx, without a password, or if it is a "
    "zip archive, unpack it"
)
_TOO_MUCH = "it unpacks to more than its limit of {:,} bytes; save it as CSV"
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
# The kinds of record in an .xlsb file: a row, cells with a value, and a shared text and its use.
_ROW, _CELLS, _SHARED_TEXT, _SHARED_CELL = 0, range(2, 12), 19, 7


def check_archive(content: bytes, name: str) -> None:
    """The reader makes room for every cell up to the last, and aborts the process if it can't."""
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
            binary = {p.filename.lower(): p for p in parts if p.filename.lower().endswith(".bin")}
            texts = archive.read(found) if (found := binary.get("xl/sharedstrings.bin")) else b""
            lengths = [len(body) for kind, body in _binary_records(texts) if kind == _SHARED_TEXT]
            sheets = (part for path, part in binary.items() if re.search(r"sheets/[^/]+$", path))
            sizes += [_binary_size(archive.read(part), lengths) for part in sheets]
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise InputError(UNREADABLE, source=name) from None
    check_sizes(sizes, len(content), name)


def check_sizes(sizes: Sequence[Size], file_bytes: int, name: str) -> None:
    most = min(MAX_SHEET_CELLS, max(_FEW_CELLS, _CELLS_PER_BYTE * file_bytes))
    if sum(rows * columns for rows, columns, _ in sizes) > most:
        rows, columns, _ = max(sizes, key=lambda size: size[0] * size[1])
        cause = (
            f"a sheet reaches row {rows:,} and column {columns:,}, and the limit for a "
            f"workbook of this size is {most:,} cells; delete any cell far from the table, or "
            "save it as CSV"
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


def _sheet_size(xml: bytes, lengths: list[int]) -> Size:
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


def _runs_size(xml: bytes) -> Size:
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


def _binary_records(content: bytes) -> Iterator[tuple[int, bytes]]:
    """Each record's kind and body. The kind and the length come first, in groups of seven bits."""
    stream = io.BytesIO(content)

    def number(most_bytes: int) -> int:
        value = 0
        for place in range(most_bytes):
            byte = int.from_bytes(stream.read(1))
            value |= (byte & 0x7F) << 7 * place
            if byte < 0x80:
                break
        return value

    while stream.tell() < len(content):
        yield number(2), stream.read(number(4))


def _binary_size(content: bytes, lengths: list[int]) -> Size:
    rows = columns = text = row = 0
    for kind, body in _binary_records(content):
        first = int.from_bytes(body[:4], "little") + 1
        if kind == _ROW:
            row = first
        elif kind in _CELLS:
            rows, columns = max(rows, row), max(columns, first)
            at = int.from_bytes(body[8:12], "little")
            text += lengths[at] if kind == _SHARED_CELL and at < len(lengths) else 0
    return rows, columns, text
