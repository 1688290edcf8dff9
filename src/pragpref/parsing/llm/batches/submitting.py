"""Submitting each request once, within the provider's limits and the spending cap."""

import logging
import math
import tempfile
import time
from dataclasses import dataclass, field
from typing import IO

from pragpref.core.errors import RunStopped
from pragpref.parsing.llm.batches.client import provider_faults
from pragpref.parsing.llm.batches.journal import Batch, Request
from pragpref.parsing.llm.batches.link import Link
from pragpref.parsing.llm.chat import ProviderFailed, TryAgain
from pragpref.parsing.llm.prices import estimate_tokens

logger = logging.getLogger(__name__)

# A batch whose submission was cut off may take a moment to be listed.
_LISTING_SECONDS = 5.0
_ENVELOPE_BYTES = 100


@dataclass
class _Draft:
    """A batch to be. `capped` is whether the cap kept a request out of it."""

    lines: IO[bytes]
    requests: list[Request] = field(default_factory=list)
    most_cost: float = 0.0
    capped: bool = False


class Submitter:
    """Call its methods with the journal locked. `size` is the most requests in one batch."""

    def __init__(self, link: Link, size: int | None) -> None:
        self._link = link
        self._size = min(size or link.client.max_requests, link.client.max_requests)
        # How many requests the account's queue has been found to hold.
        self._queue = math.inf

    def check_cost(self) -> None:
        """Refuse to begin a job that is expected to pass the cap."""
        link, cap = self._link, self._link.settings.max_cost
        if cap is None or link.price is None or link.journal.committed():
            return
        expected = sum(
            link.price.of(*link.answers.expected_tokens(query, link.format.request(query)))
            for query in (request.query for request in link.journal.unsent())
        )
        if expected > cap:
            raise RunStopped(
                f"nothing was submitted: the batches would cost about ${expected:,.4g}, which is "
                f"over --max-cost {cap:g}"
            )

    def submit(self) -> None:
        """Submit all that is unsent and fits. What the cap will never allow is given up."""
        journal = self._link.journal
        while (room := self._queue - self._enqueued()) > 0:
            with tempfile.TemporaryFile() as lines:
                draft = self._draft(lines, min(room, self._size))
                if draft.requests:
                    self._send(draft)
            if draft.capped and self._enqueued():
                logger.warning(
                    "Some rows wait for earlier batches, since --max-cost allows for replies as "
                    "long as --max-tokens. A lower --max-tokens lets more go at once."
                )
            elif draft.capped:
                journal.give_up_unsent(
                    "not sent, as it could pass the spending cap of "
                    f"${self._link.settings.max_cost:g}; raise the cap, or lower --max-tokens"
                )
            if draft.capped or not draft.requests:
                return

    def queue_was_full(self, rejected: int) -> None:
        """Keep fewer requests enqueued, as a batch of this many was rejected for lack of room."""
        self._queue = self._enqueued() or rejected // 2
        if not self._queue:
            raise RunStopped(
                "the account's queue of batches is full. Run the same command again when its "
                "other batches have ended."
            )

    def recover(self, batch: Batch) -> Batch | None:
        """A batch whose submission had no reply, with its id; None if it never arrived."""
        link = self._link
        for pause in 0, _LISTING_SECONDS:
            time.sleep(pause)
            with provider_faults(link.settings):
                candidates = link.client.find(batch.marker, batch.requests)
            if found := next((each for each in candidates if not link.journal.knows(each)), None):
                batch = batch._replace(id=found, guessed=not link.client.finds_surely)
                link.journal.update(batch)
                return batch
        self._withdraw(batch)
        return None

    def _enqueued(self) -> int:
        return sum(batch.requests for batch in self._link.journal.open_batches())

    def _draft(self, lines: IO[bytes], most_requests: float) -> _Draft:
        link, draft, answered = self._link, _Draft(lines), []
        cap = link.settings.max_cost
        funds = math.inf if cap is None else cap - link.journal.committed()
        for request in link.journal.unsent():
            if link.cache.get(request.key):
                answered.append(request.key)
                continue
            body = link.format.request(request.query, request.follow_ups)
            line, limit = link.client.line(request.key, body), link.settings.max_tokens
            most = link.price.of(estimate_tokens(body), limit) if link.price else 0.0
            draft.capped = draft.most_cost + most > funds
            too_long = lines.tell() + len(line) + _ENVELOPE_BYTES > link.client.max_bytes
            if draft.capped or too_long or len(draft.requests) >= most_requests:
                break
            lines.write(line)
            draft.requests.append(request)
            draft.most_cost += most
        link.journal.answered_elsewhere(answered)
        return draft

    def _send(self, draft: _Draft) -> None:
        link = self._link
        draft.lines.seek(0)
        with provider_faults(link.settings):
            marker = link.client.prepare(draft.lines)
        # Recorded first: after a crash the batch is looked for, and not submitted again.
        batch = link.journal.add_batch(draft.requests, marker, draft.most_cost)
        draft.lines.seek(0)
        try:
            with provider_faults(link.settings):
                created = link.client.create(draft.lines, marker)
        except TryAgain as fault:
            if not fault.throttled:
                raise  # It may have arrived all the same.
            self._withdraw(batch)
            if not self._enqueued():
                raise
            self.queue_was_full(batch.requests)
        except (ProviderFailed, RunStopped):
            self._withdraw(batch)
            raise
        else:
            link.journal.update(batch._replace(id=created))

    def _withdraw(self, batch: Batch) -> None:
        journal = self._link.journal
        journal.close_batch(batch, journal.requests_in(batch).values(), 0.0)
        self._link.client.discard(batch.marker)
