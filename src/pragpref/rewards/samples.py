"""A posterior as weighted samples, for predictions and intervals."""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

import numpy as np
from scipy.special import ndtri

from pragpref.rewards.arrays import Array

_MAX_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class PosteriorSamples:
    """The posterior of one vector of coefficients.

    Attributes:
        mean: [terms].
        samples: [draws, terms].
        weights: [draws]: each sample's probability.
        log_scale_variance: That of the log of a factor on all the coefficients at once. It widens
            their intervals, and leaves their signs and ratios alone.
        careless: The probability that the person does not choose by these coefficients at all.
    """

    mean: Array
    samples: Array
    weights: Array
    log_scale_variance: float
    careless: float = field(default=0.0, kw_only=True)

    @classmethod
    def point(cls, mean: Array) -> Self:
        """A posterior with no doubt in it."""
        return cls(mean, mean[None], np.ones(1), 0.0)

    @property
    def is_point(self) -> bool:
        """Whether it is a single point, which gives no intervals."""
        return len(self.weights) == 1

    def draws(self, count: int, seed: int = 0) -> Array:
        """[count, terms]: equally likely draws, with the uncertainty of the scale."""
        rng = np.random.default_rng(seed)
        evenly = (np.arange(count) + rng.random()) / count
        taken = np.searchsorted(self.weights.cumsum(), evenly).clip(max=len(self.weights) - 1)
        samples = rng.permutation(self.samples[taken])
        return samples * log_normals(count, self.log_scale_variance, rng)[:, None]

    def interval(self, directions: Array) -> Array:
        """The 5th and 95th percentiles of each row's product with the weights, as [rows, 2]."""
        return np.quantile(self.draws(2 * len(self.weights)) @ directions.T, [0.05, 0.95], axis=0).T

    def covariance(self, directions: Array) -> Array:
        """The covariance matrix of the rows' products with the weights."""
        values = (self.samples - self.weights @ self.samples) @ directions.T
        return values.T * self.weights @ values

    def variance(self, directions: Array) -> Array:
        """The variance of each row's product with the weights."""
        return self.weights @ np.square((self.samples - self.weights @ self.samples) @ directions.T)

    def probabilities(self, tasks: Array) -> Array:
        """For [tasks, alternatives, terms], each alternative's chance of being picked."""
        if len(tasks) > 1 and tasks[..., 0].size * len(self.weights) > _MAX_CELLS:
            return np.concatenate([self.probabilities(half) for half in np.array_split(tasks, 2)])
        scores = tasks @ self.samples.T
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances: Array = np.matvec(odds, self.weights / odds.sum(axis=1))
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
