"""One logit for everyone, by maximum likelihood: the baseline that analysts know."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from pragpref.core.choice import Choice
from pragpref.rewards.arrays import Array
from pragpref.rewards.choice_sets import ChoiceSets, batches, gather
from pragpref.rewards.design import Design
from pragpref.rewards.terms import Terms

# Too faint to show in an estimate. It settles what choices cannot, such as a category's mean.
_RIDGE = 1e-6


class PooledLogit(NamedTuple):
    """Coefficients on a design's rows, the log-likelihood that they reach, and their covariance."""

    coefficients: Array
    log_likelihood: float
    covariance: Array | None = None

    def probabilities(self, alternatives: Array) -> Array:
        """The chance of each of [..., alternatives, terms], such as `Design.offered` gives."""
        return softmax(alternatives @ self.coefficients, axis=-1)


def pooled_logit(
    choices: Sequence[Choice], design: Design, weighted: bool = False, errors: bool = False
) -> PooledLogit:
    """Fit picks, rankings and best-worst answers. Ties, reasons and known signs are ignored.

    Args:
        choices: Checked answers.
        design: From `Design.measured`, or a `bayes` model's `encoding`.
        weighted: Whether each choice counts by its survey weight.
        errors: Whether to give the covariance too: the inverse of the information.
    """
    alone, terms = [[choice] for choice in choices], Terms(design)
    weights = np.array([c.weight if weighted and c.weight is not None else 1.0 for c in choices])
    parts = [
        (gather([alone[n] for n in batch], terms), weights[batch, None])
        for batch in batches(alone, design)
    ]

    def loss(coefficients: Array) -> tuple[float, Array]:
        value, gradient = _RIDGE * coefficients @ coefficients / 2, _RIDGE * coefficients
        for (rows, losers, *_), counts in parts:
            logits = np.where(losers, -rows @ coefficients, -np.inf)
            losses = np.logaddexp(0, np.logaddexp.reduce(logits, axis=2))
            value += (counts * losses).sum()
            gradient -= np.tensordot(
                counts[..., None] * np.exp(logits - losses[..., None]), rows, 3
            )
        return float(value), gradient

    start, options = np.zeros(len(design.terms)), {"ftol": 1e-13, "maxiter": 500, "maxcor": 30}
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options=options)
    covariance = None
    if errors:
        information = sum(_information(*part, fitted.x) for part in parts)
        covariance = np.linalg.inv(information + _RIDGE * np.eye(len(start)))
        covariance = terms.coefficients(terms.coefficients(covariance).T)
    log_likelihood = _RIDGE * fitted.x @ fitted.x / 2 - fitted.fun
    return PooledLogit(terms.coefficients(fitted.x), log_likelihood, covariance)


def _information(sets: ChoiceSets, counts: Array, coefficients: Array) -> Array:
    """The sum over choice sets of their rows' covariance, under the alternatives' chances."""
    rows = sets.rows
    logits = np.where(sets.losers, -rows @ coefficients, -np.inf)
    chances = np.exp(logits - np.logaddexp(0, np.logaddexp.reduce(logits, axis=2))[..., None])
    weighted, means = chances[..., None] * rows, np.einsum("pcs,pcst->pct", chances, rows)
    squares = np.tensordot(counts[..., None, None] * weighted, rows, ((0, 1, 2), (0, 1, 2)))
    return squares - np.tensordot(counts[..., None] * means, means, ((0, 1), (0, 1)))
