"""The fit of all the answers, in a process of its own so that it never holds the server's GIL."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from pragpref.core.schema import Schema
from pragpref.rewards.analysis.validation import quick_validation
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.learner import ReasonVectors
from pragpref.rewards.model import RewardModel
from pragpref.rewards.people import cites_features
from pragpref.service.errors import Unavailable
from pragpref.service.reasons.vectors import with_reasons
from pragpref.service.storage.store import Store
from pragpref.service.web.telemetry import log_as_json

_TRIES = 3
_NICENESS = 10


class Fit(NamedTuple):
    """What people share, which is small. It has seen the store at `revision`, or later."""

    population: RewardModel
    revision: int
    answers: int


class Job(NamedTuple):
    """`work` to do on a model that has seen at least `revision`. It must be picklable.

    If it is to be `checked`, the model also has its `check`, which takes several more fits.
    """

    revision: int
    columns: ReasonVectors | None
    work: Callable[[RewardModel], Any]
    checked: bool = False


class FitProcess:
    """The server's handle on that process. It starts on first use, so mere parsing needs none."""

    def __init__(self, path: Path, schema: Schema) -> None:
        self._setup = path, schema
        self._running: tuple[ProcessPoolExecutor, Connection] | None = None

    async def run(self, job: Job) -> tuple[Fit, Any]:
        """The fit that the job was done on, and its result."""
        for _ in range(_TRIES):
            running = self._running = self._running or self._start()
            with suppress(BrokenExecutor):  # it was stopped, or killed for want of memory
                return await asyncio.wrap_future(running[0].submit(_run, job))
            if running is self._running:
                self.stop()
        cause = "the process that fits the model keeps ending; is memory short?"
        raise Unavailable(cause, retry_after=30)

    def stop(self) -> None:
        """End the process at once, and the answers in its memory with it."""
        if self._running:
            (pool, parent_pipe), self._running = self._running, None
            parent_pipe.close()
            pool.shutdown(wait=False)

    def _start(self) -> tuple[ProcessPoolExecutor, Connection]:
        spawn = multiprocessing.get_context("spawn")
        watched, parent_pipe = spawn.Pipe(duplex=False)
        return ProcessPoolExecutor(1, spawn, _start, (watched, *self._setup)), parent_pipe


class _Fitted:
    """A fit of the answers that are stored now. It lives in the other process."""

    def __init__(self, store: Store, job: Job) -> None:
        revision = store.revision()
        self._choices = choices = [choice for choice, _ in store.choices()]
        self._vectors = with_reasons(job.columns, store)
        embedded = self._vectors.reasons if self._vectors else {}
        if job.columns and any(each.reason and each.reason not in embedded for each in choices):
            revision = job.revision  # later answers have come, and await their vectors
        self.model = fit_model(choices, store.schema, vectors=self._vectors)
        self.fit = Fit(self.model.only(), revision, len(choices))

    @cached_property
    def checked(self) -> RewardModel:
        model = self.model
        if not (self._vectors or any(map(cites_features, self._choices))):
            return model
        validation = quick_validation(self._choices, model.schema, model.settings, self._vectors)
        return replace(model, check=validation and validation.check)


# The state of the other process, which reads the answers from the database by itself.
_store: Store
_latest: _Fitted | None = None


def _start(watched: Connection, path: Path, schema: Schema) -> None:
    global _store
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the server stops this process
    threading.Thread(target=_exit_with, args=[watched], daemon=True).start()
    # The server's requests come first.
    threadpool_limits(1)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    log_as_json()
    _store = Store(path, schema, read_only=True)


def _exit_with(watched: Connection) -> None:
    """The pipe closes when the server closes it, or dies."""
    with suppress(OSError):
        watched.poll(None)
    os._exit(1)


def _run(job: Job) -> tuple[Fit, Any]:
    """One fit serves all the requests that queued during the one before."""
    global _latest
    if _latest is None or _latest.fit.revision < job.revision:
        _latest = None  # so that two models are never in memory
        _latest = _Fitted(_store, job)
    return _latest.fit, job.work(_latest.checked if job.checked else _latest.model)
