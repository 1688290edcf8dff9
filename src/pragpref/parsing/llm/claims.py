"""Who asks for each answer: nobody if it is cached, and otherwise one caller at a time."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field
from typing import Protocol
from weakref import WeakValueDictionary

from pragpref.core.errors import PragprefError, RunStopped
from pragpref.core.parse import Mention
from pragpref.parsing.llm.cache import CacheEntry, ParseCache
from pragpref.parsing.llm.chat import BadReply, RowFailed
from pragpref.parsing.llm.gate import Gate
from pragpref.parsing.llm.run import Run
from pragpref.parsing.llm.settings import LlmSettings

NOT_CACHED = "not in the cache under these settings, and --cache-only allows no request"

_REMEMBERED_FAILURES = 20_000
_ROWS_ON_TRIAL = 8


@dataclass
class Claim:
    """The right to ask for one answer.

    Attributes:
        cached: The answer, if there is no need to ask.
        check_model: Whether so many rows have failed that the model is to be checked first.
        entry: The new answer, which the holder sets.
    """

    cached: list[Mention] | None = None
    check_model: bool = False
    entry: CacheEntry | None = None


class Store(Protocol):
    """`Claims`, which may be in another process."""

    def recall(self, keys: Sequence[str]) -> list[Mention] | None: ...

    def claim(self, keys: Sequence[str], run: Run) -> AbstractAsyncContextManager[Claim]: ...

    def close(self) -> None: ...


@dataclass
class _Flight:
    """Callers that want the same answer at once queue here, and only the first asks."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    failure: str | None = None


class Claims:
    """The cache of one parser, or of one distributed job, and the answers that are on their way.

    An answer is named by `keys`: the one to store it under, then any that it had in old versions.
    """

    def __init__(self, settings: LlmSettings) -> None:
        self._settings = settings
        self.cache = ParseCache(settings.cache_dir)
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._flights: WeakValueDictionary[str, _Flight] = WeakValueDictionary()
        # Until one reply is valid few are asked for, so that a useless model costs little.
        self._proven = Gate(_ROWS_ON_TRIAL)

    def recall(self, keys: Sequence[str]) -> list[Mention] | None:
        """The answer if it is at hand. Safe on any thread."""
        return self.cache.find(keys)

    @asynccontextmanager
    async def claim(self, keys: Sequence[str], run: Run) -> AsyncIterator[Claim]:
        """Wait for the turn to ask. The block sets the claim's `entry`, or raises the failure.

        Raises:
            RowFailed: It has failed before in this run, or may not be asked for.
            RunStopped: The run was stopped.
        """
        key = keys[0]
        flight = self._flights.setdefault(key, _Flight())
        # The slot is held until the answer is stored, so a crash loses `concurrency` at most.
        async with flight.turn, self._slots, self._proven.passage():
            run.check()
            if failure := flight.failure or run.failures.get(key):
                raise RowFailed(failure)
            try:
                claim = self._new_claim(keys, run)
                yield claim
                if claim.entry:
                    self.cache.put(claim.entry)
                    self._proven.is_open, run.bad_replies = True, 0
                run.answered = True
            except RowFailed as error:
                flight.failure = str(error)
                if len(run.failures) < _REMEMBERED_FAILURES:
                    run.failures[key] = flight.failure
                if isinstance(error, BadReply):
                    run.bad_replies, run.last_bad_reply = run.bad_replies + 1, error
                raise
            except PragprefError as error:
                run.stop(RunStopped(str(error)))
                raise

    def close(self) -> None:
        self.cache.close()

    def _new_claim(self, keys: Sequence[str], run: Run) -> Claim:
        if (cached := self.recall(keys)) is not None:
            return Claim(cached)
        if self._settings.cache_only:
            raise RowFailed(NOT_CACHED)
        if run.last_bad_reply and run.bad_replies >= self._settings.max_failures:
            if not run.answered:
                raise run.last_bad_reply.stop(run.bad_replies)
            run.bad_replies = 0
            return Claim(check_model=True)
        return Claim()
