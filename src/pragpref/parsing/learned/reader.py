"""From the network's decisions to parses."""

import copy
import secrets
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from pragpref.core.parse import Mention, Parse, Stance, stances_of
from pragpref.core.query import Query
from pragpref.core.schema import Feature, Schema
from pragpref.parsing.decisions import DECISIONS
from pragpref.parsing.learned import storage
from pragpref.parsing.learned.evidence import Evidence
from pragpref.parsing.learned.network import Network, log_probs_of

# Signals take memory by characters times features, so long texts are read a few at a time.
_CELLS_AT_ONCE = 2_000_000
_CELLS_PER_CHARACTER = 20  # The tokens' vectors take memory too.


class Learned:
    """The parser saved in `folder`, or without one the untrained parser. Threads may share it.

    `seen` holds the `digest` of each text that it was trained on.
    """

    def __init__(self, schema: Schema, folder: str | Path | None = None) -> None:
        self.schema = schema
        parts = storage.load(schema, Path(folder)) if folder else storage.untrained(schema)
        self.signals, self.network, self.seen = parts.signals, parts.network, parts.seen
        self._taggers = parts.taggers

    def read(self, texts: Sequence[str | Query]) -> list[Parse]:
        return [parse for batch in self._batches(texts) for parse in self.parses(batch)]

    def sample(self, texts: Sequence[str | Query], seed: int | None = None) -> list[Parse]:
        """Parses drawn from the network's probabilities, which `confidence` gives unrounded."""
        generator = torch.Generator().manual_seed(secrets.randbits(63) if seed is None else seed)
        return [parse for batch in self._batches(texts) for parse in self.parses(batch, generator)]

    def gather(self, texts: Sequence[str | Query]) -> Evidence:
        """The evidence in some texts, to parse or to train on."""
        return self.signals.gather([t if isinstance(t, Query) else Query(t) for t in texts])

    def with_network(self, network: Network) -> Self:
        """A copy that decides by another network."""
        other = copy.copy(self)
        other.network = network
        return other

    def save(self, folder: Path) -> None:
        parts = storage.Parts(self.signals, self.network, self._taggers, self.seen)
        storage.save(parts, self.schema, folder)

    @torch.no_grad()
    def parses(self, evidence: Evidence, generator: torch.Generator | None = None) -> list[Parse]:
        """The parses of texts whose evidence is gathered: sampled, if a generator is given."""
        log_probs = self.network(evidence.inputs)
        if generator:
            draws = log_probs.exp().flatten(0, 1).multinomial(1, generator=generator)
            decisions = draws.view(log_probs.shape[:2])
        else:
            decisions = self.network.decide(log_probs)
        confidences = log_probs_of(log_probs, decisions).double().exp()
        if not generator:  # The last digits vary with the batch.
            confidences = confidences.round(decimals=3)
        return [
            Parse.of(
                mentions, self.schema, "learned", dict(zip(self.schema.names, row, strict=True))
            )
            for mentions, row in zip(
                self.mentions(evidence, decisions), confidences.tolist(), strict=True
            )
        ]

    @torch.no_grad()
    def mentions(self, evidence: Evidence, decisions: Tensor) -> Iterator[list[Mention]]:
        """For each text, the mentions that its row of decisions stands for."""
        relevance = self.network.relevance(evidence.inputs)
        ends = evidence.inputs.owners.bincount().cumsum(0).tolist()
        spans = zip([0, *ends], ends, strict=False)
        for (start, end), found, row in zip(
            spans, evidence.mentions, decisions.tolist(), strict=True
        ):
            best = (start + relevance[start:end].argmax(0)).tolist()
            yield [
                mention
                for feature, decision, clause in zip(self.schema.features, row, best, strict=True)
                if (stance := DECISIONS[decision])
                for mention in self._mentions_of(feature, stance, found, evidence, clause)
            ]

    def _mentions_of(
        self,
        feature: Feature,
        stance: Stance,
        found: list[Mention],
        evidence: Evidence,
        clause: int,
    ) -> list[Mention]:
        """The lexicon's mentions bring strengths, amounts and values. Else quote the clause."""
        own = [mention for mention in found if mention.feature == feature.name]
        if stances_of(own).get(feature.name) == stance:
            return own
        value = own[0].value if own else None
        if feature.values and not value and stance in ("more", "less"):
            value = self.signals.value(feature, stance, evidence, clause)
        quote = evidence.clauses[clause]
        return [Mention(feature=feature.name, stance=stance, quote=quote, value=value)]

    def _batches(self, texts: Sequence[str | Query]) -> Iterator[Evidence]:
        lengths = (len(each.text if isinstance(each, Query) else each) for each in texts)
        cells = accumulate(
            length * (len(self.schema.features) + _CELLS_PER_CHARACTER) for length in lengths
        )
        sized = zip(texts, cells, strict=True)
        for _, batch in groupby(sized, key=lambda pair: pair[1] // _CELLS_AT_ONCE):
            yield self.gather([text for text, _ in batch])
