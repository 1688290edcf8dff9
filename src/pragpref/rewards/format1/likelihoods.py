"""What one comparison does to a normal belief about its margin."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from pragpref.rewards.format1.evidence import Comparisons


class Normal(NamedTuple):
    """Independent normal distributions, element by element."""

    mean: Tensor
    variance: Tensor


# The logistic curve as two normal ones, by share and slope (Monahan and Stefanski 1992).
_PROBITS = ((0.5644, 0.7686), (0.4356, 0.4353))
# A tie reads the margin as zero, as firmly as half a win each way would.
_TIE_VARIANCE = 4.0
_MAX_LOG_ODDS = 30.0


def comparison_slopes(
    comparisons: Comparisons, margin: Normal, sharpness: Tensor
) -> tuple[Tensor, Tensor]:
    """The slope and curvature of each row's log marginal likelihood, in its mean margin.

    A pick is a softmax, which is a logistic curve in one rival's margin once the other rivals are
    held still. Words without a pick are a mixture of picks.
    """
    lead, variance = sharpness * margin.mean, sharpness**2 * margin.variance
    softness = (1 + math.pi / 8 * variance) ** -0.5
    odds = (-softness * lead).clamp(max=_MAX_LOG_ODDS).exp()
    crowd = 1 + _other_rivals(odds, comparisons.contest)
    wins, rise, fall = _expected_logistic(lead + crowd.log(), variance)

    rival_odds = comparisons.rival_odds
    gain = (1 + _other_rivals(odds * rival_odds, comparisons.contest)) / crowd - rival_odds
    scale = gain / (rival_odds + gain * wins)
    # Rivals share their favourite, so half of what they seem to say of each other is said twice.
    curvature = ((scale * rise) ** 2 + scale * fall) * (1 - softness * (1 - 1 / crowd) / 2)
    level = 1 / (variance + _TIE_VARIANCE)
    slope = torch.where(comparisons.tied, -lead * level, scale * rise)
    return sharpness * slope, sharpness**2 * torch.where(
        comparisons.tied, level, curvature.clamp(min=0)
    )


def win_chance(margin: Normal, sharpness: Tensor) -> Tensor:
    """The chance that the favourite beats a lone rival."""
    return _expected_logistic(sharpness * margin.mean, sharpness**2 * margin.variance)[0]


def _other_rivals(odds: Tensor, contest: Tensor) -> Tensor:
    totals = torch.zeros_like(odds).scatter_add_(1, contest, odds)
    return (totals.gather(1, contest) - odds).clamp(min=0)


def _expected_logistic(mean: Tensor, variance: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """E[sigmoid(u)] for a normal u, its derivative in the mean, and minus its second."""
    value, rise, fall = torch.zeros((3, *mean.shape), dtype=torch.float64)
    for share, slope in _PROBITS:
        rate = (variance + slope**-2).rsqrt()
        z = (rate * mean).clamp(-20, 20)
        density = share / math.sqrt(2 * math.pi) * rate * (-z * z / 2).exp()
        value += share / 2 * (-z / math.sqrt(2)).erfc()
        rise += density
        fall += density * rate * z
    return value, rise, fall
