"""One parser, spread over Ray's workers."""

import tempfile
import uuid
import weakref
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from shutil import rmtree
from typing import Any, Self

import ray

from pragpref.parsing.engines.distributed.cluster import actor_on_this_machine
from pragpref.parsing.engines.distributed.coordinator import Coordinator
from pragpref.parsing.engines.distributed.recipe import Recipe, Secrets
from pragpref.parsing.engines.distributed.remote import Remote
from pragpref.parsing.llm.backend import LlmBackend
from pragpref.parsing.llm.cache import ParseCache
from pragpref.parsing.parser import Parser
from pragpref.parsing.usage import Usage


@dataclass(frozen=True)
class Job:
    """Small enough to send with every task, and free of keys. Make it with `start`."""

    recipe: Any = field(compare=False)
    coordinator: Any = field(compare=False)
    name: str = field(default_factory=lambda: uuid.uuid4().hex)

    @classmethod
    def start(cls, parser: Parser) -> Self:
        """On the driver, once Ray is connected."""
        secrets, settings, coordinator = Secrets.of(parser), None, None
        if isinstance(parser.backend, LlmBackend):
            folder = ParseCache(parser.settings.cache_dir).folder.resolve()
            settings = parser.settings.model_copy(update={"cache_dir": folder, "http_client": None})
        if secrets or settings:
            coordinator = actor_on_this_machine(Coordinator)
            ray.get(coordinator.start.remote(secrets, settings))
        return cls(ray.put(Recipe.of(parser, secrets)), coordinator)

    def parser(self) -> Parser:
        """On a worker, the job's parser. Each process builds it once."""
        return _built(self)

    def spent(self) -> Usage:
        """What the coordinator has counted, which no worker's `usage` has."""
        return ray.get(self.coordinator.usage.remote()) if self.coordinator else Usage()

    def stop(self) -> None:
        if self.coordinator:
            ray.kill(self.coordinator)


@lru_cache(maxsize=4)
def _built(job: Job) -> Parser:
    # During a `ray.get`, Ray would start one more worker process on our core.
    recipe: Recipe = job.recipe.future().result()
    secrets = job.coordinator.secrets.remote().future().result() if job.coordinator else None
    folder = tempfile.mkdtemp(prefix="pragpref-") if recipe.files else None
    parser = recipe.build(secrets, Path(folder or ""))
    if folder:
        weakref.finalize(parser, rmtree, folder, ignore_errors=True)
    if isinstance(parser.backend, LlmBackend):
        remote = Remote(job.coordinator, parser.backend.settings.concurrency)
        parser.backend.answers.share(remote, remote)
    return parser
