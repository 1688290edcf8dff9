"""Learning what wording means, by ridge regression on what each person's picks say.

A person's own reasons are read with a map that was fitted without them.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, cg

from pragpref.core.choice import Choice
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.model import Model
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
    model: Model, people: People, sample: People, vectors: ReasonVectors
) -> tuple[Wording | None, People]:
    """The map, from those in `sample` with reasons, and all the `people` with their shifts.

    The map is None, and the people are as they were, if it predicts nothing.
    """
    training = [own for own in sample if any(vectors.reasons.get(c.reason or "") for c in own)]
    terms = model.terms
    columns = np.flatnonzero((terms.correlated & ~terms.is_step)[: terms.design.width]).tolist()
    enough = len(training) >= MIN_PEOPLE and columns
    if not (found := _cross_fit(model, training, vectors, columns) if enough else None):
        return None, people
    wording, held_out = found
    people = [[held_out.get(id(choice), choice) for choice in own] for own in people]
    return wording, [wording.attach(own, vectors) for own in people]


def _cross_fit(
    model: Model, people: People, vectors: ReasonVectors, columns: list[int]
) -> tuple[Wording, dict[int, Choice]] | None:
    """The map, and by each answer's `id`, a copy with the shift that other people's map gives."""
    spoken = [[c for c in own if vectors.reasons.get(c.reason or "")] for own in people]
    sentences = Sentences([c.reason or "" for own in spoken for c in own], vectors, columns)
    counts = np.array(list(map(len, spoken)))
    problem = _Ridge(sentences, counts, *_pick_derivatives(model, people, columns))
    fold_of = np.arange(len(people)) % _FOLDS

    best: tuple[float, float, Array, Array] | None = None
    fits = np.zeros((_FOLDS, sentences.size))
    for variance in np.array(_VARIANCES) * model.population.scale**2:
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
    pairs = zip((c for own in spoken for c in own), factor * shifts, strict=True)
    wording = Wording(vectors.encoder, columns, parameters, problem.offset(parameters))
    return wording, {id(choice): worded(choice, shift) for choice, shift in pairs}


def _pick_derivatives(model: Model, people: People, columns: list[int]) -> tuple[Array, Array]:
    """The slope of each person's log Z in these columns of their prior mean, and its curvature."""
    gradient, curvature = (
        np.zeros((len(people), len(columns))),
        np.zeros((len(people), *[len(columns)] * 2)),
    )
    chosen = np.equal.outer(range(model.terms.count), columns).astype(float)
    for batch, posterior, _ in model.posteriors(people, words=False):
        careful = 1 - model.careless(posterior)[:, None]
        gradient[batch] = careful * posterior.gradients().mean[:, columns]
        curvature[batch] = careful[..., None] * posterior.information_times(chosen)[:, columns]
    return gradient, curvature


class _Ridge:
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
