"""Empirical Bayes: the population's mean, covariance and scale, from its people's picks.

Words play no part, which leaves these free of how people like to talk. Each step is one of Fisher
scoring on the marginal likelihood, with the mean integrated out as in REML.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.gaussian import Covariance, Prior
from pragpref.rewards.bayes.posterior import Posterior
from pragpref.rewards.bayes.shrinkage import (
    CORRELATIONS,
    EFFECTS,
    LOG_VARIANCES,
    heavy_tailed,
    prior_variance,
)

# Broad hyperpriors, which matter for a handful of answers and fade with more.
_USUAL_SCALE, _MAX_USUAL_MARGIN, _LOG_SCALE_VARIANCE = 3.0, 4.5, 1.0
_MAX_SCALE = 50.0  # People who never err would send it to infinity.
_LOG_SPREAD_PRECISION = 1.0
# Not learned, since a covariance that was fitted without it leaves it nothing to explain.
LOG_CONSISTENCY_VARIANCE = 0.1
_TOLERANCE, _ERROR_SHARE = 0.005, 0.05
_MAX_STEPS = 100
_SWEEPS_PER_STEP = 2


@dataclass(frozen=True, eq=False)
class Population:
    """What is expected of a person before they answer.

    Attributes:
        effects: [1 + covariates, terms]: the mean weights, and how each covariate shifts them.
        covariance: Of people's weights around their mean.
        uncertainty: The covariance of the error in that mean.
        log_scale_variance: That of the error in the log of a factor on all the weights at once.
        log_consistency_variance: That of the log of a person's own factor on their log-odds.
    """

    effects: Array
    covariance: Covariance
    uncertainty: Covariance
    log_scale_variance: float
    log_consistency_variance: float = 0.0
    converged: bool = True

    @property
    def scale(self) -> float:
        """The root mean square of a weight."""
        return math.sqrt((self.effects[0] ** 2 + self.covariance.variances).mean())

    def prior(self, covariates: Array) -> Prior:
        """For people with these rows of covariates."""
        return Prior(covariates @ self.effects, self.covariance)

    def scaled(self, factor: float) -> "Population":
        spread, error = (each.scaled(factor**2) for each in (self.covariance, self.uncertainty))
        return replace(self, effects=self.effects * factor, covariance=spread, uncertainty=error)


class Batch(NamedTuple):
    """Some people's picks, and their [people, 1 + covariates]."""

    posterior: Posterior
    covariates: Array


class Derivatives(NamedTuple):
    """Of each person's log marginal likelihood, in their prior mean."""

    gradient: Array  # [people, terms]
    curvature: Covariance  # minus the second derivative, where the covariance has entries


def derivatives(posteriors: Sequence[Posterior]) -> Derivatives:
    """Those of all the batches' people, one after another."""
    columns = posteriors[0].prior.covariance.columns
    gradients, diagonals, blocks = [], [], []
    for posterior in posteriors:
        basis = posterior.basis
        half = posterior.curvature @ basis
        gradients.append(posterior.gradient)
        diagonals.append((half * basis).sum(axis=1))
        blocks.append(basis[..., columns].mT @ half[..., columns])
    curvature = Covariance(np.concatenate(diagonals), np.concatenate(blocks), columns)
    return Derivatives(np.concatenate(gradients), curvature)


def usual_population(
    sample: Sequence[Batch], covariates: int, terms: int, correlated: list[int]
) -> Population:
    """What is assumed before any pick. More features make each smaller, not the picks surer."""
    contests = [batch.posterior.contests for batch in sample]
    squares = sum(float(np.square(each.rows).sum()) for each in contests)
    length = math.sqrt(squares / max(sum(int(each.rivals.sum()) for each in contests), 1))
    scale = _MAX_USUAL_MARGIN / max(length, _MAX_USUAL_MARGIN / _USUAL_SCALE)
    covariance = Covariance.independent(np.full(terms, scale**2), correlated)
    effects = np.zeros((1 + covariates, terms))
    return Population(effects, covariance, covariance.scaled(1e-9), _LOG_SCALE_VARIANCE)


def learn_population(sample: Sequence[Batch], usual: Population, pooled: bool) -> Population:
    """Climb from `usual` until the population stands still. Unless `pooled`, in scale alone."""
    if not any(batch.posterior.contests.rivals.any() for batch in sample):
        return usual
    population, pace = usual, _Pace()
    for _ in range(_MAX_STEPS):
        before = population
        for posterior, covariates in sample:
            posterior.sweep(population.prior(covariates), population.uncertainty, _SWEEPS_PER_STEP)
        found = derivatives([batch.posterior for batch in sample])
        absorbed = _absorbed(sample, population.uncertainty)
        slope, information = _scale_derivatives(sample, found, absorbed, population, usual.scale)
        # Steps stay short even where sharper picks would look just the same.
        freedom = (found.curvature.diagonal @ population.covariance.variances).sum()
        change = pace.step("scale", np.array(slope / (information + freedom / 20)), 0.5)
        if pooled:
            population, found = _step_effects(sample, found, population, pace)
            population = _step_covariance(sample, found, absorbed, population, pace)
        # The other steps leave the size of the margins to this one. They stay free to grow the
        # weights of features that offset each other, which picks hardly see.
        factor = math.exp(change) * _margin_size(before, found) / _margin_size(population, found)
        population = population.scaled(min(factor, _MAX_SCALE / population.scale))
        population = replace(population, log_scale_variance=1 / information)
        # There is no use in being far more exact than the picks allow.
        tolerance = max(_TOLERANCE, _ERROR_SHARE / math.sqrt(information))
        if (moved := abs(_coordinates(population) - _coordinates(before)).max()) < tolerance:
            break
    population = replace(population, converged=bool(moved <= 10 * tolerance))
    return replace(population, log_consistency_variance=LOG_CONSISTENCY_VARIANCE * pooled)


