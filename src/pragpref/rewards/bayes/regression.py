"""The regression of each person's prior on their words.

With x the regressors of one person and weight, and three linear predictors of them:

    size = exp(x·b) / its root mean square over the person's weights × exp(the coefficient `spoke`)
    shift = x·c times the standard deviation of the weight among people
    spread = exp(x·d)

    m → size (m + shift)        s → size spread s        L → size spread L        tau → spread tau

The coefficients are those that best predict picks, from words that were not said of those picks.
"""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, product
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from pragpref.core.choice import Choice
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.evidence import COLUMNS, REGRESSORS, has_mentions
from pragpref.rewards.bayes.optimize import Parameters, Step, maximize
from pragpref.rewards.bayes.posterior import Posterior
from pragpref.rewards.bayes.prior import Gradients, Prior
from pragpref.rewards.bayes.wording import Worded
from pragpref.rewards.people import by_task, is_picked
from pragpref.rewards.settings import FitSettings

SHIPPED = np.array([each.shipped for each in REGRESSORS.values()])
_FAMILIES = np.array([each.family for each in REGRESSORS.values()])
_SIZE, _SHIFT, _SPREAD = (
    np.array([each.target == target for each in REGRESSORS.values()])
    for target in ("size", "shift", "spread")
)
_SPOKE = np.arange(len(REGRESSORS)) == COLUMNS["spoke"]
INTERCEPTS = [COLUMNS["spoke"], COLUMNS["spoke_spread"]]
# A family of coefficients is 0 with this probability. Otherwise it is the shipped values times a
# normal factor around 1, plus normal noise on each, with these standard deviations.
_USELESS, _FACTOR_DEVIATION, _OWN_DEVIATION = 0.2, 0.3, 0.15 + 0.2 * abs(SHIPPED)
_FOLDS = 3


@dataclass(frozen=True, eq=False)
class Regression:
    """What words mean.

    Attributes:
        coefficients: Each regressor's. One that is missing is 0.
        centres: [terms] for each regressor: the part that the population's mean already has.
        converged: Whether the search for the coefficients converged.
    """

    coefficients: dict[str, float]
    centres: dict[str, Array] = field(default_factory=dict)
    converged: bool = True

    @property
    def vector(self) -> Array:
        return np.array([self.coefficients.get(name, 0.0) for name in REGRESSORS])

    def centred(self, values: Array) -> Array:
        """The [people, terms, regressors], less the centres for those who spoke, in place."""
        for name, centre in self.centres.items():
            values[..., COLUMNS[name]] -= centre * values[..., COLUMNS["spoke"]]
        return values


class Link:
    """Some people's prior as a function of the coefficients, and the chain rule back to them.

    Args:
        base: Their prior without words.
        values: Their centred regressors.
        units: [terms]: the standard deviation of each weight among people.
        coefficients: In the order of `REGRESSORS`.
    """

    def __init__(self, base: Prior, values: Array, units: Array, coefficients: Array) -> None:
        self._values, self._units = values, units
        logs, shift, spread = (values @ (each * coefficients) for each in (_SIZE, _SHIFT, _SPREAD))
        self._shares = softmax(2 * logs, axis=1)
        overall = values[..., _SPOKE] @ coefficients[_SPOKE]
        self._size = np.sqrt(len(units) * self._shares) * np.exp(overall)
        spread = np.exp(spread)
        self.prior = Prior(
            self._size * (base.mean + units * shift),
            self._size * spread * base.deviation,
            spread * base.attention,
            (self._size * spread)[..., None] * base.loadings,
        )

    def scores(self, gradients: Gradients) -> Array:
        """[people, regressors]: the gradient of each person's log Z in the coefficients."""
        in_size = gradients.log_size(self.prior)
        in_spread = in_size - gradients.mean * self.prior.mean + gradients.log_attention
        total = in_size.sum(axis=1, keepdims=True)
        return (
            _SIZE * np.vecmat(in_size - total * self._shares, self._values)
            + _SPOKE * total * self._values[:, 0]
            + _SHIFT * np.vecmat(gradients.mean * self._size * self._units, self._values)
            + _SPREAD * np.vecmat(in_spread, self._values)
        )


class Fold(NamedTuple):
    """Part of one person's answers. The words `said` and the picks `known` predict `held_out`."""

    person: int
    said: Sequence[Choice]
    known: list[Choice]
    held_out: list[Choice]


class FoldBatch(NamedTuple):
    """A batch of folds. A fold's objective is log Z(known and held out) - log Z(known).

    Attributes:
        whole: The posterior from all of a fold's picks.
        known: That from the known picks alone, or None if there are none.
        base: The prior without words.
        values: The centred regressors of what was said.
        careful: [folds]: the probability that the fold's person is careful.
    """

    whole: Posterior
    known: Posterior | None
    base: Prior
    values: Array
    careful: Array

    def scores(self, units: Array, coefficients: Array) -> Array:
        """[folds, regressors]: the gradients of the objective, after one more sweep."""
        link = Link(self.base, self.values, units, coefficients)
        self.whole.sweep(link.prior)
        scores = link.scores(self.whole.gradients())
        if self.known:
            self.known.sweep(link.prior)
            scores -= link.scores(self.known.gradients())
        return scores * self.careful[:, None]


