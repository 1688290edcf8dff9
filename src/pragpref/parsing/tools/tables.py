"""Parsing a table: one output row per input row, in order, with its id and its other columns."""

import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import Any

from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.core.schema import fold
from pragpref.files.options import ReadOptions
from pragpref.files.texts import TextRow, read_texts
from pragpref.parsing.engines.local import Engine, in_process
from pragpref.parsing.parser import Parser

_PARSE_COLUMNS = frozenset(Parse.model_fields)


def parse_table(
    source: Any, parser: Parser, *, reading: ReadOptions | None = None, engine: Engine = in_process
) -> Any:
    """Parse the texts of a file, a DataFrame or some rows, and keep their other columns.

    Args:
        source: Rows with a text each. A row that is a choice gives the parser its context.
        parser: What reads them.
        reading: How to read the source, where the defaults don't fit.
        engine: A `RayEngine` to parse on Ray, or a `BatchJob` whose answers to use.

    Returns:
        A row per input row. A pandas or polars DataFrame gives one of its own kind, and anything
        else a list of dicts.

    Raises:
        InputError: The source cannot be read.
        RunStopped: The backend can parse nothing.
    """
    records = list(parse_rows(read_texts(source, reading, parser.schema), parser, engine))
    library = type(source).__module__.partition(".")[0]
    if library == "pandas":
        return sys.modules[library].DataFrame(records, index=source.index)
    if library == "polars":
        return sys.modules[library].DataFrame(records, infer_schema_length=None)
    return records


def parse_rows(
    rows: Iterable[TextRow], parser: Parser, engine: Engine = in_process
) -> Generator[dict[str, Any], None, None]:
    """Each row's columns followed by its parse, lazily."""
    waiting: deque[TextRow] = deque()

    def queries() -> Iterator[Query]:
        for row in rows:
            waiting.append(row)
            yield row.query

    with closing(engine(queries(), parser)) as parses:
        for parse in parses:
            row = waiting.popleft()
            yield {"id": row.id, **_kept_columns(row), **parse}


def _kept_columns(row: TextRow) -> dict[str, Any]:
    """The input's columns. One that a parse has too, such as a survey's `Status`, is renamed."""
    kept = {}
    for name, value in row.columns.items():
        if (folded := fold(name)) in _PARSE_COLUMNS:
            if folded == "id" and (value is None or str(value) == row.id):
                continue
            while name in row.columns or name in kept:
                name = f"input_{name}"
        kept[name] = value
    return kept
