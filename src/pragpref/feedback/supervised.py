"""Learning from labels: a person's, or the parses that an LLM was paid for."""

import copy
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import torch

from pragpref.core.parse import Parse, stances_of
from pragpref.core.schema import Schema
from pragpref.feedback.settings import TrainSettings
from pragpref.parsing.decisions import DECISIONS, decisions_of
from pragpref.parsing.learned.network import Network, minimise
from pragpref.parsing.learned.reader import Learned
from pragpref.parsing.llm.cache import ParseCache
from pragpref.parsing.tools.scoring import Labelled, score

_MORE, _LESS, _MATTERS = map(DECISIONS.index, ("more", "less", "matters"))


class LabelTrainer:
    """Texts with their right stances."""

    objectives = ("likelihood",)
    measure = "F1"

    def __init__(self, parser: Learned, rows: Sequence[Labelled]) -> None:
        self._start = parser.network
        self._inputs = parser.gather([row.query for row in rows]).inputs
        labels = torch.tensor([decisions_of(row.stances, parser.schema) for row in rows])
        self._allowed = labels[..., None] == torch.arange(len(DECISIONS))
        # A label that is only a mask must not teach that its features have no direction.
        only_mask = torch.tensor([[row.only_mask] for row in rows])
        self._allowed[..., [_MORE, _LESS]] |= (only_mask & (labels == _MATTERS))[..., None]

    def learn(self, settings: TrainSettings) -> Network:
        network = copy.deepcopy(self._start)

        def loss() -> torch.Tensor:
            allowed = network(self._inputs).masked_fill(~self._allowed, -torch.inf)
            return -allowed.logsumexp(-1).sum()

        minimise(network, loss, settings.anchor)
        return network

    @staticmethod
    def score(rows: Sequence[Labelled], parses: Sequence[Parse], schema: Schema) -> float:
        """Stance F1, or mask F1 for labels without directions."""
        evaluation = score(rows, parses, schema)
        f1 = (evaluation.stance or evaluation.mask).f1
        return 1.0 if f1 is None else f1


def cached_labels(
    schema: Schema, cache_dir: Path | None = None, model: str | None = None
) -> list[Labelled]:
    """The cache's parses for the schema, one per text: those of `model`, or of any."""
    rows = {}
    with closing(ParseCache(cache_dir)) as cache:
        for entry in cache.entries():
            stances = stances_of(entry.mentions)
            fits = entry.schema_name == schema.name and stances.keys() <= schema.by_name.keys()
            if fits and not entry.reply and model in (None, entry.model):
                rows[entry.text] = Labelled(entry.key, entry.text, stances)
    return list(rows.values())
