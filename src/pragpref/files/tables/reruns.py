"""Telling a table that an earlier run wrote from one that holds anything else."""

import csv
import json
import zipfile
from pathlib import Path

from pragpref.files.options import Format

# A parse has these only on some rows or runs, so a rerun may lack them.
_OCCASIONAL = frozenset({"error", "confidence"})
# The parts of a workbook that hold the first sheet's cells, and the time of writing.
_VARYING_PARTS = ("xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "docProps/core.xml")


def is_earlier_output(old: Path, new: Path, kind: Format) -> bool:
    """Whether `old` is laid out exactly as `new` is, with the same columns and nothing beside them.

    The reading is strict on purpose: a file that needs any guess was not written by pragpref.
    """
    try:
        if kind == "xlsx" and _fixed_parts(old) != _fixed_parts(new):
            return False  # It has other sheets, or another program has saved it.
        return _columns(old, kind) - _OCCASIONAL == _columns(new, kind) - _OCCASIONAL
    except Exception:  # Each library has its own errors for a file that isn't of its format.
        return False


def _fixed_parts(path: Path) -> dict[str, int]:
    with zipfile.ZipFile(path) as book:
        parts = book.infolist()
    return {part.filename: part.CRC for part in parts if part.filename not in _VARYING_PARTS}


def _columns(path: Path, kind: Format) -> set[str]:
    if kind == "parquet":
        import polars

        return set(polars.read_parquet_schema(path))
    if kind == "xlsx":
        import fastexcel

        sheet = fastexcel.read_excel(path).load_sheet(0, n_rows=0)
        return {column.name for column in sheet.available_columns()}
    with path.open(encoding="utf-8-sig", newline="") as file:
        if kind in ("csv", "tsv"):
            return set(next(csv.reader(file, delimiter="," if kind == "csv" else "\t")))
        # An array is written with a row on each line, as JSON Lines are.
        lines = filter(None, (line.strip("[],\r\n") for line in file))
        return {key for line in lines for key, _ in json.loads(line).items()}
