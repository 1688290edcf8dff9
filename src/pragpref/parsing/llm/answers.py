"""Parsing with a chat model: from the cache if it can, and otherwise once per distinct text."""

import asyncio
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from pragpref.core.errors import PragprefError, RunStopped
from pragpref.core.parse import Mention, Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.llm.cache import CacheEntry, ParseCache
from pragpref.parsing.llm.chat import Provider, RowFailed
from pragpref.parsing.llm.keys import Keys
from pragpref.parsing.llm.prices import estimate_tokens, find_price, reprice
from pragpref.parsing.llm.prompt import Prompt
from pragpref.parsing.llm.reply import reply_model
from pragpref.parsing.llm.run import Run
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.llm.voting import vote
from pragpref.parsing.usage import Usage

if TYPE_CHECKING:
    from pragpref.parsing.llm.conversation import Conversation

_REMEMBERED_FAILURES = 20_000
_REPLY_TOKENS_PER_TEXT_TOKEN = 4


@dataclass
class _Flight:
    """Callers that want the same answer at once queue here, and only the first asks."""

    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    failure: str | None = None


class Answers:
    def __init__(
        self, schema: Schema, settings: LlmSettings, provider: Provider, usage: Usage
    ) -> None:
        self._schema = schema
        self._settings = settings
        self._provider = provider
        self._usage = usage
        self._prompt = Prompt(schema, settings.prompt)
        self._cache = ParseCache(settings.cache_dir)
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._flights: WeakValueDictionary[str, _Flight] = WeakValueDictionary()
        self._conversation: Conversation[Any] | None = None
        if settings.max_cost is not None and not settings.cache_only:
            find_price(settings)  # Refuses a cap that it could not keep.
        self._keys = Keys(schema, settings, self._prompt, provider)

    def without_asking(self, query: Query) -> Parse | None:
        """The parse if it needs no request. Safe on any thread."""
        entries = list(self._look_up(self._prompt.shown(query)).values())
        samples = [entry.mentions for entry in entries if entry]
        if len(samples) == len(entries):
            self._usage.cache_hits += 1
            return vote(samples, self._schema, self._settings.backend)
        if self._settings.cache_only:
            cause = "not in the cache under these settings, and --cache-only allows no request"
            return Parse.failure(cause, self._settings.backend)
        return None

    async def parse(self, query: Query, run: Run) -> Parse:
        query = self._prompt.shown(query)
        try:
            answers = [
                (entry.mentions, True) if entry else await self._sample(key, query, run)
                for key, entry in self._look_up(query).items()
            ]
        except RowFailed as failure:
            return Parse.failure(str(failure), self._settings.backend)
        except PragprefError as error:
            run.stopped = run.stopped or RunStopped(str(error))
            raise
        self._usage.cache_hits += all(cached for _, cached in answers)
        return vote([mentions for mentions, _ in answers], self._schema, self._settings.backend)

    def estimate(self, queries: Iterable[Query]) -> Usage:
        """What parsing these would use if every first reply were valid."""
        usage = Usage()
        reply_type = estimate_tokens(reply_model(self._schema).model_json_schema())
        seen: set[int] = set()
        for query in map(self._prompt.shown, queries):
            missing = {hash(key) for key, entry in self._look_up(query).items() if not entry}
            calls = len(missing - seen)
            seen |= missing
            reply = 20 + _REPLY_TOKENS_PER_TEXT_TOKEN * estimate_tokens(query.text)
            usage.cache_hits += not calls
            usage.requests += calls
            usage.input_tokens += calls * (
                reply_type + estimate_tokens(self._prompt.messages(query))
            )
            usage.output_tokens += calls * min(reply, self._settings.max_tokens)
        reprice(usage, find_price(self._settings))
        return usage

    async def close(self) -> None:
        if self._conversation:
            await self._conversation.close()
        self._cache.close()

    def _look_up(self, query: Query) -> dict[str, CacheEntry | None]:
        """By its key, each sample's answer if the cache has one."""
        found = {}
        for sample, key in enumerate(self._keys.current(query)):
            entries = map(self._cache.get, chain([key], self._keys.old(query, sample)))
            found[key] = next(filter(None, entries), None)
        return found

    async def _sample(self, key: str, query: Query, run: Run) -> tuple[list[Mention], bool]:
        """One sample's mentions, and whether they came from the cache."""
        flight = self._flights.setdefault(key, _Flight())
        # The slot is held until the answer is stored, so a crash loses `concurrency` at most.
        async with flight.turn, self._slots:
            run.check()
            if failure := flight.failure or run.failures.get(key):
                raise RowFailed(failure)
            if entry := self._cache.get(key):
                return entry.mentions, True
            try:
                reply = await self._converse().ask(query, run)
            except RowFailed as error:
                flight.failure = str(error)
                if len(run.failures) < _REMEMBERED_FAILURES:
                    run.failures[key] = flight.failure
                raise
            said = (Mention(**mention) for mention in reply.model_dump()["mentions"])
            entry = CacheEntry(
                key=key,
                schema_name=self._schema.name,
                backend=self._settings.backend,
                model=self._settings.model,
                text=query.text,
                mentions=list(dict.fromkeys(said)),
            )
            self._cache.put(entry)
            return entry.mentions, False

    def _converse(self) -> "Conversation[Any]":
        if self._conversation is None:
            from pragpref.parsing.llm.conversation import Conversation

            model = self._provider.connect()
            self._conversation = Conversation(
                model, self._prompt, reply_model(self._schema), self._settings, self._usage
            )
        return self._conversation
