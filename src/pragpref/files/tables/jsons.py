"""Rows from JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from pragpref.core.errors import InputError
from pragpref.core.limits import MAX_NESTING
from pragpref.files.tables.decoding import whole_lines
from pragpref.files.tables.table import Table

# NaN is how pandas and Python write a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_WRAPPERS = ("data", "rows", "records", "items", "choices", "texts")
_NOT_SPACE = re.compile(r"\S")
TOO_DEEP = f"it is nested deeper than the limit of {MAX_NESTING} levels"


def load_json(text: str) -> Any:
    """One JSON value within the nesting limit, or a ValueError."""
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    if text.count("{") + text.count("[") > MAX_NESTING:
        _check_nesting(value)
    return value


def unpacked(cell: Any) -> Any:
    """The list or object in a table's cell, or else the cell, which may be the user's own text."""
    with suppress(ValueError):
        if isinstance(cell, str) and cell.startswith(("[", "{")):
            return load_json(cell)
    return cell


def _check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        nested = [item for item in level if isinstance(item, dict | list)]
        if not nested:
            return
        level = list(chain(*(item.values() if isinstance(item, dict) else item for item in nested)))
    raise ValueError(TOO_DEEP)


def json_error(error: ValueError, name: object, line: int | None = None) -> InputError:
    if not isinstance(error, json.JSONDecodeError):
        return InputError(str(error), source=name, row=line)
    cause = f"this is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return InputError(cause, source=name, row=line or error.lineno)


def is_json_lines(head: str) -> bool:
    """Whether the text starts with a row that has a line to itself."""
    try:
        first = load_json(head.lstrip().partition("\n")[0])
    except ValueError:
        return False
    return _rows_in(first) is None


def json_lines(lines: Iterable[str], table: Table) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(whole_lines(lines, str(table.name)), 1):
        if line := line.strip():
            try:
                yield number, load_json(line)
            except ValueError as error:
                table.refuse(json_error(error, table.name, number))


def json_document(lines: Iterable[str], name: str) -> Iterator[tuple[int, Any]]:
    """The items of an array, or objects one after another, as `jq` prints them."""
    text, end = "".join(lines), 0
    values = []
    try:
        while start := _NOT_SPACE.search(text, end):
            value, end = _DECODER.raw_decode(text, start.start())
            _check_nesting(value)
            rows = _rows_in(value)
            values += [value] if rows is None else rows
    except RecursionError:
        raise InputError(TOO_DEEP, source=name) from None
    except ValueError as error:
        raise json_error(error, name) from None
    return enumerate(values, 1)


def _rows_in(value: Any) -> list[Any] | None:
    """The rows of an array or of a wrapper such as {"data": [...]}. None for a single row."""
    if isinstance(value, dict) and value.keys().isdisjoint(("id", "text", "reason", "options")):
        value = next((value[key] for key in _WRAPPERS if key in value), None)
    return value if isinstance(value, list) else None
