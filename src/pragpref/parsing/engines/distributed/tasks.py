"""What a worker does with a chunk."""

import copy
import pickle
import time
from concurrent.futures import wait
from contextlib import closing, suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import pyarrow
import ray

from pragpref.core.errors import PragprefError
from pragpref.core.garbage import without_gc
from pragpref.core.query import Query
from pragpref.parsing.engines.distributed.job import Job
from pragpref.parsing.usage import Usage

_PATIENCE_SECONDS = 2


@dataclass
class Outcome:
    """What a worker made of a chunk. An `error` stops the run after the `records` before it.

    Each record is pickled by itself, so that neither side ever holds thousands as objects.
    """

    records: list[bytes] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    notes: list[str] = field(default_factory=list)
    error: PragprefError | None = None
    seconds: float = 0.0


@without_gc()
def warm_up(job: Job) -> None:
    """Load what the first chunk needs."""
    import_module("ray.data")
    with suppress(PragprefError):  # That chunk will report it.
        job.parser()


def parse_chunk(job: Job, feed: Any, batch: pyarrow.Table) -> pyarrow.Table:
    """The outcome is one cell, as Arrow has no type for a bad text or for any schema's parses."""
    number, queries = _taken(feed, batch["task"][0].as_py())
    return pyarrow.table({"chunk": [number], "outcome": [pickle.dumps(_parsed(job, queries))]})


def _taken(feed: Any, task: int) -> tuple[int, list[str | Query]]:
    reference = feed.take.remote(task)
    # `ray.get` gives up our core, for which Ray starts one more process. That is wasteful in a
    # short wait, but a long one may be for a dead worker's task, which needs the core.
    wait([reference.future()], _PATIENCE_SECONDS)
    number, chunk = ray.get(reference)
    return number, pickle.loads(chunk) if chunk else []


@without_gc()
def _parsed(job: Job, queries: list[str | Query]) -> Outcome:
    outcome = Outcome()
    try:
        parser = job.parser()
        before, start, failures = copy.copy(parser.usage), time.perf_counter(), 0
        try:
            with closing(parser.backend.stream(parser.prepare(queries))) as parses:
                for parse in parses:
                    outcome.records.append(pickle.dumps(parse.to_record()))
                    failures += parse.status == "failed"
        finally:
            outcome.usage = parser.usage.since(before)
            outcome.usage.rows, outcome.usage.failures = len(outcome.records), failures
        outcome.notes, outcome.seconds = parser.backend.notes(), time.perf_counter() - start
    except PragprefError as error:
        outcome.error = error
    return outcome