def folds_of(person: int, answers: Sequence[Choice], rng: random.Random) -> Iterator[Fold]:
    """Hold out each pick once, and never beside a reason that was given for its task.

    Such a reason would give the pick away. A statement is about no task, so it is always known.
    """
    picks = list(filter(is_picked, answers))
    groups = [[picks[n] for n in task] for task in by_task(picks)]
    explained = [group for group in groups if any(map(has_words, group))]
    unexplained = [choice for group in groups if not any(map(has_words, group)) for choice in group]
    others = [choice for choice in answers if not is_picked(choice)]
    rng.shuffle(explained)
    parts = [list(chain(*explained[start::_FOLDS])) for start in range(_FOLDS)]
    for number, held_out in enumerate([*parts, unexplained]):
        known = others + [c for other, part in enumerate(parts) if other != number for c in part]
        if held_out and any(map(has_words, known)):
            yield Fold(person, known, known, held_out)


def has_words(choice: Choice) -> bool:
    """Whether the answer is evidence in words: it has mentions, or wording that was read."""
    return has_mentions(choice) or type(choice) is Worded


def fixed_coefficients(settings: FitSettings) -> Array:
    """Those that the settings fix, and NaN for the others."""
    fixed = np.full(len(SHIPPED), np.nan)
    if settings.word_trust is not None:
        stated = ~np.isin(_FAMILIES, ["emphasis", "wording", "apart"])
        fixed[stated] = settings.word_trust * SHIPPED[stated]
    if settings.silence_trust is not None:
        fixed[_FAMILIES == "emphasis"] = 0
        fixed[COLUMNS["named"]] = -math.log(max(1 - settings.silence_trust, 1e-3))
    return fixed


def misfit_to_own_picks(own: Sequence[FoldBatch], units: Array) -> float:
    """How much worse picks fit their own reasons than no words, in nats, or else 0.

    A reason that fits its pick proves nothing, since it was given afterwards. But reasons that go
    against their picks are not to be believed, and that shows even with one pick from each person.
    """
    tried = SHIPPED * ~np.isin(_FAMILIES, ["pick", "wording"])  # They are made from the picks.
    # The slope half way is close to the rise over the whole way.
    for batch in [*own] * 3:
        batch.scores(units, tried / 2)
    return max(0.0, -sum(float((batch.scores(units, tried / 2) @ tried).sum()) for batch in own))


def learn_coefficients(
    batches: Sequence[FoldBatch], units: Array, fixed: Array, misfit: float
) -> tuple[Array, bool]:
    """The posterior mean of the coefficients, and whether the search for it converged.

    `fixed` is from `fixed_coefficients`, and `misfit` from `misfit_to_own_picks`.
    Each step takes the objective to second order, with the outer products of the folds' gradients
    as its information (Berndt, Hall, Hall and Hausman 1974), and goes to `posterior_mean`.
    """
    free = np.isnan(fixed)
    if not batches:
        prior_mean = posterior_mean(0 * SHIPPED, np.diag(0 * SHIPPED), misfit)
        return np.where(free, prior_mean, fixed), True
    # The second order is exact where it is taken, so useless words show best from 0.
    start = np.nan_to_num(fixed)
    for batch in batches:
        for _ in range(2):
            batch.scores(units, start)

    def steps_at(at: Parameters) -> dict[str, Step]:
        here = at["coefficients"]
        scores = free * np.concatenate([batch.scores(units, here) for batch in batches])
        information = scores.T @ scores
        natural_mean = scores.sum(axis=0) + information @ here
        change = free * (posterior_mean(natural_mean, information, misfit) - here)
        gradient = information @ change + change / _OWN_DEVIATION**2
        return {"coefficients": Step(gradient, change.clip(-0.5, 0.5))}

    found, converged = maximize({"coefficients": start}, steps_at)
    return found["coefficients"], converged


def posterior_mean(natural_mean: Array, information: Array, misfit: float) -> Array:
    """That of the coefficients b, if the log-likelihood is h·b - bᵀ I b / 2.

    It is averaged over which families are useless. `misfit` adds to the log-odds that all are.
    With the others' prior N(m, C), and r = h - I m, the mean is m + (1 + C I)⁻¹ C r, and the log
    evidence is h·m - (mᵀ I m - rᵀ (1 + C I)⁻¹ C r + log det(1 + C I)) / 2.
    """
    names, family = np.unique(_FAMILIES, return_inverse=True)
    useful = np.array(list(product((0, 1), repeat=len(names))))
    masks = useful[:, family]
    covariance = _FACTOR_DEVIATION**2 * np.outer(SHIPPED, SHIPPED) * (family[:, None] == family)
    covariance += _OWN_DEVIATION**2 * np.eye(len(SHIPPED))
    means, covariances = masks * SHIPPED, masks[:, None] * masks[..., None] * covariance
    residuals = natural_mean - means @ information
    systems = np.eye(len(SHIPPED)) + covariances @ information
    moves = np.matvec(np.linalg.solve(systems, covariances), residuals)
    evidence = np.vecdot(means, natural_mean + residuals) + np.vecdot(residuals, moves)
    evidence = (evidence - np.linalg.slogdet(systems)[1]) / 2
    prior = np.log(np.where(useful, 1 - _USELESS, _USELESS)).sum(axis=1)
    prior -= misfit * useful.any(axis=1)
    return softmax(evidence + prior) @ (means + moves)
