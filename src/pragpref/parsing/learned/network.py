"""The trainable part: linear weights that turn signals into a probability for each decision."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from pragpref.parsing.decisions import DECISIONS
from pragpref.parsing.learned.associations import ASSOCIATIONS
from pragpref.parsing.learned.encoder import WIDTH
from pragpref.parsing.learned.signals import GAIN, SIGNALS, Inputs
from pragpref.parsing.learned.similarity import against_rivals

# The first score says whether a clause speaks of a feature, and the others with which stance.
_SCORES = len(DECISIONS)


class Network(nn.Module):
    """`shared` weights serve any feature of any schema. Each feature's `own` weights start at 0.

    `associations` are not trained. They are saved with the weights, so that a saved parser reads
    the same under a release that would guess others.
    """

    associations: Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.shared = nn.ParameterDict(
            {
                "signals": torch.zeros(SIGNALS, _SCORES),
                "associations": torch.zeros(2 * ASSOCIATIONS, _SCORES),
                "clause": torch.zeros(WIDTH, _SCORES),
                "feature": torch.zeros(WIDTH, _SCORES),
            }
        )
        self.own = nn.Parameter(torch.zeros(WIDTH, features, _SCORES))
        self.own_bias = nn.Parameter(torch.zeros(features, _SCORES))
        self.register_buffer("associations", torch.zeros(ASSOCIATIONS, features, WIDTH))

    def clause_scores(self, inputs: Inputs) -> Tensor:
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

    def forward(self, inputs: Inputs) -> Tensor:
        """Log-probabilities, [texts, features, decisions].

        A feature's best clause says whether it is mentioned, and its close ones how.
        """
        scores = self.clause_scores(inputs)
        relevance, stances = scores[..., :1], scores[..., 1:]

        def by_text(values: Tensor, reduce: str) -> Tensor:
            owners = inputs.owners[:, None, None].expand_as(values)
            empty = values.new_zeros(inputs.size, *values.shape[1:])
            return empty.scatter_reduce(0, owners, values, reduce, include_self=False)

        best = by_text(relevance, "amax")
        attention = (relevance - best[inputs.owners]).exp()
        stance = by_text(attention * stances, "sum") / by_text(attention, "sum")
        return torch.cat([logsigmoid(-best), logsigmoid(best) + stance.log_softmax(-1)], dim=-1)


def decide(log_probs: Tensor) -> Tensor:
    """Silence where it is likelier than all the stances together, else the likeliest stance."""
    return (log_probs[..., 1:].argmax(-1) + 1) * (log_probs[..., 0].exp() < 0.5)


def log_probs_of(log_probs: Tensor, decisions: Tensor) -> Tensor:
    """The token log-probabilities of [texts, features] decisions."""
    return log_probs.gather(-1, decisions[..., None])[..., 0]


def minimise(module: nn.Module, loss: Callable[[], Tensor], anchor: float) -> None:
    """Minimise a loss plus `anchor` times the weights' squared distance from where they are."""
    weights = list(module.parameters())
    start = nn.utils.parameters_to_vector(weights).detach()
    optimiser = torch.optim.LBFGS(
        weights, max_iter=150, history_size=20, line_search_fn="strong_wolfe"
    )

    def step() -> Tensor:
        optimiser.zero_grad()
        total = loss() + anchor * (nn.utils.parameters_to_vector(weights) - start).square().sum()
        total.backward()
        return total.detach()

    optimiser.step(step)
