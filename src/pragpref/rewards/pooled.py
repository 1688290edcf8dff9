"""One logit for everyone, by maximum likelihood: the baseline that analysts know."""

from typing import NamedTuple

import numpy as np

from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.optimize import conjugate_gradients
from pragpref.rewards.comparisons import Comparisons
from pragpref.rewards.design import Design
from pragpref.rewards.people import People

# Too faint to show in an estimate. It settles what choices cannot, such as a category's mean.
_RIDGE = 1e-6
_MAX_STEPS, _MAX_LOG_ODDS = 100, 500


class Logit:
    """The conditional logit of some choice sets, fitted by Newton's method.

    Args:
        sets: The choice sets.
        rows: [options, terms], and last the row of any "none".
        counts: [sets]: how much each set counts.
        start: The weights to search from. By default, zeros.
        tolerance: The search ends when a step promises less than this many nats.

    Attributes:
        weights: [terms]: those of greatest likelihood.
        log_likelihoods: [sets]: under them.
    """

    def __init__(
        self,
        sets: Comparisons,
        rows: Array,
        counts: Array | None = None,
        start: Array | None = None,
        tolerance: float = 1e-8,
    ) -> None:
        self._differences = sets.differences(rows)
        self._starts, self._set_of = sets.starts, sets.set_of
        self._counts = np.ones(len(self._starts)) if counts is None else counts
        reached = self._move_to(np.zeros(rows.shape[1]) if start is None else start)
        squares = np.square(self._differences)
        for _ in range(_MAX_STEPS):
            weights, before = self.weights, reached
            gradient = self._expected @ self._differences - _RIDGE * weights
            diagonal = self._expected @ squares + _RIDGE
            # Unlike a solve, this never forms the information, which is large with many terms.
            step = conjugate_gradients(self.information_times, gradient, diagonal)
            if gradient @ step < tolerance:
                break
            while (reached := self._move_to(weights + step)) < before:
                step /= 2

    def information_times(self, vectors: Array) -> Array:
        """[..., terms] times the sum over sets of their rows' covariance under the chances."""
        moves = vectors @ self._differences.T
        moves -= np.add.reduceat(self._chances * moves, self._starts, axis=-1)[..., self._set_of]
        return (self._expected * moves) @ self._differences + _RIDGE * vectors

    def _move_to(self, weights: Array) -> float:
        """Take these weights, and give their penalised log-likelihood."""
        odds = np.exp(np.minimum(-self._differences @ weights, _MAX_LOG_ODDS))
        totals = 1 + np.bincount(self._set_of, odds)
        self.weights, self.log_likelihoods = weights, -np.log(totals)
        self._chances = odds / totals[self._set_of]  # those of each pair's loser
        self._expected = self._chances * self._counts[self._set_of]
        return float(self._counts @ self.log_likelihoods - _RIDGE * weights @ weights / 2)


class PooledLogit(NamedTuple):
    """Coefficients on a design's rows, the log-likelihood that they reach, and their covariance."""

    coefficients: Array
    log_likelihood: float
    covariance: Array | None


def pooled_logit(
    people: People, design: Design, weights: Array | None = None, errors: bool = False
) -> PooledLogit:
    """Fit picks, rankings and best-worst answers. Ties, reasons and known signs are ignored.

    Args:
        people: Each person's checked answers.
        design: From `Design.measured`, or a `bayes` model's `encoding`.
        weights: How much each person counts. By default, once.
        errors: Whether to give the covariance too: the inverse of the information.
    """
    sets, scale = Comparisons.of(people, design.none), np.array(design.scale)
    counts = (np.ones(len(people)) if weights is None else weights)[sets.person[sets.starts]]
    fitted, covariance = Logit(sets, design.offered(sets.options) / scale, counts), None
    if errors:
        information = fitted.information_times(np.eye(len(scale)))
        covariance = np.linalg.inv(information) / np.outer(scale, scale)
    return PooledLogit(fitted.weights / scale, float(counts @ fitted.log_likelihoods), covariance)
