"""Getting one reply from a chat model, within the limits and through passing faults."""

import asyncio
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
)
from pragpref.parsing.llm.faults import classify
from pragpref.parsing.llm.pacing import Pacer
from pragpref.parsing.llm.prices import estimate_tokens
from pragpref.parsing.llm.run import Run
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.llm.spending import Budget
from pragpref.parsing.usage import Usage

_BACKOFF = wait_exponential_jitter(multiplier=0.25, max=30, jitter=0.25)
_GARBLED = 5


@dataclass(frozen=True)
class Request:
    """What to send, the query that it is about, and the run that it belongs to."""

    body: dict[str, Any]
    query: Query
    run: Run


class Transport:
    def __init__(self, model: ChatModel, settings: LlmSettings, usage: Usage) -> None:
        self._model = model
        self._settings = settings
        self._usage = usage
        self._budget = Budget(settings, usage)
        self._pacer = Pacer(settings)
        # Until the provider has answered once, requests go singly: a wrong key then costs one.
        self._reached = False
        self._single_file = asyncio.Lock()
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
            return await retrying(self._in_turn, request)
        except Unreachable as fault:
            raise self._stop(request.run, _dead_endpoint(fault)) from None
        except TryAgain as fault:
            raise ProviderFailed(f"{fault} (tried {retries + 1} times)") from None

    async def _in_turn(self, request: Request) -> ChatCompletion:
        if not self._reached:
            async with self._single_file:
                if not self._reached:
                    return await self._within_limits(request)
        return await self._within_limits(request)

    async def _within_limits(self, request: Request) -> ChatCompletion:
        tokens = estimate_tokens(request.body)
        request.run.check()
        async with self._budget.allowance(tokens):
            await self._pacer.wait(self._budget.expected_tokens(tokens))
            request.run.check()
            outcome = await self._attempt(request)
            if isinstance(outcome, Unreachable) and not self._reached:
                outcome = _dead_endpoint(outcome)
            if isinstance(outcome, RunStopped):
                raise self._stop(request.run, outcome)
            self._reached = True
            if isinstance(outcome, TryAgain):
                self._usage.last_fault = str(outcome)
                self._pacer.pause(outcome.retry_after)
                if not outcome.answered:
                    self._budget.charge_unanswered(tokens)
            if isinstance(outcome, RowFailed):
                raise outcome
            self._usage.last_fault = None
            counted = getattr(outcome, "usage", None)
            self._budget.charge(
                tokens,
                getattr(counted, "prompt_tokens", None) or tokens,
                getattr(counted, "completion_tokens", None) or estimate_tokens(outcome.choices),
            )
            return outcome

    async def _attempt(self, request: Request) -> ChatCompletion | RowFailed | RunStopped:
        # A fault is returned, not raised, so that it is not chained to an error that holds the key.
        self._usage.requests += 1
        try:
            # The clients' own timeouts restart with every byte that trickles in.
            async with asyncio.timeout(self._settings.timeout + 1):
                completion = await self._model.send(request.body, request.query)
        except (RowFailed, RunStopped) as fault:
            return fault
        except Exception as error:
            return classify(error, self._settings, request.query.text)
        if not isinstance(getattr(completion, "choices", None), list):
            return self._not_a_chat()
        self._chatted = True
        return completion

    def _not_a_chat(self) -> TryAgain | RunStopped:
        """A gateway may garble a reply now and then, but a web page never gives a chat."""
        cause = "the server's reply is not a chat completion; check --base-url"
        self._garbled += 1
        return TryAgain(cause) if self._chatted or self._garbled % _GARBLED else RunStopped(cause)

    def _stop(self, run: Run, reason: RunStopped) -> RunStopped:
        self._reached = False
        run.stopped = run.stopped or reason
        return reason


def _dead_endpoint(fault: Unreachable) -> RunStopped:
    return RunStopped(
        f"{fault}. Check --base-url and that the server is up, then run the same command again."
    )
