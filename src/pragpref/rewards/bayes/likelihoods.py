"""What one comparison or one claim does to a normal belief."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from pragpref.rewards.bayes.calibration import Calibration
from pragpref.rewards.bayes.evidence import Comparisons
from pragpref.rewards.bayes.gaussian import Normal, moderation
from pragpref.rewards.bayes.words import Claims

# The variance of a weight that "doesn't matter".
_IRRELEVANT = 0.005
# People differ: each has one of these shares of claims that hold, and their answers show which.
_LEVELS = torch.linspace(0, 0.99, 4, dtype=torch.float64)
_CONCENTRATION = 2.0
_MAX_LOG_RATIO = 30.0


def comparison_slopes(
    comparisons: Comparisons, margin: Normal, sharpness: Tensor
) -> tuple[Tensor, Tensor]:
    """The slope and curvature of the expected log-likelihood in each row's mean margin.

    A pick is a softmax over its contest. Words without a pick are a mixture of picks.
    """
    gain = sharpness * moderation(sharpness**2 * margin.variance)
    odds = (-gain * margin.mean).clamp(max=_MAX_LOG_RATIO).exp()
    expected, expected_bend = _shares(odds, comparisons.contest)
    meant, meant_bend = _shares(odds * comparisons.doubt, comparisons.contest)
    slope = gain * (expected - meant - comparisons.lost)
    return slope, gain**2 * (expected_bend - meant_bend).clamp(min=0)


def _shares(odds: Tensor, contest: Tensor) -> tuple[Tensor, Tensor]:
    """Each rival's softmax probability, and its part of the softmax's curvature.

    Rivals share their favourite, so half of what they seem to say of each other is said twice.
    """
    total = 1 + torch.zeros_like(odds).scatter_add_(1, contest, odds).gather(1, contest)
    share = odds / total
    return share, share * (1 + 1 / total - share) / 2


class Tested(NamedTuple):
    """Claims set against a belief: how much likelier it makes each, and the belief if it holds."""

    word_ratio: Tensor  # [people, columns + features]: directions, then indifference
    silence_ratio: Tensor  # [people, features]
    directed: Normal


def weigh_claims(
    claims: Claims, belief: Normal, prior: Normal, owners: Tensor, calibration: Calibration
) -> Tested:
    """Likelihood ratios of "the claim holds" to "it is noise", which are 1 where there is none."""
    sign = claims.lean.sign()
    threshold = calibration.threshold + calibration.growth * claims.lean.abs().clamp(min=0.1).log()
    width = (belief.variance + calibration.blur**2).sqrt()
    past = (sign * belief.mean - threshold) / width
    log_mass = torch.special.log_ndtr(past)
    usual = torch.special.log_ndtr(-threshold / math.hypot(1, calibration.blur))
    hazard = (-(past**2) / 2 - log_mass).exp() / math.sqrt(2 * math.pi)
    reach = sign * belief.variance / width
    directed = Normal(
        belief.mean + reach * hazard, belief.variance - reach**2 * hazard * (hazard + past)
    )
    # A category is irrelevant only if all its values are.
    at_zero = torch.zeros(claims.silent.shape, dtype=torch.float64).index_add_(
        1, owners, _log_density_at_zero(belief) - _log_density_at_zero(prior)
    )
    words = torch.cat([(log_mass - usual) * sign.abs(), at_zero * claims.indifferent], dim=1)
    return Tested(_ratio(words), _ratio(at_zero * claims.silent), directed)


def level_evidence(ratio: Tensor) -> Tensor:
    """The log-likelihood of each person's claims at each level of reliability."""
    return (_LEVELS[:, None] * (ratio[:, None, :] - 1)).log1p().sum(dim=2)


def level_prior(trust: Tensor) -> Tensor:
    """Log-probabilities of the levels: a beta-binomial whose mean is `trust`."""
    held = torch.arange(len(_LEVELS), dtype=torch.float64)
    failed = held.flip(0)
    a, b = (_CONCENTRATION * share[..., None] + 1e-100 for share in (trust, 1 - trust))
    ways = (held + a).lgamma() + (failed + b).lgamma() - (held + 1).lgamma() - (failed + 1).lgamma()
    return ways.log_softmax(dim=-1)


class Heard(NamedTuple):
    """Each weight after the words: zero with probability `1 - relevance`, else `if_relevant`."""

    relevance: Tensor
    if_relevant: Normal
    overall: Normal


def hear_claims(
    claims: Claims,
    belief: Normal,
    tested: Tested,
    owners: Tensor,
    word_trust: float,
    silence_trust: float,
) -> Heard:
    """Believe each claim as far as trust, the choices and the person's other claims warrant."""
    words = _chance_of_holding(tested.word_ratio, word_trust)
    silence = _chance_of_holding(tested.silence_ratio, silence_trust)
    directions, indifference = words[:, : len(owners)], words[:, len(owners) :]
    relevance = 1 - (indifference * claims.indifferent + silence * claims.silent)[:, owners]
    if_relevant = _mix(directions, tested.directed, belief)
    kept = _IRRELEVANT / (_IRRELEVANT + belief.variance)
    irrelevant = Normal(belief.mean * kept, belief.variance * kept)
    return Heard(relevance, if_relevant, _mix(relevance, if_relevant, irrelevant))


def _chance_of_holding(ratio: Tensor, trust: float) -> Tensor:
    prior = level_prior(torch.tensor(trust, dtype=torch.float64))
    levels = (prior + level_evidence(ratio)).softmax(dim=1)
    holds = _LEVELS[:, None] * ratio[:, None, :]
    return (levels[:, :, None] * holds / (holds + 1 - _LEVELS[:, None])).sum(dim=1)


def _mix(share: Tensor, first: Normal, second: Normal) -> Normal:
    between = share * (1 - share) * (first.mean - second.mean) ** 2
    return Normal(
        second.mean.lerp(first.mean, share), second.variance.lerp(first.variance, share) + between
    )


def _log_density_at_zero(belief: Normal) -> Tensor:
    variance = belief.variance + _IRRELEVANT
    return -(variance.log() + belief.mean**2 / variance) / 2


def _ratio(log_ratio: Tensor) -> Tensor:
    return log_ratio.clamp(-_MAX_LOG_RATIO, _MAX_LOG_RATIO).exp()
