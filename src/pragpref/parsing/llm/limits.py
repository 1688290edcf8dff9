"""Leave to send each request, under the rate limits and the spending cap, and its bill."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from typing import Protocol

from pragpref.core.errors import RunStopped
from pragpref.parsing.llm.chat import RowFailed, TryAgain, Unreachable
from pragpref.parsing.llm.gate import Gate
from pragpref.parsing.llm.pacing import Pacer
from pragpref.parsing.llm.prices import Tokens
from pragpref.parsing.llm.run import Run
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.llm.spending import Budget
from pragpref.parsing.usage import Usage


@dataclass
class Permit:
    """Leave for one request. Its holder sets `tokens` if the provider billed any."""

    tokens: Tokens | None = None


class Permits(Protocol):
    """`Limits`, which may be in another process."""

    def permit(self, estimated_input: int, run: Run) -> AbstractAsyncContextManager[Permit]: ...


class Limits:
    """What all the requests of one parser, or of one distributed job, count against."""

    def __init__(self, settings: LlmSettings, usage: Usage) -> None:
        self._usage = usage
        self._budget = Budget(settings, usage)
        self._pacer = Pacer(settings)
        # Until the provider has answered once, requests go singly: a wrong key then costs one.
        self._reached = Gate(1)

    @asynccontextmanager
    async def permit(self, estimated_input: int, run: Run) -> AsyncIterator[Permit]:
        """Wait until a request may leave. The block sends it, and raises its fault if it has one.

        Raises:
            RowFailed: It would pass the cap.
            RunStopped: The run was stopped.
        """
        run.check()
        async with self._reached.passage():
            run.check()
            async with self._budget.allowance(estimated_input):
                await self._pacer.wait(self._budget.expected_tokens(estimated_input))
                run.check()
                self._usage.requests += 1
                permit = Permit()
                try:
                    yield permit
                except (RowFailed, RunStopped) as fault:
                    raise self._noted(fault, estimated_input, run) from None
                except asyncio.CancelledError:
                    self._budget.charge_unanswered(estimated_input)
                    raise
                finally:
                    if permit.tokens:
                        self._budget.charge(estimated_input, permit.tokens)
                if permit.tokens:
                    self._reached.is_open, self._usage.last_fault = True, None

    def _noted(self, fault: RowFailed | RunStopped, estimated_input: int, run: Run) -> Exception:
        if isinstance(fault, Unreachable) and not self._reached.is_open:
            fault = fault.stop()
        self._reached.is_open = isinstance(fault, RowFailed)
        if isinstance(fault, RunStopped):
            return run.stop(fault)
        if isinstance(fault, TryAgain):
            self._usage.last_fault = str(fault)
            self._pacer.pause(fault.retry_after)
            if not fault.answered:
                self._budget.charge_unanswered(estimated_input)
        return fault
