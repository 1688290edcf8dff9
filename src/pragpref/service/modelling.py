"""The reward model, kept in a process of its own so that a fit never holds the server's GIL."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from pragpref.core.choice import Choice, Option
from pragpref.core.ranking import Ranking
from pragpref.core.schema import Schema
from pragpref.core.weights import Tradeoff, Weight
from pragpref.service.store import Store
from pragpref.service.telemetry import log_as_json

if TYPE_CHECKING:
    from pragpref.rewards.model import RewardModel

Result = TypeVar("Result")


class Preferences(BaseModel):
    weights: list[Weight]
    tradeoffs: list[Tradeoff]


class Modeller:
    """Answers from a model that has seen at least all that was stored when it was asked."""

    def __init__(self, store: Store, path: Path, schema: Schema, options: Sequence[Option] | None):
        self._store = store
        self._setup = path, schema, options
        self._pool: ProcessPoolExecutor | None = None

    async def preferences(self, person: str | None) -> Preferences:
        return await self._ask(_Worker.preferences, person)

    async def rank(self, choice: Choice) -> Ranking:
        return await self._ask(_Worker.rank, choice)

    async def question(self, person: str, seed: str) -> tuple[Option, Option]:
        return await self._ask(_Worker.question, person, seed)

    def forget(self) -> None:
        """Let the process end, and the answers in its memory with it."""
        if self._pool:
            self._pool.shutdown(wait=False)
        self._pool = None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def _started(self) -> ProcessPoolExecutor:
        """The process starts on first use, so a service that only parses never loads torch."""
        spawn = multiprocessing.get_context("spawn")
        self._pool = self._pool or ProcessPoolExecutor(1, spawn, _start, self._setup)
        return self._pool

    async def _ask(self, method: Callable[..., Result], *arguments: object) -> Result:
        job = partial(_run, await asyncio.to_thread(self._store.revision), method, *arguments)
        pool = self._started()
        try:
            return await asyncio.wrap_future(pool.submit(job))
        except BrokenExecutor:  # the process was killed, as for want of memory
            if pool is self._pool:
                self.forget()
            return await asyncio.wrap_future(self._started().submit(job))


class _Worker:
    """Lives in the other process, and reads the answers from the database by itself."""

    model: "RewardModel"

    def __init__(self, path: Path, schema: Schema, options: Sequence[Option] | None) -> None:
        self._store = Store(path, schema)
        self._schema = schema
        self._options = options
        self._revision = -1

    def catch_up(self, revision: int) -> None:
        """One fit serves all the requests that queued during the one before."""
        from pragpref.rewards.fitting import fit_model

        if self._revision < revision:
            latest = self._store.revision()
            self.model = fit_model((choice for choice, _ in self._store.choices()), self._schema)
            self._revision = latest

    def preferences(self, person: str | None) -> Preferences:
        weights, tradeoffs = self.model.weights(person), self.model.tradeoffs(person)
        return Preferences(weights=weights, tradeoffs=tradeoffs)

    def rank(self, choice: Choice) -> Ranking:
        return self.model.rank([choice])[0]

    def question(self, person: str, seed: str) -> tuple[Option, Option]:
        from pragpref.rewards.questions import next_question

        return next_question(self.model, person, self._options, seed)


_worker: _Worker


def _start(*setup: Any) -> None:
    global _worker
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # leaves the other cores to the server
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the server closes the pool
    threading.Thread(target=_exit_with_server, daemon=True).start()
    log_as_json()
    _worker = _Worker(*setup)


def _exit_with_server() -> None:
    server = multiprocessing.parent_process()
    assert server
    server.join()
    os._exit(1)


def _run(revision: int, method: Callable[..., Result], *arguments: object) -> Result:
    _worker.catch_up(revision)
    return method(_worker, *arguments)
