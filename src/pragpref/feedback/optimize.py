"""Minibatch ascent on an objective, which learning from ticks and from choices share."""

import copy
from collections.abc import Callable
from typing import TypeVar

import torch
from torch import Tensor
from torch.nn.utils import parameters_to_vector

from pragpref.feedback.settings import TrainSettings

Network = TypeVar("Network", bound=torch.nn.Module)


def ascend(
    start: Network,
    size: int,
    objective: Callable[[Network, Tensor, int], Tensor],
    settings: TrainSettings,
    batch_size: int = 128,
) -> Network:
    """Train a copy of `start`. The objective takes the network, a batch's positions and the step.

    The anchor to the start is a prior: it weighs less the more examples there are.
    """
    network = copy.deepcopy(start)
    origin = parameters_to_vector(start.parameters()).detach()
    optimiser = torch.optim.Adam(network.parameters(), lr=settings.rate, maximize=True)
    decay = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, settings.steps)
    generator = torch.Generator().manual_seed(settings.seed)
    for step in range(settings.steps):
        batch = torch.randperm(size, generator=generator)[:batch_size]
        drift = (parameters_to_vector(network.parameters()) - origin).square().sum()
        optimiser.zero_grad()
        (objective(network, batch, step) - settings.anchor / size * drift).backward()
        optimiser.step()
        decay.step()
    return network
