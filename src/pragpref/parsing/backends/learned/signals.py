"""What the network sees: how each clause of a text relates to each feature."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize, one_hot, pad

from pragpref.core.parse import Mention
from pragpref.core.schema import Feature, Schema
from pragpref.parsing.backends.learned.encoder import embed, embed_with_tokens
from pragpref.parsing.backends.lexicon import Lexicon
from pragpref.parsing.decisions import DECISIONS, decisions_of
from pragpref.parsing.scoring import stances_of

SIGNALS = 24
_BREAK = re.compile(r"[.!?;,:](?!\S)|\n|(?<!\S)(?=(?:and|but|plus|because)\s)", re.IGNORECASE)
# A feature's vector is the mean over many phrasings, which is steadier than any one.
_PHRASINGS = (
    "{label}",
    "{meaning}",
    "{label}: {meaning}",
    "{domain} {label}",
    "{domain} {label}: {meaning}",
    "I chose it for the {label}",
    "I need {domain} with good {label}",
    "I can't stand the {label}, {meaning}",
    "{domain} with high {label}",
    "{domain} with low {label}",
)
_TYPES = ("number", "boolean", "category")
_NAME, _HIGH, _LOW = 0, -2, -1
_SMALL_TALK = (
    "I just like this one better",
    "no particular reason",
    "I don't know",
    "someone I know recommended it",
    "they are about the same",
    "that is what I need",
)
# Similarities differ by tenths. This puts them on the scale of the signals that are 0 or 1.
_GAIN = 5.0
_LEXICON_GAIN = 2.0
_CLAUSES_AT_ONCE = 512
_CLAUSES_REMEMBERED = 50_000


@dataclass(frozen=True)
class Inputs:
    """A batch for the network. `owners` gives the text of each clause, and every text has one."""

    size: int
    owners: Tensor  # [clauses]
    vectors: Tensor  # [clauses, WIDTH]
    signals: Tensor  # [clauses, features, SIGNALS]
    features: Tensor  # [features, WIDTH]

    def select(self, texts: Tensor) -> "Inputs":
        """The inputs of the texts at these positions, which must not repeat."""
        renumbered = torch.full((self.size,), -1).index_put((texts,), torch.arange(len(texts)))
        owners = renumbered[self.owners]
        kept = owners >= 0
        return Inputs(
            len(texts), owners[kept], self.vectors[kept], self.signals[kept], self.features
        )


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

    def __init__(self, schema: Schema, *, lexicon: bool = True) -> None:
        self._schema = schema
        self._lexicon = Lexicon(schema) if lexicon else None
        self._remembered: dict[str, tuple[Tensor, Tensor]] = {}
        self._types = torch.tensor(
            [[feature.type == kind for kind in _TYPES] for feature in schema.features]
        )
        domain = schema.name.replace("_", " ")
        phrasings = embed(
            [
                phrasing.format(domain=domain, label=feature.label, meaning=_meaning(feature))
                for feature in schema.features
                for phrasing in _PHRASINGS
            ]
        ).unflatten(0, (-1, len(_PHRASINGS)))
        self._domain = embed([domain])
        self._small_talk = embed(_SMALL_TALK)
        self._names = phrasings[:, _NAME]
        self._directions = normalize(phrasings[:, _HIGH] - phrasings[:, _LOW], dim=-1)
        self._features = normalize(phrasings.sum(1), dim=-1)
        # What all the features share says which domain a clause is about, not which feature.
        shared = torch.cat([self._features, self._domain]).mean(0)
        self._contrasts = normalize(self._features - shared, dim=-1)

    def gather(self, texts: Sequence[str]) -> Evidence:
        split = [clauses_of(text) for text in texts]
        clauses = [clause for parts in split for clause in parts]
        owners = torch.repeat_interleave(torch.tensor([len(parts) for parts in split]))
        mentions = [self._lexicon.mentions(text) if self._lexicon else [] for text in texts]
        vectors, best_tokens = self._embedded(clauses)
        signals = torch.cat(
            [
                _GAIN * self._similarities(vectors, best_tokens),
                torch.cat(list(map(self._wording, split, mentions))),
            ],
            dim=-1,
        )
        inputs = Inputs(len(texts), owners, vectors, signals, self._features)
        return Evidence(inputs, clauses, mentions)

    def _embedded(self, clauses: list[str]) -> tuple[Tensor, Tensor]:
        """Each clause's vector, and per feature the similarity of its closest token."""
        if len(self._remembered) > _CLAUSES_REMEMBERED:
            self._remembered = {}
        known = self._remembered
        new = sorted({clause for clause in clauses if clause not in known}, key=_by_length)
        for start in range(0, len(new), _CLAUSES_AT_ONCE):
            batch = new[start : start + _CLAUSES_AT_ONCE]
            for clause, (whole, tokens) in zip(batch, embed_with_tokens(batch), strict=True):
                known[clause] = whole, (tokens @ self._contrasts.T).amax(0)
        vectors, best_tokens = zip(*(known[clause] for clause in clauses), strict=True)
        return torch.stack(vectors), torch.stack(best_tokens)

    def _similarities(self, vectors: Tensor, best_tokens: Tensor) -> Tensor:
        columns = [
            *_against_rivals(vectors @ self._contrasts.T),
            *_against_rivals(best_tokens),
            *_against_rivals(vectors @ self._names.T),
            vectors @ self._directions.T,
            vectors @ self._domain.T,
            (vectors @ self._small_talk.T).amax(1, keepdim=True),
            # Some features are close to whatever a person says.
            self._contrasts @ self._small_talk.mean(0),
            self._contrasts @ self._domain[0],
        ]
        return torch.stack(torch.broadcast_tensors(*columns), dim=-1)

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


def _meaning(feature: Feature) -> str:
    words = [feature.description, *feature.values, *feature.synonyms, *feature.more, *feature.less]
    return ", ".join(filter(None, words)) or feature.label


def _quoted_share(clause: str, quotes: set[tuple[str, str]]) -> float:
    quoted = sum(len(quote) for _, quote in quotes if quote in clause or clause in quote)
    return min(quoted / max(len(clause), 1), 1.0)


def _by_length(clause: str) -> tuple[int, str]:
    return len(clause), clause


def _against_rivals(similarity: Tensor) -> tuple[Tensor, Tensor]:
    """A similarity, and its lead over the clause's closest other feature, or over 0."""
    first, second = pad(similarity, (0, 1)).topk(2).values.T[..., None]
    return similarity, similarity - torch.where(similarity == first, second, first)
