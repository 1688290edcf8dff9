"""What the training of any parser shares: which texts are held out, and minibatch ascent."""

import copy
from collections.abc import Callable
from typing import TypeVar

import torch
from torch import Tensor
from torch.nn.utils import parameters_to_vector

from pragpref.feedback.settings import TrainSettings
from pragpref.parsing.decisions import digest

HELD_OUT_ONE_IN = 5

Network = TypeVar("Network", bound=torch.nn.Module)
# The value to maximise, from the network, a batch's positions and the number of the step.
Objective = Callable[[Network, Tensor, int], Tensor]


def is_held_out(text: str, seen: set[int]) -> bool:
    """By its digest, so that a text stays on its side in every run. `seen` ones were trained on."""
    return digest(text) % HELD_OUT_ONE_IN == 0 and digest(text) not in seen


def maximise(
    start: Network,
    size: int,
    objective: Objective[Network],
    settings: TrainSettings,
    batch_size: int = 128,
) -> Network:
    """Train a copy of `start`. The anchor to it is a prior, so it weighs less with more data."""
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
