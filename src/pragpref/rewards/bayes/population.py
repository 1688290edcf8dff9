"""What is expected of a person before they answer, and the default for one person alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.optimize import Parameters, Step, maximize
from pragpref.rewards.bayes.posterior import Posterior
from pragpref.rewards.bayes.prior import Prior
from pragpref.rewards.terms import Terms

# The usual size of a weight and of a margin. The log of the size has a prior variance of 1.
_USUAL_SCALE, _MAX_USUAL_MARGIN = 3.0, 4.5
_USUAL_ATTENTION = 0.7
# The prior mean of a weight that has a `better`, as a share of the scale.
BETTER_MEAN = 0.6


@dataclass(frozen=True, eq=False)
class Population:
    """The prior that people share. See `prior.py` for the symbols.

    Attributes:
        effects: [1 + covariates, terms]: m, and how each covariate shifts it.
        deviation: [terms]: s.
        attention: [terms]: tau.
        loadings: [terms, factors]: L.
        uncertainty: [terms]: the variance of the error in m.
        log_scale_variance: That of the error in the log of a factor on all the weights at once.
        careless: The shares of people who pick at random, and by position.
        converged: Whether the search for all these converged.
    """

    effects: Array
    deviation: Array
    attention: Array
    loadings: Array
    uncertainty: Array
    log_scale_variance: float
    careless: Array
    converged: bool = True

    def prior(self, covariates: Array, terms: Terms) -> Prior:
        """For people with these rows of covariates."""
        mean = terms.bounded(covariates @ self.effects)
        shared = np.sqrt(self.deviation**2 + self.uncertainty), self.attention, self.loadings
        return Prior(mean, *(np.broadcast_to(each, (len(mean), *each.shape)) for each in shared))

    @cached_property
    def variances(self) -> Array:
        """Those of people's weights, with the error in their mean."""
        parts = self.effects[0], self.deviation, self.attention, self.loadings
        own = Prior(*(each[None] for each in parts)).own_variance()[0]
        return own + np.square(self.loadings).sum(axis=1) + self.uncertainty

    @cached_property
    def scale(self) -> float:
        """The root mean square of a weight."""
        return math.sqrt((self.effects[0] ** 2 + self.variances).mean())


class Batch(NamedTuple):
    """Some people's picks, and their [people, 1 + covariates]."""

    posterior: Posterior
    covariates: Array


def default_population(sample: Sequence[Batch], terms: Terms) -> Population:
    """What is assumed before any pick. More features make each smaller, not the picks surer."""
    sets = [batch.posterior.sets for batch in sample]
    squares = sum(float(np.square(each.rows).sum()) for each in sets)
    length = math.sqrt(squares / max(sum(int(each.losers.sum()) for each in sets), 1))
    scale = _MAX_USUAL_MARGIN / max(length, _MAX_USUAL_MARGIN / _USUAL_SCALE)
    scale *= math.exp(-(_USUAL_ATTENTION**2) / 2)  # Attention adds to the root mean square.
    mean = scale * BETTER_MEAN * terms.better
    return Population(
        effects=mean[None],
        deviation=np.sqrt(scale**2 - mean**2) * (terms.signs == 0),
        attention=np.full(terms.count, _USUAL_ATTENTION),
        loadings=np.zeros((terms.count, 0)),
        uncertainty=np.zeros(terms.count),
        log_scale_variance=1.0,
        careless=np.zeros(2),
    )


def learn_scale(sample: Sequence[Batch], default: Population, terms: Terms) -> Population:
    """The default population, with only a factor on all its weights fitted to the picks."""

    def population(at: Parameters) -> Population:
        factor = np.exp(at["log_scale"])
        effects, deviation = factor * default.effects, factor * default.deviation
        return replace(default, effects=effects, deviation=deviation)

    def steps_at(at: Parameters) -> dict[str, Step]:
        slope, information, current = -at["log_scale"], 1.0, population(at)
        for posterior, covariates in sample:
            posterior.sweep(current.prior(covariates, terms))
            slope = slope + posterior.gradients().log_size(posterior.prior).sum()
            information += np.sum(posterior.information * current.variances) / 4
        return {"log_scale": Step(slope, np.clip(slope / information, -0.3, 0.3))}

    found, converged = maximize({"log_scale": np.zeros(())}, steps_at)
    variance = log_scale_variance(sample)
    return replace(population(found), log_scale_variance=variance, converged=converged)


def log_scale_variance(sample: Sequence[Batch]) -> float:
    """The posterior variance of the log of a factor on all the weights."""
    return 1 / (1 + sum(float(batch.posterior.scale_information().sum()) for batch in sample))
