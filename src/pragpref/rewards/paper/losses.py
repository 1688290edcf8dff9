"""The losses of Peng et al. (2024), equations 1 to 5, for many models at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from pragpref.core.choice import Choice, Option
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.paper.augmentation import compared_positions
from pragpref.rewards.stages import stages


class Comparison(NamedTuple):
    """`first` was preferred to `second`, or tied with it, `times` times."""

    first: Option
    second: Option
    tied: bool
    times: int = 1


def option_comparisons(choices: Iterable[Choice]) -> list[Comparison]:
    """The chosen option against each other one, and so on down a ranking. "None" gives none."""
    return [
        Comparison(choice.options[lead], choice.options[other], choice.chosen == "tie")
        for choice in choices
        for stage in stages(
            len(choice.options), choice.chosen, choice.ranking or (), choice.worst, none=False
        )
        for lead, other in stage
    ]


def feature_comparisons(choices: Sequence[Choice]) -> list[Comparison]:
    """Each preferred value against each other one, as options that are alike in all else."""
    seen = Counter(
        (name, choice.options[lead][name], choice.options[other][name], pick == "tie")
        for choice in choices
        for name, pick in (choice.feature_choices or {}).items()
        for lead, other in compared_positions(pick, len(choice.options))
    )
    return [
        Comparison(
            choices[0].options[0] | {name: first},
            choices[0].options[0] | {name: second},
            tied,
            times,
        )
        for (name, first, second, tied), times in seen.items()
        if first != second
    ]


class Batch(NamedTuple):
    """The comparisons of many models, as the non-zero entries of one matrix of differences.

    Nothing is padded, so the cost is that of the comparisons, however unevenly they are spread.
    """

    # One for each comparison.
    models: Tensor
    targets: Tensor
    times: Tensor
    # One for each entry: its comparison, its place in the flattened weights, and its value.
    rows: Tensor
    places: Tensor
    differences: Tensor

    @classmethod
    def of(cls, comparisons: Sequence[Comparison], encoding: Encoding) -> Self:
        """The batch of a single model."""
        matrix = encoding.encode([row.first for row in comparisons])
        matrix -= encoding.encode([row.second for row in comparisons])
        rows, columns = matrix.nonzero()
        parts = (
            np.zeros(len(comparisons), dtype=np.int64),
            np.array([0.5 if row.tied else 1.0 for row in comparisons]),
            np.array([row.times for row in comparisons], dtype=float),
            rows,
            columns,
            matrix[rows, columns],
        )
        return cls(*map(torch.from_numpy, parts))

    @classmethod
    def join(cls, singles: Sequence[Self], width: int) -> Self:
        """One batch from those of single models, which have `width` weights each."""
        starts = accumulate((len(single.models) for single in singles), initial=0)
        placed = [
            single._replace(
                models=single.models + model,
                rows=single.rows + next(starts),
                places=single.places + model * width,
            )
            for model, single in enumerate(singles)
        ]
        return cls(*map(torch.cat, zip(*placed, strict=True)))


def comparison_loss(weights: Tensor, batch: Batch) -> Tensor:
    """Each model's Bradley-Terry cross-entropy (equations 1 to 4). A tie's target is one half."""
    terms = weights.flatten().gather(0, batch.places) * batch.differences
    margins = torch.zeros_like(batch.targets).scatter_add(0, batch.rows, terms)
    losses = binary_cross_entropy_with_logits(margins, batch.targets, batch.times, reduction="none")
    return weights.new_zeros(len(weights)).scatter_add(0, batch.models, losses)


def joint_loss(
    predictors: Tensor, mixing: Tensor, options: Batch, features: Batch, beta: Tensor | float
) -> Tensor:
    """Each model's joint loss (equation 5).

    `predictors` are the weights of the per-feature rewards, which feature comparisons train.
    `mixing` is the final layer's weight on each column's feature. Both are [models, columns].
    """
    option_loss = comparison_loss(predictors * mixing, options)
    return (1 - beta) * option_loss + beta * comparison_loss(predictors, features)
