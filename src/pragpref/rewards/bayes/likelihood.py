"""The logit likelihood of a contest, and its averages over a normal belief.

Each average is in closed form, with the logistic and Gumbel distributions as mixtures of normal
ones. A slope and a curvature are those of the log of the average, in the belief's mean.
"""

import numpy as np
from scipy.special import ndtr

from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.contests import Contests
from pragpref.rewards.bayes.gaussian import Normal

# Each component is a share, a mean and a variance.
Mixture = tuple[tuple[float, float, float], ...]
LOGISTIC: Mixture = ((0.5644, 0, 0.7686**-2), (0.4356, 0, 0.4353**-2))  # Monahan, Stefanski 1992
GUMBEL: Mixture = ((0.4724, -0.1730, 0.4840), (0.4316, 0.9638, 1.0968), (0.0960, 2.4120, 3.1168))
# A tie reads the margin as zero, as firmly as half a win each way would.
TIE_VARIANCE = 4.0
_MAX_SCORE = 20.0
_MAX_LOG_ODDS = 50.0


def expected_cdf(noise: Mixture, belief: Normal) -> tuple[Array, Array, Array]:
    """The chance that the belief's variable exceeds the noise, with its slope and curvature."""
    chance, first, second = np.zeros((3, *belief.mean.shape))
    for share, mean, variance in noise:
        rate = 1 / np.sqrt(belief.variance + variance)
        score = (rate * (belief.mean - mean)).clip(-_MAX_SCORE, _MAX_SCORE)
        density = np.exp(-0.5 * score * score) * (share / np.sqrt(2 * np.pi) * rate)
        chance += share * ndtr(score)
        first += density
        second += density * rate * score
    slope = first / chance
    return chance, slope, slope * slope + second / chance


def expected_density(noise: Mixture, belief: Normal) -> tuple[Array, Array]:
    """The slope and curvature where the belief's variable equals the noise."""
    share, mean, variance = np.array(noise).T.reshape(3, -1, *[1] * belief.mean.ndim)
    precision = 1 / (belief.variance + variance)
    slopes = (mean - belief.mean) * precision
    exponent = -slopes * slopes / precision / 2
    posterior = share * np.sqrt(precision) * np.exp(exponent - exponent.max(axis=0))
    posterior /= posterior.sum(axis=0)
    slope = (posterior * slopes).sum(axis=0)
    return slope, (posterior * (precision - slopes * slopes)).sum(axis=0) + slope * slope


def log_likelihoods(contests: Contests, margins: Array) -> Array:
    """Of each contest, as [people, contests, draws], from [people, contests, slots, draws]."""
    odds = np.negative(margins)
    np.exp(np.minimum(odds, _MAX_LOG_ODDS, out=odds), out=odds)
    values = -np.log(1 + (contests.rivals[:, :, None].astype(odds.dtype) @ odds)[:, :, 0])
    values[contests.tied] = -np.square(margins[contests.tied]).sum(axis=1) / (2 * TIE_VARIANCE)
    return values
