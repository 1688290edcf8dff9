"""Each person's prior on their weights, and how it combines with what their answers say.

    w = t + L z                                  z ~ N(0, I): factors, which correlate the weights
    t_k = a_k (m_k + s_k e_k)                    e_k ~ N(0, 1): the weight's own part
    log a_k ~ N(-tau_k² / 2, tau_k²)             the attention that the person pays to it

Attention has a mean of 1. It makes a few weights large and most of them small, on the side of zero
where m is. It is integrated on a few nodes, so that t_k is a mixture of normal distributions.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from pragpref.rewards.arrays import Array

_NODES, _NODE_WEIGHTS = (each[:, None, None] for each in np.polynomial.hermite_e.hermegauss(3))
_NODE_WEIGHTS = _NODE_WEIGHTS / _NODE_WEIGHTS.sum()
# A node stands for the values around it, so it has a standard deviation of this times tau m.
_NODE_WIDTH = 0.35
# The matched normal's variance is at most this many times the posterior's. It could be infinite.
_MAX_WIDENING = 5.0


class Normal(NamedTuple):
    """Independent normal distributions, element by element."""

    mean: Array
    variance: Array


class Sites(NamedTuple):
    """Gaussian approximations to likelihood terms: exp(natural_mean u - precision u² / 2)."""

    precision: Array
    natural_mean: Array

    def log_average(self, over: Normal) -> Array:
        """The log of each site's expectation."""
        (p, h), (m, v) = self, over
        return ((h * h * v + (2 * h - p * m) * m) / (1 + p * v) - np.log1p(p * v)) / 2


class Prior(NamedTuple):
    """The m, s and tau above as [people, terms], and L as [people, terms, factors]."""

    mean: Array
    deviation: Array
    attention: Array
    loadings: Array

    def own_variance(self) -> Array:
        """That of t."""
        _, nodes = _nodes(self)
        return (_NODE_WEIGHTS * (nodes.variance + (nodes.mean - self.mean) ** 2)).sum(axis=0)


class Gradients(NamedTuple):
    """Of each person's log marginal likelihood, in m, log s, log tau and L."""

    mean: Array
    log_deviation: Array
    log_attention: Array
    loadings: Array

    def log_size(self, prior: Prior) -> Array:
        """[people, terms]: in the log of a factor on one whole weight, and so on m, s and L."""
        shared = (self.loadings * prior.loadings).sum(axis=2)
        return self.mean * prior.mean + self.log_deviation + shared


class Tilted:
    """The prior of each own part t, times a site for what the person's answers say of it."""

    def __init__(self, prior: Prior, message: Sites) -> None:
        self._prior, self._message = prior, message
        self._attention, self._nodes = _nodes(prior)
        self._logs = np.log(_NODE_WEIGHTS) + message.log_average(self._nodes)
        self._shares = softmax(self._logs, axis=0)
        # The slope and minus the second derivative of each node's log, in that node's mean.
        (p, h), (m, v) = message, self._nodes
        self._slope, self._curvature = (h - p * m) / (1 + p * v), p / (1 + p * v)

    def log_evidence(self) -> Array:
        """The log of the site's expectation under the prior."""
        return np.logaddexp.reduce(self._logs, axis=0)

    def matched_normal(self) -> Normal:
        """The normal prior that would give the same posterior mean and variance."""
        (p, h), (m, v) = self._message, self._nodes
        means = m + v * self._slope
        mean = self._average(means)
        variance = self._average(v / (1 + p * v) + (means - mean) ** 2)
        variance /= (1 - p * variance).clip(min=1 / _MAX_WIDENING)
        return Normal(mean + variance * (p * mean - h), variance)

    def gradients(self) -> tuple[Array, Array, Array]:
        """Of `log_evidence`, in m, log s and log tau.

        A node has mean a m and variance a² (s² + (c tau m)²), where c is its width. With slope g
        and curvature H in its mean, the slope in its variance is (g² - H) / 2.
        """
        prior, a = self._prior, self._attention
        excess = self._slope**2 - self._curvature
        in_variance = self._average(excess * a * a)
        in_width = in_variance * (_NODE_WIDTH * prior.attention) ** 2 * prior.mean
        in_log_a = self._slope * self._nodes.mean + excess * self._nodes.variance
        log_a_in_tau = _NODES - (_NODE_WEIGHTS * a * _NODES).sum(axis=0)
        return (
            self._average(self._slope * a) + in_width,
            in_variance * prior.deviation**2,
            self._average(in_log_a * log_a_in_tau) * prior.attention + in_width * prior.mean,
        )

    def _average(self, by_node: Array) -> Array:
        return (self._shares * by_node).sum(axis=0)


def _nodes(prior: Prior) -> tuple[Array, Normal]:
    """The attention at each node, and t given that, as [nodes, people, terms]."""
    attention = np.exp(_NODES * prior.attention)
    attention /= (_NODE_WEIGHTS * attention).sum(axis=0)
    variance = prior.deviation**2 + (_NODE_WIDTH * prior.attention * prior.mean) ** 2
    return attention, Normal(attention * prior.mean, attention**2 * variance)
