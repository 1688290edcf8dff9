"""The parser: one validated answer per text, from any backend, for sync and async callers."""

import asyncio
import logging
import threading
import weakref
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any, Self

from pragpref.core.errors import InputError, checked_settings
from pragpref.core.limits import MAX_TEXT_CHARACTERS
from pragpref.core.parse import Mention, Parse
from pragpref.files.schemas import SchemaSource, load_schema
from pragpref.parsing.lexicon import Lexicon
from pragpref.parsing.llm.backend import LlmParser
from pragpref.parsing.llm.background import BackgroundLoop
from pragpref.parsing.llm.base import Reader
from pragpref.parsing.llm.cache import ParseCache
from pragpref.parsing.llm.run import Run
from pragpref.parsing.llm.spending import Usage
from pragpref.parsing.settings import Backend, ParserSettings

logger = logging.getLogger(__name__)

_LOCAL_BATCH = 256
# How far the run may get ahead of a slow row, since answers leave in order.
_LOOK_AHEAD = 4096


class Parser:
    """Turns free text into mentions and a feature mask.

    >>> Parser("flights").parse("cheap, and not delta").mask
    [0, 0, 1, 0, 0, 0, 0, 1]

    `settings` are the CLI's parser flags, such as `model` or `max_cost`. `corrections` maps a text
    to the mentions that override the backend's. `http_client` is an `httpx.AsyncClient` for the
    `openai` backend.

    A text that cannot be parsed gives a failed `Parse`. `RunStopped` is raised when no text can be,
    as with a wrong key. One parser can serve many threads and event loops.
    """

    def __init__(
        self,
        schema: SchemaSource,
        backend: Backend | None = None,
        *,
        corrections: Mapping[str, Sequence[Mention]] | None = None,
        http_client: Any = None,
        **settings: Any,
    ) -> None:
        self.schema = load_schema(schema)
        self.settings = checked_settings(
            ParserSettings, **settings, **{"backend": backend} if backend else {}
        )
        self.corrections = {} if corrections is None else corrections
        self.usage = Usage()
        self._llm: LlmParser | None = None
        if self.settings.uses_llm:
            self._llm = LlmParser(self.schema, self.settings, self.usage, http_client)
        else:
            self._reader = self._local_reader()
        self._loop: BackgroundLoop | None = None
        self._stop_loop: weakref.finalize[[], Parser] | None = None
        self._starting = threading.Lock()

    def parse(self, text: str) -> Parse:
        return self.parse_many([text])[0]

    def parse_many(self, texts: Iterable[str]) -> list[Parse]:
        """One parse per text, in order."""
        return list(self.stream(texts))

    def stream(self, texts: Iterable[str]) -> Generator[Parse, None, None]:
        """As `parse_many`, but lazily and in bounded memory."""
        texts = _each(texts)
        parses = self._ask_in_order(texts) if self._llm else self._read_in_batches(texts)
        with closing(parses):
            yield from map(self._counted, parses)

    async def aparse(self, text: str) -> Parse:
        return (await self.aparse_many([text]))[0]

    async def aparse_many(self, texts: Iterable[str]) -> list[Parse]:
        texts = list(_each(texts))
        if not self._llm:
            quick = self.settings.backend == "lexicon" and sum(len(str(t)) for t in texts) < 1000
            return (
                self.parse_many(texts) if quick else await asyncio.to_thread(self.parse_many, texts)
            )
        run = Run()
        answers = deque(self._start(text, run) for text in texts)
        try:
            return [
                self._counted(each if isinstance(each, Parse) else await asyncio.wrap_future(each))
                for each in answers
            ]
        finally:
            _cancel(answers)

    def estimate(self, texts: Iterable[str]) -> Usage:
        """The requests, tokens and cost that parsing these would take. It makes no request."""
        rows = 0

        def unsettled() -> Iterator[str]:
            nonlocal rows
            for text in _each(texts):
                rows += 1
                if not self._settled(text):
                    yield text

        if self._llm:
            usage = self._llm.estimate(unsettled())
        else:
            usage = Usage()
            deque(unsettled(), maxlen=0)
        usage.rows = rows
        return usage

    def forget(self, texts: Iterable[str]) -> None:
        """Delete these texts and their answers from the cache."""
        with closing(ParseCache(self.settings.cache_dir)) as cache:
            cache.forget(texts)

    def close(self) -> None:
        """Release the connections, for good. A parser that is dropped releases them by itself."""
        if self._stop_loop:
            self._stop_loop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _local_reader(self) -> Reader:
        if self.settings.backend == "learned":
            from pragpref.parsing.learned import Learned

            return Learned(self.schema, Path(self.settings.model) if self.settings.model else None)
        if self.settings.model or self.settings.base_url or self.settings.script:
            logger.warning("The lexicon ignores --model, --base-url and --script: set --backend.")
        return Lexicon(self.schema)

    def _settled(self, text: str) -> Parse | None:
        """The answer for a text that no backend needs to see."""
        backend = self.settings.backend
        if not isinstance(text, str):
            return Parse.failure(f"the text is a {type(text).__name__}, not a string", backend)
        if len(text) > MAX_TEXT_CHARACTERS:
            cause = f"the text has {len(text):,} characters; the limit is {MAX_TEXT_CHARACTERS:,}"
            return Parse.failure(cause, backend)
        if not text.isascii() and text.encode(errors="ignore").decode() != text:
            return Parse.failure("the text is not valid Unicode: it has a lone surrogate", backend)
        if text in self.corrections:
            return Parse.of(self.corrections[text], self.schema, "correction")
        return None if text.strip() else Parse.of([], self.schema, backend)

    def _counted(self, parse: Parse) -> Parse:
        self.usage.rows += 1
        self.usage.failures += parse.status == "failed"
        return parse

    def _read_in_batches(self, texts: Iterator[str]) -> Generator[Parse, None, None]:
        while batch := [(text, self._settled(text)) for text in islice(texts, _LOCAL_BATCH)]:
            distinct = list(dict.fromkeys(text for text, settled in batch if not settled))
            read = dict(zip(distinct, self._reader.read(distinct) if distinct else (), strict=True))
            yield from (settled or read[text] for text, settled in batch)

    def _ask_in_order(self, texts: Iterator[str]) -> Generator[Parse, None, None]:
        run = Run()
        answers: deque[Parse | Future[Parse]] = deque()
        try:
            for text in texts:
                answers.append(self._start(text, run))
                while answers and (_is_ready(answers[0]) or len(answers) >= _LOOK_AHEAD):
                    yield _take_first(answers)
            while answers:
                yield _take_first(answers)
        finally:
            _cancel(answers)

    def _start(self, text: str, run: Run) -> Parse | Future[Parse]:
        assert self._llm is not None
        if parse := self._settled(text) or self._llm.without_asking(text):
            return parse
        with self._starting:
            if self._loop is None:
                self._loop = BackgroundLoop(on_close=self._llm.close)
                self._stop_loop = weakref.finalize(self, self._loop.close)
            elif not (self._stop_loop and self._stop_loop.alive):
                raise InputError("this parser is closed; make a new one")
        return self._loop.submit(self._llm.parse(text, run))


def _each(texts: Iterable[str]) -> Iterator[str]:
    if isinstance(texts, str):
        raise InputError("expected many texts, but got one string; use `parse` for one text")
    return iter(texts)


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
