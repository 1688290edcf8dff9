"""Expectation propagation (Minka 2001) over the contests of a batch of people.

A pair has one logistic site. A larger contest has the winner's noisy reward as an auxiliary
variable, as in Riihimäki et al. (2013): the winner's noise has a Gumbel density, and each rival's
must fall short. So every site is one-dimensional, and the cost is linear in the options.

That noise is skewed, and moment matching then understates the softmax's curvature, which makes
tastes look more varied than they are. Laplace's method is exact there if the weights are known, so
the noise's site is a blend of the two.
"""

from typing import NamedTuple

import numpy as np

from pragpref.rewards.arrays import Array, Flags, Indices
from pragpref.rewards.bayes.contests import Contests
from pragpref.rewards.bayes.gaussian import Covariance, Normal, Prior, Sites, moderation
from pragpref.rewards.bayes.likelihood import (
    GUMBEL,
    LOGISTIC,
    TIE_VARIANCE,
    expected_cdf,
    expected_density,
)

TOLERANCE = 0.01
MAX_SWEEPS = 200
_FIRST_STEP = 0.9
_GUMBEL_MEAN, _GUMBEL_VARIANCE = np.euler_gamma, np.pi**2 / 6
# The variance of the margins at which the blend is even. This leaves simulated tastes unbiased.
_KNOWN_VARIANCE = 0.7
_TINY = 1e-9


class _Solution(NamedTuple):
    """The prior times the sites, in the coordinates of `Posterior.basis`."""

    mean: Array
    covariance: Array
    precision: Array  # of the sites alone
    shift: Array
    retained: Array  # the derivative of the mean in the prior's mean
    centred: Array  # each site's direction


