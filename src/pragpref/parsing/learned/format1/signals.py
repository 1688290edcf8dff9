"""What the network sees: how each clause of a text relates to each feature."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import one_hot

from pragpref.core.parse import Mention, Stance, stances_of
from pragpref.core.query import Query
from pragpref.core.schema import Feature, Schema
from pragpref.parsing.decisions import DECISIONS, decisions_of
from pragpref.parsing.learned.evidence import Evidence, Inputs, Signals, quoted_share
from pragpref.parsing.learned.format1.similarity import Similarity, embed

SIGNALS = 28
_BREAK = re.compile(r"[.!?;,:](?!\S)|\n|(?<!\S)(?=(?:and|but|plus|because)\s)", re.IGNORECASE)
_TYPES = ("number", "boolean", "category")
# Similarities differ by tenths. This puts them on the scale of the signals that are 0 or 1.
GAIN = 5.0
_LEXICON_GAIN = 2.0


@dataclass(frozen=True)
class ClauseInputs(Inputs):
    BY_CLAUSE = (*Inputs.BY_CLAUSE, "contents")

    contents: Tensor  # [clauses, WIDTH]
    features: Tensor  # [features, WIDTH]


def clauses_of(text: str) -> list[str]:
    """The distinct parts of a text between punctuation and conjunctions. There is at least one."""
    parts = (part.strip() for part in _BREAK.split(text))
    return list(dict.fromkeys(part for part in parts if re.search(r"\w", part))) or [text.strip()]


class ClauseSignals(Signals):
    def __init__(self, schema: Schema) -> None:
        super().__init__(schema)
        self._similarity = Similarity(schema)
        self._values = {
            feature.name: embed([f"{value} {feature.label}" for value in feature.values])
            for feature in schema.features
            if feature.values
        }
        self._types = torch.tensor(
            [[feature.type == kind for kind in _TYPES] for feature in schema.features]
        )

    def value(self, feature: Feature, stance: Stance, evidence: Evidence, clause: int) -> str:
        closeness = self._values[feature.name] @ evidence.inputs.vectors[clause]
        return feature.values[closeness.argmax()]

    def gather(self, queries: Sequence[Query]) -> Evidence:
        texts = [query.text for query in queries]
        split = [clauses_of(text) for text in texts]
        clauses = [clause for parts in split for clause in parts]
        owners = torch.repeat_interleave(torch.tensor([len(parts) for parts in split]))
        mentions = [
            self._lexicon.read_query(Query(text)) if self._lexicon else [] for text in texts
        ]
        # Rejoined, a text of one clause is that clause, and is not embedded again.
        wholes = [", ".join(parts) for parts in split]
        vectors, contents, similarities = self._similarity.compare(
            clauses, [wholes[owner] for owner in owners.tolist()]
        )
        wording = torch.cat(list(map(self._wording, split, mentions)))
        signals = torch.cat([GAIN * similarities, wording], dim=-1)
        features = self._similarity.features
        inputs = ClauseInputs(len(texts), owners, vectors, signals, contents, features)
        return Evidence(inputs, clauses, mentions)

    def _wording(self, clauses: list[str], mentions: list[Mention]) -> Tensor:
        """One text's signals that need no encoder: the lexicon's findings, types and lengths."""
        features = self._schema.features
        stances = stances_of(mentions)
        quotes = {(mention.feature, mention.quote) for mention in mentions}
        quoted = [quote for _, quote in quotes]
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
            unfound * torch.tensor([quoted_share(clause, quoted) for clause in clauses])[:, None],
            torch.tensor([[min(len(clause.split()) / 4, 2.0)] for clause in clauses]),
            torch.tensor(1 / len(clauses)),
        ]
        return torch.stack(torch.broadcast_tensors(*columns), dim=-1)
