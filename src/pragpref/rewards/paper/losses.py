"""The joint loss and the augmentation of Peng et al. (2024), as functions of per-feature rewards.

They take a network's predictions and never the network, so any model can train with them, on any
device. A *preference* is 1 where the first of two options was preferred, 0 where the second was,
one half for a tie, and NaN where nothing was said.
"""

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

# Up to this many features are swapped in every combination. With more, the 64 combinations are a
# fractional factorial design, in which each feature is swapped half the time.
_EXACT_FEATURES = 6
# Variant v swaps the feature in slot s if `v & _SLOTS[s]` has an odd number of ones. The first
# slots are the single bits, so that they alone run through every combination.
_SLOTS = sorted((n for n in range(2**_EXACT_FEATURES) if n.bit_count() % 2), key=int.bit_count)
_SIGNS = torch.tensor(
    [[(-1) ** (v & slot).bit_count() for v in range(2**_EXACT_FEATURES)] for slot in _SLOTS]
)


def preference_loss(margins: Tensor, preferences: Tensor) -> Tensor:
    """The Bradley-Terry cross-entropy (equations 1 to 4), element by element.

    Args:
        margins: The first option's reward less the second's.
        preferences: Of a shape that broadcasts to theirs. A NaN costs nothing.

    Returns:
        The losses, in the shape of `margins`.
    """
    targets = preferences.nan_to_num().to(margins.dtype).expand_as(margins)
    losses = binary_cross_entropy_with_logits(margins, targets, reduction="none")
    return losses * ~preferences.isnan()


def swappable_features(mentioned: Tensor, differs: Tensor | None = None) -> Tensor:
    """The features that augmentation swaps: those that differ, and that the reason leaves out.

    A pair that differs in no mentioned feature has none, since the full swap would reverse it.

    Args:
        mentioned: [pairs, features]: each reason's mask. A pair without a reason has all zeros.
        differs: [pairs, features]: where the two options differ. By default, everywhere.

    Returns:
        [pairs, features] booleans.
    """
    mentioned = mentioned.bool()
    differs = torch.ones_like(mentioned) if differs is None else differs.bool()
    return differs & ~mentioned & (differs & mentioned).any(dim=-1, keepdim=True)


def augmented_margins(differences: Tensor, swappable: Tensor) -> Tensor:
    """Each pair's margin under the swaps of Algorithm 1. A swap negates a feature's difference.

    Args:
        differences: [pairs, features]: the first option's rewards less the second's.
        swappable: [pairs, features], from `swappable_features`.

    Returns:
        [pairs, variants], with at most 64 variants, of which the first swaps nothing. With up to
        six swappable features, every combination is there equally often.
    """
    most = int(swappable.sum(dim=1).max()) if len(swappable) else 0
    signs = _SIGNS[: max(most, 1), : 2 ** min(most, _EXACT_FEATURES)].to(differences)
    slots = (swappable.cumsum(dim=1) - 1) % len(signs)
    free = differences * swappable
    by_slot = differences.new_zeros(len(free), len(signs)).scatter_add(1, slots, free)
    return (differences - free).sum(dim=1, keepdim=True) + by_slot @ signs


def joint_loss(
    first: Tensor,
    second: Tensor,
    preferences: Tensor,
    *,
    feature_preferences: Tensor | None = None,
    mixing: Tensor | None = None,
    swappable: Tensor | None = None,
    beta: Tensor | float = 0.5,
) -> Tensor:
    """Equation 5: (1 - beta) times the loss of the choice, plus beta times those of the features.

    Args:
        first: [pairs, features]: the first option's reward from each feature's predictor.
        second: The same for the second option.
        preferences: [pairs]: between the options as wholes.
        feature_preferences: [pairs, features]: between the options on each feature alone. Without
            them, the result is the loss of the choice, whatever `beta`.
        mixing: [features] or [pairs, features]: the final layer, which weighs the rewards into an
            option's. By default they are added up.
        swappable: From `swappable_features`. The loss of a choice is then the mean over its swaps.
        beta: One number, or one for each pair.

    Returns:
        [pairs]: each pair's loss.
    """
    differences = first - second
    mixed = differences if mixing is None else differences * mixing
    if swappable is None:
        choice = preference_loss(mixed.sum(dim=1), preferences)
    else:
        choice = preference_loss(augmented_margins(mixed, swappable), preferences[:, None]).mean(1)
    if feature_preferences is None:
        return choice
    return (1 - beta) * choice + beta * preference_loss(differences, feature_preferences).sum(dim=1)
