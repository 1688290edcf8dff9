"""Weighted draws from each person's posterior."""

from functools import lru_cache

import numpy as np
from scipy.special import softmax

from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.gaussian import Covariance
from pragpref.rewards.bayes.likelihood import log_likelihoods
from pragpref.rewards.bayes.posterior import Posterior
from pragpref.rewards.samples import normal_quantiles

_DRAWS, _WIDE_DRAWS, _WIDE = 1024, 256, 500
# Importance weights are tempered until this share of the draws is effective.
_MIN_EFFECTIVE = 0.1
_TEMPERATURES = (1.0, 0.7, 0.5, 0.3, 0.15, 0.05, 0.0)


@lru_cache(maxsize=4)
def standard_normals(terms: int, seed: int) -> Array:
    """Two sets of [draws, terms], stratified and antithetic. Everyone gets the same ones."""
    half = (_DRAWS if terms <= _WIDE else _WIDE_DRAWS) // 2
    rng = np.random.default_rng(seed)
    sizes = normal_quantiles(2 * half)[half:]
    normals = rng.permuted(np.tile(sizes, (2 * terms, 1)), axis=1)
    normals *= rng.choice([-1, 1], normals.shape)
    if 8 * terms <= half:  # Their covariance is then made exact.
        normals = np.linalg.solve(np.linalg.cholesky(normals @ normals.T / half), normals)
    return np.hstack([normals, -normals]).reshape(2, terms, -1).mT.copy()


def sample_posterior(
    posterior: Posterior, uncertainty: Covariance, normals: Array, consistency: Array
) -> tuple[Array, Array]:
    """Draws from each person's Gaussian, weighted by the exact likelihood over its sites.

    Args:
        posterior: Settled.
        uncertainty: That of the population's mean, which the draws take in.
        normals: From `standard_normals`.
        consistency: [draws]: from the prior of the factor on a person's log-odds.

    Returns:
        The [people, draws, terms] samples, and their [people, draws] probabilities.
    """
    prior, solved, basis = posterior.prior, posterior.solution, posterior.basis
    own, shared = prior.covariance.sample(normals[0]), uncertainty.sample(normals[1])
    if prior.precision is not None:
        shared = shared - prior.covariance.times(shared * prior.precision[:, None])
    # A square root of the posterior's covariance, from that of the prior (Andrews 1968).
    identity = np.eye(basis.shape[1])
    sites = np.linalg.cholesky(solved.precision * (1 + 1e-9 * identity) + 1e-12 * identity)
    root = np.linalg.cholesky(identity + sites.mT @ posterior.kernel @ sites)
    gain = sites @ np.linalg.solve(root @ (root + identity).mT, sites.mT)
    both = np.concatenate(np.broadcast_arrays(own @ basis.mT, shared @ basis.mT), axis=2)
    samples = both @ (np.hstack([gain, posterior.curvature]) @ -posterior.cross)
    samples += own + shared
    samples += posterior.mean[:, None]

    seen = samples @ basis.mT
    stand_in = (seen @ solved.shift[..., None])[..., 0]
    stand_in -= np.einsum("pds,pds->pd", seen @ solved.precision, seen) / 2
    rows = posterior.contests.rows
    weights = samples.mT.astype(np.float32) * consistency.astype(np.float32)
    margins = rows.reshape(len(rows), -1, rows.shape[3]).astype(np.float32) @ weights
    exact = log_likelihoods(posterior.contests, margins.reshape(*rows.shape[:3], -1))
    return samples, _tempered(exact.sum(axis=1, dtype=float) - stand_in)


def _tempered(log_ratios: Array) -> Array:
    """Normalised weights. Where a few draws would carry them all, the Gaussian stands instead."""
    mass, todo = np.empty_like(log_ratios), np.arange(len(log_ratios))
    for temperature in _TEMPERATURES:
        mass[todo] = softmax(temperature * log_ratios[todo], axis=1)
        todo = todo[np.square(mass[todo]).sum(axis=1) * mass.shape[1] * _MIN_EFFECTIVE > 1]
    return mass
