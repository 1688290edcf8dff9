"""The ways into Ray, which is imported only when one of them is used."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any

from pragpref.core.errors import InputError
from pragpref.core.query import Query
from pragpref.files.options import ReadOptions
from pragpref.parsing.parser import Parser


@dataclass(frozen=True)
class RayEngine:
    """Has Ray's workers do the parsing, as the `engine` of `parse_table`.

    The rows, their order and their failures are those of one process. An LLM's cache, rate limits
    and spending cap hold for the whole job. If this process is connected to Ray, that Ray is used.

    Attributes:
        address: The `HOST:PORT` of a cluster's head, or `auto`. By default `RAY_ADDRESS`, and
            without that a local Ray is started and stopped.
        workers: The most processes that parse at once. By default one for each core.

    Raises:
        InputError: The `ray` extra is missing.
    """

    address: str | None = None
    workers: int | None = None

    def __post_init__(self) -> None:
        _require_ray()
        if self.workers is not None and self.workers < 1:
            raise InputError("bad setting: workers must be at least 1")

    def __call__(
        self, queries: Iterable[Query], parser: Parser
    ) -> Generator[dict[str, Any], None, None]:
        from pragpref.parsing.engines.distributed.engine import parse_on_ray

        return parse_on_ray(queries, parser, self.address, self.workers)


def ray_mapper(parser: Parser, *, reading: ReadOptions | None = None) -> Callable[[Any], Any]:
    """A function for Ray's `Dataset.map_batches` that adds each row's parse to it.

    >>> dataset.map_batches(ray_mapper(parser), batch_size=512).write_parquet("parsed")

    Call it on the driver. All uses of one mapper share an LLM's cache on the driver's machine, its
    rate limits and its spending cap. When a run stops, as with a wrong key, the dataset fails.

    Args:
        parser: Each worker builds its own copy, once.
        reading: Which column holds the texts, where the defaults don't fit. A row with `options`
            and `chosen` gives the parser its context.

    Returns:
        A function from a batch to an Arrow table, with the further columns `status`, `backend`,
        `mask`, `mentions`, `confidence` and `error`.

    Raises:
        InputError: The `ray` extra is missing, or this process is not connected to Ray.
    """
    _require_ray()
    import ray

    from pragpref.parsing.engines.distributed.job import Job
    from pragpref.parsing.engines.distributed.mapper import parse_batch

    if not ray.is_initialized():
        raise InputError("call ray.init() before ray_mapper")
    return partial(parse_batch, Job.start(parser), reading)


def _require_ray() -> None:
    if not all(map(find_spec, ["ray", "pyarrow", "pandas"])):
        raise InputError("the ray engine needs the `ray` extra: pip install 'pragpref[ray]'")
