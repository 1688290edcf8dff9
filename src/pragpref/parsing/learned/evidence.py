"""What a network is given about a batch of texts, in any format of parser."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, Self

import torch
from torch import Tensor

from pragpref.core.parse import Mention, Stance, Strength
from pragpref.core.query import Query
from pragpref.parsing.cleaning import Cleaned
from pragpref.parsing.learned.segments import Span
from pragpref.parsing.lexicon.reader import Lexicon


class Words(NamedTuple):
    """The tokens of a batch's clauses."""

    clauses: Tensor  # [tokens]: the clause of each.
    vectors: Tensor  # [tokens, WIDTH]
    shares: Tensor  # [tokens, features]: each one's share of the tagger's attention in its clause.


@dataclass(frozen=True)
class Inputs:
    """A batch for a network. `owners` gives the text of each clause, and every text has one."""

    size: int
    owners: Tensor  # [clauses]
    vectors: Tensor  # [clauses, WIDTH]
    predictors: Tensor  # [clauses, features, predictors]
    words: Words | None = None

    def select(self, texts: Tensor) -> Self:
        """The inputs of the texts at these positions, which must not repeat."""
        renumbered = torch.full((self.size,), -1).index_put((texts,), torch.arange(len(texts)))
        owners = renumbered[self.owners]
        kept = owners >= 0
        words = self.words and Words(*(each[kept[self.words.clauses]] for each in self.words))
        words = words and words._replace(clauses=(kept.cumsum(0) - 1)[words.clauses])
        vectors, predictors = self.vectors[kept], self.predictors[kept]
        return type(self)(len(texts), owners[kept], vectors, predictors, words)

    def grouped(self, counts: Sequence[int]) -> Self:
        """The same clauses as other texts, each of which has so many of them, in order."""
        return replace(self, size=len(counts), owners=torch.repeat_interleave(torch.tensor(counts)))

    def by_text(self, values: Tensor, reduce: str) -> Tensor:
        """Reduce [clauses, features, n] over each text's clauses."""
        owners = self.owners[:, None, None].expand_as(values)
        empty = values.new_zeros(self.size, *values.shape[1:])
        return empty.scatter_reduce(0, owners, values, reduce, include_self=False)


class Sentence(NamedTuple):
    """What a sentence's mentions are made from. Places are in the cleaned text."""

    clauses: list[Span]
    named: list[Mention]  # The lexicon's.
    values: dict[tuple[str, Stance], str]  # What a category's `more` or `less` would be about.
    strengths: dict[str, Strength]  # By feature, where it is not normal.


class Evidence(NamedTuple):
    """The inputs, with each text and its sentences."""

    inputs: Inputs
    texts: list[Cleaned]
    sentences: list[list[Sentence]]

    @property
    def clause_counts(self) -> list[int]:
        """How many clauses each sentence has."""
        return [len(each.clauses) for text in self.sentences for each in text]


class Gatherer(Protocol):
    """Gathers the evidence in texts about one schema."""

    lexicon: Lexicon  # It keeps its latest scans, so others who read the same texts should use it.

    def gather(self, queries: Sequence[Query]) -> Evidence: ...


def quoted_share(clause: str, quotes: Sequence[str]) -> float:
    """How much of a clause the lexicon has quoted."""
    quoted = sum(len(quote) for quote in quotes if quote in clause or clause in quote)
    return min(quoted / max(len(clause), 1), 1.0)
