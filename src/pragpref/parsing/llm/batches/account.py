"""What submitting and collecting both work with."""

import hashlib
import logging
from typing import Any

from pragpref.core.errors import InputError, RunStopped
from pragpref.parsing.llm.batches.client import BatchClient, provider_errors
from pragpref.parsing.llm.batches.openai import OpenAIBatches
from pragpref.parsing.llm.call import Llm
from pragpref.parsing.llm.chat_format import LIMIT_NAMES, ChatFormat
from pragpref.parsing.llm.errors import RowFailed
from pragpref.parsing.llm.journal import Journal
from pragpref.parsing.llm.prices import BATCH_PRICE_SHARE, Price, find_price
from pragpref.parsing.llm.prompt import Question

logger = logging.getLogger(__name__)


class BatchAccount:
    """A task's cache and journal, joined to its provider's batch API and the prices there.

    Raises:
        InputError: The model has no batch API.
        RunStopped: There is no key.
    """

    def __init__(self, llm: Llm[Any]) -> None:
        self.llm = llm
        self.settings, self.answers, self.usage = llm.settings, llm.answers, llm.usage
        if not self.settings.batch_api:
            raise no_batch_api()
        if self.settings.cache_only:
            raise InputError("--cache-only allows no request, so it cannot use the batch API")
        price = find_price(self.settings)
        self.price = price and Price(*(BATCH_PRICE_SHARE * each for each in price))
        # A rejected batch costs hours, and OpenAI takes the newer name for every model.
        self.format = ChatFormat(llm.task, self.settings, LIMIT_NAMES[::-1])
        self.client = self._connect(*self.settings.batch_api)
        self.digest = hashlib.sha256(self.client.api_key.encode()).hexdigest()[:6]
        self.journal = Journal(self.answers.cache.folder, self.answers.keys.of(Question("", ""), 0))

    def delete_collected(self) -> None:
        """Have the provider delete the batches that we are done with: they hold people's words."""
        for batch in self.journal.undeleted_batches():
            try:
                with provider_errors(self.settings):
                    self.client.delete(batch.id, batch.marker)
            except (RowFailed, RunStopped) as error:
                logger.warning("%s is not yet deleted; a rerun tries again: %s", batch.id, error)
            else:
                self.journal.note_deleted(batch)

    def close(self) -> None:
        self.client.close()
        self.journal.close()

    def _connect(self, provider: str, model: str) -> BatchClient:
        if provider == "anthropic":
            from pragpref.parsing.llm.batches.anthropic import AnthropicBatches

            return AnthropicBatches(self.settings, model)
        return OpenAIBatches(self.settings, model)


def no_batch_api() -> InputError:
    return InputError(
        "the batch API needs --backend openai, or --backend litellm with "
        "--model anthropic/NAME or openai/NAME"
    )
