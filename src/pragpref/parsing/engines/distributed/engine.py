"""Streaming queries through Ray Data, in order and in bounded memory."""

import logging
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from typing import Any

import pyarrow
import ray
from ray.exceptions import RayError

from pragpref.core.errors import RunStopped
from pragpref.core.query import Query
from pragpref.parsing.engines.distributed.chunks import Chunks
from pragpref.parsing.engines.distributed.cluster import connected
from pragpref.parsing.engines.distributed.job import Job
from pragpref.parsing.engines.distributed.tasks import Outcome, parse_chunk, warm_up
from pragpref.parsing.parser import Parser
from pragpref.parsing.usage import Usage

logger = logging.getLogger(__name__)

# A dataset's length is fixed when it starts and the input's is unknown, so a job is a series of
# datasets of task numbers. Workers idle briefly between two.
_TASKS_PER_WORKER, _MOST_TASKS = 64, 4096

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
        with closing(_outcomes(chunks, job, workers)) as outcomes:
            for outcome in outcomes:
                parser.usage.add(outcome.usage)
                count_spending()
                notes = notes or outcome.notes
                yield from map(pickle.loads, outcome.records)
                if outcome.error:
                    raise outcome.error
        if chunks.error:
            raise chunks.error
    finally:
        with suppress(RayError):  # After Ctrl-C, what unfinished chunks have spent counts too.
            count_spending()
        job.stop()
        ray.kill(chunks.feed)
    for note in notes:
        logger.warning("On one worker: %s", note)


def _outcomes(chunks: Chunks, job: Job, workers: int | None) -> Generator[Outcome, None, None]:
    chunks.fill(_cores(workers))
    for _ in range(min(len(chunks), _cores(workers))):  # While this process imports Ray Data.
        ray.remote(warm_up).remote(job)
    task = partial(parse_chunk, job, chunks.feed)
    early: dict[int, bytes] = {}
    while chunks:
        length = min(_cores(workers) * _TASKS_PER_WORKER, _MOST_TASKS)
        numbers = range(chunks.first, chunks.first + (len(chunks) if chunks.ended else length))
        # Left early, `iter_batches` has threads that call Ray after its shutdown, which aborts.
        for bundle in _dataset(numbers, task, workers).iter_internal_ref_bundles():
            rows = pyarrow.concat_tables(ray.get(bundle.block_refs)).to_pylist()
            early |= {row["chunk"]: row["outcome"] for row in rows}
            while chunks.first in early:
                outcome: Outcome = pickle.loads(early.pop(chunks.first))
                chunks.finish(outcome.seconds)
                chunks.fill(_cores(workers))
                yield outcome
                if not chunks:
                    return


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