class _Pace:
    """Lengthens a kind of step while it keeps its direction, and shortens it when it turns back.

    Each turn also lowers the longest step allowed, so that an oscillation cannot keep reviving.
    """

    def __init__(self) -> None:
        self._last: dict[str, tuple[Array, float, float]] = {}

    def step(self, kind: str, proposed: Array, limit: float, most: float = 4.0) -> Array:
        last, gain, most = self._last.get(kind, (0 * proposed, 0.8, most))
        if (turn := (last * proposed).sum()) > 0:
            gain = min(gain * 1.25, most)
        elif turn < 0:
            gain, most = gain * 0.6, max(most * 0.85, 0.5)
        self._last[kind] = proposed, gain, most
        return (gain * proposed).clip(-limit, limit)


def _margin_size(population: Population, found: Derivatives) -> float:
    """The size of the weights, with each direction counted by how well the picks show it."""
    each, mean = found.curvature, population.effects[:1]
    total = Covariance(each.diagonal.sum(axis=0), each.block.sum(axis=0), each.columns)
    square = (total.times(mean) * mean).sum() + _product_diagonal(
        total, population.covariance
    ).sum()
    return math.sqrt(square + population.scale**2)


def _coordinates(population: Population) -> Array:
    scale, covariance = population.scale, population.covariance
    parts = population.effects / scale, np.sqrt(covariance.variances) / scale
    return np.r_[*map(np.ravel, parts), covariance.block.ravel() / scale**2 / 2, math.log(scale)]


def _absorbed(sample: Sequence[Batch], uncertainty: Covariance) -> Covariance:
    """The sum of H U H over people: the scatter of gradients that fitting the mean removes."""
    columns = uncertainty.columns
    diagonal, block = np.zeros_like(uncertainty.diagonal), np.zeros_like(uncertainty.block)
    for posterior, _ in sample:
        basis, curvature = posterior.basis, posterior.curvature
        half = curvature @ (uncertainty.times(basis) @ basis.mT) @ curvature @ basis
        diagonal += (half * basis).sum(axis=(0, 1))
        block += (basis[..., columns].mT @ half[..., columns]).sum(axis=0)
    return Covariance(diagonal, block, columns)


def _covariance_gradient(found: Derivatives, absorbed: Covariance) -> Covariance:
    """Twice the gradient of the restricted log-likelihood in the covariance."""
    gradient, curvature = found
    inside = gradient[:, curvature.columns]
    return Covariance(
        (gradient**2 - curvature.diagonal).sum(axis=0) + absorbed.diagonal,
        inside.T @ inside - curvature.block.sum(axis=0) + absorbed.block,
        curvature.columns,
    )


def _product_diagonal(first: Covariance, second: Covariance) -> Array:
    diagonal = first.diagonal * second.diagonal
    diagonal[..., first.columns] = (first.block * second.block).sum(axis=-1)
    return diagonal


def _scale_derivatives(
    sample: Sequence[Batch],
    found: Derivatives,
    absorbed: Covariance,
    population: Population,
    usual: float,
) -> tuple[float, float]:
    """The slope and the information in the log of a factor on all the weights."""
    means = np.concatenate([batch.posterior.prior.mean for batch in sample])
    spread = _covariance_gradient(found, absorbed)
    slope = (found.gradient * means).sum() + _product_diagonal(spread, population.covariance).sum()
    slope -= _product_diagonal(found.curvature, population.uncertainty).sum()
    information = sum(batch.posterior.scale_information for batch in sample)
    slope += math.log(usual / population.scale) / _LOG_SCALE_VARIANCE
    return slope, information + 1 / _LOG_SCALE_VARIANCE


