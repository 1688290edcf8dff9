"""How far each claim is believed, and what it then does to the weights.

A claim either holds or is noise. It holds by its own credence, times its speaker's reliability,
times its support: how much better it fits the speaker's other answers than it would fit anyone's.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from pragpref.rewards.format1.evidence import Comparisons, Evidence
from pragpref.rewards.format1.likelihoods import Normal, comparison_slopes, win_chance

# People differ: each has one of these levels of reliability, and their choices show which.
_LEVELS = torch.linspace(0, 0.995, 4, dtype=torch.float64)
_CONCENTRATION = 2.0
# The variance of a weight that "doesn't matter".
_IRRELEVANT = 0.005
# How often a true reason names only what the options share, as against a random one.
_IF_ALIKE = 0.2
# Even a reliable person makes some picks by mistake, which no reason explains.
_REASON_CREDENCE = 0.8
_MAX_SUPPORT = 30.0


class Verdict(NamedTuple):
    holds: Tensor  # [people, claims]: the chance of each
    evidence: Tensor  # [people, levels]: the log-likelihood of each level of reliability
    reliability: Tensor  # [people]


def level_prior(trust: Tensor) -> Tensor:
    """Log-probabilities of the levels: a beta-binomial whose mean is `trust`."""
    held = torch.arange(len(_LEVELS), dtype=torch.float64)
    failed = held.flip(0)
    a, b = (_CONCENTRATION * share[..., None] + 1e-100 for share in (trust, 1 - trust))
    ways = (held + a).lgamma() + (failed + b).lgamma() - (held + 1).lgamma() - (failed + 1).lgamma()
    return ways.log_softmax(dim=-1)


def weigh_reasons(
    rows: Comparisons, margins: Normal, prior: Normal, sharpness: Tensor, trust: float
) -> tuple[Comparisons, Verdict]:
    """Set the odds against each "it won on these features", by the person's other answers.

    Any features tend to favour the pick, so only what goes beyond that vouches for a reason.
    """
    reason, pick = rows.explains >= 0, rows.explains.clamp(min=0)
    unasked = Normal(rows.difference @ prior.mean, rows.difference.square() @ prior.variance)
    slope, curvature = (
        part.gather(1, pick) for part in comparison_slopes(rows, unasked, sharpness)
    )
    mean, variance = unasked
    anyway = Normal(mean + variance * slope, (variance - variance**2 * curvature).clamp(min=0))
    wins = win_chance(margins, sharpness)
    support = (wins / win_chance(anyway, sharpness)).log()
    if_differing = (1 - _IF_ALIKE * (1 - rows.base_rate)) / rows.base_rate
    support += torch.where(reason & (variance > 0), if_differing, _IF_ALIKE).log()
    verdict = _weigh(support, reason * _REASON_CREDENCE, trust)
    # The odds under which the row's own posterior would come to this verdict.
    against = wins * (1 - verdict.holds)
    rival_odds = torch.where(reason, against / (against + verdict.holds), rows.rival_odds)
    return rows._replace(rival_odds=rival_odds), verdict


def read_words(
    claims: Evidence, belief: Normal, prior: Normal, blur: float, trust: float, earlier: Tensor
) -> tuple[Normal, Verdict]:
    """A stated like, dislike or indifference is a noisy reading of one weight."""
    typical = (prior.mean**2 + prior.variance).sqrt()
    noise = torch.where(claims.size == 0, _IRRELEVANT, (blur * typical) ** 2)
    support, stated = _observe(Normal(claims.size * typical, noise), belief, prior)
    verdict = _weigh(support, claims.credence, trust, earlier)
    return _mix(verdict.holds, stated, belief), verdict


def read_silence(
    credence: Tensor, belief: Normal, prior: Normal, owners: Tensor, trust: float
) -> tuple[Normal, Verdict]:
    """Silence reads a feature's weights as zero: those of a category, all or none."""
    support, zeroed = _observe(Normal(*torch.tensor([0, _IRRELEVANT])), belief, prior)
    verdict = _weigh(torch.zeros_like(credence).index_add_(1, owners, support), credence, trust)
    return _mix(verdict.holds[:, owners], zeroed, belief), verdict


def _observe(reading: Normal, belief: Normal, prior: Normal) -> tuple[Tensor, Normal]:
    """A reading's support, in logs, and the belief if it holds."""

    def surprise(expected: Normal) -> Tensor:
        variance = expected.variance + reading.variance
        return (variance.log() + (reading.mean - expected.mean) ** 2 / variance) / 2

    gain = belief.variance / (belief.variance + reading.variance)
    after = Normal(belief.mean + gain * (reading.mean - belief.mean), gain * reading.variance)
    return surprise(prior) - surprise(belief), after


def _weigh(support: Tensor, credence: Tensor, trust: float, earlier: Tensor | float = 0) -> Verdict:
    ratio = support.clamp(-_MAX_SUPPORT, _MAX_SUPPORT).exp()[:, None, :]
    chance = _LEVELS[:, None] * credence[:, None, :]
    likelihood = 1 + chance * (ratio - 1)
    evidence = likelihood.log().sum(dim=2) + earlier
    levels = (evidence + level_prior(torch.tensor(trust, dtype=torch.float64))).softmax(dim=1)
    holds = (levels[:, :, None] * chance * ratio / likelihood).sum(dim=1)
    return Verdict(holds, evidence, levels @ _LEVELS)


def _mix(share: Tensor, first: Normal, second: Normal) -> Normal:
    between = share * (1 - share) * (first.mean - second.mean) ** 2
    return Normal(
        second.mean.lerp(first.mean, share), second.variance.lerp(first.variance, share) + between
    )
