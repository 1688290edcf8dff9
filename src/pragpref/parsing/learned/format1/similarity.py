"""How close a clause is to each feature, in the eyes of the sentence encoder."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from pragpref.core.schema import Feature, Schema
from pragpref.parsing.encoder import ENGLISH, WIDTH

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
_NAME, _HIGH, _LOW = 0, -2, -1
_PHRASINGS_IN_CONTEXT = (
    "{domain}: {label}",
    "{domain}: {meaning}",
    "{domain}: {label}, {meaning}",
    "{domain}: I care about {label}, {meaning}",
    "{domain}: I want good {label}, {meaning}",
    "{domain}: I hate bad {label}, {meaning}",
)
_SMALL_TALK = (
    "I just like this one better",
    "no particular reason",
    "I don't know",
    "someone I know recommended it",
    "they are about the same",
    "that is what I need",
    "I can't stand the other one",
    "my family and I",
    "it has a lot of it",
    "I do that every day",
    "we had a bad experience last year",
    "I want it",
)
_RIDGE = 0.2
_PHRASES_AT_ONCE = 512
_PHRASES_REMEMBERED = 50_000


class Comparison(NamedTuple):
    vectors: Tensor  # [clauses, WIDTH]
    contents: Tensor  # [clauses, WIDTH]: what a clause says beyond which domain it is about.
    similarities: Tensor  # [clauses, features, signals]


class Similarity:
    """Compares clauses with one schema's features, alone and after the name of the domain."""

    def __init__(self, schema: Schema) -> None:
        self._context = schema.name.replace("_", " ")
        self._domain = embed([self._context])
        phrasings = self._phrased(schema, _PHRASINGS)
        self.features = normalize(phrasings.sum(1), dim=-1)
        self._names = phrasings[:, _NAME]
        self._directions = normalize(phrasings[:, _HIGH] - phrasings[:, _LOW], dim=-1)
        # What all the features share says which domain a clause is about, not which feature.
        shared = torch.cat([self.features, self._domain]).mean(0)
        self._contrasts = normalize(self.features - shared, dim=-1)
        # A ridge regression on all the features at once gives two alike ones no credit twice.
        in_context = normalize(self._phrased(schema, _PHRASINGS_IN_CONTEXT).sum(1), dim=-1)
        basis = torch.cat([normalize(self.features + in_context, dim=-1), self._domain])
        overlap = basis @ basis.T + _RIDGE * torch.eye(len(basis))
        self._distinctions = normalize(torch.linalg.solve(overlap, basis)[:-1], dim=-1)
        self._small_talk = embed(_SMALL_TALK)
        self._small_talk_in_context = self._embed_in_context(_SMALL_TALK).mean(0)
        self._alone = _Remembered(self._read_alone)
        self._in_context = _Remembered(self._embed_in_context)

    def compare(self, clauses: Sequence[str], texts: Sequence[str]) -> Comparison:
        """Compare clauses, given the text of each."""
        alone = self._alone(clauses)
        vectors, best_tokens = alone[:, :WIDTH].contiguous(), alone[:, WIDTH:]
        in_context = self._in_context(clauses)
        columns = [
            *against_rivals(vectors @ self._contrasts.T),
            *against_rivals(best_tokens),
            *against_rivals(vectors @ self._names.T),
            *against_rivals(self._distinguish(in_context)),
            *against_rivals(self._distinguish(self._in_context(texts))),
            vectors @ self._directions.T,
            vectors @ self._domain.T,
            (vectors @ self._small_talk.T).amax(1, keepdim=True),
            # Some features are close to whatever a person says.
            self._contrasts @ self._small_talk.mean(0),
            self._contrasts @ self._domain[0],
        ]
        both = vectors + in_context
        contents = normalize(both - both @ self._domain.T * self._domain, dim=-1)
        return Comparison(vectors, contents, torch.stack(torch.broadcast_tensors(*columns), dim=-1))

    def _read_alone(self, clauses: Sequence[str]) -> Iterable[Tensor]:
        """Each clause's vector, then per feature the similarity of its closest token."""
        for each in ENGLISH.tokens(clauses):
            vectors = torch.from_numpy(each.vectors)
            whole, tokens = normalize(vectors.mean(0), dim=0), normalize(vectors, dim=-1)
            yield torch.cat([whole, (tokens @ self._contrasts.T).amax(0)])

    def _distinguish(self, in_context: Tensor) -> Tensor:
        return normalize(in_context - self._small_talk_in_context, dim=-1) @ self._distinctions.T

    def _embed_in_context(self, phrases: Sequence[str]) -> Tensor:
        return embed([f"{self._context}: {phrase}" for phrase in phrases])

    def _phrased(self, schema: Schema, phrasings: Sequence[str]) -> Tensor:
        """[features, phrasings, WIDTH]."""
        phrases = [
            phrasing.format(domain=self._context, label=feature.label, meaning=_meaning(feature))
            for feature in schema.features
            for phrasing in phrasings
        ]
        return embed(phrases).unflatten(0, (-1, len(phrasings)))


class _Remembered:
    """Gives a row per phrase, computing each distinct one once, in batches of like length."""

    def __init__(self, compute: Callable[[Sequence[str]], Iterable[Tensor]]) -> None:
        self._compute = compute
        self._rows: dict[str, Tensor] = {}

    def __call__(self, phrases: Sequence[str]) -> Tensor:
        if len(self._rows) > _PHRASES_REMEMBERED:
            self._rows = {}
        rows = self._rows  # Another thread may start afresh meanwhile.
        new = sorted(dict.fromkeys(each for each in phrases if each not in rows), key=len)
        for start in range(0, len(new), _PHRASES_AT_ONCE):
            batch = new[start : start + _PHRASES_AT_ONCE]
            rows.update(zip(batch, self._compute(batch), strict=True))
        return torch.stack([rows[phrase] for phrase in phrases])


def embed(phrases: Sequence[str]) -> Tensor:
    return torch.from_numpy(ENGLISH.embed(phrases))


def _meaning(feature: Feature) -> str:
    words = [feature.description, *feature.values, *feature.synonyms, *feature.more, *feature.less]
    return ", ".join(filter(None, words)) or feature.label


def against_rivals(similarity: Tensor) -> tuple[Tensor, Tensor]:
    """A similarity, and its lead over the clause's closest other feature, or over 0."""
    first, second = pad(similarity, (0, 1)).topk(2).values.split(1, dim=-1)
    return similarity, similarity - torch.where(similarity == first, second, first)
