"""One parser, spread over Ray's workers, which may have none of the driver's files or variables.

An LLM's work is mostly waiting, and its cache and limits must be the whole job's. So its requests
are made by one actor on the driver's machine, and the workers pass their rows to that.
"""

import asyncio
import pickle
import tempfile
import weakref
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from shutil import rmtree
from typing import Any

import ray
from ray.exceptions import RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from pragpref.core.errors import PragprefError
from pragpref.core.garbage import without_gc
from pragpref.core.query import Query
from pragpref.parsing.engines.distributed.ray_internals import set_variables
from pragpref.parsing.llm.backend import LlmBackend
from pragpref.parsing.llm.cache import ParseCache
from pragpref.parsing.llm.errors import Run
from pragpref.parsing.parser import Parser
from pragpref.parsing.usage import Usage

_WAITING_CALLS = 100_000

# A parser's settings and its provider's variables. They may hold keys, so Ray must not store them.
Secrets = tuple[dict[str, Any], dict[str, str | None]]


@dataclass
class ChunkResult:
    """What became of a chunk. An `error` stops the run after the `records` before it.

    Each record is pickled by itself, so that neither side ever holds thousands as objects.
    """

    records: list[bytes] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    notes: list[str] = field(default_factory=list)
    error: PragprefError | None = None


class Coordinator:
    """The actor that holds a job's secrets, and its parser if that asks an LLM."""

    async def start(self, secrets: Secrets, inputs: Any = None) -> None:
        """Not in `__init__`, as Ray keeps a constructor's arguments in the cluster's store."""
        self._secrets = secrets
        if inputs:
            self._parser = _rebuilt(secrets, *inputs)
            assert isinstance(self._parser.backend, LlmBackend)
            self._parser.backend.llm.run = Run()

    async def secrets(self) -> Secrets:
        return self._secrets

    async def parse(self, queries: list[str | Query]) -> ChunkResult:
        return await asyncio.to_thread(_parsed, self._parser, queries)

    async def usage(self) -> Usage:
        return self._parser.usage


class Job:
    """A parser's stand-in, small enough to send with every task and free of keys.

    Make it on the driver, once Ray is connected.
    """

    def __init__(self, parser: Parser) -> None:
        self._asks_llm = isinstance(parser.backend, LlmBackend)
        # Defaults are included, so that a worker's own `PRAGPREF_` variables change nothing.
        settings = parser.settings.model_dump()
        settings["cache_dir"] = ParseCache(parser.settings.cache_dir).folder.resolve()
        files = {name: _contents(path) for name, path in parser.settings.paths().items()}
        self._inputs = ray.put((parser.schema, dict(parser.corrections), files))
        # It takes no core, and outlives any other machine's death.
        here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), False)
        options = {"num_cpus": 0, "max_concurrency": _WAITING_CALLS, "scheduling_strategy": here}
        actor: Any = ray.remote(Coordinator)
        self._coordinator = actor.options(**options).remote()
        secrets = settings, parser.settings.variables()
        ray.get(self._coordinator.start.remote(secrets, self._inputs if self._asks_llm else None))

    def parse(self, queries: list[Any]) -> ChunkResult:
        """On a worker. Errors are returned and not raised, since Ray would wrap and log them."""
        if self._asks_llm:
            return _get(self._coordinator.parse.remote(queries))
        try:
            with without_gc():
                parser = _workers_parser(self._coordinator, self._inputs)
                before = parser.usage.since(Usage())
                result = _parsed(parser, queries)
        except PragprefError as error:
            return ChunkResult(error=error)
        result.usage.add(parser.usage.since(before))
        return result

    def stop(self) -> Usage:
        """On the driver. It returns what an LLM has spent, on unfinished chunks too."""
        spent = Usage()
        with suppress(RayError):
            spent = ray.get(self._coordinator.usage.remote()) if self._asks_llm else spent
        ray.kill(self._coordinator)
        return spent


def _parsed(parser: Parser, queries: list[str | Query]) -> ChunkResult:
    result = ChunkResult()
    try:
        with closing(parser.backend.stream(parser.prepare(queries))) as parses:
            for parse in parses:
                result.records.append(pickle.dumps(parse.to_record()))
                result.usage.rows += 1
                result.usage.failures += parse.status == "failed"
    except PragprefError as error:
        result.error = error
    result.notes = parser.backend.notes()
    return result


@lru_cache(maxsize=4)
def _workers_parser(coordinator: Any, inputs: Any) -> Parser:
    """Each worker builds the job's parser once."""
    return _rebuilt(_get(coordinator.secrets.remote()), *_get(inputs))


def _rebuilt(
    secrets: Secrets, schema: Any, corrections: Any, files: dict[str, dict[Path, bytes]]
) -> Parser:
    """The driver's parser, with its files in a temporary folder. It sets the variables."""
    settings, variables = secrets
    set_variables(variables)
    folder = Path(tempfile.mkdtemp(prefix="pragpref-")) if files else Path()
    for name, contents in files.items():
        for relative, content in contents.items():
            (path := folder / name / relative).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            settings[name] = str(folder / name / relative.parts[0])
    parser = Parser(schema, corrections=corrections, **settings)
    if files:
        weakref.finalize(parser, rmtree, folder, ignore_errors=True)
    return parser


def _contents(path: Path) -> dict[Path, bytes]:
    """The bytes of a file, or of a folder's files, by relative path."""
    path = path.resolve()
    files = [each for each in (path, *path.rglob("*")) if each.is_file()]
    return {each.relative_to(path.parent): each.read_bytes() for each in files}


def _get(reference: Any) -> Any:
    """During a `ray.get`, Ray would start one more worker process on our core."""
    return reference.future().result()
