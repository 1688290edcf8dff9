"""Streaming queries through Ray Data, in order and in bounded memory."""

import logging
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import wait
from contextlib import closing, suppress
from functools import partial
from importlib import import_module
from typing import Any

import pyarrow
import ray
from ray.exceptions import RayError

from pragpref.core.errors import RunStopped
from pragpref.core.query import Query
from pragpref.parsing.engines.distributed.chunks import Chunks
from pragpref.parsing.engines.distributed.cluster import connected
from pragpref.parsing.engines.distributed.job import ChunkResult, Job
from pragpref.parsing.engines.distributed.ray_internals import tables_of
from pragpref.parsing.parser import Parser
from pragpref.parsing.usage import Usage

logger = logging.getLogger(__name__)

# A dataset's length is fixed when it starts and the input's is unknown, so a job is a series of
# datasets of task numbers. Workers idle briefly between two.
_TASKS_PER_WORKER, _MOST_TASKS = 64, 4096
_PATIENCE_SECONDS = 2

_Task = Callable[[pyarrow.Table], pyarrow.Table]


def parse_on_ray(
    queries: Iterable[Query], parser: Parser, address: str | None, workers: int | None
) -> Generator[dict[str, Any], None, None]:
    """Each query's parse as a record, in order. `parser.usage` counts the whole job.

    Raises:
        InputError: Ray cannot be reached, or a worker cannot build the parser.
        RunStopped: The backend can parse nothing, or Ray fails.
    """
    parser.settings.portable()  # Refuses a key in the command line, before Ray logs that.
    with connected(address, workers):
        try:
            yield from _records(iter(queries), parser, workers)
        except RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise RunStopped(f"Ray failed: {cause}. Run the same command again.") from error


def _records(
    queries: Iterator[Query], parser: Parser, workers: int | None
) -> Iterator[dict[str, Any]]:
    job, counted, notes = Job.start(parser), Usage(), list[str]()
    chunks = Chunks(queries, parser.backend.batch_size)

    def count_spending() -> None:
        nonlocal counted
        parser.usage.add((spent := job.spent()).since(counted))
        counted = spent

    try:
        with closing(_results(chunks, job, workers)) as results:
            for result in results:
                parser.usage.add(result.usage)
                count_spending()
                notes = notes or result.notes
                yield from map(pickle.loads, result.records)
                if result.error:
                    raise result.error
        if chunks.error:
            raise chunks.error
    finally:
        with suppress(RayError):  # After Ctrl-C, what unfinished chunks have spent counts too.
            count_spending()
        job.stop()
        ray.kill(chunks.feed)
    for note in notes:
        logger.warning("On one worker: %s", note)


def _results(chunks: Chunks, job: Job, workers: int | None) -> Generator[ChunkResult, None, None]:
    chunks.fill(_cores(workers))
    for _ in range(min(len(chunks), _cores(workers))):  # While this process imports Ray Data.
        ray.remote(_warm_up).remote(job)
    task = partial(_parse_chunk, job, chunks.feed)
    early: dict[int, bytes] = {}
    while chunks:
        length = min(_cores(workers) * _TASKS_PER_WORKER, _MOST_TASKS)
        numbers = range(chunks.first, chunks.first + (len(chunks) if chunks.ended else length))
        for table in tables_of(_dataset(numbers, task, workers)):
            early |= {row["chunk"]: row["result"] for row in table.to_pylist()}
            while chunks.first in early:
                result: ChunkResult = pickle.loads(early.pop(chunks.first))
                chunks.finish(result.seconds)
                chunks.fill(_cores(workers))
                yield result
                if not chunks:
                    return


def _warm_up(job: Job) -> None:
    """On a worker, load what the first chunk needs."""
    import_module("ray.data")
    job.parse([])


def _parse_chunk(job: Job, feed: Any, batch: pyarrow.Table) -> pyarrow.Table:
    """The result is one cell, as Arrow has no type for a bad text or for any schema's parses."""
    reference = feed.take.remote(batch["task"][0].as_py())
    # `ray.get` gives up our core, for which Ray starts one more process. That is wasteful in a
    # short wait, but a long one may be for a dead worker's task, which needs the core.
    wait([reference.future()], _PATIENCE_SECONDS)
    number, chunk = ray.get(reference)
    result = job.parse(pickle.loads(chunk) if chunk else [])
    return pyarrow.table({"chunk": [number], "result": [pickle.dumps(result)]})


def _cores(most: int | None = None) -> int:
    """How many the cluster has now, as nodes come and go."""
    cores = max(1, int(ray.cluster_resources().get("CPU", 1)))
    return min(cores, most or cores)


def _dataset(numbers: range, task: _Task, workers: int | None) -> "ray.data.Dataset":
    from ray import data

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    source = data.from_blocks([pyarrow.table({"task": [number]}) for number in numbers])
    source.context.enable_progress_bars = False
    # A second task waits at each core, which would otherwise idle until Ray Data sent the next.
    source.context.op_resource_reservation_enabled = False
    at_once = workers if workers and workers < _cores() else 2 * _cores()
    # Tasks and not actors: when a node dies, its work goes to whichever worker is left.
    return source.map_batches(
        task,
        batch_size=None,
        batch_format="pyarrow",
        compute=data.TaskPoolStrategy(size=min(at_once, len(numbers))),
    )
