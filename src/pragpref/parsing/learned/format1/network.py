"""The trainable part: linear weights that turn signals into a probability for each decision."""

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from pragpref.parsing.decisions import DECISIONS
from pragpref.parsing.encoder import WIDTH
from pragpref.parsing.learned.format1.signals import GAIN, SIGNALS, ClauseInputs
from pragpref.parsing.learned.format1.similarity import against_rivals
from pragpref.parsing.learned.network import Network

# The first score says whether a clause speaks of a feature, and the others with which stance.
_SCORES = len(DECISIONS)
_ASSOCIATIONS = 2


class ClauseNetwork(Network):
    """`associations` are vectors for how each feature is spoken of. They are saved, not trained."""

    associations: Tensor

    def __init__(self, features: int) -> None:
        shared = {
            "signals": torch.zeros(SIGNALS, _SCORES),
            "associations": torch.zeros(2 * _ASSOCIATIONS, _SCORES),
            "clause": torch.zeros(WIDTH, _SCORES),
            "feature": torch.zeros(WIDTH, _SCORES),
        }
        super().__init__(shared, torch.zeros(WIDTH, features, _SCORES))
        self.register_buffer("associations", torch.zeros(_ASSOCIATIONS, features, WIDTH))

    def clause_scores(self, inputs: ClauseInputs) -> Tensor:
        """[clauses, features, scores]."""
        wording = self.shared["clause"][:, None] + self.own
        associated = torch.cat(against_rivals(inputs.contents @ self.associations.mT))
        return (
            inputs.signals @ self.shared["signals"]
            + GAIN * associated.movedim(0, -1) @ self.shared["associations"]
            + torch.tensordot(inputs.vectors, wording, dims=1)
            + inputs.features @ self.shared["feature"]
            + self.own_bias
        )

    def forward(self, inputs: ClauseInputs) -> Tensor:
        """Log-probabilities, [texts, features, decisions].

        A feature's best clause says whether it is mentioned, and its close ones how.
        """
        scores = self.clause_scores(inputs)
        relevance, stances = scores[..., :1], scores[..., 1:]
        by_text = inputs.by_text
        best = by_text(relevance, "amax")
        attention = (relevance - best[inputs.owners]).exp()
        stance = by_text(attention * stances, "sum") / by_text(attention, "sum")
        return torch.cat([logsigmoid(-best), logsigmoid(best) + stance.log_softmax(-1)], dim=-1)

    def relevance(self, inputs: ClauseInputs) -> Tensor:
        return self.clause_scores(inputs)[..., 0]

    def decide(self, log_probs: Tensor) -> Tensor:
        """Silence where it is likelier than all the stances together, else the likeliest stance."""
        return (log_probs[..., 1:].argmax(-1) + 1) * (log_probs[..., 0].exp() < 0.5)
