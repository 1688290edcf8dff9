"""Trained parsers of format 1: linear weights over the English encoder's cosines.

They can't be converted, so they are read but never trained. The stored weights give each column
below its meaning, so the columns, their order and the phrasings must not change.
"""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid, normalize, one_hot, pad

from pragpref.core.parse import Mention, Stance, stances_of
from pragpref.core.query import Query
from pragpref.core.schema import Feature, Schema
from pragpref.parsing.cleaning import clean
from pragpref.parsing.decisions import DECISIONS, decisions_of
from pragpref.parsing.encoder import ENGLISH
from pragpref.parsing.learned.evidence import Evidence, Inputs, Sentence, quoted_share
from pragpref.parsing.learned.network import Network
from pragpref.parsing.learned.segments import clauses, sentences
from pragpref.parsing.learned.tagger_inputs import domain_of
from pragpref.parsing.lexicon.reader import Lexicon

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
_PHRASINGS_IN_DOMAIN = (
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
_RIDGE, _COSINE_GAIN, _LEXICON_GAIN = 0.2, 5.0, 2.0
_DIRECTIONS: tuple[Stance, ...] = ("more", "less")


class ClausePooling(Network):
    """Its predictors are each clause's scores: of a mention, and then of each stance."""

    def forward(self, inputs: Inputs) -> Tensor:
        relevance, stances = inputs.predictors[..., :1], inputs.predictors[..., 1:]
        best = inputs.by_text(relevance, "amax")
        weights = (relevance - best[inputs.owners]).exp()
        stance = inputs.by_text(weights * stances, "sum") / inputs.by_text(weights, "sum")
        return torch.cat([logsigmoid(-best), logsigmoid(best) + stance.log_softmax(-1)], dim=-1)

    def relevance(self, inputs: Inputs) -> Tensor:
        return inputs.predictors[..., 0]

    def decide(self, log_probs: Tensor) -> Tensor:
        """Silence where it is likelier than all the stances together, else the likeliest stance."""
        return (log_probs[..., 1:].argmax(-1) + 1) * (log_probs[..., 0].exp() < 0.5)


class ClauseScorer:
    """Scores each clause of a text for each feature, by a parser's stored weights."""

    def __init__(self, schema: Schema, weights: dict[str, Tensor]) -> None:
        self._schema, self._weights, self.lexicon = schema, weights, Lexicon(schema)
        self._domain = _embed([domain_of(schema)])
        phrased = self._phrased(_PHRASINGS)
        self._features, self._names = _unit(phrased.sum(1)), phrased[:, 0]
        self._directions = _unit(phrased[:, -2] - phrased[:, -1])
        self._contrasts = _unit(self._features - torch.cat([self._features, self._domain]).mean(0))
        in_domain = _unit(self._phrased(_PHRASINGS_IN_DOMAIN).sum(1))
        basis = torch.cat([_unit(self._features + in_domain), self._domain])
        overlap = basis @ basis.T + _RIDGE * torch.eye(len(basis))
        self._distinctions = _unit(torch.linalg.solve(overlap, basis)[:-1])
        self._small_talk = _embed(_SMALL_TALK)
        self._small_talk_in_domain = self._in_domain(_SMALL_TALK).mean(0)
        self._values = {
            column: _embed([f"{value} {each.label}" for value in each.values])
            for column, each in enumerate(schema.features)
            if each.values
        }

    def gather(self, queries: Sequence[Query]) -> Evidence:
        texts = [clean(query.text) for query in queries]
        found, vectors, scores = zip(*(self._read(each.text) for each in texts), strict=True)
        owners = torch.repeat_interleave(torch.tensor([len(each) for each in scores]))
        inputs = Inputs(len(texts), owners, torch.cat(vectors), torch.cat(scores))
        return Evidence(inputs, texts, [[each] for each in found])

    def _read(self, text: str) -> tuple[Sentence, Tensor, Tensor]:
        """The whole text as one sentence, its clauses' vectors, and their scores."""
        spans = [span for sentence in sentences(text) for span in clauses(text, sentence)]
        parts, named = [text[a:b] for a, b in spans], self.lexicon.read_query(Query(text))
        tokens = [torch.from_numpy(each.vectors) for each in ENGLISH.tokens(parts)]
        vectors = _unit(torch.stack([each.mean(0) for each in tokens]))
        in_domain = self._in_domain([*parts, ", ".join(parts)])
        distinct = _unit(in_domain - self._small_talk_in_domain) @ self._distinctions.T
        cosines = [
            *_with_margin(vectors @ self._contrasts.T),
            *_with_margin(torch.stack([(_unit(t) @ self._contrasts.T).amax(0) for t in tokens])),
            *_with_margin(vectors @ self._names.T),
            *_with_margin(distinct[:-1]),
            *_with_margin(distinct[-1:]),
            vectors @ self._directions.T,
            vectors @ self._domain.T,
            (vectors @ self._small_talk.T).amax(1, keepdim=True),
            self._contrasts @ self._small_talk.mean(0),
            self._contrasts @ self._domain[0],
        ]
        columns = [*(_COSINE_GAIN * each for each in cosines), *self._wording(parts, named)]
        both, weights = vectors + in_domain[:-1], self._weights
        contents = _unit(both - both @ self._domain.T * self._domain)
        associated = torch.cat(_with_margin(contents @ weights["associations"].mT))
        scores = (
            torch.stack(torch.broadcast_tensors(*columns), dim=-1) @ weights["shared.signals"]
            + _COSINE_GAIN * associated.movedim(0, -1) @ weights["shared.associations"]
            + torch.tensordot(vectors, weights["shared.clause"][:, None] + weights["own"], dims=1)
            + self._features @ weights["shared.feature"]
            + weights["own_bias"]
        )
        values = {
            (feature.name, stance): feature.values[(each @ vectors[best]).argmax()]
            for column, each in self._values.items()
            for feature, best in [(self._schema.features[column], scores[:, column, 0].argmax())]
            for stance in _DIRECTIONS
        }
        return Sentence(spans, named, values, {}), vectors, scores

    def _wording(self, parts: list[str], named: list[Mention]) -> Iterator[Tensor]:
        """The columns that need no encoder: the lexicon's findings, types and lengths."""
        features, quotes = self._schema.features, list({each.quote for each in named})
        decisions = torch.tensor(decisions_of(stances_of(named), self._schema))
        unfound, *stated = one_hot(decisions, len(DECISIONS)).T.bool()
        found = [{m.feature for m in named if m.quote in p or p in m.quote} for p in parts]
        here = torch.tensor([[each.name in names for each in features] for names in found])
        yield from (_LEXICON_GAIN * each for each in stated)
        for kind in "number", "boolean", "category":
            yield torch.tensor([each.type == kind for each in features])
        yield from (here, unfound & here.any(1, keepdim=True), unfound & bool(named))
        yield unfound * torch.tensor([[quoted_share(part, quotes)] for part in parts])
        yield torch.tensor([[min(len(part.split()) / 4, 2.0)] for part in parts])
        yield torch.tensor(1 / len(parts))

    def _in_domain(self, phrases: Sequence[str]) -> Tensor:
        return _embed([f"{domain_of(self._schema)}: {phrase}" for phrase in phrases])

    def _phrased(self, phrasings: Sequence[str]) -> Tensor:
        """[features, phrasings, WIDTH]."""
        phrases = [
            phrasing.format(domain=domain_of(self._schema), label=f.label, meaning=_meaning(f))
            for f in self._schema.features
            for phrasing in phrasings
        ]
        return _embed(phrases).unflatten(0, (-1, len(phrasings)))


def _embed(phrases: Sequence[str]) -> Tensor:
    return torch.from_numpy(ENGLISH.embed(phrases))


def _unit(vectors: Tensor) -> Tensor:
    return normalize(vectors, dim=-1)


def _meaning(feature: Feature) -> str:
    words = [feature.description, *feature.values, *feature.synonyms, *feature.more, *feature.less]
    return ", ".join(filter(None, words)) or feature.label


def _with_margin(cosines: Tensor) -> tuple[Tensor, Tensor]:
    """The cosines, and each one's margin over the greatest other in its row, or over 0."""
    first, second = pad(cosines, (0, 1)).topk(2).values.split(1, dim=-1)
    return cosines, cosines - torch.where(cosines == first, second, first)
