"""Streaming queries through Ray Data, in order and in bounded memory."""

import copy
import logging
import pickle
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

import pyarrow
import ray
from ray.exceptions import RayError

from pragpref.core.errors import PragprefError, RunStopped
from pragpref.core.query import Query
from pragpref.parsing.engines.distributed.cluster import connected
from pragpref.parsing.engines.distributed.job import Job
from pragpref.parsing.parser import Parser
from pragpref.parsing.usage import Usage

logger = logging.getLogger(__name__)

# The driver reads the input, since only it has the file, and hands it over as a series of datasets.
# Workers idle briefly between two, so each is as long as the driver's memory comfortably allows.
_CHUNKS_PER_WORKER, _MOST_CHUNKS = 24, 512


@dataclass
class _Outcome:
    """What a worker made of a chunk. An `error` stops the run after the `records` before it."""

    records: list[dict[str, Any]] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    notes: list[str] = field(default_factory=list)
    error: PragprefError | None = None


def parse_on_ray(
    queries: Iterable[Query], parser: Parser, address: str | None, workers: int | None
) -> Generator[dict[str, Any], None, None]:
    """Each query's parse as a record, in order. `parser.usage` counts the whole job.

    Raises:
        InputError: Ray cannot be reached, or a worker cannot build the parser.
        RunStopped: The backend can parse nothing, or Ray fails.
    """
    parser.settings.portable()  # Refuses a key in the command line, before Ray logs that.
    # A multiple of the backend's batch, so that its batches are those of one process.
    chunks = _chunks(iter(queries), 2 * parser.backend.batch_size)
    with connected(address, workers):
        try:
            yield from _records(chunks, parser, workers)
        except RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise RunStopped(f"Ray failed: {cause}. Run the same command again.") from error


def _records(
    chunks: Iterator[pyarrow.Table], parser: Parser, workers: int | None
) -> Iterator[dict[str, Any]]:
    job, counted, notes = Job.start(parser), Usage(), list[str]()

    def count_spending() -> None:
        nonlocal counted
        parser.usage.add((spent := job.spent()).since(counted))
        counted = spent

    try:
        with closing(_outcomes(chunks, job, workers)) as outcomes:
            for outcome in outcomes:
                parser.usage.add(outcome.usage)
                count_spending()
                notes = notes or outcome.notes
                yield from outcome.records
                if outcome.error:
                    raise outcome.error
    finally:
        job.stop()
    for note in notes:
        logger.warning("On one worker: %s", note)


def _outcomes(
    chunks: Iterator[pyarrow.Table], job: Job, workers: int | None
) -> Generator[_Outcome, None, None]:
    def missing(window: list[pyarrow.Table]) -> int:
        cores = workers or max(1, int(ray.cluster_resources().get("CPU", 1)))
        return max(0, min(cores * _CHUNKS_PER_WORKER, _MOST_CHUNKS) - len(window))

    upcoming: list[pyarrow.Table] = []
    while window := upcoming + list(islice(chunks, missing(upcoming))):
        upcoming = []
        batches = _dataset(window, job, workers).iter_batches(
            batch_size=None, batch_format="pyarrow", prefetch_batches=0
        )
        for batch in batches:
            for cell in batch["outcome"]:
                yield pickle.loads(cell.as_py())
                upcoming += islice(chunks, 1)  # Read while the workers are busy.


def _dataset(window: list[pyarrow.Table], job: Job, workers: int | None) -> "ray.data.Dataset":
    from ray import data

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    source = data.from_blocks(window)
    source.context.execution_options.preserve_order = True
    source.context.enable_progress_bars = False
    # Tasks and not actors: when a node dies, its work goes to whichever worker is left.
    return source.map_batches(
        partial(_parse_chunk, job),
        batch_size=None,
        batch_format="pyarrow",
        compute=data.TaskPoolStrategy(size=workers),
    )


def _chunks(queries: Iterator[Query], size: int) -> Iterator[pyarrow.Table]:
    """Each chunk is one cell, as Arrow has no type for a bad text or for any schema's options."""
    while chunk := [
        q if q.options or q.chosen is not None else q.text for q in islice(queries, size)
    ]:
        yield pyarrow.table({"queries": [pickle.dumps(chunk)]})


def _parse_chunk(job: Job, batch: pyarrow.Table) -> pyarrow.Table:
    outcomes = (_parsed(job, pickle.loads(cell.as_py())) for cell in batch["queries"])
    return pyarrow.table({"outcome": [pickle.dumps(each) for each in outcomes]})


def _parsed(job: Job, queries: list[str | Query]) -> _Outcome:
    outcome = _Outcome()
    try:
        parser = job.parser()
        before = copy.copy(parser.usage)
        try:
            with closing(parser.backend.stream(parser.prepare(queries))) as parses:
                for parse in parses:
                    outcome.records.append(parse.to_record())
        finally:
            outcome.usage = parser.usage.since(before)
            outcome.usage.rows = len(outcome.records)
            outcome.usage.failures = sum(each["status"] == "failed" for each in outcome.records)
        outcome.notes = parser.backend.notes()
    except PragprefError as error:
        outcome.error = error
    return outcome
