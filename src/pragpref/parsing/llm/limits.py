"""When a request may leave: under the rate limits and the spending cap, and after any pause."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass

from aiolimiter import AsyncLimiter

from pragpref.core.errors import RunStopped
from pragpref.parsing.llm.errors import RowFailed, Run, TryAgain, Unreachable
from pragpref.parsing.llm.prices import Size, Tokens, add_tokens, find_price
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.usage import Usage

_TYPICAL_REPLY_TOKENS = 100


class SlowStart:
    """Lets `width` callers in at once, and any number while it `is_over`."""

    def __init__(self, width: int) -> None:
        self.is_over = False
        self._places = asyncio.Semaphore(width)

    def slot(self) -> AbstractAsyncContextManager[None]:
        return nullcontext() if self.is_over else self._wait()

    @asynccontextmanager
    async def _wait(self) -> AsyncIterator[None]:
        async with self._places:
            if not self.is_over:
                yield
                return
        yield


class Budget:
    """Reserves the most that a request can cost, so that those in flight cannot pass the cap."""

    def __init__(self, settings: LlmSettings, usage: Usage) -> None:
        self._cap, self._usage = settings.max_cost, usage
        self._price = find_price(settings)
        self._reserved: list[float] = []
        self._maybe_billed = 0.0
        self._settled = asyncio.Event()
        self._replies = self._reply_tokens = 0
        # The most that the provider has counted, per token that we estimated.
        self._token_ratio: float | None = None
        # Not every provider holds reasoning to the token limit.
        self._longest_reply = settings.max_tokens

    def expected_tokens(self, size: Size) -> float:
        reply = self._reply_tokens / self._replies if self._replies else _TYPICAL_REPLY_TOKENS
        return size.tokens * (self._token_ratio or 1) + reply

    async def reserve(self, size: Size) -> float:
        """Wait until one more request fits under the cap, or fail the row if it never will."""
        most = 0.0
        while self._cap is not None and self._price:
            most = self._price.at_most(size, self._longest_reply, self._token_ratio)
            spent = (self._usage.cost or 0.0) + self._maybe_billed
            if spent + sum(self._reserved) + most <= self._cap:
                break
            if not self._reserved:
                advice = "run again to go on from here"
                if most > self._cap:
                    advice = f"it alone may cost ${most:.2g}: raise the cap, or lower --max-tokens"
                raise RowFailed(
                    f"not sent, as it could pass the spending cap of ${self._cap:g}; {advice}"
                )
            self._settled.clear()
            await self._settled.wait()
        self._reserved.append(most)
        return most

    def settle(self, reserved: float, size: Size, bill: Tokens | None, *, unanswered: bool) -> None:
        """Replace a reservation by its bill. A request with no reply may be billed all the same."""
        if bill:
            self._replies, self._reply_tokens = self._replies + 1, self._reply_tokens + bill.output
            self._token_ratio = max(self._token_ratio or 1, bill.input / size.tokens)
            self._longest_reply = max(self._longest_reply, bill.output)
            add_tokens(self._usage, bill, self._price)
        elif unanswered:
            self._maybe_billed += reserved
        self._reserved.remove(reserved)
        self._settled.set()


@dataclass
class Bill:
    """What one request turned out to use. Its sender sets `tokens`, if any were billed."""

    tokens: Tokens | None = None


class Limits:
    """What all the requests of one `Llm` count against."""

    def __init__(self, settings: LlmSettings, usage: Usage) -> None:
        self._usage = usage
        self._budget = Budget(settings, usage)
        # Until the provider has answered once, requests go singly: a wrong key then costs one.
        self._start = SlowStart(1)
        # Requests are spread evenly. A bucket of a minute's worth could send two in one minute.
        requests, tokens = settings.requests_per_minute, settings.tokens_per_minute
        self._requests = AsyncLimiter(1, 60 / requests) if requests else None
        self._tokens = AsyncLimiter(tokens / 60, 1) if tokens else None
        self._queue = asyncio.Lock()
        self._paused_until = 0.0

    @asynccontextmanager
    async def permit(self, size: Size, run: Run) -> AsyncIterator[Bill]:
        """Wait until a request may leave. The block sends it, and raises its error if it has one.

        Raises:
            RowFailed: It could pass the cap.
            RunStopped: The run was stopped.
        """
        async with self._start.slot():
            run.check()
            reserved, bill, unanswered = await self._budget.reserve(size), Bill(), False
            try:
                await self._pace(self._budget.expected_tokens(size))
                run.check()
                self._usage.requests += 1
                try:
                    yield bill
                except (RowFailed, RunStopped) as error:
                    unanswered = isinstance(error, TryAgain) and error.status is None
                    raise self._noted(error, run) from None
                except asyncio.CancelledError:
                    unanswered = True
                    raise
            finally:
                self._budget.settle(reserved, size, bill.tokens, unanswered=unanswered)
            self._start.is_over |= bool(bill.tokens)

    async def _pace(self, tokens: float) -> None:
        async with self._queue:
            while self._tokens and tokens > 0:
                await self._tokens.acquire(min(tokens, self._tokens.max_rate))
                tokens -= self._tokens.max_rate
            while True:
                if (pause := self._paused_until - time.monotonic()) > 0:
                    await asyncio.sleep(pause)
                if self._requests:
                    await self._requests.acquire()
                if self._paused_until <= time.monotonic():
                    return

    def _noted(self, error: RowFailed | RunStopped, run: Run) -> Exception:
        if isinstance(error, Unreachable) and not self._start.is_over:
            error = error.stop()
        self._start.is_over = isinstance(error, RowFailed)
        if isinstance(error, RunStopped):
            return run.stop(error)
        if isinstance(error, TryAgain):  # Every worker waits, not only the one that was told to.
            self._paused_until = max(self._paused_until, time.monotonic() + error.retry_after)
        return error
