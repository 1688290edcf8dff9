"""Adding parses to a batch of a user's own dataset."""

import pickle
from typing import Any

import pyarrow as pa

from pragpref.core.schema import Schema
from pragpref.files.options import ReadOptions
from pragpref.files.texts import read_texts
from pragpref.parsing.engines.distributed.job import Job
from pragpref.parsing.engines.distributed.ray_internals import as_arrow

_WORDS = [(name, pa.string()) for name in ("feature", "stance", "strength", "quote", "value")]
_MENTION = pa.struct(
    [*_WORDS, ("amount", pa.float64()), ("start", pa.int32()), ("end", pa.int32())]
)


def parse_batch(job: Job, reading: ReadOptions | None, batch: Any) -> pa.Table:
    """The batch, in any of Ray's formats, followed by the columns of its parses."""
    table = as_arrow(batch)
    queries = (row.query for row in read_texts(table.to_pylist(), reading, job.schema))
    result = job.parse(list(queries))
    if result.error:
        raise result.error
    records = list(map(pickle.loads, result.records))
    parses = pa.Table.from_pylist(records, _columns(job.schema))
    names = []
    for name in table.column_names:
        if name in parses.column_names:
            while name in table.column_names:
                name = f"input_{name}"
        names.append(name)
    return pa.table([*table.columns, *parses.columns], [*names, *parses.column_names])


def _columns(schema: Schema) -> pa.Schema:
    """Given and not inferred, so that a batch with no mention or no failure has the same types."""
    return pa.schema(
        {
            "status": pa.string(),
            "backend": pa.string(),
            "mask": pa.list_(pa.int8()),
            "mentions": pa.list_(_MENTION),
            "confidence": pa.struct([(name, pa.float64()) for name in schema.names]),
            "error": pa.string(),
        }
    )