class Posterior:
    """The weights of a batch of people, as a Gaussian each.

    The work is done in the smaller of two spaces: that of the weights, or that of a person's rows.

    Attributes:
        basis: [people or 1, size, terms]: takes weights to that space.
        prior: What the latest solution was under.
        scale_information: What the latest sweep's picks say of the log of all weights' scale.
    """

    basis: Array
    prior: Prior
    solution: _Solution

    def __init__(self, contests: Contests) -> None:
        self.contests = contests
        people, count, slots, terms = contests.rows.shape
        if count * slots >= terms:
            self.basis, self._rows = np.eye(terms)[None], contests.rows
        else:
            self.basis = contests.rows.reshape(people, -1, terms)
            own = np.eye(count * slots).reshape(count, slots, -1)
            self._rows = own * contests.rivals[..., None]
        self._sites = Sites(*np.zeros((2, people, count, slots)))
        if slots > 1:
            self._sites.precision[..., 0] = 1 / _GUMBEL_VARIANCE
            self._sites.shift[..., 0] = _GUMBEL_MEAN / _GUMBEL_VARIANCE
        self._step, self._moved = np.full(people, _FIRST_STEP), np.zeros(self._rows.shape[::3])
        self._last = self._moved.copy()
        self.scale_information = 0.0

    def solve(self, prior: Prior) -> None:
        """Combine the sites, as they stand, with this prior."""
        self._project(prior)
        self.solution = self._solve(slice(None))

    def sweep(self, prior: Prior, shared: Covariance, times: int) -> None:
        """Refit every site, allowing for `shared`, the uncertainty of the prior's mean."""
        self._project(prior)
        uncertainty = shared.times(self.basis) @ self.basis.mT
        for _ in range(times):
            self.solution = solved = self._solve(slice(None))
            widened = solved.covariance + solved.retained @ uncertainty @ solved.retained.mT
            self._track(slice(None), solved.mean)
            cavity, curvature = self._refit(slice(None), solved._replace(covariance=widened))
        lead = cavity.mean
        if lead.shape[2] > 1:
            total = curvature.sum(axis=2, keepdims=True) + _TINY
            lead = lead - (curvature * lead).sum(axis=2, keepdims=True) / total
        self.scale_information = (curvature * (lead * moderation(cavity.variance) ** 2) ** 2).sum()

    def settle(self, prior: Prior) -> Indices:
        """Sweep until the weights stand still. Returns the positions of those whose never did.

        Each person stops on their own, so the result does not depend on who else is in the batch.
        """
        self._project(prior)
        active = np.arange(len(self._step))
        self._step[:], self._moved[:] = _FIRST_STEP, 0
        for number in range(MAX_SWEEPS):
            solved = self._solve(active)
            moving = self._track(active, solved.mean) | (number == 0)
            if number == 0:
                self.solution, self._moved[:] = solved, 0
            for whole, part in zip(self.solution, solved, strict=True):
                whole[active] = part
            if not moving.all():
                active, solved = active[moving], _Solution(*(part[moving] for part in solved))
            if not len(active):
                break
            self._refit(active, solved)
        return active

    @property
    def gradient(self) -> Array:
        """[people, terms]: of the log marginal likelihood, in the prior's mean."""
        solved = self.solution
        residual = solved.shift[:, None] - solved.mean[:, None] @ solved.precision
        return (residual @ self.basis)[:, 0]

    @property
    def curvature(self) -> Array:
        """[people, size, size]: minus the second derivative, in the basis's coordinates."""
        return self.solution.precision @ self.solution.retained

    @property
    def mean(self) -> Array:
        """[people, terms]."""
        return self.prior.mean + self.prior.covariance.apply(self.gradient)

    def marginals(self) -> Normal:
        """Each weight on its own, as [people, terms]."""
        explained = (self.curvature @ self.cross * self.cross).sum(axis=1)
        variances = self.prior.covariance.variances
        return Normal(self.mean, np.maximum(variances - explained, _TINY * variances))

    def margins(self, rows: Array) -> Normal:
        """The products of each person's weights with their [people, rows, terms]."""
        reach = rows @ self.cross.mT
        variance = (self.prior.covariance.times(rows) * rows).sum(axis=2)
        variance -= (reach @ self.curvature * reach).sum(axis=2)
        return Normal((rows @ self.mean[..., None])[..., 0], variance.clip(min=0))

    def _project(self, prior: Prior) -> None:
        self.prior = prior
        self.cross = prior.covariance.times(self.basis)
        self.kernel = np.broadcast_to(
            self.cross @ self.basis.mT, (*self._moved.shape, self.basis.shape[1])
        )
        self._start = (self.basis @ prior.mean[..., None])[..., 0]

    def _solve(self, who: Indices | slice) -> _Solution:
        rows, kernel = self._rows[who], self.kernel[who]
        precision, shift = (each[who] for each in self._sites)
        if rows.shape[2] > 1:  # Integrating the auxiliary variable out centres the rows.
            rows = rows - (precision / precision.sum(axis=2, keepdims=True))[:, :, None] @ rows
        people, size = len(rows), rows.shape[3]
        rows = rows.reshape(people, -1, size)
        total = (rows * precision.reshape(people, -1, 1)).mT @ rows
        pull = (shift.reshape(people, 1, -1) @ rows)[:, 0]
        retained = np.linalg.inv(np.eye(size) + kernel @ total)
        covariance = retained @ kernel
        mean = retained @ self._start[who][..., None] + covariance @ pull[..., None]
        return _Solution(mean[..., 0], covariance, total, pull, retained, rows)

    def _track(self, who: Indices | slice, mean: Array) -> Flags:
        """Adapt each person's damping, and say who is still moving."""
        deviation = np.sqrt(self.kernel.diagonal(axis1=1, axis2=2)[who] + _TINY)
        moved, step = (mean - self._last[who]) / deviation, self._step[who]
        moving = abs(moved).max(axis=1) > TOLERANCE * step
        # Sites are refitted all at once, so similar ones can overshoot together.
        overshot = (moved * self._moved[who]).sum(axis=1) < 0
        self._step[who] = np.minimum(step * np.where(overshot, 0.75, 1.1), _FIRST_STEP)
        self._last[who], self._moved[who] = mean, moved
        return moving

    def _refit(self, who: Indices | slice, solved: _Solution) -> tuple[Normal, Array]:
        """Match each site's moments. Returns the cavities, and the likelihood's curvature there."""
        precision, shift = (each[who] for each in self._sites)
        rows, rivals = solved.centred, self.contests.rivals[who]
        mean = (rows @ solved.mean[..., None]).reshape(shift.shape)
        variance = np.einsum("prs,prs->pr", rows @ solved.covariance, rows).reshape(shift.shape)
        auxiliary = shift.shape[2] > 1
        if auxiliary:
            total = precision.sum(axis=2, keepdims=True)
            mean = mean + shift.sum(axis=2, keepdims=True) / total
            unknown = (precision * variance).sum(axis=2, keepdims=True) / total
            share = unknown / (unknown + _KNOWN_VARIANCE)
            rate = np.exp((variance[..., 0] / 2 - mean[..., 0]).clip(-6, 2))
            laplace = Sites(rate, rate - 1 + rate * mean[..., 0])
            variance = variance + share / total
        rest = (1 - precision * variance).clip(min=_TINY)
        cavity = Normal((mean - shift * variance) / rest, variance.clip(min=0) / rest)

        _, slope, curvature = expected_cdf(GUMBEL if auxiliary else LOGISTIC, cavity)
        slope, curvature = slope * rivals, curvature.clip(min=0) * rivals
        if auxiliary:
            winner = Normal(cavity.mean[..., 0], cavity.variance[..., 0])
            slope[..., 0], own = expected_density(GUMBEL, winner)
            curvature[..., 0] = np.maximum(own, 1 / (winner.variance + 50))
        rest = (1 - curvature * cavity.variance).clip(min=_TINY)
        new = Sites(curvature / rest, (slope + curvature * cavity.mean) / rest)
        if auxiliary:
            for part, other in zip(new, laplace, strict=True):
                part[..., 0] = other + share[..., 0] * (part[..., 0] - other)
        tied = self.contests.tied[who]
        if tied.any():
            sides = rivals[tied] | (np.arange(shift.shape[2]) == 0)
            new.precision[tied], new.shift[tied] = sides * (1 + auxiliary) / TIE_VARIANCE, 0
        if auxiliary:  # Padding keeps its first site, as it has no cavity.
            empty = ~rivals.any(axis=2)
            new.precision[empty], new.shift[empty], curvature[empty] = precision[empty], 0, 0
        step = self._step[who][:, None, None]
        self._sites.precision[who] = precision + step * (new.precision - precision)
        self._sites.shift[who] = shift + step * (new.shift - shift)
        return cavity, curvature
