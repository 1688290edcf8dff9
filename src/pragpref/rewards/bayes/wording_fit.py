"""Learning what wording means, by ridge regression on what each person's picks say.

A person's own reasons are read with a map that was fitted without them.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from pragpref.core.choice import Choice
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.contests import batches, gather
from pragpref.rewards.bayes.learner import Learner
from pragpref.rewards.bayes.population import derivatives
from pragpref.rewards.bayes.posterior import Posterior
from pragpref.rewards.bayes.wording import Sentences, Wording, worded
from pragpref.rewards.learner import ReasonVectors
from pragpref.rewards.people import People

MIN_PEOPLE = 10
_FOLDS = 10
# The prior variances of a parameter that are tried, relative to that of a weight.
_VARIANCES = (0.01, 0.05, 0.25)
# In standard errors: how well the map must predict people whom it has not seen, to be kept.
_MIN_SCORE = 2.0


def learn_wording(
    learner: Learner, people: People, vectors: ReasonVectors
) -> tuple[Wording, list[list[Choice]]] | None:
    """The map, and these people with their shifts. None if it predicts nothing.

    Args:
        learner: With its population.
        people: Those who gave both picks and reasons that have vectors.
        vectors: Those vectors.
    """
    design = learner.design
    columns = [each for each in learner.population.covariance.columns if each < design.width]
    if len(people) < MIN_PEOPLE or not columns:
        return None
    spoken = [[c for c in own if vectors.reasons.get(c.reason or "")] for own in people]
    sentences = Sentences([c.reason or "" for own in spoken for c in own], vectors, columns)
    counts = np.array(list(map(len, spoken)))
    problem = _Regression(sentences, counts, *_pick_derivatives(learner, people, columns))
    fold_of = np.arange(len(people)) % _FOLDS

    best: tuple[float, float, Array, Array] | None = None
    fits = np.zeros((_FOLDS, sentences.size))
    for variance in np.array(_VARIANCES) * learner.population.scale**2:
        fits = np.array([problem.solve(fold_of != n, variance, fits[n]) for n in range(_FOLDS)])
        shifts = np.zeros((counts.sum(), len(columns)))
        for fold, fit in enumerate(fits):
            held = np.repeat(fold_of == fold, counts)
            shifts[held] = (sentences.shifts(fit) - problem.offset(fit))[held]
        score, factor = problem.judge(shifts)
        if best and score < best[0]:
            break
        best = score, factor, fits.mean(axis=0), shifts
    if best is None or best[0] < _MIN_SCORE:
        return None
    _, factor, parameters, shifts = best
    parameters = (factor * parameters).round(5)
    found = dict(zip((id(c) for own in spoken for c in own), factor * shifts, strict=True))
    return Wording(vectors.encoder, columns, parameters, problem.offset(parameters)), [
        [worded(c, found[id(c)]) if id(c) in found else c for c in own] for own in people
    ]


def _pick_derivatives(
    learner: Learner, people: People, columns: Sequence[int]
) -> tuple[Array, Array]:
    """Each person's gradient and curvature in these columns of their prior mean."""
    order, posteriors = [], []
    for batch in batches(people, learner.design):
        own = [people[person] for person in batch]
        order += batch
        posteriors.append(Posterior(gather(own, learner.design)))
        posteriors[-1].settle(learner.prior(own))
    gradient, curvature = derivatives(posteriors)
    back, count = np.argsort(order), len(columns)  # The encoding's columns lead the block.
    return gradient[back][:, columns], curvature.block[back, :count, :count]


class _Regression:
    """The picks' log-likelihood, to second order in each person's mean shift."""

    def __init__(
        self, sentences: Sentences, counts: Array, gradient: Array, curvature: Array
    ) -> None:
        self._sentences, self._gradient, self._curvature = sentences, gradient, curvature
        total = int(counts.sum())
        shares = np.repeat(1 / counts, counts.astype(int))
        self._mean = csr_array((shares, np.arange(total), np.r_[0, counts.cumsum()]))

    def offset(self, parameters: Array) -> Array:
        return (self._mean @ self._sentences.shifts(parameters)).mean(axis=0)

    def solve(self, kept: Array, variance: float, start: Array) -> Array:
        """The parameters that the `kept` people support."""

        def back(by_person: Array) -> Array:
            by_person = by_person * kept[:, None]
            return self._sentences.transposed(self._mean.T @ (by_person - by_person.mean(axis=0)))

        def product(parameters: Array) -> Array:
            shifts = self._mean @ self._sentences.shifts(parameters)
            return back(self._response(shifts - shifts.mean(axis=0))) + parameters / variance

        system = LinearOperator((len(start),) * 2, product, dtype=float)
        return cg(system, back(self._gradient), start, rtol=0.02, maxiter=50)[0]

    def judge(self, shifts: Array) -> tuple[float, float]:
        """How well these shifts fit the picks, in standard errors, and the best factor on them."""
        shifts = self._mean @ shifts
        slope = (self._gradient * shifts).sum()
        information = (self._response(shifts) * shifts).sum() + 1e-12
        return slope / information**0.5, slope / information

    def _response(self, shifts: Array) -> Array:
        return (self._curvature @ shifts[..., None])[..., 0]
