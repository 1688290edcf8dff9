"""The one way to ask an LLM: from the cache if it can, and otherwise once per distinct question."""

import asyncio
import threading
import weakref
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future
from typing import Any, Generic

from pragpref.core.errors import InputError
from pragpref.parsing.llm.answers import Answers, Sample
from pragpref.parsing.llm.background import BackgroundLoop
from pragpref.parsing.llm.errors import RowFailed, Run
from pragpref.parsing.llm.journal import is_in_batch
from pragpref.parsing.llm.prices import Tokens, add_tokens, cache_mark, estimate_tokens, find_price
from pragpref.parsing.llm.prompt import Question
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.llm.single_flight import SingleFlight
from pragpref.parsing.llm.task import Task, Value
from pragpref.parsing.registry import backend_settings
from pragpref.parsing.usage import Usage

# How far a run may get ahead of a slow row, since answers leave in order.
_LOOK_AHEAD = 4096
_NOT_CACHED = "not in the cache under these settings, and --cache-only allows no request"
_IN_BATCH = (
    "not sent, as a batch has it already and it would be paid for twice; collect that with "
    "--batch-api, or give --batch-cancel until no batch is left"
)


def llm_settings(given: Mapping[str, Any]) -> LlmSettings:
    """Settings as `Parser` takes them, checked. Raises InputError if their backend is no LLM."""
    settings = backend_settings(given)
    if not isinstance(settings, LlmSettings):
        raise InputError(
            f"the {settings.backend} backend asks no LLM: to parse with an LLM or to ask one, give "
            "--backend openai or litellm with --model"
        )
    return settings


class Llm(Generic[Value]):
    """Answers a task's questions, with the cache, retries, rate limits and spending cap.

    A question is a text, or a `Question` from the task's prompt. An item that is an answer already
    passes through. Threads and event loops may share one `Llm`.

    Args:
        task: What to ask.
        settings: From `llm_settings`, or those of a parser.
        usage: Where to count what it does. Tasks that run in turn on one `Usage` share the cap.

    Attributes:
        run: If it is set, all calls count as this one run, and so stop together.

    Raises:
        InputError: The settings cannot serve this task.
        RunStopped: From any call, when no question can be answered, as with a wrong key.
    """

    def __init__(
        self, task: Task[Value], settings: LlmSettings, usage: Usage | None = None
    ) -> None:
        self.task, self.settings, self.usage = task, settings, usage or Usage()
        self.run: Run | None = None
        if settings.max_cost is not None and not settings.cache_only:
            find_price(settings)  # Refuses a cap that it could not keep.
        self.answers = Answers(task, settings)
        self._requests = SingleFlight(self.answers, self.usage)
        self._loop: BackgroundLoop | None = None
        self._stop_loop: weakref.finalize[[], Llm[Value]] | None = None
        self._starting = threading.Lock()

    def ask(self, questions: Iterable[str | Question | Value]) -> list[Value | RowFailed]:
        """For each question, in order, its validated answer or why it has none."""
        return list(self.stream(questions))

    def stream(
        self, questions: Iterable[str | Question | Value]
    ) -> Generator[Value | RowFailed, None, None]:
        """As `ask`, but lazily and in bounded memory. Closing it cancels what is in flight."""
        waiting: deque[Any] = deque()
        try:
            for started in self._start(questions):
                waiting.append(started)
                while waiting and (_is_ready(waiting[0]) or len(waiting) >= _LOOK_AHEAD):
                    yield _take_first(waiting)
            while waiting:
                yield _take_first(waiting)
        finally:
            _cancel(waiting)

    async def aask(self, questions: Iterable[str | Question | Value]) -> list[Value | RowFailed]:
        """As `ask`, without holding up the event loop."""
        waiting = deque(self._start(questions))
        try:
            return [await asyncio.wrap_future(w) if isinstance(w, Future) else w for w in waiting]
        finally:
            _cancel(waiting)

    def estimate(self, questions: Iterable[str | Question]) -> Usage:
        """What asking would use if every first reply were valid. It makes no request."""
        usage, price = Usage(), find_price(self.settings)
        mark, seen = cache_mark(self.settings), set[int]()
        fixed = [
            estimate_tokens(
                [self.task.prompt.opening(context), self.task.model.model_json_schema()]
            )
            for context in (False, True)
        ]
        for question in self.as_questions(questions):
            missing = {hash(keys[0]) for keys, had in self.answers.look_up(question) if not had}
            missing -= seen
            seen |= missing
            usage.cache_hits += not missing
            prefix = fixed[bool(question.context)]
            marked = prefix if mark and prefix >= mark.fewest_tokens else 0
            prompt = prefix + estimate_tokens(question.message)
            reply = min(20 + 4 * estimate_tokens(question.text), self.settings.max_tokens)
            for _ in missing:
                # The first request writes the system message to the provider's cache.
                read, written = (marked, 0) if usage.requests else (0, marked)
                add_tokens(usage, Tokens(prompt, reply, read, written), price)
                usage.requests += 1
        usage.cost = usage.cost if price else None
        return usage

    def as_questions(self, items: Iterable[Any]) -> Iterator[Any]:
        return (self.task.prompt.question(i) if isinstance(i, str) else i for i in items)

    def close(self) -> None:
        """Release the connections, for good. An `Llm` that is dropped does so by itself."""
        if self._stop_loop:
            self._stop_loop()

    def _start(self, items: Iterable[Any]) -> Iterator[Any]:
        """Each item's answer, or a future of it."""
        run = self.run or Run()
        for item in self.as_questions(items):
            if not isinstance(item, Question):
                yield item
                continue
            samples = self.answers.look_up(item)
            if not (missing := [key for keys, entry in samples if not entry for key in keys]):
                self.usage.cache_hits += 1
                run.answered = True
                yield self.answers.value(samples)
            elif self.settings.cache_only:
                yield RowFailed(_NOT_CACHED)
            elif is_in_batch(self.answers.cache.folder, missing):
                yield RowFailed(_IN_BATCH)
            else:
                yield self._submit(item, samples, run)

    def _submit(self, question: Question, samples: list[Sample], run: Run) -> Future[Any]:
        with self._starting:
            if self._loop is None:
                self._loop = BackgroundLoop(on_close=self._requests.close)
                self._stop_loop = weakref.finalize(self, self._loop.close)
            elif not (self._stop_loop and self._stop_loop.alive):
                raise InputError("this parser is closed; make a new one")
        return self._loop.submit(self._requests.answer(question, samples, run))


def _is_ready(answer: object) -> bool:
    return not isinstance(answer, Future) or answer.done()


def _take_first(waiting: deque[Any]) -> Any:
    answer = waiting[0].result() if isinstance(waiting[0], Future) else waiting[0]
    waiting.popleft()
    return answer


def _cancel(waiting: deque[Any]) -> None:
    # Last first, so that a cancelled request does not hand its slot to one that is waiting.
    for answer in reversed(waiting):
        if isinstance(answer, Future):
            answer.cancel()
