"""The two kinds of backend. Each implements one method."""

from collections.abc import Sequence
from typing import Protocol

from pragpref.core.parse import Parse


class Reader(Protocol):
    """A backend that runs on this machine and costs nothing, so it needs no cache."""

    def read(self, texts: Sequence[str]) -> list[Parse]: ...
