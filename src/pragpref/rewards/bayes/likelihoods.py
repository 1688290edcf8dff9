"""What one comparison or one claim does to a normal belief."""

import math
from typing import NamedTuple

import torch
from torch import Tensor

from pragpref.rewards.bayes.evidence import Comparisons
from pragpref.rewards.bayes.gaussian import Normal, moderation
from pragpref.rewards.bayes.words import Claims

# The logistic curve as two normal ones, by share and slope (Monahan and Stefanski 1992).
_PROBITS = ((0.5644, 0.7686), (0.4356, 0.4353))
# The variance of a weight that "doesn't matter".
_IRRELEVANT = 0.005
# People differ: each has one of these levels of reliability, and their choices show which.
_LEVELS = torch.linspace(0, 0.995, 4, dtype=torch.float64)
_CONCENTRATION = 2.0
_MAX_LOG_RATIO = 30.0


def comparison_slopes(
    comparisons: Comparisons, margin: Normal, sharpness: Tensor
) -> tuple[Tensor, Tensor]:
    """The slope and curvature of each row's log marginal likelihood, in its mean margin.

    A pick is a softmax, which is a logistic curve in one rival's margin once the other rivals are
    held still. Words without a pick are a mixture of picks.
    """
    lead, variance = sharpness * margin.mean, sharpness**2 * margin.variance
    softness = moderation(variance)
    odds = (-softness * lead).clamp(max=_MAX_LOG_RATIO).exp()
    crowd = 1 + _other_rivals(odds, comparisons.contest)
    wins, rise, fall = _expected_logistic(lead + crowd.log(), variance)

    doubt, lost = comparisons.doubt, comparisons.lost
    gain = (1 + _other_rivals(odds * doubt, comparisons.contest)) / crowd - doubt
    if_won, if_lost = gain / (doubt + gain * wins), -1 / (1 - wins).clamp(min=1e-12)
    scale = if_won.lerp(if_lost, lost)
    bend = if_won.square().lerp(if_lost.square(), lost) * rise**2 + scale * fall
    # Rivals share their favourite, so half of what they seem to say of each other is said twice.
    bend *= 1 - softness * (1 - 1 / crowd) / 2
    return sharpness * scale * rise, sharpness**2 * bend.clamp(min=0)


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


class Heard(NamedTuple):
    """Each weight after the claims, and each person's log-likelihood at each level."""

    weights: Normal
    evidence: dict[str, Tensor]  # by the name of the trust that it bears on


def hear_claims(
    claims: Claims,
    belief: Normal,
    prior: Normal,
    owners: Tensor,
    *,
    blur: float,
    word_trust: float,
    silence_trust: float,
) -> Heard:
    """Believe each claim as far as trust, and the person's other evidence, warrant.

    A claim that holds is a noisy reading of the weight, and one that doesn't is nothing at all.
    """
    typical = (prior.mean**2 + prior.variance).sqrt()
    noise = torch.where(claims.size == 0, _IRRELEVANT, (blur * typical) ** 2)
    support, stated = _observe(Normal(claims.size * typical, noise), belief, prior)
    holds, word_evidence = _weigh(support, claims.credence, word_trust)

    support, zeroed = _observe(Normal(*torch.tensor([0, _IRRELEVANT])), belief, prior)
    # A category is irrelevant only if all its values are.
    support = torch.zeros_like(claims.silence).index_add_(1, owners, support)
    irrelevant, silence_evidence = _weigh(support, claims.silence, silence_trust)
    weights = _mix(irrelevant[:, owners], zeroed, _mix(holds, stated, belief))
    return Heard(weights, {"word_trust": word_evidence, "silence_trust": silence_evidence})


def level_prior(trust: Tensor) -> Tensor:
    """Log-probabilities of the levels: a beta-binomial whose mean is `trust`."""
    held = torch.arange(len(_LEVELS), dtype=torch.float64)
    failed = held.flip(0)
    a, b = (_CONCENTRATION * share[..., None] + 1e-100 for share in (trust, 1 - trust))
    ways = (held + a).lgamma() + (failed + b).lgamma() - (held + 1).lgamma() - (failed + 1).lgamma()
    return ways.log_softmax(dim=-1)


def _observe(reading: Normal, belief: Normal, prior: Normal) -> tuple[Tensor, Normal]:
    """How much likelier, in logs, the belief makes a reading than the prior, and the result."""

    def surprise(expected: Normal) -> Tensor:
        variance = expected.variance + reading.variance
        return (variance.log() + (reading.mean - expected.mean) ** 2 / variance) / 2

    gain = belief.variance / (belief.variance + reading.variance)
    after = Normal(belief.mean + gain * (reading.mean - belief.mean), gain * reading.variance)
    return surprise(prior) - surprise(belief), after


def _weigh(support: Tensor, credence: Tensor, trust: float) -> tuple[Tensor, Tensor]:
    """The chance that each claim holds, and the log-likelihood of a person's claims by level."""
    ratio = support.clamp(-_MAX_LOG_RATIO, _MAX_LOG_RATIO).exp()[:, None, :]
    chance = _LEVELS[:, None] * credence[:, None, :]
    likelihood = 1 + chance * (ratio - 1)
    evidence = likelihood.log().sum(dim=2)
    levels = (evidence + level_prior(torch.tensor(trust, dtype=torch.float64))).softmax(dim=1)
    return (levels[:, :, None] * chance * ratio / likelihood).sum(dim=1), evidence


def _mix(share: Tensor, first: Normal, second: Normal) -> Normal:
    between = share * (1 - share) * (first.mean - second.mean) ** 2
    return Normal(
        second.mean.lerp(first.mean, share), second.variance.lerp(first.variance, share) + between
    )
