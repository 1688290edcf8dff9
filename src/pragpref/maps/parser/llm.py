"""Parsing with an LLM, through the cache, retries, rate limits and spending cap of `parse`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, field_validator

from pragpref.core.errors import InputError
from pragpref.core.query import Query
from pragpref.core.schema import Feature, Schema
from pragpref.files.resources import PROMPTS
from pragpref.maps.language.terms import parse_query
from pragpref.maps.language.tokens import is_valid, tokens_of
from pragpref.maps.parser.reading import NOT_UNDERSTOOD, Reading, Unanswerable
from pragpref.maps.words.masking import Masked
from pragpref.parsing.llm.backend import LlmBackend
from pragpref.parsing.llm.background import BackgroundLoop
from pragpref.parsing.llm.cache import CacheEntry
from pragpref.parsing.llm.chat import RowFailed
from pragpref.parsing.llm.claims import Claims
from pragpref.parsing.llm.keys import Keys
from pragpref.parsing.llm.limits import Limits
from pragpref.parsing.llm.prompt import Prompt
from pragpref.parsing.llm.run import Run
from pragpref.parsing.registry import open_backend
from pragpref.parsing.usage import Usage

if TYPE_CHECKING:
    from pragpref.parsing.llm.conversation import Conversation

# Backends and cache keys belong to a schema. This one only keeps the maps' answers apart.
_SCHEMA = Schema(name="maps", features=[Feature(name="query", type="boolean")])


class QueryReply(BaseModel):
    """The question's query, or null if it has none."""

    query: str | None

    @field_validator("query")
    @classmethod
    def _check(cls, query: str | None) -> str | None:
        parsed = parse_query(query) if query else None
        if not is_valid(tokens_of(parsed)):
            raise ValueError("this query has a shape that is not supported")
        return str(parsed) if parsed else None


class LlmReader:
    """`settings` are those of `pragpref.Parser`, with a backend that asks an LLM."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        backend = open_backend(_SCHEMA, settings)
        backend.close()
        if not isinstance(backend, LlmBackend) or not backend.provider.knows_words:
            raise InputError(
                "to parse with an LLM, give --backend openai or litellm with --model, "
                "or the stub with --script; otherwise give none of them"
            )
        self.usage = Usage()
        self._provider, self._settings = backend.provider, backend.settings
        self._prompt = Prompt(_SCHEMA, self._settings.prompt or PROMPTS / "maps.j2")
        self._keys = Keys(_SCHEMA, self._settings, self._prompt, self._provider)
        self._claims = Claims(self._settings)
        self._conversation: Conversation[QueryReply] | None = None
        self._loop = BackgroundLoop(on_close=self._close)

    def read(self, questions: Sequence[str]) -> list[Reading | Unanswerable]:
        run = Run()
        asked = {
            text: self._loop.submit(self._read(text, run)) for text in dict.fromkeys(questions)
        }
        try:
            return [asked[text].result() for text in questions]
        finally:
            for each in reversed(asked.values()):
                each.cancel()

    def close(self) -> None:
        self._loop.close()

    async def _read(self, text: str, run: Run) -> Reading | Unanswerable:
        try:
            replies = [await self._reply(key, text, run) for key, *_ in self._keys.of(Query(text))]
        except RowFailed as failure:
            return Unanswerable(f"The LLM gave no query: {failure}")
        if not (commonest := Counter(replies).most_common(1)[0][0]):
            return Unanswerable(NOT_UNDERSTOOD)
        query = parse_query(commonest)
        return Reading(query, Masked((), {}), tuple(tokens_of(query)))

    async def _reply(self, key: str, text: str, run: Run) -> str | None:
        settings = self._settings
        async with self._claims.claim([key], run) as claim:
            if claim.cached is not None and (entry := self._claims.cache.get(key)):
                self.usage.cache_hits += 1
                return entry.reply
            if claim.check_model:
                await self._converse().check_model(run)
            reply = (await self._converse().ask(Query(text), run)).query
            source = {"schema_name": "maps", "backend": settings.backend, "model": settings.model}
            claim.entry = CacheEntry(key=key, text=text, mentions=[], reply=reply, **source)
            return reply

    def _converse(self) -> "Conversation[QueryReply]":
        if self._conversation is None:
            from pragpref.parsing.llm.conversation import Conversation

            model, limits = self._provider.connect(), Limits(self._settings, self.usage)
            self._conversation = Conversation(
                model, self._prompt, QueryReply, self._settings, limits
            )
        return self._conversation

    async def _close(self) -> None:
        if self._conversation:
            await self._conversation.close()
        self._claims.close()
