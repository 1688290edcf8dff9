"""A normal posterior for each of a batch of people, by expectation propagation (EP; Minka 2001).

EP puts a Gaussian site in the place of each factor that is not Gaussian. It takes one site out,
which leaves the cavity, and refits it so that cavity times site has the mean and variance of
cavity times factor. Every site here is in one dimension:

- The prior of each weight's own part, as in `prior.py`.
- A pair's logistic function of its margin.
- In a larger set, the winner's Gumbel noise e is an auxiliary variable (Riihimäki et al. 2013).
  It has one site for its density, and one for each loser's noise to be below e plus its margin.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pragpref.rewards.arrays import Array, Flags, Indices
from pragpref.rewards.bayes.likelihood import GUMBEL, LOGISTIC, expected_cdf, expected_density
from pragpref.rewards.bayes.prior import Gradients, Normal, Prior, Sites, Tilted
from pragpref.rewards.choice_sets import ChoiceSets
from pragpref.rewards.samples import standard_normals

MAX_SWEEPS = 200
# A tie reads the margin as zero, as firmly as half a win each way would.
TIE_VARIANCE = 4.0
_TOLERANCE = 0.01  # in prior standard deviations
_MAX_STEP_SIZE = 0.9
_GUMBEL_MEAN, _GUMBEL_VARIANCE = np.euler_gamma, np.pi**2 / 6
# The variance of the margins at which e's site is half Laplace's. See `_matched`.
_KNOWN_VARIANCE = 0.7
_EVIDENCE_DRAWS = 32
_TINY = 1e-9

Who = Indices | slice


class _Gaussian(NamedTuple):
    """The product of all the sites. With B the basis, it is kept for u = B w."""

    own: Normal  # the approximation to the prior of the own parts, as [people, terms]
    prior_mean: Array  # u0
    kernel: Array  # K, the prior's covariance
    rows: Array  # each site's direction, centred within its set
    precision: Array  # P, the sum of the sets' sites
    natural_mean: Array  # b
    mean: Array  # (I + K P)⁻¹ (u0 + K b)
    covariance: Array  # (I + K P)⁻¹ K
    curvature: Array  # P (I + K P)⁻¹: minus the second derivative of log Z in u0
    slope: Array  # Bᵀ (b - P mean): the derivative of log Z in the prior mean of w
    diagonal: Array  # that of Bᵀ curvature B

    @property
    def messages(self) -> Sites:
        """What everything but its prior says of each own part: its cavity."""
        return _site(self.slope, self.diagonal, self.own)


class Posterior:
    """The weights of a batch of people. Z is a person's marginal likelihood.

    The work is done in the smaller of two spaces: that of the weights, or that of a person's rows.
    Call `sweep` or `run_ep` before anything else.
    """

    prior: Prior
    _fit: _Gaussian

    def __init__(self, sets: ChoiceSets) -> None:
        self.sets = sets
        people, count, slots, terms = sets.rows.shape
        self._basis: Array | None = None  # B, as [people, size, terms]. None is the identity.
        self._rows = sets.rows
        if count * slots < terms:
            self._basis = sets.rows.reshape(people, -1, terms)
            self._rows = np.eye(count * slots).reshape(count, slots, -1) * sets.losers[..., None]
        self._sites = Sites(*np.zeros((2, people, count, slots)))
        if slots > 1:
            self._sites.precision[..., 0] = 1 / _GUMBEL_VARIANCE
            self._sites.natural_mean[..., 0] = _GUMBEL_MEAN / _GUMBEL_VARIANCE
        self._messages = Sites(*np.zeros((2, people, terms)))
        self._step_size = np.full(people, _MAX_STEP_SIZE)
        self._last_mean, self._last_move = np.zeros((2, people, self._rows.shape[3]))

    def sweep(self, prior: Prior) -> None:
        """Refit every site once. That is enough to follow a prior that changes slowly."""
        self.prior, everyone = prior, slice(None)
        # A prior that swings looks like overshooting, but a few sites need little damping, and
        # stale ones would mislead the gradients.
        least = _MAX_STEP_SIZE / np.sqrt(self.sets.losers.sum(axis=(1, 2)).clip(min=1))
        self._step_size = np.maximum(self._step_size, least)
        self._fit = self._combine(everyone)
        self._refit(everyone, self._fit)

    def run_ep(self, prior: Prior) -> Flags:
        """Sweep until the weights stand still, and say whose did.

        Each person stops on their own, so the result does not depend on who else is in the batch.
        """
        self.prior, self._step_size[:] = prior, _MAX_STEP_SIZE
        active = np.arange(len(self._step_size))
        for number in range(MAX_SWEEPS):
            moving = self._refit(active, self._combine(active))
            if number and not len(active := active[moving]):
                break
        self._fit = self._combine(slice(None))
        return ~np.isin(np.arange(len(self._step_size)), active)

    @property
    def mean(self) -> Array:
        """[people, terms]: the prior's mean, plus its covariance times the slope of log Z."""
        own, slope, loadings = self._fit.own, self._fit.slope, self.prior.loadings
        return own.mean + own.variance * slope + np.matvec(loadings, np.vecmat(slope, loadings))

    @property
    def slope(self) -> Array:
        """[people, terms]: g, the derivative of log Z in a shift of all of the prior."""
        return self._fit.slope

    @property
    def information(self) -> Array:
        """[people, terms]: the diagonal of H, which is minus the derivative of g."""
        return self._fit.diagonal

    def information_times(self, columns: Array) -> Array:
        """H times [people, terms, columns], or times the same [terms, columns] for everyone."""
        if self._basis is None:
            return self._fit.curvature @ columns
        return self._basis.mT @ (self._fit.curvature @ (self._basis @ columns))

    def gradients(self) -> Gradients:
        """Those of log Z. With slope g, that in the loadings is (g gᵀ - H) L."""
        slope, loadings = self._fit.slope, self.prior.loadings
        outer = slope[..., None] * (slope[:, None] @ loadings)
        own = Tilted(self.prior, self._fit.messages).gradients()
        return Gradients(*own, outer - self.information_times(loadings))

    def scale_information(self) -> Array:
        """[people]: the Fisher information in the log of a factor on all the weights."""
        precision = self._sites.precision
        (mean, variance), _ = self._cavities(slice(None), self._fit)
        curvature = precision / (1 + precision * variance)
        if mean.shape[2] > 1:
            mean = mean - np.average(mean, 2, curvature + _TINY, keepdims=True)
        # Once doubt about a margin outweighs the noise, scaling both changes little.
        return (curvature * (mean / (1 + np.pi / 8 * variance)) ** 2).sum(axis=(1, 2))

    def log_evidence(self) -> Array:
        """[people]: log Z, as the integral of the sites, times E[factors / sites] under them.

        That expectation is in closed form for the prior, and by sampling for the choice sets.
        """
        fit, (_, losers, tied, _) = self._fit, self.sets
        people, size = fit.mean.shape
        total = np.vecdot(fit.natural_mean, fit.mean + fit.prior_mean)
        total -= np.vecdot(fit.prior_mean, np.matvec(fit.precision, fit.mean))
        total -= np.linalg.slogdet(np.eye(size) + fit.kernel @ fit.precision)[1]
        own = Tilted(self.prior, fit.messages).log_evidence() - fit.messages.log_average(fit.own)

        normals = standard_normals(_EVIDENCE_DRAWS, size, 0)
        draws = fit.mean[..., None] + _cholesky(fit.covariance) @ normals.T
        # These are the largest arrays of a fit, and sampling is far rougher than single precision.
        rows = self._rows.astype(np.float32).reshape(people, -1, size)
        margins = (rows @ draws.astype(np.float32)).reshape(*losers.shape, -1)
        exact = -np.log1p(np.vecmat(losers, np.exp(-margins.clip(min=-50))))
        exact[tied] = -np.square(margins[tied]).sum(axis=1) / (2 * TIE_VARIANCE)
        sites = ((fit.natural_mean[..., None] - fit.precision @ draws / 2) * draws).sum(axis=1)
        ratios = np.logaddexp.reduce(exact.sum(axis=1) - sites, axis=1) - np.log(_EVIDENCE_DRAWS)
        return total / 2 + own.sum(axis=1) + ratios

    def sample(self, normals: Array) -> Iterator[Array]:
        """Each person's [draws, terms], from standard normal [draws, terms + factors].

        In the space of rows, a centred draw x of the prior, whose covariance is Σ, becomes
        x - Σ Bᵀ S (R (R + I)ᵀ)⁻¹ Sᵀ B x, where S Sᵀ = P and R Rᵀ = I + Sᵀ K S (Andrews 1968).
        """
        fit, basis, loadings = self._fit, self._basis, self.prior.loadings
        terms, identity = loadings.shape[1], np.eye(fit.mean.shape[1])
        if basis is None:
            for mean, root in zip(self.mean, _cholesky(fit.covariance), strict=True):
                yield mean + normals[:, :terms] @ root.T
            return
        root = _cholesky(fit.precision)
        inner = np.linalg.cholesky(identity + root.mT @ fit.kernel @ root)
        gain = root @ np.linalg.solve(inner @ (inner + identity).mT, root.mT)
        cross = basis * fit.own.variance[:, None] + basis @ loadings @ loadings.mT
        for person, (mean, variance) in enumerate(zip(self.mean, fit.own.variance, strict=True)):
            draws = normals[:, :terms] * np.sqrt(variance) + normals[:, terms:] @ loadings[person].T
            yield mean + draws - draws @ basis[person].T @ (gain[person] @ cross[person])

    def _combine(self, who: Who) -> _Gaussian:
        """The product of these people's sites, with that of the prior refitted first."""
        prior = Prior(*(each[who] for each in self.prior))
        own = Tilted(prior, Sites(*(each[who] for each in self._messages))).matched_normal()
        basis, rows = None if self._basis is None else self._basis[who], self._rows[who]
        if basis is None:
            start, factors = own.mean, prior.loadings
            kernel = np.eye(start.shape[1]) * own.variance[:, None]
        else:
            start, factors = np.matvec(basis, own.mean), basis @ prior.loadings
            kernel = (basis * own.variance[:, None]) @ basis.mT
        kernel += factors @ factors.mT.copy()

        precision, natural_mean = (each[who] for each in self._sites)
        if rows.shape[2] > 1:  # Integrating e out centres the rows of its set.
            rows = rows - (precision / _by_set(precision))[:, :, None] @ rows
        people, size = len(rows), rows.shape[3]
        rows = rows.reshape(people, -1, size)
        p = (rows * precision.reshape(people, -1, 1)).mT @ rows
        b = np.vecmat(natural_mean.reshape(people, -1), rows)

        inverse = np.linalg.inv(np.eye(size) + kernel @ p)
        covariance, curvature = inverse @ kernel, p @ inverse
        mean = np.matvec(inverse, start) + np.matvec(covariance, b)
        slope, diagonal = b - np.matvec(p, mean), curvature.diagonal(axis1=1, axis2=2)
        if basis is not None:
            slope = np.vecmat(slope, basis)
            diagonal = np.einsum("pst,pst->pt", curvature @ basis, basis)
        return _Gaussian(
            own, start, kernel, rows, p, b, mean, covariance, curvature, slope, diagonal.clip(min=0)
        )

    def _cavities(self, who: Who, fit: _Gaussian) -> tuple[Normal, Array]:
        """Each site's cavity, and for larger sets, EP's share in e's site and Laplace's site."""
        precision, natural_mean = (each[who] for each in self._sites)
        mean = np.matvec(fit.rows, fit.mean).reshape(precision.shape)
        variance = np.einsum("prs,prs->pr", fit.rows @ fit.covariance, fit.rows).reshape(mean.shape)
        variance, blended = variance.clip(min=0), np.zeros(0)
        if mean.shape[2] > 1:
            total = _by_set(precision)
            mean += _by_set(natural_mean) / total
            unknown = (_by_set(precision * variance) / total)[..., 0]
            share = unknown / (unknown + _KNOWN_VARIANCE)
            rate = np.exp((variance[..., 0] / 2 - mean[..., 0]).clip(-6, 2))
            blended = np.array([share, rate, rate - 1 + rate * mean[..., 0]])
            variance += share[..., None] / total
        rest = (1 - precision * variance).clip(min=_TINY)
        return Normal((mean - natural_mean * variance) / rest, variance / rest), blended

    def _matched(self, who: Who, fit: _Gaussian) -> Sites:
        """The sets' new sites.

        If log E[factor] has slope g and curvature H in the mean m of a cavity with variance v, the
        site's precision is H / (1 - H v), and its natural mean (g + H m) / (1 - H v).

        The noise e is skewed, so matching its moments understates the softmax's curvature, and
        tastes look more varied than they are. Laplace's method is exact there if the weights are
        known, so e's site moves toward Laplace's as they become so.
        """
        cavity, blended = self._cavities(who, fit)
        losers, tied, larger = self.sets.losers[who], self.sets.tied[who], bool(blended.size)
        slope, curvature = np.zeros((2, *losers.shape))
        pairs = np.s_[..., int(larger) :]
        margins = Normal(cavity.mean[pairs].copy(), cavity.variance[pairs].copy())
        _, slope[pairs], curvature[pairs] = expected_cdf(GUMBEL if larger else LOGISTIC, margins)
        slope, curvature = slope * losers, curvature.clip(min=0) * losers
        if larger:
            noise = Normal(cavity.mean[..., 0], cavity.variance[..., 0])
            _, slope[..., 0], own = expected_density(GUMBEL, noise)
            curvature[..., 0] = np.maximum(own, 1 / (noise.variance + 50))
        new = _site(slope, curvature, cavity)
        if larger:
            share, *laplace = blended
            for part, other in zip(new, laplace, strict=True):
                part[..., 0] = other + share * (part[..., 0] - other)
            padding = ~losers[..., 1]
            new.precision[padding, 0], new.natural_mean[padding] = 1, 0
        sides = losers[tied] | (np.arange(losers.shape[2]) == 0)
        new.precision[tied], new.natural_mean[tied] = sides * (1 + larger) / TIE_VARIANCE, 0
        return new

    def _refit(self, who: Who, fit: _Gaussian) -> Flags:
        """Move these people's sites toward their matches, and say whose mean is still moving."""
        deviation = np.sqrt(fit.kernel.diagonal(axis1=1, axis2=2) + _TINY)
        move, size = (fit.mean - self._last_mean[who]) / deviation, self._step_size[who]
        moving = abs(move).max(axis=1) > _TOLERANCE * size
        # Sites are refitted all at once, so similar ones can overshoot together.
        overshot = np.vecdot(move, self._last_move[who]) < 0
        size = np.minimum(size * np.where(overshot, 0.75, 1.1), _MAX_STEP_SIZE)
        self._step_size[who], self._last_mean[who], self._last_move[who] = size, fit.mean, move

        for old, new in zip(self._sites, self._matched(who, fit), strict=True):
            old[who] += size[:, None, None] * (new - old[who])
        for old, new in zip(self._messages, fit.messages, strict=True):
            old[who] += size[:, None] * (new - old[who])
        return moving


def summed_information(posteriors: Sequence[Posterior], columns: Flags) -> Array:
    """The sum of all these people's H, among some of the terms."""
    chosen = np.equal.outer(range(len(columns)), np.flatnonzero(columns)).astype(float)
    return np.sum([each.information_times(chosen).sum(axis=0) for each in posteriors], 0)[columns]


def _by_set(values: Array) -> Array:
    """[people, sets, 1]: the sums over slots. NumPy's `sum` is slow along so short an axis."""
    return values @ np.ones((values.shape[2], 1))


def _site(slope: Array, curvature: Array, cavity: Normal) -> Sites:
    """The site whose log expectation over the cavity has this slope and curvature."""
    rest = (1 - curvature * cavity.variance).clip(min=_TINY)
    return Sites(curvature / rest, (slope + curvature * cavity.mean) / rest)


def _cholesky(matrices: Array) -> Array:
    """A square root of each, even if it is singular."""
    jitter = 1e-9 * matrices.trace(axis1=1, axis2=2)[:, None, None] + 1e-12
    return np.linalg.cholesky((matrices + matrices.mT) / 2 + jitter * np.eye(matrices.shape[1]))
