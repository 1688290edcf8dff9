"""The trainable layer: four yes-or-no questions about each feature, linear in the signals."""

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from pragpref.parsing.decisions import DECISIONS
from pragpref.parsing.learned.encoder import WIDTH
from pragpref.parsing.learned.evidence import Inputs
from pragpref.parsing.learned.likeness import LIKENESS
from pragpref.parsing.learned.network import Network

# Each is asked once the one before has gone on to it.
QUESTIONS = ("mentioned", "indifferent", "directed", "more")
# Signals whose worth depends on how much of the wording the lexicon understood, and the questions
# that each may answer.
BY_WORDING = {
    "one": QUESTIONS,
    "tagged": ("mentioned",),
    "tagged_indifferent": ("indifferent",),
    "tagged_directed": ("directed",),
    "tagged_more": ("more",),
    "named": ("mentioned", "indifferent", "directed"),
    "named_indifferent": ("mentioned", "indifferent"),
    "named_directed": ("directed",),
    "named_more": ("more",),
    "others_named": ("mentioned",),
}
# All the signals, in order. The choice tells only which way a direction points, so that it can
# never add a mention or a direction.
SIGNALS = {
    **BY_WORDING,
    **{f"{name}, understood": questions for name, questions in BY_WORDING.items()},
    **dict.fromkeys([*LIKENESS, "unsure", "tagged, foreign"], ("mentioned",)),
    "foreign": ("mentioned", "directed"),
    "sure_of_value": ("directed",),
    "named_amount": ("directed",),
    "explained_otherwise": ("mentioned",),
    "on_other_names": ("mentioned",),
    "features": ("mentioned",),
    "lead": ("more",),
    "lead_of_referent": ("more",),
    "focus": (),
}
_ALLOWED = torch.tensor([[each in feeds for each in QUESTIONS] for feeds in SIGNALS.values()])
_MORE, _LESS, _MATTERS, _INDIFFERENT = range(1, len(DECISIONS))
# A backwards stance harms a fit far more than `matters` does.
_SURE_OF_DIRECTION = 0.8


class StanceLayer(Network):
    def __init__(self, features: int) -> None:
        shared = {
            "signals": torch.zeros(_ALLOWED.shape),
            "clause": torch.zeros(WIDTH, len(QUESTIONS)),
        }
        super().__init__(shared, torch.zeros(WIDTH, features, len(QUESTIONS)))

    def forward(self, inputs: Inputs) -> Tensor:
        wording = self._wording(inputs)
        relevance = inputs.signals[..., -1:] + wording[..., :1]
        best = inputs.by_text(relevance.detach(), "amax")
        weights = (relevance - best[inputs.owners]).exp()
        total = inputs.by_text(weights, "sum")
        # All but the focus are the same for each clause of a text.
        signals = inputs.by_text(inputs.signals, "amax") @ (self.shared["signals"] * _ALLOWED)
        pooled = [best + total.log(), inputs.by_text(weights * wording[..., 1:], "sum") / total]
        scores = signals + torch.cat(pooled, dim=-1) + self.own_bias
        mentioned, indifferent, directed, more = scores.unbind(-1)
        relevant = logsigmoid(mentioned) + logsigmoid(-indifferent)
        decisions = [
            logsigmoid(-mentioned),
            relevant + logsigmoid(directed) + logsigmoid(more),
            relevant + logsigmoid(directed) + logsigmoid(-more),
            relevant + logsigmoid(-directed),
            logsigmoid(mentioned) + logsigmoid(indifferent),
        ]
        return torch.stack(decisions, dim=-1)

    def relevance(self, inputs: Inputs) -> Tensor:
        return inputs.signals[..., -1] + self._wording(inputs)[..., 0]

    def decide(self, log_probs: Tensor) -> Tensor:
        """Each question's likelier answer in turn, but `matters` for a doubtful direction."""
        silence, more, less, matters, indifferent = log_probs.exp().unbind(-1)
        sure = torch.maximum(more, less) > _SURE_OF_DIRECTION * (more + less)
        stance = torch.where(more > less, _MORE, _LESS)
        stance = torch.where(sure & (more + less > matters), stance, _MATTERS)
        stance = torch.where(indifferent > more + less + matters, _INDIFFERENT, stance)
        return stance * (silence < 0.5)

    def _wording(self, inputs: Inputs) -> Tensor:
        """[clauses, features, questions]: what training has added for a clause's words."""
        return torch.tensordot(inputs.vectors, self.shared["clause"][:, None] + self.own, dims=1)
