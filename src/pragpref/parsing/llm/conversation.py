"""Asking a chat model until its reply is valid."""

from typing import Any, Generic

from openai.types.chat import ChatCompletion

from pragpref.core.errors import RunStopped
from pragpref.core.query import Query
from pragpref.parsing.llm.chat import BadReply, ChatModel, InvalidReply, ProviderFailed
from pragpref.parsing.llm.chat_format import ChatFormat, Reply
from pragpref.parsing.llm.limits import Permits
from pragpref.parsing.llm.prompt import Prompt
from pragpref.parsing.llm.run import Run
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.llm.transport import Request, Transport

_SUSPICIOUS_FAILURES = 10
_HARMLESS = Query("No preference.")


class Conversation(Generic[Reply]):
    def __init__(
        self,
        model: ChatModel,
        prompt: Prompt,
        reply: type[Reply],
        settings: LlmSettings,
        limits: Permits,
    ) -> None:
        self.close = model.close
        self._format = ChatFormat(prompt, reply, settings)
        self._transport = Transport(model, self._format, settings, limits)
        self._settings = settings
        self._failures_in_a_row = 0

    async def ask(self, query: Query, run: Run) -> Reply:
        """The validated reply. Raises RowFailed with the cause, or RunStopped."""
        follow_ups: list[dict[str, Any]] = []
        tries = self._settings.reasks + 1
        for _ in range(tries):
            completion = await self._send(Request(query, run, follow_ups))
            try:
                return self._format.read(completion, query.text)
            except InvalidReply as invalid:
                follow_ups += invalid.follow_ups
                failure = invalid.after(tries)
        raise failure

    async def check_model(self, run: Run) -> None:
        """Tell a model that answers nothing from a stretch of hard rows, as in a rerun."""
        try:
            await self.ask(_HARMLESS, run)
        except BadReply as failure:
            raise failure.stop(self._settings.max_failures) from None

    async def _send(self, request: Request) -> ChatCompletion:
        try:
            completion = await self._transport.send(request, self._settings.retries)
        except ProviderFailed:
            self._failures_in_a_row += 1
            if self._failures_in_a_row == _SUSPICIOUS_FAILURES:
                await self._check_provider(request.run)
            raise
        self._failures_in_a_row = 0
        return completion

    async def _check_provider(self, run: Run) -> None:
        """Tell a broken provider from a stretch of bad rows, which is all that a rerun has left."""
        try:
            await self._transport.send(Request(_HARMLESS, run), min(self._settings.retries, 2))
        except ProviderFailed as fault:
            cause = (
                f"the provider fails every request: {fault}. Check --model, --base-url, --timeout "
                "and --reply-mode, then run the same command again."
            )
            raise run.stop(RunStopped(cause)) from None
        finally:
            self._failures_in_a_row = 0
