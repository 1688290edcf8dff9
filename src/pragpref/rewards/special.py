"""The special functions of `fit` and `rank`. Importing SciPy's takes longer than a small fit."""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from pragpref.rewards.arrays import Array

# Hart's rational approximation of the normal tail over exp(-x²/2), highest power first.
_TAIL_NUMERATOR = (
    *(3.52624965998911e-02, 0.700383064443688, 6.37396220353165, 33.912866078383),
    *(112.079291497871, 221.213596169931, 220.206867912376),
)
_TAIL_DENOMINATOR = (
    *(8.83883476483184e-02, 1.75566716318264, 16.064177579207, 86.7807322029461),
    *(296.564248779674, 637.333633378831, 793.826512519948, 440.413735824752),
)


def softmax(scores: Array, axis: int) -> Array:
    """Probabilities in proportion to exp(scores), along an axis."""
    odds = np.exp(scores - scores.max(axis=axis, keepdims=True))
    odds /= odds.sum(axis=axis, keepdims=True)
    return odds


def expit(log_odds: Array) -> Array:
    """The logistic function."""
    return np.exp(-np.logaddexp(0, -log_odds))


def normal_pdf_and_cdf(scores: Array) -> tuple[Array, Array]:
    """The standard normal's two functions. The second is good to five digits even in its tail."""
    size = abs(scores)
    bell = np.exp(size * size * -0.5)
    tail = bell * _polynomial(_TAIL_NUMERATOR, size) / _polynomial(_TAIL_DENOMINATOR, size)
    return bell / math.sqrt(2 * math.pi), np.where(scores > 0, 1 - tail, tail)


@lru_cache(maxsize=8)
def normal_quantiles(count: int) -> Array:
    """The medians of `count` equally likely slices of the standard normal, in order. Read-only."""
    quantiles = np.array(list(map(NormalDist().inv_cdf, (np.arange(count) + 0.5) / count)))
    quantiles.flags.writeable = False
    return quantiles


def _polynomial(coefficients: tuple[float, ...], points: Array) -> Array:
    """Horner's rule, in place."""
    values = coefficients[0] * points
    for coefficient in coefficients[1:-1]:
        values += coefficient
        values *= points
    return values + coefficients[-1]
