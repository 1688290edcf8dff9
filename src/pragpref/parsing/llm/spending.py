"""Counting what a run spends, and holding it under a cap."""

import asyncio

from pragpref.parsing.llm.errors import RowFailed
from pragpref.parsing.llm.prices import Size, Tokens, add_tokens, find_price
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.usage import Usage

_TYPICAL_REPLY_TOKENS = 100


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
