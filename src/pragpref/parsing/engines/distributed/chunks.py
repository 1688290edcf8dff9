"""Cutting the input into chunks on the driver, a bounded way ahead of the output."""

import pickle
from collections import deque
from collections.abc import Iterator
from itertools import islice

from pragpref.core.errors import PragprefError
from pragpref.core.query import Query
from pragpref.parsing.engines.distributed.cluster import actor_on_this_machine
from pragpref.parsing.engines.distributed.feed import Feed

# Ray Data takes a tenth of a second to see that a task has ended, so a task should last far longer.
_TASK_SECONDS = 1.0
_FEWEST_BATCHES, _MOST_BATCHES = 2, 16
_ROWS_PER_WORKER, _MOST_ROWS = 12_288, 262_144


class Chunks:
    """Puts chunks into a `Feed`, each a multiple of `batch_size`, as are one process's batches.

    Attributes:
        feed: The actor from which workers get them.
        first: The number of the first chunk whose results are not yet in.
        ended: Whether the whole input is read.
        error: The fault that ended the input early, to be raised after the rows before it.
    """

    def __init__(self, queries: Iterator[Query], batch_size: int) -> None:
        self.feed = actor_on_this_machine(Feed)
        self.first, self.ended = 0, False
        self.error: PragprefError | None = None
        self._queries = queries
        self._batch_size = batch_size
        self._batches = _FEWEST_BATCHES
        self._sizes: deque[int] = deque()

    def __len__(self) -> int:
        return len(self._sizes)

    def fill(self, workers: int) -> None:
        """Read on, as far as keeps this many workers busy."""
        room = min(workers * _ROWS_PER_WORKER, _MOST_ROWS) - sum(self._sizes)
        # Until a chunk has been timed they are small, so few are cut.
        while room > 0 and not self.ended and (self.first or len(self) < 2 * workers):
            size = self._batches * self._batch_size
            chunk = self._read(size)
            room, self.ended = room - size, len(chunk) < size
            if chunk:
                self.feed.put.remote(self.first + len(self), pickle.dumps(chunk))
                self._sizes.append(len(chunk))
            if self.ended:
                self.feed.end.remote(self.first + len(self))

    def finish(self, seconds: float) -> None:
        """Forget the first chunk, and size later ones by how long its worker took."""
        fitting = self._sizes.popleft() / self._batch_size * _TASK_SECONDS / max(seconds, 1e-6)
        self._batches = min(max(int(fitting), _FEWEST_BATCHES), _MOST_BATCHES)
        self.feed.drop.remote(self.first)
        self.first += 1

    def _read(self, size: int) -> list[str | Query]:
        chunk: list[str | Query] = []
        try:
            while len(chunk) < size and (batch := list(islice(self._queries, self._batch_size))):
                chunk += (q if q.options or q.chosen is not None else q.text for q in batch)
        except PragprefError as error:
            self.error = error
        return chunk
