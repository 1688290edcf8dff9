"""Rows from any source: a file, standard input, a DataFrame or Python objects."""

import io
import math
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from difflib import get_close_matches
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from pragpref.core.errors import InputError, listed, shown
from pragpref.files.options import Format, ReadOptions
from pragpref.files.tables import grids, jsons
from pragpref.files.tables.cells import JSON_COLUMNS
from pragpref.files.tables.columns import find_column, is_header, words_of
from pragpref.files.tables.decoding import BLOCK_BYTES, decode, whole_lines
from pragpref.files.tables.headers import HEAD_ROWS
from pragpref.files.tables.parquet import read_parquet
from pragpref.files.tables.statistical import statistical_rows
from pragpref.files.tables.table import Row, Table
from pragpref.files.tables.workbooks import workbook_records

# A path, "-" for standard input, a polars or pandas DataFrame, or an iterable of mappings.
Source = str | os.PathLike[str] | Iterable[Any] | Table
Numbered = Iterable[tuple[int, Any]]

FORMATS: dict[str, Format] = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".parquet": "parquet",
}
_SIGNATURES: dict[bytes, Format] = {
    b"PK\3\4": "xlsx",
    b"\xd0\xcf\x11\xe0": "xlsx",
    b"PAR1": "parquet",
    b"$FL2": "spss",
    b"$FL3": "spss",
}
_READ_ONLY: dict[str, Format] = {".sav": "spss", ".zsav": "spss", ".dta": "stata"}
_HEAD_BYTES = 1 << 18
_FENCE = re.compile(r"```\w*\s*")
_JSON_START = re.compile(r'\s*(\{\s*("|$)|\[\s*([{"\]]|$))')


def read_rows(source: Source, options: ReadOptions | None = None) -> Iterator[Row]:
    """Stream the rows of a source, in any of the formats that docs/files.md lists.

    Args:
        source: A path, "-" for standard input, a DataFrame, or an iterable of texts or mappings.
        options: How to read it, where the defaults don't fit.

    Returns:
        Each row's number and values, lazily.

    Raises:
        InputError: The source can't be read. The message names the row and the cause.
    """
    return open_table(source, options or ReadOptions()).rows


def open_table(
    source: Source, options: ReadOptions, otherwise: Format = "lines", *, repeats: bool = False
) -> Table:
    """Start reading. `otherwise` is the format of a file that shows no sign of its own.

    With `repeats`, a header that comes again is numbered, as `Why? #2`, and is no error.
    A table that is open already is given back as it is.
    """
    if isinstance(source, Table):
        return source
    if not isinstance(source, str | os.PathLike):
        table = Table(None, iter(()), skip_invalid=options.skip_invalid)
        table.rows = _rows(_from_python(source, table), table, in_cells=True)
    else:
        path = os.fspath(source)
        table = Table("standard input" if path == "-" else path, iter(()))
        table.skip_invalid = options.skip_invalid
        table.rows = _from_file(path, table, options, otherwise)
        table.peek(bool)
        if table.repeated and not repeats:
            cause = (
                f"more than one column is named {listed(table.repeated)}; give each its own name"
            )
            raise InputError(cause, source=table.name, row=table.header_row)
    if options.rename:
        _require(table, list(options.renames))
        table.rows = (_renamed(row, options.renames) for row in table.rows)
    _require(table, list(options.role_columns.values()))
    if table.name and not table.peek(bool):
        table.warn("it has no rows")
    return table


def _require(table: Table, names: list[str]) -> None:
    columns = table.peek(lambda seen: all(find_column(name, seen) for name in names))
    for name in names:
        if columns and not find_column(name, columns):
            likeliest = get_close_matches(name[:100], columns)
            present = listed(dict.fromkeys([*likeliest, *columns]))
            cause = f"no column is named {shown(name)}; it has {present}"
            raise InputError(cause, source=table.name)


def _renamed(row: Row, renames: dict[str, str]) -> Row:
    new = {find_column(old, list(row.values)): name for old, name in renames.items()}
    kept = (key for key in row.values if key in new or key not in new.values())
    return Row(row.number, {new.get(key, key): row.values[key] for key in kept})


def _opened(path: str) -> AbstractContextManager[Any]:
    if path == "-":
        piped: Any = sys.stdin.buffer
        return nullcontext(piped if hasattr(piped, "peek") else io.BufferedReader(piped))
    try:
        return Path(path).open("rb", buffering=BLOCK_BYTES)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", source=path) from None


