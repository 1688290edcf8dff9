"""Reading a list of options, such as products to rank."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from pragpref.core.choice import Option
from pragpref.core.errors import InputError
from pragpref.core.schema import Schema
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.attributes import OptionReader, numbers_of
from pragpref.files.tables.cells import as_text
from pragpref.files.tables.columns import find_column
from pragpref.files.tables.rows import Source, open_table

_NAME_COLUMNS = ("name", "product", "label", "title", "option", "alternative", "alt", "id")


class NamedOption(NamedTuple):
    """`name` is None where the file gives none."""

    name: str | None
    option: Option


def read_named_options(
    source: Source, schema: Schema, options: ReadOptions | None = None
) -> list[NamedOption]:
    """Read a list of options, such as products, with a row each.

    Args:
        source: A path, "-" for standard input, a DataFrame, or mappings.
        schema: The features, each of which needs a column. Other columns are left out.
        options: How to read the source. Its `id_column` is the column of names, which is otherwise
            one such as `name` or `product`, or the first whose texts all differ.

    Returns:
        Each option with its name. The name also serves for a category that has no column, if it
        is one of its values, as `train` is for a constant per alternative.

    Raises:
        InputError: The source can't be read, or a row doesn't fit the schema.
    """
    options = options or ReadOptions()
    table = open_table(source, options, otherwise="csv")
    rows = list(table.rows)
    reader = OptionReader(schema)
    reader.numbers = numbers_of((row.values for row in rows), reader, table, options)
    headers = list(dict.fromkeys(chain.from_iterable(row.values for row in rows)))
    column = _name_column([row.values for row in rows], headers, reader, options)
    given = set(map(reader.name_of, headers))
    absent = [feature for feature in schema.features if feature.name not in given]
    found = []
    for number, values in rows:
        name = as_text(values.get(column or "")).strip()
        constants = {feature.name: name for feature in absent if feature.find_value(name)}
        try:
            found.append(NamedOption(name or None, reader.read(values | constants)))
        except ValueError as error:
            raise InputError(str(error), source=table.name, row=number) from None
    return found


def _name_column(
    rows: Sequence[Mapping[str, Any]],
    headers: list[str],
    reader: OptionReader,
    options: ReadOptions,
) -> str | None:
    if options.id_column:
        return find_column(options.id_column, headers)

    def has_names(header: str) -> bool:
        texts = {as_text(row.get(header)).strip() for row in rows}
        return len(texts) == len(rows) and all(any(map(str.isalpha, text)) for text in texts)

    others = [header for header in headers if not reader.name_of(header)]
    usual = (find_column(name, others) for name in _NAME_COLUMNS)
    features = (h for name in _NAME_COLUMNS if (h := find_column(name, headers)) and has_names(h))
    return next(chain(filter(None, usual), filter(has_names, others), features), None)
