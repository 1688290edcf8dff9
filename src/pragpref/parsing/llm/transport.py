"""Getting one reply from a chat model, within the limits and through passing faults."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from openai.types.chat import ChatCompletion
from tenacity import (
    AsyncRetrying,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential_jitter,
)

from pragpref.core.errors import RunStopped
from pragpref.core.query import Query
from pragpref.parsing.llm.chat import (
    ChatModel,
    ProviderFailed,
    RowFailed,
    TryAgain,
    Unreachable,
    Unsupported,
)
from pragpref.parsing.llm.chat_format import ChatFormat
from pragpref.parsing.llm.faults import classify, fault_in
from pragpref.parsing.llm.limits import Permits
from pragpref.parsing.llm.prices import billed_tokens
from pragpref.parsing.llm.run import Run
from pragpref.parsing.llm.settings import LlmSettings

_BACKOFF = wait_exponential_jitter(multiplier=0.25, max=30, jitter=0.25)
_GARBLED = 5


@dataclass(frozen=True)
class Request:
    """What to ask about, the run that it belongs to, and the corrections of earlier replies."""

    query: Query
    run: Run
    follow_ups: Sequence[dict[str, Any]] = ()


class Transport:
    def __init__(
        self, model: ChatModel, form: ChatFormat[Any], settings: LlmSettings, limits: Permits
    ) -> None:
        self._model = model
        self._format = form
        self._settings = settings
        self._limits = limits
        self._chatted, self._garbled = False, 0

    async def send(self, request: Request, retries: int) -> ChatCompletion:
        """Raises RowFailed when this request has no reply, and RunStopped when none will have."""
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(TryAgain),
            stop=stop_after_attempt(retries + 1),
            wait=_BACKOFF,
            reraise=True,
        )
        try:
            return await retrying(self._in_a_dialect, request)
        except Unreachable as fault:
            raise request.run.stop(fault.stop()) from None
        except TryAgain as fault:
            raise ProviderFailed(f"{fault} (tried {retries + 1} times)") from None

    async def _in_a_dialect(self, request: Request) -> ChatCompletion:
        while (completion := await self._within_limits(request)) is None:
            pass
        return completion

    async def _within_limits(self, request: Request) -> ChatCompletion | None:
        """The reply, or None if the request is to be sent again in another dialect."""
        estimate = self._format.estimate(request.query, request.follow_ups)
        async with self._limits.permit(estimate, request.run) as permit:
            # Made only now, as the dialect may have changed during the wait.
            body = self._format.request(request.query, request.follow_ups)
            outcome = await self._attempt(body, request.query)
            if isinstance(outcome, Unsupported) and self._format.adapt(outcome, body):
                return None
            if isinstance(outcome, Exception):
                raise outcome
            fault = fault_in(outcome, self._settings, request.query.text)
            chat = isinstance(getattr(outcome, "choices", None), list)
            if chat and (not fault or getattr(outcome, "usage", None)):
                permit.tokens = billed_tokens(outcome, estimate)
            if isinstance(fault, Unsupported) and self._format.adapt(fault, body):
                return None
            if fault or not chat:
                raise fault or self._not_a_chat()
            self._chatted = True
            return outcome

    async def _attempt(
        self, body: dict[str, Any], query: Query
    ) -> ChatCompletion | RowFailed | RunStopped:
        # A fault is returned, not raised, so that it is not chained to an error that holds the key.
        try:
            # The clients' own timeouts restart with every byte that trickles in.
            async with asyncio.timeout(self._settings.timeout + 1):
                return await self._model.send(body, query)
        except (RowFailed, RunStopped) as fault:
            return fault
        except Exception as error:
            return classify(error, self._settings, query.text)

    def _not_a_chat(self) -> TryAgain | RunStopped:
        """A gateway may garble a reply now and then, but a web page never gives a chat."""
        cause = "the server's reply is not a chat completion; check --base-url"
        self._garbled += 1
        return TryAgain(cause) if self._chatted or self._garbled % _GARBLED else RunStopped(cause)
