"""Streaming queries through Ray Data, in order and in bounded memory.

Only the driver has the input, and a dataset's length is fixed when it starts. So a job is a series
of datasets, each of which starts while the last chunks of the one before keep the workers busy.
"""

import logging
import math
import pickle
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from itertools import chain, islice, repeat
from typing import Any

import pyarrow
import ray
from ray.exceptions import RayError

from pragpref.core.errors import PragprefError, RunStopped
from pragpref.core.query import Query
from pragpref.parsing.engines.distributed.cluster import connected
from pragpref.parsing.engines.distributed.job import ChunkResult, Job
from pragpref.parsing.engines.distributed.ray_internals import tables_of
from pragpref.parsing.parser import Parser

logger = logging.getLogger(__name__)

# These count the backend's batches. A chunk is one task's rows.
_BATCHES_PER_WORKER, _MOST_BATCHES, _BATCHES_PER_CHUNK = 40, 1024, 4


def parse_on_ray(
    queries: Iterable[Query], parser: Parser, address: str | None, workers: int | None
) -> Generator[dict[str, Any], None, None]:
    """Each query's parse as a record, in order. `parser.usage` counts the whole job.

    Raises:
        InputError: Ray cannot be reached, or a worker cannot build the parser.
        RunStopped: The backend can parse nothing, or Ray fails.
    """
    parser.settings.portable()  # Refuses a key in the command line, before Ray logs that.
    notes: list[str] = []
    try:
        with connected(address, workers), ExitStack() as stack:
            job = Job(parser)
            stack.callback(lambda: parser.usage.add(job.stop()))
            for result in _results(iter(queries), job, parser.backend.batch_size, workers, stack):
                parser.usage.add(result.usage)
                notes = notes or result.notes
                yield from map(pickle.loads, result.records)
                if result.error:
                    raise result.error
    except RayError as error:
        cause = str(error).strip().splitlines()[-1]
        raise RunStopped(f"Ray failed: {cause}. Run the same command again.") from error
    for note in notes:
        logger.warning("On one worker: %s", note)


def _results(
    queries: Iterator[Query], job: Job, batch_size: int, workers: int | None, at_exit: ExitStack
) -> Iterator[ChunkResult]:
    pending: deque[Iterator[ChunkResult]] = deque()  # For each chunk, its dataset's results.
    at_exit.callback(pending.clear)  # That ends the datasets, which must not outlive Ray.
    error, ended = None, False
    while not ended:
        batches: list[list[str | Query]] = []
        most = min(_cores(workers) * _BATCHES_PER_WORKER, _MOST_BATCHES)
        try:
            while len(batches) < most and (batch := list(islice(queries, batch_size))):
                batches.append([q if q.options or q.chosen is not None else q.text for q in batch])
        except PragprefError as fault:
            error = fault  # As in one process, it comes after the batches before it.
        ended, limited = len(batches) < most, _cores(workers) < _cores()
        # A second task waits at each core, which would otherwise idle until Ray Data sent the next.
        at_once = _cores(workers) * (1 if limited else 2)
        if chunks := _chunks(batches, at_once):
            pending += repeat(_started(chunks, job, at_once), len(chunks))
        while len(pending) > (0 if ended or limited else at_once):
            yield next(pending.popleft())
    if error:
        raise error


def _chunks(batches: list[list[Any]], at_once: int) -> list[pyarrow.Table]:
    """Each is one cell, as Arrow has no type for a bad text or for any schema's options."""
    size = min(math.ceil(len(batches) / at_once), _BATCHES_PER_CHUNK) or 1
    rows = (list(chain(*batches[start : start + size])) for start in range(0, len(batches), size))
    return [pyarrow.table({"pickled": [pickle.dumps(each)]}) for each in rows]


def _started(chunks: list[pyarrow.Table], job: Job, at_once: int) -> Iterator[ChunkResult]:
    """Start a dataset, and give its chunks' results in order."""
    if "ray.data" not in sys.modules:  # That import takes seconds, which the workers can use.
        for _ in range(min(len(chunks), _cores(at_once))):
            ray.remote(_warm_up).remote(job)
    from ray import data

    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    source = data.from_blocks(chunks)
    source.context.enable_progress_bars = False
    source.context.execution_options.preserve_order = True
    source.context.op_resource_reservation_enabled = False  # It would allow no task to wait.
    # Tasks and not actors: when a node dies, its work goes to whichever worker is left.
    parsed = source.map_batches(
        partial(_parse_chunk, job),
        batch_size=None,
        batch_format="pyarrow",
        compute=data.TaskPoolStrategy(size=min(at_once, len(chunks))),
    )
    return (pickle.loads(cell.as_py()) for table in tables_of(parsed) for cell in table["pickled"])


def _warm_up(job: Job) -> None:
    """On a worker, load what the first chunk needs."""
    import_module("ray.data")
    job.parse([])


def _parse_chunk(job: Job, chunk: pyarrow.Table) -> pyarrow.Table:
    results = (job.parse(pickle.loads(cell.as_py())) for cell in chunk["pickled"])
    return pyarrow.table({"pickled": list(map(pickle.dumps, results))})


def _cores(most: int | None = None) -> int:
    """How many the cluster has now, as nodes come and go."""
    cores = max(1, int(ray.cluster_resources().get("CPU", 1)))
    return min(cores, most or cores)
