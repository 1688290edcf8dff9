"""What a parser is asked: a text and, where known, the choice that it is about."""

import hashlib
import json
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from pragpref.core.choice import Choice


@dataclass(frozen=True, slots=True)
class Query:
    """A text, with the context that resolves "B" or "the other one".

    The context only tells what the words refer to. It never adds a mention.

    Attributes:
        text: The person's words.
        options: What they chose among, each by feature name. Empty when that is unknown.
        chosen: The position of their pick, from 0. None for no pick, a tie or an unknown one.
        labels: What each option was called, such as "Left" or "Pixel 8", if that is known.
    """

    text: str
    options: Sequence[Mapping[str, bool | float | str]] = ()
    chosen: int | None = None
    labels: Sequence[str] = ()

    @classmethod
    def of(cls, choice: Choice) -> Self:
        """The query for a choice's reason, which is "" if it has none."""
        chosen = choice.chosen if isinstance(choice.chosen, int) else None
        return cls(choice.reason or "", choice.options, chosen, choice.labels or ())

    @property
    def key(self) -> Hashable:
        """A value that is equal for equal queries, to index a dictionary with."""
        if not self.options and self.chosen is None:
            return self.text
        options = tuple(tuple(option.items()) for option in self.options)
        return self.text, options, self.chosen, tuple(self.labels)

    @property
    def answer_key(self) -> str:
        """Equal for the same words about the same options and pick, whatever they were called.

        The service's database stores it, so changing it takes a migration.
        """
        answer = [self.text, list(map(dict, self.options)), self.chosen]
        return hashlib.sha256(json.dumps(answer, sort_keys=True).encode()).hexdigest()[:32]

    def __hash__(self) -> int:
        return hash(self.key)
