"""One parser, spread over Ray's workers.

An LLM's work is mostly waiting, and its cache and limits must be the whole job's. So its requests
are made by one actor on the driver's machine, and the workers pass their rows to that.
"""

import asyncio
import pickle
import time
import uuid
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

import ray

from pragpref.core.errors import PragprefError
from pragpref.core.garbage import without_gc
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.engines.distributed.cluster import actor_on_this_machine
from pragpref.parsing.engines.distributed.recipe import Recipe, Secrets
from pragpref.parsing.llm.backend import LlmBackend
from pragpref.parsing.llm.errors import Run
from pragpref.parsing.parser import Parser
from pragpref.parsing.usage import Usage


@dataclass
class ChunkResult:
    """What became of a chunk. An `error` stops the run after the `records` before it.

    Each record is pickled by itself, so that neither side ever holds thousands as objects.
    """

    records: list[bytes] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    notes: list[str] = field(default_factory=list)
    error: PragprefError | None = None
    seconds: float = 0.0


class Coordinator:
    """The actor that holds a job's secrets, and its parser if that asks an LLM."""

    async def start(self, secrets: Secrets, llm: Recipe | None) -> None:
        """Not in `__init__`, as Ray keeps a constructor's arguments in the cluster's store."""
        self._secrets = secrets
        if llm:
            self._parser = llm.build(secrets)
            assert isinstance(self._parser.backend, LlmBackend)
            self._parser.backend.llm.run = Run()

    async def secrets(self) -> Secrets:
        return self._secrets

    async def parse(self, queries: list[str | Query]) -> ChunkResult:
        return await asyncio.to_thread(_parsed, self._parser, queries)

    async def usage(self) -> Usage:
        return self._parser.usage


@dataclass(frozen=True)
class Job:
    """Small enough to send with every task, and free of keys. Make it with `start`.

    `recipe` is None when the coordinator parses.
    """

    schema: Schema = field(compare=False)
    recipe: Any = field(compare=False)
    coordinator: Any = field(compare=False)
    name: str = field(default_factory=lambda: uuid.uuid4().hex)

    @classmethod
    def start(cls, parser: Parser) -> Self:
        """On the driver, once Ray is connected."""
        secrets, coordinator = Secrets.of(parser), None
        recipe, is_llm = Recipe.of(parser, secrets), isinstance(parser.backend, LlmBackend)
        if secrets or is_llm:
            coordinator = actor_on_this_machine(Coordinator)
            ray.get(coordinator.start.remote(secrets, recipe if is_llm else None))
        return cls(parser.schema, None if is_llm else ray.put(recipe), coordinator)

    def parse(self, queries: list[Any]) -> ChunkResult:
        """On a worker. Errors are returned and not raised, since Ray would wrap and log them."""
        if self.recipe is None:
            return _get(self.coordinator.parse.remote(queries))
        try:
            with without_gc():
                parser = _built(self)
                before = parser.usage.since(Usage())
                result = _parsed(parser, queries)
        except PragprefError as error:
            return ChunkResult(error=error)
        result.usage.add(parser.usage.since(before))
        return result

    def spent(self) -> Usage:
        """The requests, tokens and cost that the coordinator has counted."""
        return ray.get(self.coordinator.usage.remote()) if self.recipe is None else Usage()

    def stop(self) -> None:
        if self.coordinator:
            ray.kill(self.coordinator)


def _parsed(parser: Parser, queries: list[str | Query]) -> ChunkResult:
    result, start = ChunkResult(), time.perf_counter()
    try:
        with closing(parser.backend.stream(parser.prepare(queries))) as parses:
            for parse in parses:
                result.records.append(pickle.dumps(parse.to_record()))
                result.usage.rows += 1
                result.usage.failures += parse.status == "failed"
    except PragprefError as error:
        result.error = error
    result.notes, result.seconds = parser.backend.notes(), time.perf_counter() - start
    return result


@lru_cache(maxsize=4)
def _built(job: Job) -> Parser:
    """Each worker builds the job's parser once."""
    secrets = _get(job.coordinator.secrets.remote()) if job.coordinator else Secrets({}, {})
    return _get(job.recipe).build(secrets)


def _get(reference: Any) -> Any:
    """During a `ray.get`, Ray would start one more worker process on our core."""
    return reference.future().result()
