"""The one actor, on the driver's machine, that holds a job's cache, limits and secrets.

A worker enters and leaves the coordinator's `Claims.claim` and `Limits.permit` from afar, so that a
job of many processes keeps the rules of one.
"""

import asyncio
from collections import Counter
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Literal

from pragpref.core.errors import PragprefError
from pragpref.parsing.engines.distributed.recipe import Secrets
from pragpref.parsing.llm.chat import RowFailed
from pragpref.parsing.llm.claims import Claims
from pragpref.parsing.llm.limits import Limits
from pragpref.parsing.llm.run import Run
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.usage import Usage

HEARTBEAT_SECONDS = 1.0
_MISSED_HEARTBEATS = 10

Kind = Literal["claim", "permit"]
# A worker's name, and its number for one block.
Ticket = tuple[str, int]


@dataclass
class _Block:
    """A block that a worker has asked to enter. It runs here as `task` until `left` is set."""

    task: "asyncio.Task[Exception | None]"
    left: "asyncio.Future[tuple[object, Exception | None]]"


class Coordinator:
    """Faults are returned and not raised, since Ray would wrap and log them."""

    def __init__(self) -> None:
        self._usage = Usage()
        self._run = Run()
        self._blocks: dict[Ticket, _Block] = {}
        self._silence: Counter[str] = Counter()

    async def start(self, secrets: Secrets, settings: LlmSettings | None) -> None:
        """Not in `__init__`, as Ray keeps a constructor's arguments in the cluster's store."""
        self._secrets = secrets
        if settings:
            self._kinds: dict[Kind, Any] = {
                "claim": Claims(settings).claim,
                "permit": Limits(settings, self._usage).permit,
            }
            self._watch = asyncio.create_task(self._release_dead_workers())

    async def secrets(self) -> Secrets:
        return self._secrets

    async def usage(self) -> Usage:
        """The requests, tokens and cost of all workers, dead ones too."""
        return self._usage

    async def heartbeat(self, worker: str) -> None:
        del self._silence[worker]

    async def enter(self, ticket: Ticket, kind: Kind, argument: object) -> object:
        """The claim or the permit, the fault that denies it, or None to be asked again."""
        entered, left = asyncio.Future[Any](), asyncio.Future[Any]()
        task = asyncio.create_task(_hold(self._kinds[kind](argument, self._run), entered, left))
        self._blocks[ticket] = _Block(task, left)
        await asyncio.wait([task, entered], return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            return entered.result()
        self._blocks.pop(ticket, None)
        return None if task.cancelled() else task.result()

    async def leave(self, ticket: Ticket, held: object, fault: Exception | None) -> object:
        """End a block with what its worker made of it, and return the fault that it is to raise."""
        if (block := self._blocks.pop(ticket, None)) is None:
            return fault
        block.left.set_result((held, fault))
        return await block.task

    async def abandon(self, ticket: Ticket) -> None:
        if block := self._blocks.pop(ticket, None):
            block.task.cancel()

    async def _release_dead_workers(self) -> None:
        # Silence is counted in rounds and not in seconds, so a stall of our own condemns nobody.
        while True:
            await asyncio.sleep(HEARTBEAT_SECONDS)
            self._silence.update({worker for worker, _ in self._blocks})
            for ticket in list(self._blocks):
                if self._silence[ticket[0]] > _MISSED_HEARTBEATS:
                    await self.abandon(ticket)


async def _hold(
    context: AbstractAsyncContextManager[object],
    entered: "asyncio.Future[object]",
    left: "asyncio.Future[tuple[object, Exception | None]]",
) -> Exception | None:
    try:
        async with context as ours:
            entered.set_result(ours)
            theirs, fault = await left
            vars(ours).update(vars(theirs))
            if fault:
                raise fault
    except (RowFailed, PragprefError) as error:
        return error
    return None
