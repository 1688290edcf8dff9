"""What the network sees: how each clause of a text relates to each feature."""

import copy
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from pragpref.core.parse import Mention, stances_of
from pragpref.core.schema import Schema
from pragpref.parsing.decisions import DECISIONS, decisions_of
from pragpref.parsing.learned.similarity import Similarity
from pragpref.parsing.lexicon import Lexicon

SIGNALS = 28
_BREAK = re.compile(r"[.!?;,:](?!\S)|\n|(?<!\S)(?=(?:and|but|plus|because)\s)", re.IGNORECASE)
_TYPES = ("number", "boolean", "category")
# Similarities differ by tenths. This puts them on the scale of the signals that are 0 or 1.
GAIN = 5.0
_LEXICON_GAIN = 2.0


@dataclass(frozen=True)
class Inputs:
    """A batch for the network. `owners` gives the text of each clause, and every text has one."""

    size: int
    owners: Tensor  # [clauses]
    vectors: Tensor  # [clauses, WIDTH]
    contents: Tensor  # [clauses, WIDTH]
    signals: Tensor  # [clauses, features, SIGNALS]
    features: Tensor  # [features, WIDTH]

    def select(self, texts: Tensor) -> "Inputs":
        """The inputs of the texts at these positions, which must not repeat."""
        renumbered = torch.full((self.size,), -1).index_put((texts,), torch.arange(len(texts)))
        owners = renumbered[self.owners]
        kept = owners >= 0
        vectors, contents, signals = self.vectors[kept], self.contents[kept], self.signals[kept]
        return Inputs(len(texts), owners[kept], vectors, contents, signals, self.features)


class Evidence(NamedTuple):
    """The network's inputs, with the clauses and each text's lexicon mentions behind them."""

    inputs: Inputs
    clauses: list[str]
    mentions: list[list[Mention]]


def clauses_of(text: str) -> list[str]:
    """The distinct parts of a text between punctuation and conjunctions. There is at least one."""
    parts = (part.strip() for part in _BREAK.split(text))
    return list(dict.fromkeys(part for part in parts if re.search(r"\w", part))) or [text.strip()]


class Signals:
    """Gathers the evidence in texts about one schema."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._lexicon: Lexicon | None = Lexicon(schema)
        self._similarity = Similarity(schema)
        self.profiles = self._similarity.profiles
        self._types = torch.tensor(
            [[feature.type == kind for kind in _TYPES] for feature in schema.features]
        )

    def without_lexicon(self) -> Self:
        """A copy that has only the encoder to go by."""
        other = copy.copy(self)
        other._lexicon = None
        return other

    def gather(self, texts: Sequence[str]) -> Evidence:
        split = [clauses_of(text) for text in texts]
        clauses = [clause for parts in split for clause in parts]
        owners = torch.repeat_interleave(torch.tensor([len(parts) for parts in split]))
        mentions = [self._lexicon.mentions(text) if self._lexicon else [] for text in texts]
        # Rejoined, a text of one clause is that clause, and is not embedded again.
        wholes = [", ".join(parts) for parts in split]
        vectors, contents, similarities = self._similarity.compare(
            clauses, [wholes[owner] for owner in owners.tolist()]
        )
        wording = torch.cat(list(map(self._wording, split, mentions)))
        signals = torch.cat([GAIN * similarities, wording], dim=-1)
        inputs = Inputs(len(texts), owners, vectors, contents, signals, self._similarity.features)
        return Evidence(inputs, clauses, mentions)

    def _wording(self, clauses: list[str], mentions: list[Mention]) -> Tensor:
        """One text's signals that need no encoder: the lexicon's findings, types and lengths."""
        features = self._schema.features
        stances = stances_of(mentions)
        quotes = {(mention.feature, mention.quote) for mention in mentions}
        found = [
            {name for name, quote in quotes if quote in clause or clause in quote}
            for clause in clauses
        ]
        here = torch.tensor([[each.name in names for each in features] for names in found])
        decisions = one_hot(torch.tensor(decisions_of(stances, self._schema)), len(DECISIONS))
        unfound, *stated = decisions.T.bool()
        columns = [
            *(_LEXICON_GAIN * each for each in stated),
            *self._types.T,
            here,
            # Where the lexicon understands the wording, its silence on a feature counts too.
            unfound & here.any(1, keepdim=True),
            unfound & bool(mentions),
            unfound * torch.tensor([_quoted_share(clause, quotes) for clause in clauses])[:, None],
            torch.tensor([[min(len(clause.split()) / 4, 2.0)] for clause in clauses]),
            torch.tensor(1 / len(clauses)),
        ]
        return torch.stack(torch.broadcast_tensors(*columns), dim=-1)


def _quoted_share(clause: str, quotes: set[tuple[str, str]]) -> float:
    quoted = sum(len(quote) for _, quote in quotes if quote in clause or clause in quote)
    return min(quoted / max(len(clause), 1), 1.0)
