"""Empirical Bayes: the population, from its people's picks alone.

It maximises the sum over people of log Z, each counted by their probability of being careful, plus
the hyperpriors below. `Posterior.gradients` has the derivatives of log Z.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes import careless
from pragpref.rewards.bayes.optimize import Parameters, Step, conjugate_gradients, maximize
from pragpref.rewards.bayes.population import BETTER_MEAN, Batch, Population, log_scale_variance
from pragpref.rewards.bayes.posterior import summed_information
from pragpref.rewards.bayes.prior import Gradients
from pragpref.rewards.terms import Terms

_FACTORS = 4
_NULL_DEVIATION = 0.02  # the s of a feature with no effect, as a share of the usual s
# One pick from each person says next to nothing of tau, or of s, which is in default scales here.
_MOST_ATTENTION, _MOST_DEVIATION = 1.5, 4.0
_LARGE = 8  # values of a category
# The variances that a row of effects may have, in squares of the scale, and their prior odds. Most
# of the prior is on next to nothing, which keeps unrelated people from being pooled.
_EFFECT_VARIANCES = np.r_[1e-6, np.geomspace(0.002, 1.5, 16)]
_EFFECT_ODDS = np.r_[100, np.ones(16)]
# The careless shares stay as they start for this many steps. A factor would otherwise take over
# their part while the prior is still wide, and the search would end at that lower peak.
_STARTING_SHARES, _HELD_STEPS = np.array([0.2, 0.02]), 10


def learn_population(
    sample: Sequence[Batch], default: Population, terms: Terms, by_position: bool
) -> Population:
    """All of the population. `by_position` says whether someone may be careless by position."""
    # With nearly as many weights as people, a mean can be found that makes some of any look random.
    at_random = sum(len(batch.covariates) for batch in sample) > 2 * terms.count
    search = _Search(sample, default, terms, _STARTING_SHARES * [at_random, by_position])
    found, converged = maximize(search.start(), search.steps_at, _HELD_STEPS + 3)
    variance = log_scale_variance(sample) + careless.log_scale_variance(search.careful)
    return replace(search.population(found), log_scale_variance=variance, converged=converged)


class _Search:
    """The population as a function of free parameters, and a scoring step for each block of them.

    The weights of a group share their s and tau. A weight with a known sign has no s and no free
    loadings, which leaves it close to log-normal.
    """

    def __init__(
        self, sample: Sequence[Batch], default: Population, terms: Terms, shares: Array
    ) -> None:
        self._sample, self._terms, self._latest = sample, terms, replace(default, careless=shares)
        self._posteriors = [batch.posterior for batch in sample]
        self._covariates = np.concatenate([batch.covariates for batch in sample])
        self._careless = np.vstack([careless.log_likelihoods(p.sets) for p in self._posteriors])
        self.careful, self._steps = np.ones(len(self._covariates)), 0
        # A large category's effects have a variance of their own, and all the others share one.
        family = np.where(np.bincount(terms.groups)[terms.groups] > _LARGE, terms.groups, -1)
        self._families = np.equal.outer(family, np.unique(family)).astype(float)
        self._usual_attention = default.attention[0]
        self._usual_better, self._precision = BETTER_MEAN * default.scale, np.ones(terms.count)
        self._most_deviation = _MOST_DEVIATION * default.scale
        # s is presumed smaller where most people agree on the direction. So it is in a large
        # category, where few meet a value twice, and their tastes can't be told from noise.
        self._usual_deviation = (
            (default.deviation.max() or 1.0)
            * np.where(self._by_group(abs(terms.better)), 0.3, 1)
            * np.sqrt(_LARGE / np.bincount(terms.groups)).clip(max=1)
        )

    def start(self) -> Parameters:
        # Loadings of exactly 0 would stay there.
        count, default = self._terms.correlated.sum(), self._latest
        loadings = np.random.default_rng(0).normal(size=(count, min(_FACTORS, max(count - 1, 0))))
        start = {
            "effects": np.eye(self._covariates.shape[1], 1) * default.effects,
            "log_deviation": np.log(0.8 * self._usual_deviation),
            "log_attention": np.log(self._usual_attention + 0 * self._usual_deviation),
            "loadings": 0.15 * default.deviation.max() * loadings,
        }
        for posterior, covariates in [*self._sample] * 3:
            posterior.sweep(self.population(start).prior(covariates, self._terms))
        return start

    def population(self, at: Parameters) -> Population:
        terms = self._terms
        loadings = np.zeros((terms.count, at["loadings"].shape[1]))
        loadings[terms.correlated] = at["loadings"]
        return replace(
            self._latest,
            effects=at["effects"],
            deviation=np.exp(at["log_deviation"])[terms.groups] * (terms.signs == 0),
            attention=np.exp(at["log_attention"])[terms.groups],
            loadings=loadings,
        )

    def steps_at(self, at: Parameters) -> dict[str, Step]:
        population = self.population(at)
        for posterior, covariates in self._sample:
            # Each person is judged under the mean that the others would give, which is one Newton
            # step back. A mean that was fitted to their own picks would leave too little variance.
            prior = population.prior(covariates, self._terms)
            others = prior.mean - population.uncertainty * posterior.slope
            posterior.sweep(prior._replace(mean=others))
        self._update_careless()
        gradients = (posterior.gradients() for posterior in self._posteriors)
        each = Gradients(*map(np.concatenate, zip(*gradients, strict=True)))
        information = np.concatenate([posterior.information for posterior in self._posteriors])
        effects = self._effects_step(population, each, information)
        deviation = self._deviation_step(at, population, each, information)
        attention = self._attention_step(at, each)
        return {
            "effects": effects,
            "log_deviation": _below(deviation, np.log(self._most_deviation) - at["log_deviation"]),
            "log_attention": _below(attention, math.log(_MOST_ATTENTION) - at["log_attention"]),
            "loadings": self._loadings_step(at, population, each),
        }

    def _update_careless(self) -> None:
        """One round of EM, until no class of careless people is left."""
        self._steps += 1
        shares, held = self._latest.careless, self._steps <= _HELD_STEPS
        if shares.any() and (not held or self._steps % 4 == 1):
            evidence = np.concatenate([each.log_evidence() for each in self._posteriors])
            logs = np.c_[evidence, self._careless]
            shares = shares if held else careless.estimate_shares(logs, shares)
            self._latest = replace(self._latest, careless=shares)
            self.careful = careless.probabilities(logs, shares)[:, 0]

    def _effects_step(self, population: Population, each: Gradients, information: Array) -> Step:
        """Newton's. A row is normal with a learned variance, around 0, or for m around c b.

        b is each weight's `better`. The size c that those share is normal, with a mean and a
        deviation of c0, and is set to its best value for the present m.
        """
        scale, offsets, better = population.scale, population.effects.copy(), self._terms.better
        c0, along = self._usual_better, self._precision * better
        offsets[0] -= better * (along @ offsets[0] + 1 / c0) / (along @ better + 1 / c0**2)
        weighted = self._covariates.T * self.careful
        squares = weighted * self._covariates.T
        gradient, diagonal = weighted @ each.mean, squares @ information
        natural_means = (gradient + diagonal * offsets) * scale
        variances = _effect_variances(natural_means, diagonal * scale**2, self._families)
        # An effect that is three deviations out is shrunk less, as under a prior with heavy tails.
        precision = 1 / np.maximum(scale**2 * variances, offsets**2 / 9)
        self._precision, along = precision[0], precision[0] * better
        uncertainty = squares.mean(axis=1) @ (1 / (diagonal + precision))
        self._latest = replace(self._latest, uncertainty=uncertainty)

        # H is that of a plain shift. The mean also sets how far attention spreads the weights,
        # which adds curvature even where H has none, as along the sum of a category's values.
        slopes = np.concatenate([posterior.slope for posterior in self._posteriors])
        ridge = precision + squares @ ((each.mean - slopes) ** 2 + np.median(information, 0) / 50)

        def times(effects: Array) -> Array:
            moves = [p.information_times((z @ effects)[..., None])[..., 0] for p, z in self._sample]
            product = weighted @ np.concatenate(moves) + ridge * effects
            product[0] -= along * (along @ effects[0]) / (along @ better + 1 / c0**2)  # c follows m
            return product

        gradient -= precision * offsets
        change = conjugate_gradients(times, gradient, diagonal + ridge)
        # Newton's step holds only near the present margins. Features that go together can move
        # those far, even if no one weight moves much.
        both = np.c_[change[0], population.effects[0]]
        margins = np.vstack([p.sets.rows.reshape(-1, len(both)) @ both for p in self._posteriors])
        moves, sizes = (margins.T @ margins).diagonal()
        noise = 3 * sum(np.count_nonzero(posterior.sets.losers) for posterior in self._posteriors)
        too_far = max(2 * abs(change).max() / scale, 4 * math.sqrt(moves / (sizes + noise + 1)))
        return Step(gradient, change / max(1, too_far))

    def _deviation_step(
        self, at: Parameters, population: Population, each: Gradients, information: Array
    ) -> Step:
        """The Fisher information in log s is 2 (s² H)²."""
        groups, variances = self._terms.groups, population.deviation**2
        # The prior's own variance is s² plus the uncertainty of m.
        own = variances / (variances + population.uncertainty + 1e-12)
        slopes = self.careful @ each.log_deviation * own
        # A feature that clearly has no effect on average probably has none on anyone. These are the
        # log-odds of a mean of 0, which starts at 1 in 5, against one of the usual size.
        squares, precision = population.effects[0] ** 2, self.careful @ information
        signal = squares.mean() * precision
        log_odds = (np.log1p(signal) - squares * precision * signal / (1 + signal)) / 2
        null = expit(np.bincount(groups, log_odds) - math.log(4)) ** 2
        return _tied_step(
            at["log_deviation"] - np.log(self._usual_deviation * _NULL_DEVIATION**null),
            np.bincount(groups, slopes),
            np.bincount(groups, 2 * self.careful @ (information * variances) ** 2),
            tie=4.0,
            variance=1.0,
        )

    def _attention_step(self, at: Parameters, each: Gradients) -> Step:
        """The information is the sum of the squares of people's slopes."""
        groups = self._terms.groups
        slopes = np.zeros((groups.max() + 1, len(self.careful)))
        np.add.at(slopes, groups, each.log_attention.T)
        offsets = at["log_attention"] - math.log(self._usual_attention)
        totals = slopes @ self.careful, slopes**2 @ self.careful
        return _tied_step(offsets, *totals, tie=2.0, variance=0.5)

    def _loadings_step(self, at: Parameters, population: Population, each: Gradients) -> Step:
        """The gradient is Σ (g gᵀ - H) L, less two kinds of shrinkage.

        Among n people, chance alone makes g gᵀ exceed H in some direction by a share of the order
        of sqrt(terms / n). That share of H L is taken off, less so for a factor that the picks
        show clearly. And a loading is normal around 0, with a third of its weight's mean square.
        """
        loadings, columns = at["loadings"], self._terms.correlated
        people, scale = len(self.careful), population.scale
        information = summed_information(self._posteriors, columns) * self.careful.mean()
        chance = math.sqrt(len(loadings) / self.careful.sum())
        unknown = np.eye(loadings.shape[1]) - loadings.T @ information @ loadings / people
        squares = self._by_group(population.effects[0] ** 2 + population.variances)
        precision = np.diag(3 / squares[self._terms.groups][columns])
        gradient = np.tensordot(self.careful, each.loadings[:, columns], 1)
        gradient -= chance * information @ loadings @ unknown @ unknown + precision @ loadings
        change = np.linalg.solve((1 + 2 * chance) * information + precision, gradient)
        return Step(gradient, change.clip(-scale / 4, scale / 4))

    def _by_group(self, values: Array) -> Array:
        return np.bincount(self._terms.groups, values) / np.bincount(self._terms.groups)


