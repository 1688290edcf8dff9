"""The losses of Peng et al. (2024), equations 1 to 5, for many models at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from scipy.sparse import csr_array, vstack
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from pragpref.core.choice import Choice, Option
from pragpref.rewards.arrays import Flags
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.paper.augmentation import Swaps, compared_positions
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


def feature_comparisons(choices: Sequence[Choice], counts: Sequence[int] = ()) -> list[Comparison]:
    """Each preferred value against each other one, as options that are alike in all else.

    `counts` says how often each choice counts, if not once.
    """
    seen: Counter[tuple[str, Any, Any, bool]] = Counter()
    for choice, count in zip(choices, counts or repeat(1), strict=False):
        for name, pick in (choice.feature_choices or {}).items():
            values = [option[name] for option in choice.options]
            for lead, other in compared_positions(pick, len(values)):
                seen[name, values[lead], values[other], pick == "tie"] += count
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
    """The comparisons of many models. Nothing is padded, however unevenly they are spread.

    Attributes:
        models: Each comparison's model.
        targets: 1, or a half for a tie.
        times: How often it counts.
        differences: [comparisons, models * columns]: the first option minus the second.
    """

    models: Tensor
    targets: Tensor
    times: Tensor
    differences: csr_array

    @classmethod
    def of(
        cls, comparisons: Sequence[Comparison], encoding: Encoding, added: Sequence[Swaps] = ()
    ) -> Self:
        """The batch of a single model, with the variants that augmentation `added`."""
        pairs = [*comparisons, *option_comparisons(pair for pair, _ in added)]
        matrix = encoding.encode([row.first for row in pairs])
        matrix -= encoding.encode([row.second for row in pairs])
        counts = np.array([1] * len(comparisons) + [len(each) for _, each in added], dtype=np.intp)
        source = np.repeat(np.arange(len(pairs)), counts)
        differences = csr_array(matrix)
        if added:  # To swap a feature is to negate its difference.
            differences = differences[source]
            kept = np.zeros((len(comparisons), len(encoding.positions)), dtype=bool)
            swapped = np.vstack([kept, *(each for _, each in added)])
            rows = np.repeat(np.arange(len(source)), np.diff(differences.indptr))
            differences.data *= 1 - 2 * swapped[rows, np.take(encoding.owners, differences.indices)]
        targets = np.array([0.5 if row.tied else 1.0 for row in pairs])
        times = np.array([row.times for row in pairs], dtype=float)
        parts = 0 * source, targets[source], times[source]
        return cls._make([*map(torch.from_numpy, parts), differences])

    def only(self, kept: Flags) -> Self:
        """The batch of some of the comparisons."""
        rows = torch.from_numpy(kept)
        parts = self.models[rows], self.targets[rows], self.times[rows], self.differences[kept]
        return type(self)(*parts)

    @classmethod
    def join(cls, singles: Sequence[Self], width: int) -> Self:
        """One batch from those of single models, which have `width` weights each."""
        placed = [
            csr_array(
                (each.data, each.indices + model * width, each.indptr),
                shape=(each.shape[0], len(singles) * width),
            )
            for model, each in enumerate(single.differences for single in singles)
        ]
        return cls(
            torch.cat([single.models + model for model, single in enumerate(singles)]),
            torch.cat([single.targets for single in singles]),
            torch.cat([single.times for single in singles]),
            vstack(placed, format="csr"),
        )


class _SparseProduct(torch.autograd.Function):
    """A fixed sparse matrix times a vector. Torch's own is in beta, and slow to differentiate."""

    @staticmethod
    def forward(context: Any, matrix: csr_array, vector: Tensor) -> Tensor:
        context.matrix = matrix
        return torch.from_numpy(matrix @ vector.detach().numpy())

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[None, Tensor]:
        return None, torch.from_numpy(context.matrix.T @ gradients[0].numpy())


def comparison_loss(weights: Tensor, batch: Batch) -> Tensor:
    """Each model's Bradley-Terry cross-entropy (equations 1 to 4). A tie's target is one half."""
    margins = _SparseProduct.apply(batch.differences, weights.flatten())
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
