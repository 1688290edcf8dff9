"""Parsing people's reasons after their answers are stored, until each has a parse."""

import asyncio
import logging
import time
from asyncio import to_thread
from collections import Counter
from collections.abc import Container
from contextlib import closing
from typing import NamedTuple

from pragpref.core.errors import PragprefError
from pragpref.parsing.llm.cache import ParseCache
from pragpref.parsing.parser import Parser
from pragpref.service.errors import Unavailable
from pragpref.service.reasons.vectors import Embedder
from pragpref.service.storage.store import Store

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 2.0
_STOPPED_SECONDS = 10.0
_PATIENCE_SECONDS = 5.0
_MOST_RETRIED_AT_ONCE = 64


class _RetryState(NamedTuple):
    failures: int = 0
    retry_at: float = 0.0
    error: str | None = None


class _Running(NamedTuple):
    task: asyncio.Task[None]
    started: float


class ReasonQueue:
    """The store knows which answers wait, so a restart loses none. This knows when to try them."""

    def __init__(self, parser: Parser, store: Store, embedder: Embedder) -> None:
        store.note_copy("cache", ParseCache(parser.settings.cache_dir).folder)
        self._notes: list[str] = []
        self._caveats: dict[str, str] = {}
        self._parser = parser
        self._store = store
        self._embedder = embedder
        self._running: dict[int, _Running] = {}
        self._texts: dict[int, str] = {}
        self._retries: dict[int, _RetryState] = {}

    def notes(self, judged: Container[str]) -> list[str]:
        """The backend's warnings since the start. One about a text ends when that is judged."""
        counts = Counter(why for text, why in self._caveats.copy().items() if text not in judged)
        return self._notes + [
            f"{count:,} {'reason needs' if count == 1 else 'reasons need'} review. {caveat}"
            for caveat, count in counts.items()
        ]

    def forget(self, texts: list[str]) -> None:
        """Erase these reasons here, and from each parse cache that the service has used."""
        for text in texts:
            self._caveats.pop(text, None)
        for folder in self._store.copies("cache"):
            with closing(ParseCache(folder)) as cache:
                cache.forget(texts)

    @property
    def error(self) -> str | None:
        """Why a reason still waits, if one has failed or is overdue."""
        for retry in self._retries.values():
            return retry.error
        text, waited = next(iter(self._texts.values()), ""), self._longest_wait()
        return delay_cause(self._parser, text, waited) if waited > _PATIENCE_SECONDS else None

    async def start(self, person: str) -> list[asyncio.Task[None]]:
        """Set the person's waiting reasons going, but for those that have just failed."""
        positions = await to_thread(self._store.unparsed, person)
        return [self._task(each) for each in positions if self._is_due(each)]

    async def catch_up(self, person: str) -> None:
        """Wait for the person's reasons, unless the provider is already keeping others waiting."""
        if (tasks := await self.start(person)) and self._longest_wait() < 2 * _PATIENCE_SECONDS:
            await asyncio.wait(tasks, timeout=_PATIENCE_SECONDS)

    async def keep_retrying(self) -> None:
        try:
            while True:
                if due := await self._due():
                    await asyncio.wait(map(self._task, due))
                else:
                    await asyncio.sleep(_RETRY_SECONDS)
        finally:
            for running in self._running.values():
                running.task.cancel()

    async def _due(self) -> list[int]:
        try:
            waiting = await to_thread(self._store.unparsed)
        except Unavailable as error:
            logger.warning("%s", error)
            return []
        for deleted in self._retries.keys() - set(waiting):
            del self._retries[deleted]
        return [each for each in waiting if self._is_due(each)][:_MOST_RETRIED_AT_ONCE]

    def _is_due(self, position: int) -> bool:
        return (
            position in self._running
            or self._retries.get(position, _RetryState()).retry_at <= time.monotonic()
        )

    def _longest_wait(self) -> float:
        return next((time.monotonic() - each.started for each in self._running.values()), 0.0)

    def _task(self, position: int) -> asyncio.Task[None]:
        if position not in self._running:
            task = asyncio.create_task(self._try(position))
            task.add_done_callback(lambda _: self._running.pop(position))
            self._running[position] = _Running(task, time.monotonic())
        return self._running[position].task

    async def _try(self, position: int) -> None:
        failures, wait = self._retries.get(position, _RetryState()).failures, _STOPPED_SECONDS
        try:
            if not (cause := await self._parse(position)):
                self._retries.pop(position, None)
                return
            # A text that always fails is paid for each time, so its tries grow ever rarer.
            failures, wait = failures + 1, _RETRY_SECONDS * 2**failures
        except PragprefError as error:
            cause = str(error)
        except Exception:
            logger.exception(cause := "a parse could not be made or stored")
        self._retries[position] = _RetryState(failures, time.monotonic() + wait, cause)
        logger.warning("a reason is still unparsed; trying again in %d s", wait)

    async def _parse(self, position: int) -> str | None:
        """Parse and store an answer's reason. Returns why that failed, if it did."""
        if query := await to_thread(self._store.query, position):
            self._texts[position] = query.text
            try:
                parse = await self._parser.aparse(query)
            finally:
                del self._texts[position]
            if caveat := await to_thread(self._parser.backend.caveat, query.text):
                self._caveats[query.text] = caveat
            for note in self._parser.backend.notes():
                if not self._caveats:  # A text's own caveat says the same, and can end.
                    self._notes.append(note)
                logger.warning("%s", note)
            if parse.error:
                return parse.error
            if not await to_thread(self._store.set_parse, position, query, parse):
                await to_thread(self.forget, [query.text])
            elif self._parser.encoder:  # now, so that a fit needn't wait for thousands
                await to_thread(self._embedder.embed, [query.text])
        return None


def delay_cause(parser: Parser, text: str, seconds: float) -> str:
    """Why a text that is still being parsed has taken this long."""
    silent = "the provider has sent no reply; try again, or check that it is running"
    cause = parser.usage.retrying.get(text, silent)
    return f"no answer from the {parser.settings.backend} backend in {seconds:.0f} s: {cause}"
