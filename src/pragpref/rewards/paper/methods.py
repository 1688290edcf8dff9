"""The four methods of Peng et al. (2024), trained for many people as one tensor computation."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from pragpref.core.errors import InputError, shown
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.learner import PersonFits
from pragpref.rewards.paper.losses import joint_loss
from pragpref.rewards.paper.pairs import Pairs
from pragpref.rewards.people import People

PAPER_METHODS = ("rlhf", "fp", "prag-rlhf", "prag-fp")
# The paper has no penalty, but without one a few separable choices have no finite optimum.
PENALTY = 0.1
_STEPS = 400
_LEARNING_RATE = 0.4
# A model has converged when its gradient has shrunk to this share of what it was at the start.
_TOLERANCE = 0.01


def fit_paper(people: People, encoding: Encoding, method: str, *, beta: float = 0.5) -> PersonFits:
    """Fit one model per person. No one affects another's optimum, and nothing is random.

    With feature comparisons, the model is a linear predictor per feature under a final linear
    layer. Without them the two layers are one, and so `fp` is `rlhf`.
    """
    if method not in PAPER_METHODS:
        raise InputError(f"unknown method {shown(method)}; use one of {', '.join(PAPER_METHODS)}")
    if not 0 <= beta <= 1:
        raise InputError(f"beta is {beta}, but it must be from 0 to 1")
    width, count = len(encoding.columns), len(encoding.domain.features)
    pairs, augmented = Pairs.of(people, encoding), method.startswith("prag-")
    layered = torch.zeros(len(people), dtype=torch.float64)
    if method.endswith("fp") and beta > 0:
        layered[pairs.people[~pairs.feature_preferences.isnan().all(dim=1)]] = 1
    has_layers = bool(layered.any())

    def layers(parameters: Tensor) -> tuple[Tensor, Tensor]:
        # The final layer starts at, and is drawn toward, a plain sum of the feature rewards.
        predictors, offsets = parameters.split([width, count], dim=1)
        return predictors, 1 + layered[:, None] * offsets

    def loss(parameters: Tensor) -> Tensor:
        predictors, mixing = layers(parameters)
        losses = joint_loss(
            *pairs.rewards(predictors),
            pairs.preferences,
            feature_preferences=pairs.feature_preferences if has_layers else None,
            mixing=mixing.index_select(0, pairs.people) if has_layers else None,
            swappable=pairs.swappable if augmented else None,
            beta=beta * layered[pairs.people],
        )
        # The paper adds up the losses of all the augmented rows.
        return losses @ pairs.copies if augmented else losses.sum()

    fitted, converged = minimise(loss, shape=(len(people), width + count))
    predictors, mixing = layers(fitted)
    weights = predictors * mixing[:, encoding.owners]
    return PersonFits(weights.numpy(), converged.numpy(), careless=np.zeros(len(people)))


def minimise(loss: Callable[[Tensor], Tensor], shape: tuple[int, int]) -> tuple[Tensor, Tensor]:
    """The [models, parameters] that minimise a loss plus the ridge penalty, and which converged.

    The loss is the sum of the models' own. Adam treats each parameter apart and the schedule is
    fixed, so models do not interact.
    """
    parameters = torch.zeros(shape, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.Adam([parameters], lr=_LEARNING_RATE, betas=(0.9, 0.9), fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, _STEPS)

    @torch.enable_grad()
    def gradient() -> Tensor:
        return torch.autograd.grad(loss(parameters), parameters)[0] + PENALTY * parameters.detach()

    enough = _TOLERANCE * (gradient().norm(dim=1) + PENALTY)
    for _ in range(_STEPS):
        parameters.grad = gradient()
        optimiser.step()
        schedule.step()
    return parameters.detach(), gradient().norm(dim=1) <= enough
