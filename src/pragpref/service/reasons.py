"""Parsing people's reasons after their answers are stored, until each has a parse."""

import asyncio
import logging
import time
from asyncio import to_thread
from typing import NamedTuple

from pragpref.core.errors import PragprefError
from pragpref.core.parse import Parse
from pragpref.parsing.parser import Parser
from pragpref.service.store import Store

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 2.0
_STOPPED_SECONDS = 10.0
_PATIENCE_SECONDS = 5.0
_MOST_RETRIED_AT_ONCE = 64


class _Setback(NamedTuple):
    failures: int = 0
    retry_at: float = 0.0
    error: str | None = None


class ReasonQueue:
    """The store knows which reasons wait, so a restart loses none. This knows when to try them."""

    def __init__(self, parser: Parser, store: Store) -> None:
        self._parser = parser
        self._store = store
        self._running: dict[str, asyncio.Task[None]] = {}
        self._setbacks: dict[str, _Setback] = {}

    @property
    def error(self) -> str | None:
        """Why a reason that still waits has failed."""
        return next((setback.error for setback in self._setbacks.values()), None)

    async def start(self, person: str) -> list[asyncio.Task[None]]:
        """Set the person's waiting reasons going, but for those that have just failed."""
        texts = await to_thread(self._store.unparsed, person)
        return [self._task(text) for text in texts if self._is_due(text)]

    async def catch_up(self, person: str) -> None:
        """Wait for the person's reasons, unless the provider is slow."""
        if tasks := await self.start(person):
            await asyncio.wait(tasks, timeout=_PATIENCE_SECONDS)

    async def keep_retrying(self) -> None:
        try:
            while True:
                waiting = await to_thread(self._store.unparsed)
                for deleted in self._setbacks.keys() - set(waiting):
                    del self._setbacks[deleted]
                due = [text for text in waiting if self._is_due(text)][:_MOST_RETRIED_AT_ONCE]
                if due:
                    await asyncio.wait(map(self._task, due))
                else:
                    await asyncio.sleep(_RETRY_SECONDS)
        finally:
            for task in self._running.values():
                task.cancel()

    def _is_due(self, text: str) -> bool:
        return (
            text in self._running
            or self._setbacks.get(text, _Setback()).retry_at <= time.monotonic()
        )

    def _task(self, text: str) -> asyncio.Task[None]:
        if text not in self._running:
            self._running[text] = asyncio.create_task(self._parse(text))
            self._running[text].add_done_callback(lambda _: self._running.pop(text))
        return self._running[text]

    async def _parse(self, text: str) -> None:
        failures, wait = self._setbacks.get(text, _Setback()).failures, _STOPPED_SECONDS
        try:
            parse = await self._parser.aparse(text)
            if parse.status == "ok":
                return await self._keep(text, parse)
            # A text that always fails is paid for each time, so its tries grow ever rarer.
            failures, wait, cause = failures + 1, _RETRY_SECONDS * 2**failures, parse.error
        except PragprefError as error:
            cause = str(error)
        except Exception:
            logger.exception(cause := "a parse could not be made or stored")
        self._setbacks[text] = _Setback(failures, time.monotonic() + wait, cause)
        logger.warning("a reason is still unparsed; trying again in %d s", wait)
        return None

    async def _keep(self, text: str, parse: Parse) -> None:
        if text in self._parser.corrections:  # perhaps corrected while it was in flight
            parse = await self._parser.aparse(text)
        if not await to_thread(self._store.set_parses, {text: parse}):  # or its author deleted
            await to_thread(self._parser.forget, [text])
        self._setbacks.pop(text, None)