def _below(step: Step, room: Array) -> Step:
    """The step, cut where it would rise by more than `room`."""
    return Step(np.where(step.change > room, room, step.gradient), np.minimum(step.change, room))


def _tied_step(x: Array, slopes: Array, information: Array, tie: float, variance: float) -> Step:
    """Newton's step for offsets x that are alike, unless the picks clearly say otherwise.

    The log prior is -0.4 tie Σ log cosh((x - mean x) / 0.4) - (mean x)² / (2 variance). So an
    offset is pulled toward the others by at most `tie`.
    """
    pulls = np.tanh((x - x.mean()) / 0.4)
    gradient = slopes - tie * (pulls - pulls.mean()) - x.mean() / variance / len(x)
    prior = tie / 0.4 * (1 - 0.8 * pulls**2)
    shares = prior / (information + prior)
    common = gradient @ shares / (information @ shares + 1 / variance)
    return Step(gradient, (gradient / (information + prior) + shares * common).clip(-0.3, 0.3))


def _effect_variances(natural_means: Array, information: Array, families: Array) -> Array:
    """The posterior mean of each effect's prior variance, which a row's family of terms shares.

    An effect is seen as natural mean / information. `families` is [terms, families] of 0 and 1.
    """
    variances = _EFFECT_VARIANCES[:, None, None]
    spread = 1 + variances * information
    logs = (variances * natural_means**2 / spread - np.log(spread)) @ families / 2
    odds = np.exp(logs - logs.max(axis=0)) * _EFFECT_ODDS[:, None, None]
    return (variances * odds).sum(axis=0) / odds.sum(axis=0) @ families.T
