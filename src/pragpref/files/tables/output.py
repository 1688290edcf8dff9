"""Writing rows in the format of an extension."""

import csv
import io
import json
import os
import re
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.schema import Schema
from pragpref.files.options import Format, ReadOptions
from pragpref.files.tables.cells import as_text, escape_formula
from pragpref.files.tables.columns import find_roles
from pragpref.files.tables.parquet import write_parquet
from pragpref.files.tables.reruns import is_earlier_output
from pragpref.files.tables.rows import FORMATS
from pragpref.files.writing import never, same_file, writing

Record = Mapping[str, Any]
Destination = str | os.PathLike[str] | None

# Terminal controls, what some readers take for a line break, and what UTF-8 cannot hold.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff]")
_NOT_ASCII = re.compile("[^\0-\x7f]+")
# A control character in JSON. Without a byte-order mark, a file with these passes for binary.
_CONTROL = re.compile(r"\\(u00|[bf])")
_EXACT_IN_A_SHEET = 10**15


def write_rows(
    rows: Iterable[Record],
    destination: Destination = None,
    columns: Sequence[str] = (),
    *,
    like: object = None,
    keep_earlier: bool = False,
) -> int:
    """Write rows in the format of the extension.

    A file that is already there is kept as a backup, unless it has just the same columns.

    Args:
        rows: Mappings, which need not have the same keys.
        destination: The file. Without it, JSON Lines go to standard output.
        columns: Columns that a table starts with, even if it has no rows.
        like: The input that the rows came from. From Parquet to Parquet, columns keep their types.
            If it is the destination too, it is kept as a backup.
        keep_earlier: Whether to keep even a file with the same columns.

    Returns:
        How many rows were written.

    Raises:
        InputError: The destination can't be written, or can't hold the rows.
    """
    if destination is None or os.fspath(destination) in ("-", "/dev/stdout"):
        return _print(rows)
    kind = format_of(destination)
    if isinstance(like, str | os.PathLike) and same_file(Path(like), Path(destination)):
        keep_earlier = True
    replaceable = never if keep_earlier else partial(is_earlier_output, kind=kind)
    with writing(destination, replaceable) as path:
        if kind in ("jsonl", "json"):
            return _write_json(rows, path, array=kind == "json")
        if kind == "parquet":
            return write_parquet(rows, path, columns, like)
        # A table starts with all its columns, and the last row may still bring a new one.
        with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
            keys = dict.fromkeys(columns)
            count, plain = 0, "".join(columns).isascii()
            for row in rows:
                keys |= dict.fromkeys(map(str, row))
                line = _json(row)
                spool.write(f"{line}\n")
                count, plain = count + 1, plain and line.isascii() and not _CONTROL.search(line)
            spool.seek(0)
            cells = ([_cell(row.get(key)) for key in keys] for row in map(json.loads, spool))
            header = [as_text(key) for key in keys]
            if kind == "xlsx":
                _write_xlsx(header, cells, path)
            else:
                # Without a byte-order mark, Excel reads accents in the system's code page.
                encoding = "utf-8" if plain else "utf-8-sig"
                _write_csv(header, cells, path, "," if kind == "csv" else "\t", encoding)
            return count


def write_choices(
    choices: Iterable[Choice | Record], schema: Schema, destination: Destination = None
) -> int:
    """Write choices so that `read_choices` reads them back: nested in JSON, wide in a table.

    Args:
        choices: To add columns, pass `choice.to_record() | {...}` in place of the choice.
        schema: The features.
        destination: The file. Without it, JSON Lines go to standard output.

    Returns:
        How many choices were written.

    Raises:
        InputError: The destination can't be written, or can't hold the choices.
    """
    records = (choice.to_record() if isinstance(choice, Choice) else choice for choice in choices)
    if destination is None or format_of(destination) in ("jsonl", "json"):
        return write_rows(records, destination)
    first = list(islice(records, 1))
    options = [f"{label}_{name}" for label in "ab" for name in schema.names]
    columns = [] if first else ["id", "person", *options, "chosen", "reason"]
    # Each fact gets a column of its own, unless its name would pass for another's.
    facts = [fact.name for fact in schema.facts]
    taken = {*Choice.model_fields, *schema.names, *options, "survey_weight"}
    spread = taken.isdisjoint(facts) and not find_roles(facts, ReadOptions())
    rows = (_wide(each, spread_facts=spread) for each in chain(first, records))
    return write_rows(rows, destination, columns)


