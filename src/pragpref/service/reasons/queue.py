"""Parsing people's reasons after their answers are stored, until each has a parse."""

import asyncio
import logging
import time
from asyncio import to_thread
from collections import Counter
from collections.abc import Container, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

from pragpref.core.errors import PragprefError
from pragpref.parsing.llm.cache import ParseCache
from pragpref.parsing.parser import Parser
from pragpref.service.errors import Unavailable
from pragpref.service.reasons.vectors import Embedder
from pragpref.service.storage.store import Store, Waiting

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 2.0
_STOPPED_SECONDS = 10.0
_PATIENCE_SECONDS = 5.0
_MOST_RETRIED_AT_ONCE = 64


@dataclass
class _Tries:
    """How the tries to parse one answer's reason have gone. `task` is the one that is running."""

    task: asyncio.Task[None] | None = None
    started: float = 0.0
    text: str = ""
    failures: int = 0
    retry_at: float = 0.0
    error: str | None = None


class ReasonQueue:
    """Schedules the tries. It is the store that knows what waits, so a restart loses nothing."""

    def __init__(self, parser: Parser, store: Store, embedder: Embedder) -> None:
        store.note_copy("cache", ParseCache(parser.settings.cache_dir).folder)
        self._notes: list[str] = []
        self._caveats: dict[str, str] = {}
        self._parser = parser
        self._store = store
        self._embedder = embedder
        self._waiting: dict[Waiting, _Tries] = {}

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
        if failed := next((each for each in self._waiting.values() if each.error), None):
            return failed.error
        text, waited = self._longest_wait()
        return delay_cause(self._parser, text, waited) if waited > _PATIENCE_SECONDS else None

    async def start(self, person: str) -> list[asyncio.Task[None]]:
        """Set the person's waiting reasons going, but for those that have just failed."""
        return list(self._tasks(await to_thread(self._store.unparsed, person)))

    async def catch_up(self, person: str) -> None:
        """Wait for the person's reasons, unless the provider is already keeping others waiting."""
        if (tasks := await self.start(person)) and self._longest_wait()[1] < 2 * _PATIENCE_SECONDS:
            await asyncio.wait(tasks, timeout=_PATIENCE_SECONDS)

    async def keep_retrying(self) -> None:
        try:
            while True:
                if due := list(islice(self._tasks(await self._unparsed()), _MOST_RETRIED_AT_ONCE)):
                    await asyncio.wait(due)
                else:
                    await asyncio.sleep(_RETRY_SECONDS)
        finally:
            for task in filter(None, [each.task for each in self._waiting.values()]):
                task.cancel()

    async def _unparsed(self) -> list[Waiting]:
        try:
            answers = await to_thread(self._store.unparsed)
        except Unavailable as error:
            logger.warning("%s", error)
            return []
        kept = set(answers)  # The others were deleted.
        self._waiting = {at: each for at, each in self._waiting.items() if each.task or at in kept}
        return answers

    def _longest_wait(self) -> tuple[str, float]:
        """The text of the oldest try that is running, and its seconds so far."""
        now = time.monotonic()
        running = ((each.started, each.text) for each in self._waiting.values() if each.task)
        started, text = min(running, default=(now, ""))
        return text, now - started

    def _tasks(self, answers: list[Waiting]) -> Iterator[asyncio.Task[None]]:
        """The running try of each of these answers that is due, started if need be."""
        for answer in answers:
            tries, now = self._waiting.setdefault(answer, _Tries()), time.monotonic()
            if not tries.task and tries.retry_at <= now:
                tries.task, tries.started = asyncio.create_task(self._try(answer, tries)), now
            if tries.task:
                yield tries.task

    async def _try(self, answer: Waiting, tries: _Tries) -> None:
        wait = _STOPPED_SECONDS
        try:
            if not (cause := await self._parse(answer[0], tries)):
                del self._waiting[answer]
                return
            # A text that always fails is paid for each time, so its tries grow ever rarer.
            tries.failures, wait = tries.failures + 1, _RETRY_SECONDS * 2**tries.failures
        except PragprefError as error:
            cause = str(error)
        except Exception:
            logger.exception(cause := "a parse could not be made or stored")
        tries.task, tries.text, tries.error = None, "", cause
        tries.retry_at = time.monotonic() + wait
        logger.warning("a reason is still unparsed; trying again in %d s", wait)

    async def _parse(self, position: int, tries: _Tries) -> str | None:
        """Parse and store an answer's reason. Returns why that failed, if it did."""
        if query := await to_thread(self._store.query, position):
            tries.text = query.text
            parse = await self._parser.aparse(query)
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
