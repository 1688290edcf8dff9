"""The parser: one validated answer per query, from any backend, for sync and async callers."""

import copy
import logging
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any, Self

from pragpref.core.errors import InputError
from pragpref.core.limits import MAX_TEXT_CHARACTERS
from pragpref.core.parse import Mention, Parse
from pragpref.core.query import Query
from pragpref.files.schemas import SchemaSource, load_schema
from pragpref.files.surveys.attributes import OptionReader
from pragpref.parsing.cleaning import is_no_answer
from pragpref.parsing.context import checked_context
from pragpref.parsing.llm.cache import ParseCache
from pragpref.parsing.registry import open_backend
from pragpref.parsing.usage import Usage

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

logger = logging.getLogger(__name__)

Corrections = Mapping[str, Sequence[Mention]]


class Parser:
    """Turns free text into mentions and a feature mask.

    >>> Parser("flights").parse("cheap, and not delta").mask
    [0, 0, 1, 0, 0, 0, 0, 1]

    Wherever a method takes a text, a `Query` gives the text with its options and choice. A text
    that cannot be parsed gives a failed `Parse`; `RunStopped` is raised when none can be, as with a
    wrong key. One parser can serve many threads and event loops.

    A pickle holds the schema, settings and corrections, and no key. Each copy reads its key from
    its own environment, and has its own `usage`, rate limits and spending cap.

    Args:
        schema: A `Schema`, a mapping, a file, or a built-in name.
        backend: An installed backend's name. By default `PRAGPREF_BACKEND`, or else `lexicon`.
        corrections: By text or by `Query.answer_key`, the mentions that override the backend's.
        **settings: The backend's settings, which are the CLI's parser flags, such as `model`. The
            `openai` backend also takes an `httpx.AsyncClient` as `http_client`.

    Raises:
        InputError: The schema, the backend's name or a setting is bad.
    """

    def __init__(
        self,
        schema: SchemaSource,
        backend: str | None = None,
        *,
        corrections: Corrections | None = None,
        **settings: Any,
    ) -> None:
        self.schema = load_schema(schema)
        self.backend = open_backend(
            self.schema, settings | ({"backend": backend} if backend else {})
        )
        self.settings = self.backend.settings
        self.usage = self.backend.usage
        self.corrections = {} if corrections is None else corrections
        self._options = OptionReader(self.schema)

    def parse(self, text: str | Query) -> Parse:
        """Parse one text.

        Args:
            text: The words, or a `Query` with their context.

        Returns:
            Its parse, which is a failed one if the text has no answer.

        Raises:
            RunStopped: No text can be parsed.
        """
        return self.parse_many([text])[0]

    def parse_many(self, texts: Iterable[str | Query]) -> list[Parse]:
        """Parse many texts, at once where the backend can.

        Args:
            texts: Each as for `parse`. Equal ones cost one request.

        Returns:
            One parse per text, in order.

        Raises:
            InputError: `texts` is a single text.
            RunStopped: No text can be parsed.
        """
        return list(self.stream(texts))

    def stream(self, texts: Iterable[str | Query]) -> Generator[Parse, None, None]:
        """As `parse_many`, but lazily and in bounded memory.

        Args:
            texts: They may be endless, and are read a few thousand ahead at most.

        Yields:
            One parse per text, in order. Closing the generator cancels the requests in flight.

        Raises:
            InputError: `texts` is a single text.
            RunStopped: No text can be parsed.
        """
        with closing(self.backend.stream(self.prepare(texts))) as parses:
            yield from map(self._counted, parses)
        for note in self.backend.notes():
            logger.warning("%s", note)

    async def aparse(self, text: str | Query) -> Parse:
        """As `parse`, without holding up the event loop.

        Args:
            text: The words, or a `Query` with their context.

        Returns:
            Its parse.

        Raises:
            RunStopped: No text can be parsed.
        """
        return (await self.aparse_many([text]))[0]

    async def aparse_many(self, texts: Iterable[str | Query]) -> list[Parse]:
        """As `parse_many`, without holding up the event loop.

        Args:
            texts: Each as for `parse`.

        Returns:
            One parse per text, in order.

        Raises:
            InputError: `texts` is a single text.
            RunStopped: No text can be parsed.
        """
        return list(map(self._counted, await self.backend.aread(list(self.prepare(texts)))))

    def estimate(self, texts: Iterable[str | Query]) -> Usage:
        """What parsing would take, found with no request.

        Args:
            texts: Each as for `parse`. Those that are cached or repeated cost nothing.

        Returns:
            The rows, requests, tokens and cost, if every first reply were valid.

        Raises:
            InputError: `texts` is a single text.
        """
        rows = count()
        items = (item for item, _ in zip(self.prepare(texts), rows, strict=False))
        usage = self.backend.estimate(item for item in items if isinstance(item, Query))
        deque(items, maxlen=0)  # A backend that costs nothing doesn't read them.
        usage.rows = next(rows)
        return usage

    def prepare(self, texts: Iterable[str | Query]) -> Iterator[Query | Parse]:
        """Each text as the backend is to see it, or its parse if it is blank, bad or corrected.

        Raises:
            InputError: `texts` is a single text.
        """
        if isinstance(texts, str | Query):
            raise InputError("expected many texts, but got one string; use `parse` for one text")
        return map(self._prepared, texts)

    @property
    def encoder(self) -> str | None:
        """The name of the backend's sentence encoder, if it has one."""
        return self.backend.encoder.name if self.backend.encoder else None

    def embed(self, texts: Sequence[str]) -> "NDArray[np.float32]":
        """Encode texts with the backend's sentence encoder.

        Args:
            texts: Plain strings.

        Returns:
            A unit vector for each text, as the rows of an array.

        Raises:
            InputError: The backend has no `encoder`.
        """
        if not self.backend.encoder:
            raise InputError(f"the {self.backend.settings.backend} backend has no sentence encoder")
        return self.backend.encoder.embed(texts)

    def with_corrections(self, corrections: Corrections) -> Self:
        """A parser that shares this one's backend and usage, and has these corrections instead.

        Args:
            corrections: By text, its mentions. It is not copied, so later changes apply at once.

        Returns:
            The new parser. This one is unchanged.
        """
        other = copy.copy(self)
        other.corrections = corrections
        return other

    def forget(self, texts: Iterable[str]) -> None:
        """Delete these texts and their answers from the cache, whichever backend gave them."""
        with closing(ParseCache(self.settings.cache_dir)) as cache:
            cache.forget(texts)

    def close(self) -> None:
        """Release the connections, for good. A parser that is dropped releases them by itself."""
        self.backend.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def __reduce__(self) -> tuple[Any, ...]:
        settings = self.settings.portable()
        return partial(type(self), corrections=dict(self.corrections), **settings), (self.schema,)

    def _prepared(self, given: str | Query) -> Query | Parse:
        query = given if isinstance(given, Query) else Query(given)
        text = query.text
        if cause := _fault_of(text):
            return self.backend.failure(cause)
        if (corrected := self._correction(query)) is not None:
            return Parse.of(corrected, self.schema, "correction")
        if is_no_answer(text) and not self._is_value(text):
            return self.backend.answer([])
        if not query.options and query.chosen is None:
            return query
        if not self.settings.context:
            return Query(text)
        try:
            return checked_context(query, self._options)
        except ValueError as error:
            return self.backend.failure(str(error))

    def _correction(self, query: Query) -> Sequence[Mention] | None:
        """A correction of this very answer, or else one of its words wherever they occur."""
        if not self.corrections:
            return None
        by_text = self.corrections.get(query.text)
        try:
            return self.corrections.get(checked_context(query, self._options).answer_key, by_text)
        except ValueError:
            return by_text

    def _is_value(self, text: str) -> bool:
        """Whether a text such as "None" is one of the schema's own values."""
        return any(feature.find_value(text) for feature in self.schema.features)

    def _counted(self, parse: Parse) -> Parse:
        self.usage.rows += 1
        self.usage.failures += parse.status == "failed"
        return parse


def _fault_of(text: object) -> str | None:
    if not isinstance(text, str):
        return f"the text is a {type(text).__name__}, not a string"
    if len(text) > MAX_TEXT_CHARACTERS:
        return f"the text has {len(text):,} characters; the limit is {MAX_TEXT_CHARACTERS:,}"
    if not text.isascii() and text.encode(errors="ignore").decode() != text:
        return "the text is not valid Unicode: it has a lone surrogate"
    return None
