"""The input of `parse`: one text for every row."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from pragpref.core.choice import Option
from pragpref.core.errors import InputError, listed, shown
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.contexts import NO_CONTEXT, Context, ContextReader
from pragpref.files.tables.cells import as_text
from pragpref.files.tables.columns import find_column, find_roles
from pragpref.files.tables.rows import Source, open_table
from pragpref.files.tables.table import Row


class TextRow(NamedTuple):
    """`columns` is the whole input row, its id and text included."""

    number: int
    id: str
    text: str
    columns: dict[str, Any]
    options: Sequence[Option] = ()
    chosen: int | None = None
    labels: Sequence[str] = ()

    @property
    def query(self) -> Query:
        return Query(self.text, self.options, self.chosen, self.labels)


def read_texts(
    source: Source, options: ReadOptions | None = None, schema: Schema | None = None
) -> Iterator[TextRow]:
    """Stream a source's texts, one for each of its rows.

    Args:
        source: A path, "-" for standard input, a DataFrame, or an iterable of texts or mappings.
        options: How to read it, where the defaults don't fit.
        schema: With it, a row of a choice also gets that choice's options and pick. Where those
            don't fit the schema they are left out, with one warning.

    Returns:
        The rows, lazily. A missing text is "", and a missing id is the row's position.

    Raises:
        InputError: The source can't be read, or has no column of texts.
    """
    options = options or ReadOptions()
    reasons = (
        (schema.survey.having("reason") or schema.survey.having("statement"))
        if schema and schema.survey
        else []
    )
    table = open_table(source, options, repeats=len(reasons) > 1)
    reasons = [found for header in reasons if (found := find_column(header, table.peek(bool)))]
    if reasons and not options.text_column:
        options = options.model_copy(update={"text_column": reasons[0]})
        if others := listed(reasons[1:]):
            table.warn(
                f"reading {shown(reasons[0])}, and not {others} (see --text-column); "
                "`fit` parses them all by itself"
            )
    columns = table.peek(partial(_text_column, options=options))
    # A file of choices need not have a reason in its first rows.
    if columns and not _text_column(columns, options) and "options" not in columns:
        if len(columns) > 1 or "id" in find_roles(columns, options):
            raise InputError(
                f"no column holds the texts; name one of {listed(columns)} with --text-column, "
                "or give --input-format lines",
                source=table.name,
            )
        table.warn(f"{shown(columns[0])} is read as a header, not a text (see --input-format)")
        options = options.model_copy(update={"text_column": columns[0]})
    if schema is None:
        return _texts(((row, NO_CONTEXT) for row in table.rows), options)
    live = isinstance(source, Iterator) or (isinstance(source, str) and source == "-")
    contexts = ContextReader(table, schema, options, _text_column(columns, options))
    return _texts(contexts.rows(live=live), options)


def _text_column(columns: Sequence[str], options: ReadOptions) -> str | None:
    is_choice = "options" in columns and "reason" in columns
    text = None if options.text_column or is_choice else find_column("text", columns)
    return text or find_roles(columns, options).get("reason")


def _texts(rows: Iterable[tuple[Row, Context]], options: ReadOptions) -> Iterator[TextRow]:
    @lru_cache(maxsize=256)
    def id_and_text(columns: tuple[str, ...]) -> tuple[str | None, str | None]:
        return find_roles(columns, options).get("id"), _text_column(columns, options)

    for position, ((number, values), context) in enumerate(rows, 1):
        name, text = (as_text(values[key]) if key else "" for key in id_and_text(tuple(values)))
        if context is not NO_CONTEXT:  # As `read_choices` has it, so that both ask one query.
            text = text.replace("\r\n", "\n") if text.strip() else ""
        yield TextRow(number, name.strip() or str(position), text, values, *context)
