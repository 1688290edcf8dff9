"""The options and the pick that each row's text is about, found while the rows stream."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from pragpref.core.choice import Option
from pragpref.core.errors import InputError
from pragpref.core.schema import Schema
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.choices import read_contexts
from pragpref.files.surveys.layouts import Layout, find_layout
from pragpref.files.tables.cells import as_text
from pragpref.files.tables.rows import Row, Table

Context = tuple[Sequence[Option], int | None]
NO_CONTEXT: Context = ((), None)

# Rows are read as choices in blocks, since a table's other rows show how it counts its options.
_BLOCK_ROWS = 10_000


class _Block(Table):
    """Some rows of a table. What a fit would be warned of doesn't concern a parse."""

    def warn(self, cause: str) -> None:
        pass


def with_contexts(
    table: Table, schema: Schema, reading: ReadOptions, *, live: bool
) -> Iterator[tuple[Row, Context]]:
    """Each row with its context. From a `live` source, a row with nested options doesn't wait."""
    reader = OptionReader(schema)
    block: list[Row] = []
    warned = False

    layout_of = lru_cache(maxsize=256)(partial(_layout_of_choices, reader, reading))

    def task_of(row: Row) -> object:
        layout = layout_of(tuple(row.values))
        if not layout or not layout.features:
            return row.number
        parts = layout.parts(row.values)
        return as_text(parts.get("person")).strip(), as_text(parts.get("id")).strip()

    def flushed() -> Iterator[tuple[Row, Context]]:
        nonlocal warned
        contexts: dict[int, Context] = {}
        faults = []
        rows = (row for row in block if layout_of(tuple(row.values)))
        try:
            for found in read_contexts(_Block(None, rows, table.semicolons), reader, reading):
                if isinstance(found, InputError):
                    faults.append(found)
                else:
                    contexts |= dict.fromkeys(found[0], found[1:])
        except InputError as error:
            faults.append(error)
        if faults and not warned:
            warned = True
            table.warn(
                f"a text is read without options that don't fit the schema, as in {faults[0]}"
            )
        yield from ((row, contexts.get(row.number, NO_CONTEXT)) for row in block)
        block.clear()

    for row in table.rows:
        layout = layout_of(tuple(row.values))
        if len(block) >= _BLOCK_ROWS and task_of(row) != task_of(block[-1]):
            yield from flushed()
        if not (layout or block):
            yield row, NO_CONTEXT
            continue
        block.append(row)
        if live and not (layout and (layout.wide or layout.features)):
            yield from flushed()
    yield from flushed()


def _layout_of_choices(
    reader: OptionReader, reading: ReadOptions, columns: tuple[str, ...]
) -> Layout | None:
    try:
        layout = find_layout(columns, reader.name_of, reading)
    except ValueError:
        return None
    nested = "options" in layout.roles or "rejected" in layout.roles
    long = layout.features and {"id", "chosen"} <= layout.roles.keys()
    return layout if nested or layout.wide or long else None