def _from_file(path: str, table: Table, options: ReadOptions, otherwise: Format) -> Iterator[Row]:
    name = str(table.name)
    with _opened(path) as stream:
        start = stream.peek(_HEAD_BYTES)[:_HEAD_BYTES]
        kind = options.input_format or _SIGNATURES.get(start[:4])
        kind = kind or ("stata" if start.startswith(b"<stata_dta>") else None)
        kind = kind or (FORMATS | _READ_ONLY).get(Path(path).suffix.lower())
        numbered: Numbered
        if kind == "xlsx":
            records = workbook_records(stream.read(), name, options)
            numbered = grids.grid_rows(records, table, options)
        elif kind == "parquet":
            numbered = _from_python(read_parquet(stream.read(), name), table)
        elif kind in ("spss", "stata"):
            numbered = enumerate(statistical_rows(stream.read(), kind, table), 1)
        else:
            arrived = len(start.splitlines())
            lines = decode(stream, options.encoding, name)
            first = _head(lines, min(arrived, (options.header_row or 0) + 10 * HEAD_ROWS))
            if first and _FENCE.fullmatch(first[0]):  # It was copied from a chat or a README.
                first, lines = list(_unfenced(first)), _unfenced(lines)
            head = "".join(first)
            kind = kind or _sniff(head, options) or otherwise
            numbered = _from_text(kind, head, chain(first, lines), table, options)
        yield from _rows(numbered, table, in_cells=kind not in ("json", "jsonl"))


def _head(lines: Iterator[str], arrived: int) -> list[str]:
    """The first lines, with at least one that isn't blank, without waiting for more from a pipe."""
    head, said = [], False
    for line in lines:
        head.append(line)
        said = said or bool(line.strip())
        if said and len(head) >= arrived:
            break
    return head


def _unfenced(lines: Iterable[str]) -> Iterator[str]:
    return ("\n" if _FENCE.fullmatch(line) else line for line in lines)


def _sniff(head: str, options: ReadOptions) -> Format | None:
    if _JSON_START.match(head):
        return "json"
    cells = re.split(f"[{grids.DELIMITERS}]", head.lstrip().partition("\n")[0].replace('"', ""))
    several = len(cells) > 1 or options.role_columns
    return "csv" if options.header_row or (several and is_header(cells, options)) else None


def _from_text(
    kind: Format, head: str, lines: Iterable[str], table: Table, options: ReadOptions
) -> Numbered:
    name = str(table.name)
    if kind in ("json", "jsonl"):
        whole = kind == "json" or re.match(r"\s*(\[|\{\s*[\r\n])", head)
        if whole and not jsons.is_json_lines(head):
            return jsons.json_document(lines, name)
        return jsons.json_lines(whole_lines(lines, name), table)
    lines = whole_lines(lines, name)
    if kind == "lines":
        return ((n, line.strip()) for n, line in enumerate(lines, 1) if line.strip())
    dialect = grids.find_dialect(head, options)
    table.semicolons = dialect["delimiter"] == ";"
    return grids.grid_rows(grids.csv_records(lines, dialect, name), table, options)


def _from_python(source: Any, table: Table) -> Numbered:
    if hasattr(source, "iter_rows"):
        source = source.iter_rows(named=True)
    elif hasattr(source, "itertuples"):
        frame = source.reset_index() if any(source.index.names) else source
        source = frame.astype(object).where(frame.notna(), None).to_dict("records")
    elif isinstance(source, Mapping | BaseModel):
        source = [source]
    for number, item in enumerate(source, 1):
        if isinstance(item, Mapping | BaseModel):
            table.holds_choices |= isinstance(item, BaseModel)
            pairs = vars(item).items() if isinstance(item, BaseModel) else item.items()
            yield number, {str(key): _plain(value) for key, value in pairs}
        else:
            yield number, _plain(item)


def _plain(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    return None if isinstance(value, float) and math.isnan(value) else value


def _rows(numbered: Numbered, table: Table, *, in_cells: bool) -> Iterator[Row]:
    for number, values in numbered:
        if isinstance(values, list | tuple):
            cause = f"a row must be an object or a text, not {shown(values)}"
            table.refuse(InputError(cause, source=table.name, row=number))
            continue
        if not isinstance(values, dict):
            values = {"text": values}
        elif in_cells:
            for column in _json_columns(tuple(values)):
                values[column] = jsons.unpacked(values[column])
        yield Row(number, values)


@lru_cache(maxsize=256)
def _json_columns(columns: tuple[str, ...]) -> list[str]:
    return [column for column in columns if words_of(column) in JSON_COLUMNS]
