"""What a network is given about a batch of texts, in any format of parser."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple, Self

import torch
from torch import Tensor

from pragpref.core.parse import Mention, Stance
from pragpref.core.query import Query
from pragpref.core.schema import Feature, Schema
from pragpref.parsing.lexicon import Lexicon


@dataclass(frozen=True)
class Inputs:
    """A batch for a network. `owners` gives the text of each clause, and every text has one."""

    BY_CLAUSE: ClassVar[tuple[str, ...]] = ("vectors", "signals")

    size: int
    owners: Tensor  # [clauses]
    vectors: Tensor  # [clauses, WIDTH]
    signals: Tensor  # [clauses, features, signals]

    def select(self, texts: Tensor) -> Self:
        """The inputs of the texts at these positions, which must not repeat."""
        renumbered = torch.full((self.size,), -1).index_put((texts,), torch.arange(len(texts)))
        owners = renumbered[self.owners]
        kept = {name: getattr(self, name)[owners >= 0] for name in self.BY_CLAUSE}
        return replace(self, size=len(texts), owners=owners[owners >= 0], **kept)

    def by_text(self, values: Tensor, reduce: str) -> Tensor:
        """Reduce [clauses, features, n] over each text's clauses."""
        owners = self.owners[:, None, None].expand_as(values)
        empty = values.new_zeros(self.size, *values.shape[1:])
        return empty.scatter_reduce(0, owners, values, reduce, include_self=False)


class Evidence(NamedTuple):
    """The inputs, with what a mention is made from.

    `mentions` are each text's from the lexicon. `values` has, for each text, the category value
    that a feature's `more` or `less` would be about.
    """

    inputs: Inputs
    clauses: list[str]
    mentions: list[list[Mention]]
    values: Sequence[dict[tuple[str, Stance], str]] = ()


class Signals(ABC):
    """Gathers the evidence in texts about one schema."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._lexicon: Lexicon | None = Lexicon(schema)

    @abstractmethod
    def gather(self, queries: Sequence[Query]) -> Evidence: ...

    @abstractmethod
    def value(self, feature: Feature, stance: Stance, evidence: Evidence, clause: int) -> str:
        """The category value that a clause likes or dislikes."""

    def without_lexicon(self) -> Self:
        """A copy that has only the encoder to go by."""
        other = copy.copy(self)
        other._lexicon = None
        return other


def quoted_share(clause: str, quotes: Sequence[str]) -> float:
    """How much of a clause the lexicon has quoted."""
    quoted = sum(len(quote) for quote in quotes if quote in clause or clause in quote)
    return min(quoted / max(len(clause), 1), 1.0)
