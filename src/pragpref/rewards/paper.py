"""The four methods of Peng et al. (2024), trained for many people as one tensor computation."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, shown
from pragpref.rewards.augmentation import augment_choices
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.losses import Batch, feature_comparisons, joint_loss, option_comparisons

PAPER_METHODS = ("rlhf", "fp", "prag-rlhf", "prag-fp")
PENALTY = 0.1
_STEPS = 300


class PaperFit(NamedTuple):
    weights: NDArray[np.float64]
    bias: NDArray[np.float64]


def fit_paper(
    groups: Sequence[Sequence[Choice]],
    encoding: Encoding,
    method: str,
    *,
    beta: float = 0.5,
    seed: int = 0,
) -> PaperFit:
    if method.startswith("prag-"):
        groups = [list(augment_choices(group, encoding.domain, seed=seed)) for group in groups]
    options = Batch.of(map(option_comparisons, groups), encoding)
    features = Batch.of(
        (feature_comparisons(group) if method.endswith("fp") and beta else [] for group in groups), encoding
    )
    joint = (torch.bincount(features.models, minlength=len(groups)) > 0).double()
    owners = torch.tensor(encoding.owners)
    predictors = torch.zeros(len(groups), len(owners), dtype=torch.float64)
    offsets = torch.zeros(len(groups), len(encoding.domain.features), dtype=torch.float64)

    def mixing() -> Tensor:
        return 1 + (joint[:, None] * offsets)[:, owners]

    minimise(lambda: joint_loss(predictors, mixing(), options, features, beta * joint), [predictors, offsets], PENALTY)
    return PaperFit((predictors * mixing()).detach().numpy(), np.zeros(len(groups)))


def minimise(loss: Callable[[], Tensor], parameters: list[Tensor], penalty: float) -> None:
    optimiser = torch.optim.Rprop([p.requires_grad_() for p in parameters], lr=0.05)
    for _ in range(_STEPS):
        optimiser.zero_grad()
        (loss().sum() + penalty / 2 * sum(p.square().sum() for p in parameters)).backward()
        optimiser.step()
