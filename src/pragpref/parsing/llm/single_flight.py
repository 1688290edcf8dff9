"""Asking for each missing answer once, however many callers want it at the same time."""

import asyncio
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Generic
from weakref import WeakValueDictionary

from pragpref.core.errors import PragprefError, RunStopped
from pragpref.parsing.llm.answers import Answers, Sample
from pragpref.parsing.llm.cache import CacheEntry
from pragpref.parsing.llm.errors import BadReply, RowFailed, Run
from pragpref.parsing.llm.limits import SlowStart
from pragpref.parsing.llm.prompt import Question
from pragpref.parsing.llm.task import Value
from pragpref.parsing.usage import Usage

if TYPE_CHECKING:
    from pragpref.parsing.llm.conversation import Conversation

_REMEMBERED_FAILURES = 20_000
_ROWS_UNTIL_A_VALID_REPLY = 8


@dataclass
class _Flight:
    """Callers that want the same answer at once queue here, and only the first asks."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    failure: str | None = None


class SingleFlight(Generic[Value]):
    """Gets missing answers and caches them, `concurrency` at once. Use it on one event loop."""

    def __init__(self, answers: Answers[Value], usage: Usage) -> None:
        self._answers, self._settings, self._usage = answers, answers.settings, usage
        self._slots = asyncio.Semaphore(answers.settings.concurrency)
        self._flights: WeakValueDictionary[str, _Flight] = WeakValueDictionary()
        self._start = SlowStart(_ROWS_UNTIL_A_VALID_REPLY)  # So a useless model costs little.

    async def answer(
        self, question: Question, samples: list[Sample], run: Run
    ) -> Value | RowFailed:
        """The answer, after asking for the samples that have no entry."""
        asked = False
        for number, ((key, *_), entry) in enumerate(samples):
            if entry:
                continue
            flight = self._flights.setdefault(key, _Flight())
            # The slot is held until the answer is stored, so a crash loses `concurrency` at most.
            async with flight.turn, self._slots, self._start.slot():
                run.check()
                if failure := flight.failure or run.failures.get(key):
                    return RowFailed(failure)
                try:
                    if not (entry := self._answers.get(key)):
                        entry, asked = await self._ask(key, question, run), True
                except RowFailed as error:
                    flight.failure = str(error)
                    self._flights.pop(key, None)  # It is the answer of those waiting now, only.
                    if len(run.failures) < _REMEMBERED_FAILURES:
                        run.failures[key] = flight.failure
                    if isinstance(error, BadReply):
                        run.bad_replies.append(error)
                    return error.with_traceback(None)
                except PragprefError as error:
                    run.stop(RunStopped(str(error)))
                    raise
            samples[number], run.answered = Sample([key], entry), True
        self._usage.cache_hits += not asked
        return self._answers.value(samples)

    async def close(self) -> None:
        if "_conversation" in vars(self):
            await self._conversation.close()
        self._answers.cache.close()

    async def _ask(self, key: str, question: Question, run: Run) -> CacheEntry:
        if len(run.bad_replies) >= self._settings.max_failures:
            if not run.answered:
                raise run.bad_replies[-1].stop(len(run.bad_replies))
            run.bad_replies.clear()
            await self._conversation.check_model(run)
        entry = self._answers.put(key, question.text, await self._conversation.ask(question, run))
        self._start.is_over = True
        run.bad_replies.clear()
        return entry

    @cached_property
    def _conversation(self) -> "Conversation":
        # Imported at the first cache miss, as the client libraries take seconds.
        from pragpref.parsing.llm.conversation import Conversation

        return Conversation(self._answers.task, self._settings, self._usage, self._answers.stub)
