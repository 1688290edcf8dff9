"""What submitting and collecting both work with."""

from dataclasses import dataclass
from typing import Any, Self

from pragpref.core.errors import InputError
from pragpref.parsing.backend import Backend
from pragpref.parsing.llm.answers import Answers
from pragpref.parsing.llm.backend import LlmBackend
from pragpref.parsing.llm.batches.client import BatchClient
from pragpref.parsing.llm.batches.journal import Journal
from pragpref.parsing.llm.cache import ParseCache
from pragpref.parsing.llm.chat_format import LIMIT_NAMES, ChatFormat
from pragpref.parsing.llm.prices import Price, find_price
from pragpref.parsing.llm.reply import reply_model
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.usage import Usage


@dataclass(frozen=True)
class Link:
    """A backend's prompt, keys and cache, joined to its provider's batch API and its prices."""

    settings: LlmSettings
    answers: Answers
    usage: Usage
    client: BatchClient
    format: ChatFormat[Any]
    price: Price | None
    cache: ParseCache
    journal: Journal

    @classmethod
    def of(cls, backend: Backend) -> Self:
        """Raises InputError if the backend has no batch API, and RunStopped if it has no key."""
        if not isinstance(backend, LlmBackend) or not backend.settings.batch_api:
            raise InputError(
                "the batch API needs --backend openai, or --backend litellm with "
                "--model anthropic/NAME or openai/NAME"
            )
        settings, answers = backend.settings, backend.answers
        if settings.cache_only:
            raise InputError("--cache-only allows no request, so it cannot use the batch API")
        price, cache = find_price(settings), ParseCache(settings.cache_dir)
        # A rejected batch costs hours, and OpenAI takes the newer name for every model.
        form = ChatFormat(answers.prompt, reply_model(backend.schema), settings, LIMIT_NAMES[::-1])
        client, journal = _connect(settings), Journal(cache.folder, answers.keys.scope)
        price = price and price.in_a_batch()
        return cls(settings, answers, backend.usage, client, form, price, cache, journal)

    def close(self) -> None:
        self.client.close()
        self.journal.close()
        self.cache.close()


def _connect(settings: LlmSettings) -> BatchClient:
    assert settings.batch_api
    provider, model = settings.batch_api
    if provider == "anthropic":
        from pragpref.parsing.llm.batches.anthropic import AnthropicBatches

        return AnthropicBatches(settings, model)
    from pragpref.parsing.llm.batches.openai import OpenAIBatches

    return OpenAIBatches(settings, model)
