"""A first schema, from the columns of a file."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from pragpref.core.errors import InputError, explain
from pragpref.core.limits import MAX_CATEGORY_VALUES
from pragpref.core.schema import Feature, Schema
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.layouts import Layout, one_row_answer
from pragpref.files.tables.cells import as_boolean, as_text, is_blank, is_missing, value_key
from pragpref.files.tables.columns import (
    find_comparisons,
    find_roles,
    find_wide,
    listed,
    unit_of,
    words_of,
)
from pragpref.files.tables.numbers import CURRENCIES, as_quantity, unit_key
from pragpref.files.tables.rows import Row, Source, open_table

_BOOKKEEPING = re.compile(
    r"(.+_)?(id|uuid|timestamp|date|email|url|ip_address)|(created|updated|submitted|\w+ed)_at"
    r"|(start|end|response|completion)_time|time_taken|name|title|label|description|notes?"
    r"|index|row|unnamed_\d+|column_\d+|backend|error|confidence"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}")
_LONGEST_VALUE = 60
_FEW_VALUES = 20


def draft_schema(source: Source, reading: ReadOptions | None = None) -> Schema:
    """Draft a schema from choices in any layout, or from a list of options with a row each."""
    reading = reading or ReadOptions()
    table = open_table(source, reading, otherwise="csv")
    rows = list(table.rows)
    headers = list(dict.fromkeys(chain.from_iterable(row.values for row in rows)))
    try:
        found = list(_options(rows, headers, reading))
        columns = list(dict.fromkeys(chain.from_iterable(found)))
        cells = {column: [option.get(column) for option in found] for column in columns}
        features = {c: feature for c in columns if (feature := _feature(c, cells[c]))}
        if not features:
            raise ValueError(f"found no features among the columns {listed(headers) or '(none)'}")
        booleans = {f.name: cells[c] for c, f in features.items() if f.type == "boolean"}
        schema = Schema(
            name=Path(table.name).stem if table.name and source != "-" else "options",
            features=tuple(features.values()),
            exclusive=dict(_one_hot_groups(booleans)),
        )
    except ValueError as error:
        raise InputError(explain(error), source=table.name) from None
    if left_out := [column for column in columns if column not in features]:
        table.warn(f"left out as ids, dates or free text: {listed(left_out)}")
    try:
        reader = OptionReader(schema)
        for option in found:
            reader.read(option)
    except ValueError as error:
        table.warn(f"some values don't fit the draft (see --skip-invalid), such as: {error}")
    return schema


def _options(
    rows: list[Row], headers: list[str], options: ReadOptions
) -> Iterator[Mapping[str, Any]]:
    """Every option in the file, with the columns that may describe it."""
    roles = find_roles(headers, options)
    wide = _wide_columns(rows, headers, roles)
    layout = Layout(roles, wide, {}, {})
    known = {words_of(header): header for header in headers}
    others = {*roles.values(), *find_comparisons(headers, known.get).values()}
    described = [header for header in headers if header not in others]
    for number, values in rows:
        row = Row(number, dict.fromkeys(headers) | values)
        answer = one_row_answer(row, layout.parts(row.values), layout)
        if answer is None:
            yield {header: row.values[header] for header in described}
        elif isinstance(answer.options, list):
            yield from (option for option in answer.options if isinstance(option, Mapping))


def _wide_columns(
    rows: list[Row], headers: list[str], roles: dict[str, str]
) -> dict[str, dict[str, str]]:
    """As `find_wide`, with the features that every option has, named with their units."""
    sides = find_wide(headers, lambda name: name)
    first = next(iter(sides.values()), {})
    shared = [name for name in first if all(name in side for side in sides.values())]
    identity = [roles[role] for role in ("person", "id") if role in roles]
    ids = Counter(tuple(as_text(row.values.get(column)) for column in identity) for row in rows)
    row_per_option = "id" in roles and min(ids.values()) > 1
    plain_list = roles.keys().isdisjoint({"chosen", "reason"}) and "rejected" not in sides
    # A lone stem, as in x1 and x2 or vitamin_a and vitamin_c, needs more to make a table wide.
    if not shared or (len(shared) == 1 and (row_per_option or plain_list)):
        return {}
    units = {name: unit_of(first[name]) for name in shared}
    named = {
        f"{name} ({unit})" if unit and words_of(unit) != name else name: name
        for name, unit in units.items()
    }
    return {
        label: {key: side[name] for key, name in named.items()} for label, side in sides.items()
    }


def _feature(column: str, cells: Sequence[Any]) -> Feature | None:
    """The feature that a column's cells suggest. None for ids, dates and free text."""
    name = words_of(column)
    if _BOOKKEEPING.fullmatch(name) or any(isinstance(cell, list | dict) for cell in cells):
        return None
    texts = list(dict.fromkeys(as_text(cell).strip() for cell in cells if not is_blank(cell)))
    given = [text for text in texts if not is_missing(text)]
    if not given or all(map(_DATE.match, given)):
        return None
    counts = re.match(r"(number|num|n|count)_|.+_count$", name)
    if all(as_boolean(text) is not None for text in given) and not counts:
        return Feature(name=name, type="boolean")
    quantities = [quantity for quantity in map(as_quantity, given) if quantity]
    units = {unit_key(quantity.unit): quantity.unit for quantity in quantities if quantity.unit}
    # A stray "about 3" among many numbers is a cell to mend, not a category.
    mostly_numbers = len(quantities) >= 0.85 * len(given)
    if mostly_numbers and len(units) <= 1:
        unit = units.popitem()[1] if units else unit_of(column)
        return Feature(name=name, type="number", unit=unit and CURRENCIES.get(unit, unit))
    # "None" is often a real value, as in `parking: none`.
    spellings = [text for text in texts if not is_missing(text) or text.lower() == "none"]
    values = list({value_key(text): text for text in reversed(spellings)}.values())
    if (
        len(values) > min(MAX_CATEGORY_VALUES, max(_FEW_VALUES, len(cells) // 2))
        or max(map(len, values)) > _LONGEST_VALUE
    ):
        return None
    return Feature(name=name, type="category", values=tuple(sorted(values, key=value_key)))


def _one_hot_groups(booleans: dict[str, list[Any]]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Runs of neighbouring booleans of which exactly one is true in every option."""
    names = list(booleans)
    start = 0
    while start < len(names):
        count = len(booleans[names[start]])
        covered: set[int] = set()
        members: list[str] = []
        for name in names[start:]:
            true = {n for n, cell in enumerate(booleans[name]) if as_boolean(cell)}
            if not true or true & covered:
                break
            covered |= true
            members.append(name)
        stems = {name.rpartition("_")[0] for name in members}
        stem = stems.pop() if len(stems) == 1 else ""
        # In a handful of options, unrelated booleans may complement each other by chance.
        if len(members) > 1 and len(covered) == count and (stem or count >= 12):
            yield stem or f"{members[0]}_group", tuple(members)
            start += len(members)
        else:
            start += 1
