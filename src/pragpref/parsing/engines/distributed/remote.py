"""A worker's stand-in for the coordinator's cache and limits."""

import asyncio
import itertools
import threading
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import Any

from ray.exceptions import RayError

from pragpref.core.errors import PragprefError
from pragpref.parsing.engines.distributed.coordinator import HEARTBEAT_SECONDS, Kind
from pragpref.parsing.llm.chat import RowFailed
from pragpref.parsing.llm.claims import Claim
from pragpref.parsing.llm.limits import Permit
from pragpref.parsing.llm.run import Run


class Remote:
    """A `Store` and `Permits`. The job has one run, the coordinator's, so `run` is not sent."""

    def __init__(self, coordinator: Any, concurrency: int) -> None:
        self._coordinator = coordinator
        self._name = uuid.uuid4().hex
        self._numbers = itertools.count()
        # The coordinator would let no more in, and waiting here costs it nothing.
        self._slots = asyncio.Semaphore(concurrency)
        self._closed = threading.Event()
        threading.Thread(target=self._beat, daemon=True).start()

    def recall(self, keys: Sequence[str]) -> None:
        """Nothing is at hand here: a claim brings the cached answer."""

    @asynccontextmanager
    async def claim(self, keys: Sequence[str], run: Run) -> AsyncIterator[Claim]:
        async with self._slots, self._block("claim", keys) as claim:
            yield claim

    def permit(self, estimated_input: int, run: Run) -> AbstractAsyncContextManager[Permit]:
        return self._block("permit", estimated_input)

    def close(self) -> None:
        self._closed.set()

    @asynccontextmanager
    async def _block(self, kind: Kind, argument: object) -> AsyncIterator[Any]:
        ticket, held, fault = (self._name, next(self._numbers)), None, None
        try:
            while held is None:
                held = await self._coordinator.enter.remote(ticket, kind, argument)
            if not isinstance(held, Exception):
                yield held
        except (RowFailed, PragprefError) as error:
            fault = error
        except BaseException:
            self._coordinator.abandon.remote(ticket)
            raise
        if isinstance(held, Exception):
            raise held
        if fault := await self._coordinator.leave.remote(ticket, held, fault):
            raise fault

    def _beat(self) -> None:
        with suppress(RayError):  # The job is over.
            while not self._closed.wait(HEARTBEAT_SECONDS):
                # `ray.get` would lend our core to another task while it waits.
                self._coordinator.heartbeat.remote(self._name).future().result()
