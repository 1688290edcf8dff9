"""The counts of what a parser has done."""

from dataclasses import dataclass, field, fields
from typing import Self


@dataclass
class Usage:
    """What a parser has done. `cost` is in dollars, and None when the model's price is unknown.

    `cached_tokens` are the input tokens that the provider had cached. `retrying` has, for each text
    whose request is being tried again, why its last try failed.
    """

    rows: int = 0
    failures: int = 0
    cache_hits: int = 0
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    cached_tokens: int = 0
    retrying: dict[str, str] = field(default_factory=dict)

    def add(self, other: "Usage") -> None:
        """Count what another parser did too."""
        for name in _COUNTS:
            setattr(self, name, getattr(self, name) + getattr(other, name))
        self.cost = None if self.cost is None or other.cost is None else self.cost + other.cost

    def since(self, earlier: "Usage") -> Self:
        """What was done after `earlier`, which is a copy of this from before."""
        counts = {name: getattr(self, name) - getattr(earlier, name) for name in _COUNTS}
        cost = None if self.cost is None else self.cost - (earlier.cost or 0.0)
        return type(self)(cost=cost, **counts)


_COUNTS = [each.name for each in fields(Usage) if each.type is int]
