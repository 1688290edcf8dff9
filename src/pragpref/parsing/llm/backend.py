"""What the backends that ask a chat model share: many requests at once, and answers in order."""

import asyncio
import threading
import weakref
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future

from pragpref.core.errors import InputError
from pragpref.core.parse import Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.backend import Backend
from pragpref.parsing.llm.answers import Answers
from pragpref.parsing.llm.background import BackgroundLoop
from pragpref.parsing.llm.chat import Provider
from pragpref.parsing.llm.run import Run
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.usage import Usage

# How far the run may get ahead of a slow row, since answers leave in order.
_LOOK_AHEAD = 4096


class LlmBackend(Backend):
    """A backend that asks `provider`'s model, through the cache and within the limits."""

    Settings = LlmSettings
    metered = True

    def __init__(self, schema: Schema, settings: LlmSettings, provider: Provider) -> None:
        super().__init__(schema, settings)
        self.provider = provider
        self.answers = Answers(schema, settings, provider, self.usage)
        self._loop: BackgroundLoop | None = None
        self._stop_loop: weakref.finalize[[], LlmBackend] | None = None
        self._starting = threading.Lock()

    def read(self, queries: Sequence[Query]) -> list[Parse]:
        return list(self.stream(iter(queries)))

    def stream(self, items: Iterator[Query | Parse]) -> Generator[Parse, None, None]:
        run = Run()
        answers: deque[Parse | Future[Parse]] = deque()
        try:
            for item in items:
                answers.append(self._start(item, run))
                while answers and (_is_ready(answers[0]) or len(answers) >= _LOOK_AHEAD):
                    yield _take_first(answers)
            while answers:
                yield _take_first(answers)
        finally:
            _cancel(answers)

    async def aread(self, items: Sequence[Query | Parse]) -> list[Parse]:
        run = Run()
        answers = deque(self._start(item, run) for item in items)
        try:
            return [
                each if isinstance(each, Parse) else await asyncio.wrap_future(each)
                for each in answers
            ]
        finally:
            _cancel(answers)

    def estimate(self, queries: Iterable[Query]) -> Usage:
        return self.answers.estimate(queries)

    def close(self) -> None:
        if self._stop_loop:
            self._stop_loop()

    def _start(self, item: Query | Parse, run: Run) -> Parse | Future[Parse]:
        if isinstance(item, Parse):
            return item
        samples = self.answers.look_up(item)
        if parse := self.answers.without_asking(samples, run):
            return parse
        with self._starting:
            if self._loop is None:
                self._loop = BackgroundLoop(on_close=self.answers.close)
                self._stop_loop = weakref.finalize(self, self._loop.close)
            elif not (self._stop_loop and self._stop_loop.alive):
                raise InputError("this parser is closed; make a new one")
        return self._loop.submit(self.answers.parse(item, samples, run))


def _is_ready(answer: Parse | Future[Parse]) -> bool:
    return isinstance(answer, Parse) or answer.done()


def _take_first(answers: deque[Parse | Future[Parse]]) -> Parse:
    parse = answers[0] if isinstance(answers[0], Parse) else answers[0].result()
    answers.popleft()
    return parse


def _cancel(answers: deque[Parse | Future[Parse]]) -> None:
    # Last first, so that a cancelled request does not hand its slot to one that is waiting.
    for answer in reversed(answers):
        if isinstance(answer, Future):
            answer.cancel()