def _wide(record: Record, *, spread_facts: bool) -> Record:
    """Picks are letters, which leave no doubt about where counting starts."""
    # A plain `weight` would be taken for a column of the user's own.
    record = {"survey_weight" if key == "weight" else key: cell for key, cell in record.items()}
    if len(record.get("options", ())) > len(ascii_lowercase):
        return record

    def letter(pick: int | str | None) -> str | None:
        return ascii_lowercase[pick].upper() if isinstance(pick, int) else pick

    row: dict[str, Any] = {}
    for key, value in record.items():
        if key == "options":
            for label, option in zip(ascii_lowercase, value, strict=False):
                row |= {f"{label}_{name}": cell for name, cell in option.items()}
        elif key == "facts" and value and record.get("person") and spread_facts:
            row |= value
        elif key == "feature_choices" and value:
            row[key] = {name: letter(pick) for name, pick in value.items()}
        elif key == "ranking" and value:
            row[key] = " > ".join(str(letter(pick)) for pick in value)
        else:
            row[key] = letter(value) if key in ("chosen", "worst") else value
    return row


def format_of(destination: str | os.PathLike[str]) -> Format:
    """The format that this file's extension asks for, or an InputError if it can't be written."""
    suffix = Path(destination).suffix.lower()
    if suffix in ("", ".txt"):
        return "jsonl"
    if suffix not in FORMATS:
        cause = f"a table's name ends in its format, so use one of {', '.join(FORMATS)}"
        raise InputError(cause, source=destination)
    return FORMATS[suffix]


def _json(row: Record, escaped: re.Pattern[str] = _UNSAFE_IN_JSON) -> str:
    text = json.dumps(dict(row), ensure_ascii=False, default=str)
    if "NaN" in text or "Infinity" in text:  # JSON has neither, so they become null.
        text = json.dumps(json.loads(text, parse_constant=lambda _: None), ensure_ascii=False)
    return text if text.isascii() else escaped.sub(lambda found: json.dumps(found[0])[1:-1], text)


def _print(rows: Iterable[Record]) -> int:
    escaped = _UNSAFE_IN_JSON if (sys.stdout.encoding or "").lower() == "utf-8" else _NOT_ASCII
    count = 0
    for row in rows:
        print(_json(row, escaped), flush=True)
        count += 1
    return count


def _write_json(rows: Iterable[Record], path: Path, *, array: bool) -> int:
    count = 0
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("[" if array else "")
        for row in rows:
            file.write(f"{',' if count else ''}\n{_json(row)}" if array else f"{_json(row)}\n")
            count += 1
        file.write("\n]\n" if array else "")
    return count


def _cell(value: Any) -> Any:
    """Numbers and booleans keep their type. Everything else is text, and nested values JSON."""
    exact = isinstance(value, float) or (isinstance(value, int) and abs(value) < _EXACT_IN_A_SHEET)
    return value if exact or value is None else as_text(value)


def _write_csv(
    columns: list[str], rows: Iterable[list[Any]], path: Path, delimiter: str, encoding: str
) -> None:
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        for cells in chain([columns] if columns else [], rows):
            writer.writerow(escape_formula(c) if isinstance(c, str) else c for c in cells)


def _write_xlsx(columns: list[str], rows: Iterable[list[Any]], path: Path) -> None:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for row, cells in enumerate(chain([columns], rows)):
            for column, cell in enumerate(cells):
                if not isinstance(cell, str):
                    fault = sheet.write(row, column, cell)
                elif cell.startswith("<r>") and cell.endswith("</r>"):
                    # In one piece, xlsxwriter would take it for its own markup.
                    fault = sheet.write_rich_string(row, column, "<", "r", cell[2:])
                else:
                    fault = sheet.write_string(row, column, cell)
                if fault:
                    raise InputError(
                        "a sheet holds 1,048,576 rows, 16,384 columns and 32,767 characters "
                        "in a cell; write .csv or .jsonl instead",
                        row=row + 1,
                    )
    path.write_bytes(content.getvalue())
