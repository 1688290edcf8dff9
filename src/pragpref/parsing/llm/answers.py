"""Parsing with a chat model: from the cache if it can, and otherwise once per distinct text."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import BaseModel

from pragpref.core.errors import RunStopped
from pragpref.core.parse import Mention, Parse
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.llm.cache import CacheEntry
from pragpref.parsing.llm.chat import Provider, RowFailed
from pragpref.parsing.llm.claims import NOT_CACHED, Claims, Store
from pragpref.parsing.llm.keys import Keys
from pragpref.parsing.llm.limits import Limits, Permits
from pragpref.parsing.llm.prices import Tokens, estimate_tokens, find_price
from pragpref.parsing.llm.prompt import Prompt
from pragpref.parsing.llm.reply import reply_model
from pragpref.parsing.llm.run import Run
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.llm.voting import vote
from pragpref.parsing.usage import Usage

if TYPE_CHECKING:
    from pragpref.parsing.llm.conversation import Conversation

_REPLY_TOKENS_PER_TEXT_TOKEN = 4


class Sample(NamedTuple):
    """One of the answers that a parse is voted from. `mentions` is None until it is known."""

    keys: Sequence[str]
    mentions: list[Mention] | None


class Answers:
    def __init__(
        self, schema: Schema, settings: LlmSettings, provider: Provider, usage: Usage
    ) -> None:
        self._schema = schema
        self._settings = settings
        self._provider = provider
        self._usage = usage
        self.prompt = Prompt(schema, settings.prompt)
        self._store: Store = Claims(settings)
        self._limits: Permits | None = None
        self._conversation: Conversation[Any] | None = None
        if settings.max_cost is not None and not settings.cache_only:
            find_price(settings)  # Refuses a cap that it could not keep.
        self.keys = Keys(schema, settings, self.prompt, provider)

    def share(self, store: Store, limits: Permits) -> None:
        """Use a distributed job's cache and limits in place of its own. Call it before any use."""
        self._store, self._limits = store, limits
        # Imported later, the client would keep all workers waiting on the slots that we hold.
        if not self._settings.cache_only:
            with suppress(RunStopped):  # A missing key matters only at a cache miss.
                self._converse()

    def look_up(self, query: Query) -> list[Sample]:
        """A query's samples, with the answers that are at hand. Safe on any thread."""
        return [
            Sample(keys, self._store.recall(keys))
            for keys in self.keys.of(self.prompt.shown(query))
        ]

    def voted(self, samples: Sequence[Sample]) -> Parse | None:
        """The parse, if every sample has its answer."""
        known = [each.mentions for each in samples if each.mentions is not None]
        whole = len(known) == len(samples)
        return vote(known, self._schema, self._settings.backend) if whole else None

    def without_asking(self, samples: Sequence[Sample], run: Run) -> Parse | None:
        """The parse if it needs no request. Safe on any thread."""
        if parse := self.voted(samples):
            self._usage.cache_hits += 1
            run.answered = True
        elif self._settings.cache_only and isinstance(self._store, Claims):
            return Parse.failure(NOT_CACHED, self._settings.backend)
        return parse

    async def parse(self, query: Query, samples: Sequence[Sample], run: Run) -> Parse:
        """The parse, after asking for the samples that have no answer."""
        query = self.prompt.shown(query)
        try:
            answers = [
                await self._ask(keys, query, run) if mentions is None else (mentions, True)
                for keys, mentions in samples
            ]
        except RowFailed as failure:
            return Parse.failure(str(failure), self._settings.backend)
        self._usage.cache_hits += all(cached for _, cached in answers)
        return vote([mentions for mentions, _ in answers], self._schema, self._settings.backend)

    def entry(self, key: str, text: str, reply: BaseModel) -> CacheEntry:
        """A validated reply, as the cache keeps it."""
        said = (Mention(**mention) for mention in reply.model_dump()["mentions"])
        return CacheEntry(
            key=key,
            schema_name=self._schema.name,
            backend=self._settings.backend,
            model=self._settings.model,
            text=text,
            mentions=list(dict.fromkeys(said)),
        )

    def estimate(self, queries: Iterable[Query]) -> Usage:
        """What parsing these would use if every first reply were valid."""
        usage = Usage()
        reply_type = estimate_tokens(reply_model(self._schema).model_json_schema())
        seen: set[int] = set()
        for query in map(self.prompt.shown, queries):
            missing = {hash(keys[0]) for keys, known in self.look_up(query) if known is None}
            calls = len(missing - seen)
            seen |= missing
            tokens = self.expected_tokens(query, self.prompt.messages(query))
            usage.cache_hits += not calls
            usage.requests += calls
            usage.input_tokens += calls * (reply_type + tokens.input)
            usage.output_tokens += calls * tokens.output
        price = find_price(self._settings)
        usage.cost = price.of(usage.input_tokens, usage.output_tokens) if price else None
        return usage

    def expected_tokens(self, query: Query, request: object) -> Tokens:
        """About what a request and its reply take, from their lengths."""
        reply = 20 + _REPLY_TOKENS_PER_TEXT_TOKEN * estimate_tokens(query.text)
        return Tokens(estimate_tokens(request), min(reply, self._settings.max_tokens))

    async def close(self) -> None:
        if self._conversation:
            await self._conversation.close()
        self._store.close()

    async def _ask(self, keys: Sequence[str], query: Query, run: Run) -> tuple[list[Mention], bool]:
        """One sample's mentions, and whether they came from the cache."""
        async with self._store.claim(keys, run) as claim:
            if claim.cached is not None:
                return claim.cached, True
            if claim.check_model:
                await self._converse().check_model(run)
            claim.entry = self.entry(keys[0], query.text, await self._converse().ask(query, run))
            return claim.entry.mentions, False

    def _converse(self) -> "Conversation[Any]":
        if self._conversation is None:
            from pragpref.parsing.llm.conversation import Conversation

            model, reply = self._provider.connect(), reply_model(self._schema)
            limits = self._limits or Limits(self._settings, self._usage)
            self._conversation = Conversation(model, self.prompt, reply, self._settings, limits)
        return self._conversation
