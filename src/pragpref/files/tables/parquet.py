"""Parquet files, which are measured before they are unpacked, and written with typed columns."""

import io
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pragpref.core.errors import InputError
from pragpref.core.limits import MAX_PARQUET_ROWS, MAX_PARQUET_VALUES, MAX_UNPACKED_BYTES
from pragpref.files.tables.cells import JSON_COLUMNS, as_text

if TYPE_CHECKING:
    import polars

_LARGEST_INTEGER = 2**63


def read_parquet(content: bytes, name: str) -> "polars.DataFrame":
    import polars
    from pyarrow import ArrowException, parquet

    megabytes = math.ceil(len(content) / 1e6)

    def check(amount: int, limit: int, what: str) -> None:
        if amount > limit * megabytes:
            cause = (
                f"it unpacks to {amount:,} {what}, and the limit is {limit:,} for each megabyte "
                "of the file; save it as CSV or JSON Lines"
            )
            raise InputError(cause, source=name)

    unreadable = ArrowException, OSError, polars.exceptions.PolarsError
    try:
        # Only pyarrow shows the footer, which has each column's size before any is unpacked.
        footer = parquet.read_metadata(io.BytesIO(content))
        groups = map(footer.row_group, range(footer.num_row_groups))
        chunks = [group.column(at) for group in groups for at in range(group.num_columns)]
        check(footer.num_rows, MAX_PARQUET_ROWS, "rows")
        check(sum(chunk.num_values for chunk in chunks), MAX_PARQUET_VALUES, "values")
        check(sum(chunk.total_uncompressed_size for chunk in chunks), MAX_UNPACKED_BYTES, "bytes")
        frame = polars.read_parquet(content)
    except (*unreadable, polars.exceptions.PanicException):
        raise InputError("this is not a readable Parquet file", source=name) from None
    # A text that is stored once may fill many cells, each of which gets a copy in Python.
    check(sum(map(_text_bytes, frame)), MAX_UNPACKED_BYTES, "bytes")
    return frame


def _text_bytes(column: "polars.Series") -> int:
    import polars

    if isinstance(column.dtype, polars.Struct):
        return sum(map(_text_bytes, column.struct.unnest()))
    if column.dtype.is_nested():
        return _text_bytes(column.explode())
    if isinstance(column.dtype, polars.String | polars.Categorical | polars.Enum | polars.Binary):
        texts = column if column.dtype == polars.Binary else column.cast(polars.String)
        return int(texts.cast(polars.Binary).bin.size().cast(polars.Int64).sum())
    return 0


def write_parquet(
    rows: Iterable[Mapping[str, Any]], path: Path, columns: Sequence[str], like: object
) -> int:
    """A column has its type in the Parquet file `like`, or else that of its values."""
    import polars

    types: Mapping[str, Any] = {}
    if isinstance(like, str | os.PathLike) and Path(like).is_file():
        with suppress(polars.exceptions.PolarsError, OSError), Path(like).open("rb") as file:
            types = polars.read_parquet_schema(file) if file.peek(4)[:4] == b"PAR1" else {}
    records = list(rows)
    names = dict.fromkeys([*columns, *(key for record in records for key in record)])
    series = [
        _series(as_text(name), [record.get(name) for record in records], types) for name in names
    ]
    content = io.BytesIO()
    polars.DataFrame(series).write_parquet(content)
    path.write_bytes(content.getvalue())
    return len(records)


def _series(name: str, cells: list[Any], types: Mapping[str, Any]) -> "polars.Series":
    import polars

    cells = [cell.tolist() if hasattr(cell, "tolist") else cell for cell in cells]
    cells = [None if isinstance(c, float) and not math.isfinite(c) else c for c in cells]
    texts = [None if cell is None else as_text(cell) for cell in cells]
    kinds = set(map(type, cells)) - {type(None)}
    declared = types.get(name, types.get(name.removeprefix("input_")))
    faults = TypeError, ValueError, OverflowError, polars.exceptions.PolarsError
    if declared is not None:
        with suppress(*faults):
            # An id has become text on its way.
            typed = polars.Series(name, cells, None if kinds == {str} else declared).cast(declared)
            if [None if cell is None else as_text(cell) for cell in typed.to_list()] == texts:
                return typed
    huge = int in kinds and any(type(c) is int and abs(c) >= _LARGEST_INTEGER for c in cells)
    if kinds == {int, float} and not huge:
        return polars.Series(name, cells, polars.Float64)
    ours = name in JSON_COLUMNS and not kinds.isdisjoint({list, dict})
    if len(kinds) == 1 and kinds != {str} and not (huge or ours):
        with suppress(*faults):
            typed = polars.Series(name, cells)
            if typed.dtype != polars.Object and typed.to_list() == cells:
                return typed
    return polars.Series(name, texts, polars.String)
