"""How far to shrink a family of effects, which may well all be nothing.

This keeps unrelated people from being pooled, and tastes from being correlated, on a chance
resemblance.
"""

from typing import NamedTuple

import numpy as np

from pragpref.rewards.arrays import Array


class Hyperprior(NamedTuple):
    """The variances that a family of effects might have, and their prior odds."""

    variances: tuple[float, ...]
    odds: tuple[float, ...]


# Mean weights and the effects of facts, relative to the population's scale.
EFFECTS = Hyperprior((1e-6, 0.003, 0.02, 0.15, 1.0), (25, 1, 1, 1, 1))
LOG_VARIANCES = Hyperprior((0.02, 0.15, 0.7, 2.5), (5, 1, 1, 1))
CORRELATIONS = Hyperprior((0.003, 0.02, 0.07, 0.2), (5, 1, 1, 1))


def prior_variance(pull: Array, information: Array, hyperprior: Hyperprior) -> Array:
    """The posterior mean variance of effects seen as `pull / information`, along the last axis."""
    variances = np.array(hyperprior.variances)
    spread = 1 + variances[:, None] * information[..., None, :]
    evidence = (variances[:, None] * pull[..., None, :] ** 2 / spread - np.log(spread)).sum(-1) / 2
    odds = np.exp(evidence - evidence.max(axis=-1, keepdims=True)) * hyperprior.odds
    return odds @ variances / odds.sum(axis=-1)


def heavy_tailed(variance: Array, effects: Array) -> Array:
    """Each effect's own prior variance, which grows once it is two deviations out."""
    return np.maximum(variance, effects**2 / 4)
