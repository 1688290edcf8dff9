"""The four methods of Peng et al. (2024), trained for many people as one tensor computation."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, shown
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.paper.augmentation import Swaps, swaps_of
from pragpref.rewards.paper.losses import (
    Batch,
    Comparison,
    feature_comparisons,
    joint_loss,
    option_comparisons,
)

PAPER_METHODS = ("rlhf", "fp", "prag-rlhf", "prag-fp")
# The paper has no penalty, but without one a few separable choices have no finite optimum.
PENALTY = 0.1
_STEPS = 400
_LEARNING_RATE = 0.4
# A model has converged when its gradient has shrunk to this share of what it was at the start.
_TOLERANCE = 0.01
# Past this many augmented comparisons times features, each step sees only some of them.
_EXACT_CELLS, _STEP_CELLS, _MAX_MINIBATCHES = 4_000_000, 1_000_000, 10


class PaperFit(NamedTuple):
    """Each group's linear reward, as [groups, columns]. No pairwise loss determines a bias."""

    weights: NDArray[np.float64]
    converged: NDArray[np.bool_]


def fit_paper(
    groups: Sequence[Sequence[Choice]],
    encoding: Encoding,
    method: str,
    *,
    beta: float = 0.5,
    seed: int = 0,
) -> PaperFit:
    """Fit one model per group of choices. No group affects another's optimum.

    With feature comparisons, the model is a linear predictor per feature under a final linear
    layer. Without them the two layers are one, and so `fp` is `rlhf`. Training is deterministic:
    `seed` only picks the sample where augmentation passes its cap.
    """
    if method not in PAPER_METHODS:
        raise InputError(f"unknown method {shown(method)}; use one of {', '.join(PAPER_METHODS)}")
    if not 0 <= beta <= 1:
        raise InputError(f"beta is {beta}, but it must be from 0 to 1")
    width, count = len(encoding.columns), len(encoding.domain.features)
    if not groups:
        return PaperFit(np.zeros((0, width)), np.ones(0, bool))

    augmented = method.startswith("prag-")
    added = [list(swaps_of(each, encoding.domain, seed)) if augmented else [] for each in groups]
    compared = [
        _feature_comparisons(group, own) if method.endswith("fp") and beta > 0 else []
        for group, own in zip(groups, added, strict=True)
    ]
    features = Batch.join([Batch.of(each, encoding) for each in compared], width)
    layered = (torch.bincount(features.models, minlength=len(groups)) > 0).double()
    owners = torch.tensor(encoding.owners)

    def layers(parameters: Tensor) -> tuple[Tensor, Tensor]:
        # The final layer starts at, and is drawn toward, a plain sum of the feature rewards.
        predictors, offsets = parameters.split([width, count], dim=1)
        return predictors, 1 + layered[:, None] * offsets[:, owners]

    def loss(options: Batch, parameters: Tensor) -> Tensor:
        return joint_loss(*layers(parameters), options, features, beta * layered)

    losses = [partial(loss, options) for options in _minibatches(groups, added, encoding)]
    fitted, converged = minimise(losses, shape=(len(groups), width + count))
    return PaperFit(torch.mul(*layers(fitted)).numpy(), converged.numpy())


def _feature_comparisons(group: Sequence[Choice], added: Sequence[Swaps]) -> list[Comparison]:
    """A feature comparison swaps with its values, so each variant repeats it."""
    counts = [1] * len(group) + [len(each.swapped) for each in added]
    return feature_comparisons([*group, *(each.pair for each in added)], counts)


def _minibatches(
    groups: Sequence[Sequence[Choice]], added: Sequence[Sequence[Swaps]], encoding: Encoding
) -> list[Batch]:
    """Batches whose mean loss is that of all the option comparisons. There is usually one."""
    cells = sum(each.swapped.size for own in added for each in own)
    count = min(cells // _STEP_CELLS, _MAX_MINIBATCHES) if cells > _EXACT_CELLS else 1
    parts: list[list[Batch]] = [[] for _ in range(count)]
    for group, own in zip(groups, added, strict=True):
        whole = Batch.of(option_comparisons(group), encoding, own)
        sizes = [len(each.swapped) for each in own]
        # Only a pair's many variants are dealt out, since they are much alike.
        dealt = np.zeros(len(whole.models), dtype=bool)
        dealt[len(dealt) - sum(sizes) :] = np.repeat(np.greater(sizes, 4 * count), sizes)
        hands = np.random.default_rng(0).permutation(len(dealt)) % count
        whole = whole._replace(times=whole.times * torch.from_numpy(np.where(dealt, count, 1)))
        for hand, part in enumerate(parts):
            part.append(whole.only(~dealt | (hands == hand)) if count > 1 else whole)
    return [Batch.join(part, len(encoding.columns)) for part in parts]


def minimise(
    losses: Sequence[Callable[[Tensor], Tensor]], shape: tuple[int, int]
) -> tuple[Tensor, Tensor]:
    """The [models, parameters] that minimise each model's loss plus the ridge penalty, from zero.

    The loss is the mean of `losses`, and each step takes the next of them, less its bias as in SAGA
    (Defazio et al. 2014). Adam treats each parameter on its own and the schedule is fixed, so
    models do not interact. The second result says whether each converged.
    """
    parameters = torch.zeros(shape, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.Adam([parameters], lr=_LEARNING_RATE, betas=(0.9, 0.9), fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, _STEPS)

    @torch.enable_grad()
    def gradient(loss: Callable[[Tensor], Tensor]) -> Tensor:
        total = loss(parameters).sum() + PENALTY / 2 * parameters.square().sum()
        return torch.autograd.grad(total, parameters)[0]

    latest = torch.stack([*map(gradient, losses)])
    enough = _TOLERANCE * (latest.mean(dim=0).norm(dim=1) + PENALTY)
    for turn, loss in islice(cycle(enumerate(losses)), _STEPS):
        fresh = gradient(loss)
        parameters.grad = fresh + (latest.mean(dim=0) - latest[turn])
        latest[turn] = fresh
        optimiser.step()
        schedule.step()
    left = torch.stack([*map(gradient, losses)]).mean(dim=0).norm(dim=1)
    return parameters.detach(), left <= enough
