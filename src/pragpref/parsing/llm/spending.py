"""Counting what a run spends, and holding it under a cap."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pragpref.parsing.llm.chat import RowFailed
from pragpref.parsing.llm.prices import Tokens, add_tokens, find_price
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.usage import Usage

_TYPICAL_REPLY_TOKENS = 100


class Budget:
    """Sets aside the most that a request can cost, so that those in flight cannot pass the cap."""

    def __init__(self, settings: LlmSettings, usage: Usage) -> None:
        self._settings = settings
        self._usage = usage
        self._price = find_price(settings)
        self._set_aside: list[float] = []
        self._maybe_billed = 0.0
        self._settled = asyncio.Event()
        self._replies = 0
        # The most that the provider has counted, per token that we estimated.
        self._token_ratio = 1.0
        # Not every provider holds reasoning to the token limit.
        self._longest_reply = settings.max_tokens

    def expected_tokens(self, estimated_input: int) -> float:
        replies = self._replies
        reply = self._usage.output_tokens / replies if replies else _TYPICAL_REPLY_TOKENS
        return estimated_input * self._token_ratio + reply

    @asynccontextmanager
    async def allowance(self, estimated_input: int) -> AsyncIterator[None]:
        """Wait until one more request fits under the cap, or fail the row if it never will."""
        cap = self._settings.max_cost
        if cap is None:
            yield
            return
        while self._spent() + sum(self._set_aside) + (most := self._most(estimated_input)) > cap:
            if not self._set_aside:
                advice = "run again to go on from here"
                if most > cap:
                    advice = f"it alone may cost ${most:.2g}: raise the cap, or lower --max-tokens"
                raise RowFailed(
                    f"not sent, as it could pass the spending cap of ${cap:g}; {advice}"
                )
            self._settled.clear()
            await self._settled.wait()
        self._set_aside.append(most)
        try:
            yield
        finally:
            self._set_aside.remove(most)
            self._settled.set()

    def charge(self, estimated_input: int, tokens: Tokens) -> None:
        self._replies += 1
        self._token_ratio = max(self._token_ratio, tokens.input / estimated_input)
        self._longest_reply = max(self._longest_reply, tokens.output)
        add_tokens(self._usage, tokens, self._price)

    def charge_unanswered(self, estimated_input: int) -> None:
        """A request that got no reply may still be billed, so the cap assumes the worst."""
        self._maybe_billed += self._most(estimated_input)

    def _spent(self) -> float:
        return (self._usage.cost or 0.0) + self._maybe_billed

    def _most(self, estimated_input: int) -> float:
        input_tokens = estimated_input * self._token_ratio
        return self._price.of(input_tokens, self._longest_reply) if self._price else 0.0