def _step_effects(
    sample: Sequence[Batch], found: Derivatives, population: Population, pace: _Pace
) -> tuple[Population, Derivatives]:
    """A Newton step for each covariate on its own, and then a line search along them all."""
    covariates = np.concatenate([batch.covariates for batch in sample])
    effects, columns, unit = population.effects, found.curvature.columns, population.scale**2
    squares = np.square(covariates).T
    information = Covariance(
        squares @ found.curvature.diagonal, np.tensordot(squares, found.curvature.block, 1), columns
    )
    gradient = covariates.T @ found.gradient
    pull, spectrum = gradient + information.apply(effects), information.diagonal.copy()
    spectrum[:, columns], axes = np.linalg.eigh(information.block)
    pull[:, columns] = (pull[:, None, columns] @ axes)[:, 0]
    usual = prior_variance(pull * math.sqrt(unit), spectrum.clip(min=0) * unit, EFFECTS)
    variances = heavy_tailed(unit * usual[:, None], effects)
    inverse = np.linalg.inv(information.block + np.eye(len(columns)) / variances[:, None, columns])
    errors = Covariance(1 / (information.diagonal + 1 / variances), inverse, columns)

    gradient -= effects / variances
    step = errors.apply(gradient)
    response = _response(sample, step)
    curvature = (response * (covariates @ step)).sum() + (step**2 / variances).sum()
    length = (gradient * step).sum() / (curvature + 1e-300)
    shares = squares.mean(axis=1)
    uncertainty = Covariance(shares @ errors.diagonal, np.tensordot(shares, inverse, 1), columns)
    step = pace.step("effects", length * step, math.sqrt(unit), most=1.0)
    return (
        replace(population, effects=effects + step, uncertainty=uncertainty),
        found._replace(gradient=found.gradient - _response(sample, step)),
    )


def _response(sample: Sequence[Batch], step: Array) -> Array:
    """How far each person's gradient falls if the effects take this step."""
    parts = []
    for posterior, covariates in sample:
        moved = (covariates @ step)[:, None] @ posterior.basis.mT
        parts.append((moved @ posterior.curvature @ posterior.basis)[:, 0])
    return np.concatenate(parts)


def _step_covariance(
    sample: Sequence[Batch],
    found: Derivatives,
    absorbed: Covariance,
    population: Population,
    pace: _Pace,
) -> Population:
    """One step for the mean log-variance, and one for the variances' ratios and correlations."""
    covariance, columns = population.covariance, population.covariance.columns
    gradient, variances = _covariance_gradient(found, absorbed), covariance.variances
    slopes = _product_diagonal(gradient, covariance) / 2
    logs = np.log(variances / population.scale**2)
    explained = [each.curvature @ each.kernel for each, _ in sample]
    information = sum((each * each.mT).sum() for each in explained) / 2 + _LOG_SPREAD_PRECISION
    common = (slopes.sum() - _LOG_SPREAD_PRECISION * logs.mean()) / information

    known = found.curvature.diagonal * variances
    own, logs = np.square(known).sum(axis=0) / 2, logs - logs.mean()
    usual = prior_variance(slopes - slopes.mean() + own * logs, own, LOG_VARIANCES)
    precision = 1 / heavy_tailed(usual, logs)
    extra = -precision * logs - (slopes - precision * logs).mean()
    outside = pace.step("variances", (slopes + extra) / (2 * own + precision), 1.0)
    diagonal = variances * np.exp(outside)
    block = covariance.block
    if columns:
        total = gradient.block + np.diag(2 * (extra / variances)[columns])
        block = _step_block(block, total, found.curvature.block, precision[columns].mean(), pace)
    moved = Covariance(diagonal, block, columns)
    change = pace.step("spread", np.array(common), 0.7) - np.log(moved.variances / variances).mean()
    return replace(population, covariance=moved.scaled(math.exp(change)))


def _step_block(
    block: Array, gradient: Array, curvatures: Array, precision: float, pace: _Pace
) -> Array:
    """A step in the matrix logarithm, under an LKJ prior on the correlations."""
    deviations = np.sqrt(block.diagonal())
    outer, upper = np.outer(deviations, deviations), np.triu_indices(len(block), 1)
    information = _pair_information(curvatures * outer)[upper]
    pull = (gradient * outer)[upper] + information * (block / outer)[upper]
    strength = 1 / prior_variance(pull, information, CORRELATIONS)
    gradient = gradient + strength * (np.linalg.inv(block) - np.diag(deviations**-2))

    # Where the covariance is the identity and the mean curvature diagonal, entries hardly interact.
    root = np.linalg.cholesky(block)
    axes = np.linalg.eigh(root.T @ curvatures.sum(axis=0) @ root)[1]
    frame = root @ axes
    whitened = frame.T @ curvatures @ frame
    information = _pair_information(whitened)
    np.fill_diagonal(information, np.square(whitened).sum(axis=(0, 1)))
    step = frame.T @ gradient @ frame / (information + strength + 2 * precision)
    rates, turn = np.linalg.eigh(pace.step("block", axes @ step @ axes.T, math.inf))
    root = root @ turn * np.exp(rates.clip(-1, 1) / 2)
    return root @ root.T


def _pair_information(curvatures: Array) -> Array:
    """The Fisher information of each covariance entry."""
    diagonals = curvatures.diagonal(axis1=1, axis2=2)
    return diagonals.T @ diagonals + np.square(curvatures).sum(axis=0)
