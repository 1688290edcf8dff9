"""A logit whose weights come from a mixture of normal distributions, for finding groups of people.

Person i is in group k with probability pi_k, and then has weights w_i ~ N(mu_k, Sigma). People
may so differ within a group, and one group already accounts for tastes that merely vary. A latent
class logit, which has no Sigma, finds "groups" in those too.

Each person's likelihood is replaced by a Gaussian factor exp(h'w - w'Lw / 2), as in variational
inference (Opper and Archambeau 2009). That makes every step of EM linear algebra. A mixture is
judged, and people are assigned, by the exact likelihood.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.cluster.vq import kmeans
from scipy.special import logsumexp, softmax

from pragpref.rewards.arrays import Array, Flags
from pragpref.rewards.comparisons import Comparisons

_ROUNDS, _STEPS_A_ROUND, _MAX_STEPS = 15, 4, 100
_FITTING_DRAWS, _SCORING_DRAWS = 32, 64
# A logit on a random sample of the alternatives has the same weights (McFadden 1978).
_MAX_LOSERS = 12
# Both keep the algebra well posed. They are in units in which options differ by about 1.
_LEAST_VARIANCE, _MEAN_PRECISION = 1e-3, 0.1


class Factors(NamedTuple):
    """Each person's Gaussian factor: L as [people, size, size], and h as [people, size]."""

    precision: Array
    shift: Array

    def of(self, people: Flags) -> "Factors":
        return Factors(self.precision[people], self.shift[people])


class Mixture(NamedTuple):
    """pi as [groups], mu as [groups, size], and Sigma as [size, size]."""

    shares: Array
    means: Array
    covariance: Array

    @classmethod
    def fit(cls, factors: Factors, single: Self, groups: int, seed: int) -> Self:
        """EM, from k-means on people's posterior means under the mixture of one group."""
        centres, _ = kmeans(single.posteriors(factors)[0][:, 0], groups, iter=10, rng=seed)
        mixture = cls(np.full(len(centres), 1 / len(centres)), centres, single.covariance / 2)
        before = -np.inf
        for _ in range(_MAX_STEPS):
            mixture, reached = mixture.improved(factors)
            if abs(reached - before) < 1e-4:
                break
            before = reached
        return mixture

    def posteriors(self, factors: Factors) -> tuple[Array, Array, Array]:
        """Each person's posterior in each group.

        Returns:
            The [people, groups, size] means m_ik = C_i (Sigma^-1 mu_k + h_i), the [people, size,
            size] covariances C_i = (Sigma^-1 + L_i)^-1, and the [people, groups] logs of pi_k
            times the factor's integral over the group.
        """
        prior = np.linalg.inv(self.covariance)
        covariances = np.linalg.inv(prior + factors.precision)
        natural = self.means @ prior + factors.shift[:, None]
        means = natural @ covariances
        logs = (means * natural).sum(axis=2) - (self.means @ prior * self.means).sum(axis=1)
        logs += np.linalg.slogdet(covariances @ prior)[1][:, None]
        return means, covariances, np.log(self.shares) + logs / 2

    def improved(self, factors: Factors) -> tuple[Self, float]:
        """One step of EM, and the mean log-likelihood before it.

        The means are solved for by generalised least squares (Liu and Rubin 1994), since EM's own
        step crawls once Sigma is small.
        """
        means, covariances, logs = self.posteriors(factors)
        members, identity = softmax(logs, axis=1), np.eye(len(self.covariance))
        gaps = (np.sqrt(members)[..., None] * (means - self.means)).reshape(-1, len(identity))
        covariance = covariances.mean(axis=0) + gaps.T @ gaps / len(members)
        kept = identity - factors.precision @ covariances
        information = np.tensordot(members.T, kept @ factors.precision, 1)
        scores = np.tensordot(members.T, kept @ factors.shift[..., None], 1)
        centres = np.linalg.solve(information + _MEAN_PRECISION * identity, scores)[..., 0]
        shares = (members.sum(axis=0) + 1) / (len(members) + members.shape[1])
        better = type(self)(shares, centres, covariance + _LEAST_VARIANCE * identity)
        return better, float(logsumexp(logs, axis=1).mean())


