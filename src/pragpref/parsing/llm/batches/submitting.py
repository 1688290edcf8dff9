"""Submitting each request once, within the provider's limits and the spending cap."""

import logging
import math
import re
import tempfile
import time
from dataclasses import dataclass, field
from typing import IO

from pragpref.core.errors import RunStopped
from pragpref.parsing.llm.batches.account import BatchAccount
from pragpref.parsing.llm.batches.client import provider_errors
from pragpref.parsing.llm.errors import ProviderFailed, TryAgain
from pragpref.parsing.llm.journal import Request, SubmittedBatch
from pragpref.parsing.llm.prices import BATCH_PRICE_SHARE

logger = logging.getLogger(__name__)

# A batch whose submission was cut off may take a moment to be listed.
_LISTING_SECONDS = 5.0
_ENVELOPE_BYTES = 100
_STATED_LIMIT = re.compile(r"Limit: (\d[\d,]*) enqueued tokens")
_QUEUE_GROWTH = 1.25


@dataclass
class _Draft:
    """A batch that is being filled. `capped` is whether the cap kept a request out of it."""

    lines: IO[bytes]
    requests: list[Request] = field(default_factory=list)
    tokens: int = 0
    most_cost: float = 0.0
    capped: bool = False


class Submitter:
    """Puts unsent requests into batches of at most `size`. Use it with the journal locked.

    An account may have only so many tokens enqueued, and other jobs share them. So the room that we
    use is halved at a rejection and grows as batches get through. The journal keeps it for reruns.
    """

    def __init__(self, account: BatchAccount, size: int | None) -> None:
        self._account, self._journal = account, account.journal
        self._size = min(size or account.client.max_requests, account.client.max_requests)
        self._queue = f"{account.settings.model} {account.digest}"
        cap = account.settings.max_cost
        self._cap = math.inf if cap is None else cap - (account.usage.cost or 0.0)

    def check_cost(self) -> None:
        """Refuse to begin a job that is expected to pass the cap."""
        if self._cap == math.inf or self._journal.committed():
            return
        usage = self._account.llm.estimate(request.question for request in self._journal.unsent())
        if (expected := (usage.cost or 0.0) * BATCH_PRICE_SHARE) > max(self._cap, 0):
            raise RunStopped(
                f"nothing was submitted: the batches would cost about ${expected:,.4g}, which is "
                f"over --max-cost {self._account.settings.max_cost:g}"
            )

    def submit(self) -> None:
        """Submit all that is unsent and fits. What the cap will never allow is given up."""
        if self._enqueued() > self._room() / 2:
            return  # Topping up a queue that is nearly full would make ever smaller batches.
        while True:
            with tempfile.TemporaryFile() as lines:
                draft = self._draft(lines)
                sent = bool(draft.requests) and self._send(draft)
            if draft.capped and self._enqueued():
                logger.warning(
                    "Some rows wait for earlier batches, since --max-cost allows for replies as "
                    "long as --max-tokens. A lower --max-tokens lets more go at once."
                )
            elif draft.capped:
                self._journal.give_up_unsent(
                    "not sent, as it could pass the spending cap of "
                    f"${self._account.settings.max_cost:g}; raise the cap, or lower --max-tokens"
                )
            if draft.capped or not sent:
                return

    def shrink_queue(self, rejected: SubmittedBatch, message: str) -> None:
        """Keep fewer tokens enqueued, as this batch was rejected for lack of room."""
        room, stated = self._journal.queue(self._queue)
        tried = min(room, self._enqueued() + rejected.tokens) or room
        if limit := _STATED_LIMIT.search(message):
            stated = 0.9 * int(limit[1].replace(",", ""))  # Our counts are estimates.
        if rejected.requests == 1 and not self._enqueued():
            self._journal.set_queue(self._queue, math.inf, math.inf)
            raise RunStopped(
                "the account's queue of batches is full. Run the same command again when its "
                "other batches have ended."
            )
        self._journal.set_queue(self._queue, stated if stated < tried else tried / 2, stated)

    def grow_queue(self) -> None:
        room, stated = self._journal.queue(self._queue)
        self._journal.set_queue(self._queue, min(room * _QUEUE_GROWTH, stated), stated)

    def recover(self, batch: SubmittedBatch) -> SubmittedBatch | None:
        """A batch whose submission had no reply, with its id; None if it never arrived.

        OpenAI's is found by its input file, and Anthropic's only by its place and size. One that is
        `guessed` so is believed only if its results have our keys, and is never cancelled.
        """
        account = self._account
        for pause in 0, _LISTING_SECONDS:
            time.sleep(pause)
            with provider_errors(account.settings):
                candidates = account.client.find(batch.marker, batch.requests)
            if found := next((each for each in candidates if not self._journal.knows(each)), None):
                batch = batch._replace(id=found, guessed=not account.client.finds_surely)
                self._journal.update(batch)
                return batch
        if batch.account not in (None, account.digest):
            return batch  # It may have arrived where this key cannot see it.
        self.withdraw(batch)
        return None

    def withdraw(self, batch: SubmittedBatch) -> None:
        """Count its requests as unsent."""
        unsent = self._journal.requests_in(batch).values()
        self._journal.close_batch(batch._replace(id=None), unsent, 0.0)

    def _room(self) -> float:
        return self._journal.queue(self._queue)[0]

    def _enqueued(self) -> int:
        return sum(batch.tokens or 1 for batch in self._journal.open_batches())

    def _draft(self, lines: IO[bytes]) -> _Draft:
        account, draft, answered = self._account, _Draft(lines), []
        funds = self._cap - self._journal.committed()
        enqueued, room = self._enqueued(), self._room()
        for request in self._journal.unsent():
            if account.answers.get(request.key):
                answered.append(request.key)
                continue
            body = account.format.request(request.question, request.follow_ups)
            line = account.client.line(request.key, body)
            size = account.format.size(request.question, request.follow_ups)
            most = account.price.at_most(size, account.settings.max_tokens) if account.price else 0
            draft.capped = draft.most_cost + most > funds
            too_long = lines.tell() + len(line) + _ENVELOPE_BYTES > account.client.max_bytes
            no_room = 0 < enqueued + draft.tokens > room - size.tokens
            if draft.capped or too_long or no_room or len(draft.requests) == self._size:
                break
            lines.write(line)
            draft.requests.append(request)
            draft.tokens += size.tokens
            draft.most_cost += most
        self._journal.answered_elsewhere(answered)
        return draft

    def _send(self, draft: _Draft) -> bool:
        """False if the provider has no room for it beside our other batches."""
        account = self._account
        draft.lines.seek(0)
        with provider_errors(account.settings):
            marker = account.client.prepare(draft.lines)
        # Recorded first: after a crash the batch is looked for, and not submitted again.
        size = len(draft.requests), draft.tokens
        batch = SubmittedBatch(0, marker, None, False, *size, account.digest)
        batch = self._journal.add_batch(batch, draft.requests, draft.most_cost)
        draft.lines.seek(0)
        try:
            with provider_errors(account.settings):
                created = account.client.create(draft.lines, marker)
        except (ProviderFailed, RunStopped) as error:
            if isinstance(error, TryAgain) and error.status != 429:
                raise  # It may have arrived all the same.
            self.withdraw(batch)
            if not (isinstance(error, TryAgain) and self._enqueued()):
                raise
            self.shrink_queue(batch, str(error))
            return False
        self._journal.update(batch._replace(id=created))
        return True
