"""The trainable part, in any format of parser: from evidence to each decision's probability."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import torch
from torch import Tensor, nn

from pragpref.parsing.learned.evidence import Inputs


class Network(nn.Module, ABC):
    """Decides, for each text and feature, on one of DECISIONS."""

    @abstractmethod
    def forward(self, inputs: Inputs) -> Tensor:
        """Log-probabilities, [texts, features, decisions]."""

    @abstractmethod
    def relevance(self, inputs: Inputs) -> Tensor:
        """[clauses, features]: highest for the clause of a text that speaks of the feature."""

    @abstractmethod
    def decide(self, log_probs: Tensor) -> Tensor:
        """[texts, features]: the decision to give for each."""


def log_probs_of(log_probs: Tensor, decisions: Tensor) -> Tensor:
    """The token log-probabilities of [texts, features] decisions."""
    return log_probs.gather(-1, decisions[..., None])[..., 0]


def minimise(module: nn.Module, loss: Callable[[], Tensor], anchor: float) -> None:
    """Minimise a loss plus `anchor` times the weights' squared distance from where they are."""
    weights = [each for each in module.parameters() if each.requires_grad]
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
