"""Pausing the garbage collector."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 100_000


@contextmanager
def without_gc() -> Iterator[None]:
    """Choices and parses form no cycles, and finding that takes up to a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            # The next collection would scan every new object. Freezing and thawing moves them to
            # the oldest generation unscanned, but would also thaw what the program froze itself.
            if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
                gc.freeze()
                gc.unfreeze()
            gc.enable()
