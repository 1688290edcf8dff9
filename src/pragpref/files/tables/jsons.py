"""Rows from JSON and JSON Lines."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from pydantic_core import from_json

from pragpref.core.errors import InputError
from pragpref.core.limits import MAX_NESTING
from pragpref.files.tables.table import Table

TOO_DEEP = f"it is nested deeper than the limit of {MAX_NESTING} levels"

_WRAPPERS = ("data", "rows", "records", "items", "choices", "texts")
_TOKEN = re.compile(
    r'(?s)(?P<string>"(?:[^"\\]++|\\.)*+"?)|(?P<missing>NaN|-?Infinity)|[}\]](?=\s*[{\[])'
)
_IN_A_STRING = re.compile(
    r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(?P<half>\\ud[89a-f]..)|(?P<control>[\0-\x1f])"
)
_PLACE = re.compile(r"(.*) at line (\d+) column (\d+)")


def load_json(text: str, deepest: int = MAX_NESTING) -> Any:
    """One JSON value within the nesting limit, or a ValueError for `json_error`."""
    try:
        value = from_json(text, allow_inf_nan=False)
    except (ValueError, TypeError):  # The latter is for a text that UTF-8 cannot hold.
        value = from_json(_TOKEN.sub(_standard, text).encode(errors="replace"), allow_inf_nan=False)
    if text.count("{") + text.count("[") > deepest:
        _check_nesting(value, deepest)
    return value


def _standard(token: re.Match[str]) -> str:
    """Standard JSON for what programs write that isn't quite.

    That is NaN for a missing value, a raw tab or half an emoji in a string, and objects that follow
    each other with no comma.
    """

    def escaped(found: re.Match[str]) -> str:
        if found["control"]:
            return f"\\u{ord(found[0]):04x}"
        return "\\ufffd" if found["half"] else found[0]

    if token["string"]:
        return _IN_A_STRING.sub(escaped, token[0])
    return "null" if token["missing"] else f"{token[0]},"


def _check_nesting(value: Any, deepest: int) -> None:
    level = [value]
    for _ in range(deepest + 1):
        nested = [item for item in level if isinstance(item, dict | list)]
        if not nested:
            return
        level = list(chain(*(item.values() if isinstance(item, dict) else item for item in nested)))
    raise ValueError(TOO_DEEP)


def json_error(error: ValueError, name: object, first_line: int = 1) -> InputError:
    """The error for a text that starts on this line of its file."""
    if not (found := _PLACE.fullmatch(str(error))):
        return InputError(str(error), source=name, row=first_line or None)
    cause = f"this is not valid JSON: {found[1]} at column {found[3]}"
    row = first_line + int(found[2]) - 1
    return InputError(TOO_DEEP if "recursion" in cause else cause, source=name, row=row)


def unpacked(cell: Any) -> Any:
    """The list or object in a table's cell, or else the cell, which may be the user's own text."""
    with suppress(ValueError):
        if isinstance(cell, str) and cell.startswith(("[", "{")):
            return load_json(cell)
    return cell


def is_json_lines(head: str) -> bool:
    """Whether the text starts with a row that has a line to itself."""
    try:
        first = load_json(head.lstrip().partition("\n")[0])
    except ValueError:
        return False
    return _rows_in(first) is None


def json_lines(lines: Iterable[str], table: Table) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(lines, 1):
        if not (table.takes_line and table.takes_line(number, line)) and (line := line.strip()):
            try:
                yield number, load_json(line)
            except ValueError as error:
                table.refuse(json_error(error, table.name, number))


def json_document(lines: Iterable[str], name: str) -> Iterator[tuple[int, Any]]:
    """The items of an array, or objects one after another, as `jq` prints them."""
    try:
        values = load_json("".join(chain(["[\n"], lines, ["]"])), MAX_NESTING + 1)
    except ValueError as error:
        raise json_error(error, name, first_line=0) from None
    each = ([value] if (rows := _rows_in(value)) is None else rows for value in values)
    return enumerate(chain.from_iterable(each), 1)


def _rows_in(value: Any) -> list[Any] | None:
    """The rows of an array or of a wrapper such as {"data": [...]}. None for a single row."""
    if isinstance(value, dict) and value.keys().isdisjoint(("id", "text", "reason", "options")):
        value = next((value[key] for key in _WRAPPERS if key in value), None)
    return value if isinstance(value, list) else None
