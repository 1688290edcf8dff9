"""When the next request may leave: rate limits, and a provider's request to wait."""

import asyncio
import time

from aiolimiter import AsyncLimiter

from pragpref.parsing.llm.settings import LlmSettings


class Pacer:
    """Spreads requests evenly. A bucket that held a minute's worth could send two in one minute."""

    def __init__(self, settings: LlmSettings) -> None:
        requests, tokens = settings.requests_per_minute, settings.tokens_per_minute
        self._requests = AsyncLimiter(1, 60 / requests) if requests else None
        self._tokens = AsyncLimiter(tokens / 60, 1) if tokens else None
        self._queue = asyncio.Lock()
        self._paused_until = 0.0

    def pause(self, seconds: float) -> None:
        """Hold back every worker, not only the one that was told to wait."""
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    async def wait(self, tokens: float) -> None:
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
