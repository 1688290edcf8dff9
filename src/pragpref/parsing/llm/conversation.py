"""Asking one question: within the limits, through passing errors, and until the reply is valid."""

import asyncio
from typing import Any

from openai.types.chat import ChatCompletion
from pydantic import BaseModel
from tenacity import (
    AsyncRetrying,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential_jitter,
)

from pragpref.core.errors import RunStopped
from pragpref.parsing.llm.chat_format import ChatFormat
from pragpref.parsing.llm.classify import classify, error_in
from pragpref.parsing.llm.clients import LiteLLMModel, OpenAIModel
from pragpref.parsing.llm.errors import (
    BadReply,
    InvalidReply,
    ProviderFailed,
    RowFailed,
    Run,
    TryAgain,
    Unreachable,
    Unsupported,
)
from pragpref.parsing.llm.limits import Limits
from pragpref.parsing.llm.prices import billed_tokens
from pragpref.parsing.llm.prompt import Message, Question
from pragpref.parsing.llm.settings import LiteLLMSettings, LlmSettings
from pragpref.parsing.llm.stub import StubModel
from pragpref.parsing.llm.task import Task
from pragpref.parsing.llm.truncation import TruncationCheck
from pragpref.parsing.usage import Usage

_BACKOFF = wait_exponential_jitter(multiplier=0.25, max=30, jitter=0.25)
_SUSPICIOUS_FAILURES = 10
_GARBLED = 5


class Conversation:
    """Sends a task's requests. It raises RowFailed for one question, and RunStopped for all."""

    def __init__(
        self, task: Task[Any], settings: LlmSettings, usage: Usage, stub: StubModel | None
    ) -> None:
        self._settings, self._usage = settings, usage
        self._format = ChatFormat(task, settings)
        self._limits = Limits(settings, usage)
        self._truncation = TruncationCheck(task.prompt, settings)
        self._probe = task.prompt.question("No preference.")  # Any model can answer this.
        client = LiteLLMModel if isinstance(settings, LiteLLMSettings) else OpenAIModel
        self._model = stub or client(settings)
        self.close = self._model.close
        self._failures_in_a_row = self._garbled = 0
        self._chatted = False

    async def ask(self, question: Question, run: Run) -> BaseModel:
        """The validated reply."""
        follow_ups: list[Message] = []
        tries = self._settings.reasks + 1
        for _ in range(tries):
            completion = await self._send(question, follow_ups, run)
            await self._truncation.check(
                question, completion, lambda more: self._send(question, [*follow_ups, *more], run)
            )
            try:
                return self._format.read(completion, question.text)
            except InvalidReply as invalid:
                follow_ups.extend(invalid.follow_ups)
                failure = invalid.after(tries)
        raise failure

    async def check_model(self, run: Run) -> None:
        """Tell a model that answers nothing from a stretch of hard rows, as in a rerun."""
        try:
            await self.ask(self._probe, run)
        except BadReply as failure:
            raise failure.stop(self._settings.max_failures) from None

    async def _send(
        self, question: Question, follow_ups: list[Message], run: Run
    ) -> ChatCompletion:
        try:
            completion = await self._retry(question, follow_ups, run, self._settings.retries)
        except ProviderFailed:
            self._failures_in_a_row += 1
            if self._failures_in_a_row == _SUSPICIOUS_FAILURES:
                await self._check_provider(run)
            raise
        self._failures_in_a_row = 0
        return completion

    async def _check_provider(self, run: Run) -> None:
        """Tell a broken provider from a stretch of bad rows, which is all that a rerun has left."""
        try:
            await self._retry(self._probe, [], run, min(self._settings.retries, 2))
        except ProviderFailed as error:
            cause = (
                f"the provider fails every request: {error}. Check --model, --base-url, --timeout "
                "and --reply-mode, then run the same command again."
            )
            raise run.stop(RunStopped(cause)) from None
        finally:
            self._failures_in_a_row = 0

    async def _retry(
        self, question: Question, follow_ups: list[Message], run: Run, retries: int
    ) -> ChatCompletion:
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(TryAgain),
            stop=stop_after_attempt(retries + 1),
            wait=_BACKOFF,
            reraise=True,
        )
        try:
            return await retrying(self._attempt, question, follow_ups, run)
        except Unreachable as error:
            raise run.stop(error.stop()) from None
        except TryAgain as error:
            raise ProviderFailed(f"{error} (tried {retries + 1} times)") from None
        finally:
            self._usage.retrying.pop(question.text, None)

    async def _attempt(
        self, question: Question, follow_ups: list[Message], run: Run
    ) -> ChatCompletion:
        """One try. A request is sent again at once without a part that the server rejects."""
        while True:
            size = self._format.size(question, follow_ups)
            async with self._limits.permit(size, run) as bill:
                # Made only now, as the format may have changed during the wait.
                body = self._format.request(question, follow_ups)
                reply, error = await self._post(body, question)
                is_chat = isinstance(getattr(reply, "choices", None), list)
                if is_chat and (not error or getattr(reply, "usage", None)):
                    bill.tokens = billed_tokens(reply, size.tokens)
                if isinstance(error, Unsupported) and self._format.adapt(error, body):
                    continue
                if error := error or (None if is_chat else self._not_a_chat()):
                    self._usage.retrying[question.text] = str(error)
                    raise error
                self._chatted = True
                return reply

    async def _post(
        self, body: dict[str, Any], question: Question
    ) -> tuple[Any, RowFailed | RunStopped | None]:
        # An error is returned, not raised, so that it is not chained to one that holds the key.
        try:
            # The clients' own timeouts restart with every byte that trickles in.
            async with asyncio.timeout(self._settings.timeout + 1):
                reply = await self._model.send(body, question)
        except Exception as error:
            return None, classify(error, self._settings, question.text)
        return reply, error_in(reply, self._settings, question.text)

    def _not_a_chat(self) -> TryAgain | RunStopped:
        """A gateway may garble a reply now and then, but a web page never gives a chat."""
        cause = "the server's reply is not a chat completion; check --base-url"
        self._garbled += 1
        return TryAgain(cause) if self._chatted or self._garbled % _GARBLED else RunStopped(cause)