class Likelihood:
    """Some people's picks, each of whom made at least one."""

    def __init__(self, sets: Comparisons, rows: Array) -> None:
        shuffled = np.lexsort((np.random.default_rng(0).random(len(sets.slot)), sets.set_of))
        kept, self._people = sets.slot < _MAX_LOSERS, sets.person[sets.starts]
        self._present = np.arange(sets.slot[kept].max() + 1) < np.bincount(sets.set_of)[:, None]
        self._differences = np.zeros((*self._present.shape, rows.shape[1]))  # [sets, losers, size]
        self._differences[self._present] = sets.differences(rows)[shuffled[kept]]
        self._starts = np.flatnonzero(np.diff(self._people, prepend=-1))

    def approximate(self, single: Mixture | None = None) -> tuple[Factors, Mixture]:
        """The factors under a mixture of one group, which is fitted too unless it is given.

        With g and H the log-likelihood's gradient and curvature, averaged over a person's
        posterior N(m, C), the factor has L = H and h = g + H m.
        """
        rows, size, learn = self._differences, self._differences.shape[2], single is None
        single = single or Mixture(np.ones(1), np.zeros((1, size)), np.eye(size) / size)
        factors = Factors(np.zeros((len(self._starts), size, size)), np.zeros((1, size)))
        for _ in range(_ROUNDS):
            means, covariances, _ = single.posteriors(factors)
            _, chances = self._at(_draws(means[:, 0], covariances, _FITTING_DRAWS))
            mean = chances.mean(axis=2, keepdims=True)
            spread = mean * np.eye(rows.shape[1]) - chances @ chances.mT / _FITTING_DRAWS
            precision = np.add.reduceat(rows.mT @ spread @ rows, self._starts)
            shift = np.add.reduceat((mean * rows).sum(axis=1), self._starts)
            shift += (means @ precision)[:, 0]
            # Full steps can swing back and forth for someone who never errs.
            old = zip(factors, (precision, shift), strict=True)
            factors = Factors(*(0.3 * before + 0.7 * after for before, after in old))
            for _ in range(_STEPS_A_ROUND * learn):
                single, _ = single.improved(factors)
        return factors, single

    def joint(self, mixture: Mixture, factors: Factors) -> Array:
        """[people, groups]: the log-probability of being in the group and making one's picks.

        Draws of the Gaussian posterior are weighted by the exact likelihood over the factor.
        """
        means, covariances, logs = mixture.posteriors(factors)
        for group in range(len(mixture.shares)):
            draws = _draws(means[:, group], covariances, _SCORING_DRAWS)
            factor = (draws * (factors.shift[..., None] - factors.precision @ draws / 2)).sum(1)
            exact = np.add.reduceat(self._at(draws)[0], self._starts)
            logs[:, group] += logsumexp(exact - factor, axis=1, b=1 / _SCORING_DRAWS)
        return logs

    def _at(self, draws: Array) -> tuple[Array, Array]:
        """Under each of people's draws: each set's log-likelihood, and each loser's chance."""
        margins = self._differences @ draws[self._people]
        odds = np.exp(-margins.clip(min=-50)) * self._present[..., None]
        totals = 1 + odds.sum(axis=1)
        return -np.log(totals), odds / totals[:, None]


def _draws(means: Array, covariances: Array, count: int) -> Array:
    """[people, size, draws], in antithetic pairs and with exactly these moments."""
    normals = np.random.default_rng(0).normal(size=(count // 2, means.shape[1]))
    normals = np.linalg.qr(normals)[0].T * np.sqrt(count / 2)
    return means[..., None] + np.linalg.cholesky(covariances) @ np.hstack([normals, -normals])
