"""A posterior as samples, for predictions and intervals."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from scipy.special import ndtri

from pragpref.rewards.arrays import Array

QUANTILES = (0.05, 0.95)
_MAX_CELLS = 4_000_000

# From [..., terms] coefficients to [..., results].
Statistic = Callable[[Array], Array]


class Estimate(NamedTuple):
    """Values, and the ends of their 90% intervals. NaN stands for what can't be said."""

    value: Array
    low: Array
    high: Array

    @classmethod
    def within(cls, value: Array, draws: Array | None) -> Self:
        """The value, with the interval that [draws, results] give, if there are any."""
        if draws is None:
            return cls(value, *np.full((2, len(value)), np.nan))
        return cls(value, *np.quantile(draws, QUANTILES, axis=0))


@dataclass(frozen=True, eq=False)
class PosteriorSamples:
    """The posterior of one vector of coefficients.

    Attributes:
        mean: [terms].
        samples: [draws, terms].
        log_scale_variance: That of the log of a factor on all the coefficients at once. It widens
            their intervals, and leaves their signs and ratios alone.
        careless: The probability that the person does not choose by these coefficients at all.
    """

    mean: Array
    samples: Array
    log_scale_variance: float
    careless: float = 0.0

    @classmethod
    def point(cls, mean: Array) -> Self:
        """A posterior with no doubt in it."""
        return cls(mean, mean[None], 0.0)

    @property
    def is_point(self) -> bool:
        """Whether it is a single point, which gives no intervals."""
        return len(self.samples) == 1

    def draws(self, count: int | None = None, seed: int = 0) -> Array:
        """[count, terms], with the uncertainty of the scale. By default, each sample twice."""
        rng, count = np.random.default_rng(seed), count or 2 * len(self.samples)
        evenly = (np.arange(count) + rng.random()) / count * len(self.samples)
        samples = rng.permutation(self.samples[evenly.astype(int)])
        return samples * log_normals(count, self.log_scale_variance, rng)[:, None]

    def estimate(self, statistic: Statistic = np.asarray) -> Estimate:
        """A linear function of the coefficients, or by default themselves, with its interval."""
        draws = None if self.is_point else statistic(self.draws())
        return Estimate.within(statistic(self.mean), draws)

    def probabilities(self, tasks: Array) -> Array:
        """For [tasks, alternatives, terms], each alternative's chance of being picked."""
        if len(tasks) > 1 and tasks[..., 0].size * len(self.samples) > _MAX_CELLS:
            return np.concatenate([self.probabilities(half) for half in np.array_split(tasks, 2)])
        scores = tasks @ self.samples.T
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances: Array = np.matvec(odds, 1 / odds.sum(axis=1)) / len(self.samples)
        return (1 - self.careless) * chances + self.careless / tasks.shape[1]


def log_normals(count: int, variance: float, rng: np.random.Generator) -> Array:
    """Stratified draws with a median of 1, in a random order. `variance` is that of their logs."""
    return np.exp(math.sqrt(variance) * rng.permutation(normal_quantiles(count)))


@lru_cache(maxsize=8)
def normal_quantiles(count: int) -> Array:
    """The medians of `count` equally likely slices of the standard normal, in order. Read-only."""
    quantiles: Array = ndtri((np.arange(count) + 0.5) / count)
    quantiles.flags.writeable = False
    return quantiles


@lru_cache(maxsize=8)
def standard_normals(draws: int, size: int, seed: int) -> Array:
    """[draws, size], stratified and antithetic. Read-only."""
    half, rng = draws // 2, np.random.default_rng(seed)
    normals = rng.permuted(np.tile(normal_quantiles(2 * half)[half:], (size, 1)), axis=1)
    normals *= rng.choice([-1, 1], normals.shape)
    if 2 * size <= half:  # Their covariance is then made exact.
        normals = np.linalg.solve(np.linalg.cholesky(normals @ normals.T / half), normals)
    return np.hstack([normals, -normals]).T.copy()
