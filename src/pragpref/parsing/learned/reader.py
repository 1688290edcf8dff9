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
from pragpref.core.schema import Schema
from pragpref.parsing.decisions import DECISIONS, decisions_of
from pragpref.parsing.learned import storage
from pragpref.parsing.learned.evidence import Evidence, Sentence
from pragpref.parsing.learned.network import Network, log_probs_of

# Predictors take memory by characters times features, so long texts are read a few at a time.
_CELLS_AT_ONCE = 2_000_000
_CELLS_PER_CHARACTER = 20  # The tokens' vectors take memory too.


class Learned:
    """The parser saved in `folder`, or without one the untrained parser. Threads may share it.

    `seen` holds the `digest` of each text that it was trained on.
    """

    def __init__(self, schema: Schema, folder: str | Path | None = None) -> None:
        self.schema = schema
        parts = storage.load(schema, Path(folder)) if folder else storage.untrained(schema)
        self.gatherer, self.network, self.taggers, self.seen = parts

    def read(self, texts: Sequence[str | Query]) -> list[Parse]:
        return [parse for batch in self._batches(texts) for parse in self.parses(batch)]

    def sample(self, texts: Sequence[str | Query], seed: int | None = None) -> list[Parse]:
        """Parses drawn from the network's probabilities, which `confidence` gives unrounded."""
        generator = torch.Generator().manual_seed(secrets.randbits(63) if seed is None else seed)
        return [parse for batch in self._batches(texts) for parse in self.parses(batch, generator)]

    def gather(self, texts: Sequence[str | Query]) -> Evidence:
        """The evidence in some texts, to parse or to train on."""
        return self.gatherer.gather([t if isinstance(t, Query) else Query(t) for t in texts])

    def with_network(self, network: Network) -> Self:
        """A copy that decides by another network."""
        other = copy.copy(self)
        other.network = network
        return other

    def save(self, folder: Path) -> None:
        parts = storage.Parts(self.gatherer, self.network, self.taggers, self.seen)
        storage.save(parts, self.schema, folder)

    @torch.no_grad()
    def parses(self, evidence: Evidence, generator: torch.Generator | None = None) -> list[Parse]:
        """The parses of texts whose evidence is gathered: sampled, if a generator is given."""
        log_probs = self.network(evidence.inputs)
        if generator:
            draws = log_probs.exp().flatten(0, 1).multinomial(1, generator=generator)
            decisions = draws.view(log_probs.shape[:2])
            found = list(self.mentions(evidence, decisions))
        else:
            found = list(self.mentions(evidence))
            decisions = torch.tensor([decisions_of(stances_of(e), self.schema) for e in found])
            # A stance comes from one sentence, and is as sure as the surest that has it.
            by_text = self._by_sentence(evidence).split(list(map(len, evidence.sentences)))
            log_probs[..., 1:] = torch.stack([each[..., 1:].amax(0) for each in by_text])
        confidences = log_probs_of(log_probs, decisions).double().exp()
        if not generator:  # The last digits vary with the batch.
            confidences = confidences.round(decimals=3)
        return [
            Parse.of(
                mentions, self.schema, "learned", dict(zip(self.schema.names, row, strict=True))
            )
            for mentions, row in zip(found, confidences.tolist(), strict=True)
        ]

    @torch.no_grad()
    def mentions(
        self, evidence: Evidence, decisions: Tensor | None = None
    ) -> Iterator[list[Mention]]:
        """Each text's mentions, in its order: one for each sentence that speaks of a feature.

        With `decisions`, [texts, features], they are changed so as to have those stances.
        """
        by_sentence = iter(self.network.decide(self._by_sentence(evidence)))
        relevances = iter(self.network.relevance(evidence.inputs).split(evidence.clause_counts))
        for row, (text, sentences) in enumerate(
            zip(evidence.texts, evidence.sentences, strict=True)
        ):
            scored = [(each, next(relevances)) for each in sentences]
            mentions = [
                mention
                for sentence, relevance in scored
                for column, decision in enumerate(next(by_sentence).tolist())
                if (stance := DECISIONS[decision])
                for mention in self._mentions_of(column, stance, text.text, sentence, relevance)
            ]
            mentions = self.gatherer.lexicon.with_ranks(text.text, mentions)
            if decisions is None:
                mentions = self.gatherer.lexicon.without_guesses(text.text, mentions)
            else:
                mentions = self._overruled(mentions, decisions[row].tolist(), text.text, scored)
            yield text.restore(sorted(mentions, key=lambda each: each.start or 0))

    def _by_sentence(self, evidence: Evidence) -> Tensor:
        """Log-probabilities, [sentences, features, decisions]."""
        log_probs: Tensor = self.network(evidence.inputs.grouped(evidence.clause_counts))
        return log_probs

    def _overruled(
        self,
        mentions: list[Mention],
        decisions: list[int],
        text: str,
        scored: list[tuple[Sentence, Tensor]],
    ) -> list[Mention]:
        """A feature whose mentions have another stance gets one, in its likeliest sentence."""
        stances = stances_of(mentions)
        for column, (name, decision) in enumerate(zip(self.schema.names, decisions, strict=True)):
            if (stance := DECISIONS[decision]) != stances.get(name):
                mentions = [each for each in mentions if each.feature != name]
                if stance:
                    best = int(torch.stack([each[:, column].max() for _, each in scored]).argmax())
                    mentions += self._mentions_of(column, stance, text, *scored[best])
        return mentions

    def _mentions_of(
        self, column: int, stance: Stance, text: str, sentence: Sentence, relevance: Tensor
    ) -> list[Mention]:
        """The lexicon's mentions, which have exact quotes and amounts, or else the best clause."""
        name = self.schema.names[column]
        named = [mention for mention in sentence.named if mention.feature == name]
        strength = sentence.strengths.get(name, "normal") if stance != "indifferent" else "normal"
        if stances_of(named).get(name) == stance:
            update = {"strength": strength}
            return [m.model_copy(update=update) if m.strength == "normal" else m for m in named]
        start, end = sentence.clauses[int(relevance[:, column].argmax())]
        value = next((each.value for each in named), None) or sentence.values.get((name, stance))
        place = {"quote": text[start:end], "start": start, "end": end}
        return [Mention(feature=name, stance=stance, strength=strength, value=value, **place)]

    def _batches(self, texts: Sequence[str | Query]) -> Iterator[Evidence]:
        lengths = (len(each.text if isinstance(each, Query) else each) for each in texts)
        cells = accumulate(
            length * (len(self.schema.features) + _CELLS_PER_CHARACTER) for length in lengths
        )
        sized = zip(texts, cells, strict=True)
        for _, batch in groupby(sized, key=lambda pair: pair[1] // _CELLS_AT_ONCE):
            yield self.gather([text for text, _ in batch])
