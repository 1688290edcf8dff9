"""The trainable part, in any format of parser: from evidence to each decision's probability."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn


class Network(nn.Module, ABC):
    """`shared` weights serve any feature of any schema. Each feature's `own` weights start at 0."""

    def __init__(self, shared: dict[str, Tensor], own: Tensor) -> None:
        super().__init__()
        self.shared = nn.ParameterDict(shared)
        self.own = nn.Parameter(own)  # [WIDTH, features, scores]
        self.own_bias = nn.Parameter(torch.zeros(own.shape[1:]))

    @abstractmethod
    def forward(self, inputs: Any) -> Tensor:
        """Log-probabilities, [texts, features, decisions]."""

    @abstractmethod
    def relevance(self, inputs: Any) -> Tensor:
        """[clauses, features]: highest for the clause of a text that speaks of the feature."""

    @abstractmethod
    def decide(self, log_probs: Tensor) -> Tensor:
        """[texts, features]: the decision to give for each."""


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
