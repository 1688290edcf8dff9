"""The four methods of Peng et al. (2024), trained for many people as one tensor computation."""

import logging
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, shown
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.paper.augmentation import augment_choices
from pragpref.rewards.paper.losses import Batch, feature_comparisons, joint_loss, option_comparisons

PAPER_METHODS = ("rlhf", "fp", "prag-rlhf", "prag-fp")
# The paper has no penalty, but without one a few separable choices have no finite optimum.
PENALTY = 0.1
_STEPS = 400
_LEARNING_RATE = 0.4
# A model has converged when its gradient has shrunk to this share of what it was at the start.
_TOLERANCE = 0.01


class PaperFit(NamedTuple):
    """Each group's linear reward, as [groups, columns]. No pairwise loss determines a bias."""

    weights: NDArray[np.float64]


def fit_paper(
    groups: Sequence[Sequence[Choice]],
    encoding: Encoding,
    method: str,
    *,
    beta: float = 0.5,
    seed: int = 0,
) -> PaperFit:
    """Fit one model per group of choices. No group affects another's result.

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
        return PaperFit(np.zeros((0, width)))

    option_batches, feature_batches = [], []
    for group in groups:
        if method.startswith("prag-"):
            group = list(augment_choices(group, encoding.domain, seed=seed))
        compared = feature_comparisons(group) if method.endswith("fp") and beta > 0 else []
        option_batches.append(Batch.of(option_comparisons(group), encoding))
        feature_batches.append(Batch.of(compared, encoding))
    options, features = Batch.join(option_batches, width), Batch.join(feature_batches, width)
    layered = (torch.bincount(features.models, minlength=len(groups)) > 0).double()
    owners = torch.tensor(encoding.owners)

    def layers(parameters: Tensor) -> tuple[Tensor, Tensor]:
        # The final layer starts at, and is drawn toward, a plain sum of the feature rewards.
        predictors, offsets = parameters.split([width, count], dim=1)
        return predictors, 1 + layered[:, None] * offsets[:, owners]

    fitted = minimise(
        lambda parameters: joint_loss(*layers(parameters), options, features, beta * layered),
        shape=(len(groups), width + count),
    )
    return PaperFit(torch.mul(*layers(fitted)).numpy())


def minimise(loss: Callable[[Tensor], Tensor], shape: tuple[int, int]) -> Tensor:
    """The [models, parameters] that minimise each model's loss plus the ridge penalty, from zero.

    Adam treats each parameter on its own and the schedule is fixed, so models do not interact.
    """
    parameters = torch.zeros(shape, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.Adam([parameters], lr=_LEARNING_RATE, betas=(0.9, 0.9), fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, _STEPS)

    @torch.enable_grad()
    def gradient() -> Tensor:
        total = loss(parameters).sum() + PENALTY / 2 * parameters.square().sum()
        return torch.autograd.grad(total, parameters)[0]

    enough = _TOLERANCE * (gradient().norm(dim=1) + PENALTY)
    for _ in range(_STEPS):
        parameters.grad = gradient()
        optimiser.step()
        schedule.step()
    if unsettled := int((~(gradient().norm(dim=1) <= enough)).sum()):
        logging.getLogger(__name__).warning(
            "%d of %d models did not converge. Check for values far outside a feature's range.",
            unsettled,
            shape[0],
        )
    return parameters.detach()
