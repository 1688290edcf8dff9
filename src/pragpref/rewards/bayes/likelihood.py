"""The logit's noise, averaged over a normal distribution of the margin.

Each average is in closed form, with the logistic and Gumbel distributions as mixtures of normal
ones. It comes with the slope of its log in the margin's mean, and minus the second derivative.
"""

import math

import numpy as np
from scipy.special import ndtr

from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.prior import Normal

# Each component is a share, a mean and a variance.
Mixture = tuple[tuple[float, float, float], ...]
LOGISTIC: Mixture = ((0.5644, 0, 0.7686**-2), (0.4356, 0, 0.4353**-2))  # Monahan, Stefanski 1992
GUMBEL: Mixture = ((0.4724, -0.1730, 0.4840), (0.4316, 0.9638, 1.0968), (0.0960, 2.4120, 3.1168))
_MAX_SCORE = 20.0
_ROOT_TWO_PI = math.sqrt(2 * math.pi)


def expected_cdf(noise: Mixture, margin: Normal) -> tuple[Array, Array, Array]:
    """The chance that the margin exceeds the noise, its log's slope, and its log's curvature."""
    chance, first, second = np.zeros((3, *margin.mean.shape))
    for share, mean, variance in noise:
        rate = 1 / np.sqrt(margin.variance + variance)
        score = (rate * (margin.mean - mean)).clip(-_MAX_SCORE, _MAX_SCORE)
        density = np.exp(score * score * -0.5) * (share / _ROOT_TWO_PI * rate)
        chance += share * ndtr(score)
        first += density
        second += density * rate * score
    slope = first / chance
    return chance, slope, slope * slope + second / chance


def expected_density(noise: Mixture, margin: Normal) -> tuple[Array, Array, Array]:
    """The log of the noise's density at the margin, and that log's slope and curvature."""
    share, mean, variance = np.array(noise).T.reshape(3, -1, *[1] * margin.mean.ndim)
    precision = 1 / (margin.variance + variance)
    slopes = (mean - margin.mean) * precision
    exponents = -slopes * slopes / precision / 2
    largest = exponents.max(axis=0)
    densities = share * np.sqrt(precision) * np.exp(exponents - largest)
    total = densities.sum(axis=0)
    slope = (densities * slopes).sum(axis=0) / total
    curvature = (densities * (precision - slopes * slopes)).sum(axis=0) / total + slope * slope
    return largest + np.log(total / _ROOT_TWO_PI), slope, curvature
