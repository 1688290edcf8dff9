"""A first schema, from the columns of a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, explain, shown
from pragpref.core.garbage import without_gc
from pragpref.core.schema import Schema
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.ambiguities import warn_of_outcomes
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.choices import choices_in
from pragpref.files.surveys.draft_survey import draft_survey
from pragpref.files.surveys.features import Cells, draft_facts, draft_features
from pragpref.files.surveys.gathering import sheet_of, split_nested
from pragpref.files.surveys.layouts import Answer
from pragpref.files.surveys.roles.drafted import draft_roles
from pragpref.files.surveys.roles.hints import hints_at
from pragpref.files.surveys.sheet import Sheet
from pragpref.files.tables.columns import (
    find_roles,
    listed,
)
from pragpref.files.tables.rows import Source, open_table
from pragpref.files.tables.table import Table

_NO_OPTIONS = (
    "no columns show which options were offered together; if your survey tool keeps the design in "
    "another file, join the two, or else see --id-column and --rename"
)


class Draft(NamedTuple):
    """A drafted schema, and the choices that it reads. A list of options has none."""

    schema: Schema
    choices: list[Choice]


def draft_schema(source: Source, reading: ReadOptions | None = None) -> Schema:
    """Draft a schema from a table's structure, and warn of what it had to guess.

    Args:
        source: Choices in any format and layout, or a list of options with a row each.
        reading: How to read the source, where the defaults don't fit.

    Returns:
        The features and facts and, for a wide or a long table, each column's role in `survey`.

    Raises:
        InputError: The source can't be read, has no features, or can be read in several ways.
            The message then names the flag that decides.
    """
    return draft(source, reading).schema


@without_gc()
def draft(source: Source, reading: ReadOptions | None = None) -> Draft:
    """As `draft_schema`, with the choices."""
    reading = reading or ReadOptions()
    table = open_table(source, reading, otherwise="csv", repeats=True)
    rows = list(table.rows)
    nested, flat = split_nested(rows, reading, lambda _: None)
    sheet = sheet_of(flat, table) if flat and not nested else Sheet([])
    options: list[Mapping[str, Any]] = []
    try:
        if found := draft_roles(sheet, reading) if sheet.rows else None:
            content = draft_survey(found, table)
        else:
            options = _nested_options(nested) if nested else _listed_options(sheet, table, reading)
            features, exclusive = draft_features(_by_column(options), {}, table)
            given = [each for a in nested if isinstance(each := a.parts.get("facts"), Mapping)]
            facts = list(draft_facts(_by_column(given)).values())
            content = {"features": features, "exclusive": exclusive, "facts": facts}
        if not content["features"]:
            headers = dict.fromkeys(chain.from_iterable(row.values for row in rows))
            raise ValueError(f"found no features among the columns {listed(headers) or '(none)'}")
        name = Path(table.name).stem if table.name and source != "-" else "options"
        schema = Schema(name=name, **content)
    except ValueError as error:
        raise InputError(explain(error), source=table.name) from None
    choices: list[Choice] = []
    if found or nested:
        lenient = reading.model_copy(update={"skip_invalid": True})
        choices, faults = choices_in(replace(table, rows=iter(rows)), schema, lenient)
        fault = str(faults[0]).removeprefix(f"{table.name}, ") if faults else None
        warn_of_outcomes(choices, schema, table)
    else:
        fault = _first_fault(options, schema)
    if fault:
        table.warn(f"some values don't fit the draft (see --skip-invalid), such as: {fault}")
    return Draft(schema, choices)


def _nested_options(answers: Iterable[Answer]) -> list[Mapping[str, Any]]:
    lists = (answer.options for answer in answers if isinstance(answer.options, list))
    return [option for option in chain.from_iterable(lists) if isinstance(option, Mapping)]


def _listed_options(sheet: Sheet, table: Table, reading: ReadOptions) -> list[Mapping[str, Any]]:
    roles = find_roles(sheet.headers, reading)
    asked = [header for header in sheet.headers if hints_at(header, "answer", "person")]
    asked = [roles["chosen"]] if "chosen" in roles else asked
    if table.repeated:
        raise ValueError(
            f"more than one column is named {listed(table.repeated)}, and {_NO_OPTIONS}"
        )
    if asked:
        table.warn(
            f"read as a list of options: {shown(asked[0])} suggests answers, but {_NO_OPTIONS}"
        )
    headers = [header for header in sheet.headers if header not in roles.values()]
    return [{header: row.values[header] for header in headers} for row in sheet.rows]


def _by_column(objects: Sequence[Mapping[str, Any]]) -> Cells:
    keys = dict.fromkeys(chain.from_iterable(objects))
    return {key: [each.get(key) for each in objects] for key in keys}


def _first_fault(options: Iterable[Mapping[str, Any]], schema: Schema) -> str | None:
    reader = OptionReader(schema)
    try:
        for option in options:
            reader.read(option)
    except ValueError as error:
        return str(error)
    return None
