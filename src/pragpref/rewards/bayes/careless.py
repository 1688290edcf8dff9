"""People who don't weigh the options: they pick at random, or keep to one position.

A person is of one of three classes, with likelihoods Z (careful), R (random) and P (by position).
The population is the mixture (1 - r - p) Z + r R + p P.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from pragpref.core.choice import Choice
from pragpref.rewards.arrays import Array
from pragpref.rewards.choice_sets import ChoiceSets
from pragpref.rewards.terms import Terms

# Someone who keeps to a position picks at random this often.
_LAPSE = 0.1
# There are no careless people unless they add this much to the log-likelihood.
_MIN_GAIN = 8.0
# The prior on the shares is as if this many more people had been careful.
_PRIOR_CAREFUL = 10
_MAX_POSITION_SHARE = 0.8


def log_likelihoods(sets: ChoiceSets) -> Array:
    """[people, 2]: log R and log P. Each position is as likely to be someone's favourite."""
    sizes = 1 + sets.losers.sum(axis=2)
    at_random = -np.log(sizes).sum(axis=1)
    at_favourite = sets.position[..., None] == np.arange(sets.position.max(initial=1) + 1)
    ratios = np.log(_LAPSE + (1 - _LAPSE) * sizes[..., None] * at_favourite)
    ratios = ratios.sum(axis=1, where=sets.position[..., None] >= 0)
    possible = np.arange(ratios.shape[1]) < sizes.max(axis=1, keepdims=True)
    by_position = np.logaddexp.reduce(ratios, axis=1, where=possible, initial=-np.inf)
    return np.c_[at_random, at_random + by_position - np.log(sizes.max(axis=1))]


def probabilities(logs: Array, shares: Array) -> Array:
    """Each person's probability of each class, from [people, 3] logs of Z, R and P, and r and p."""
    with np.errstate(divide="ignore"):
        return softmax(logs + np.log([1 - shares.sum(), *shares]), axis=1)


def estimate_shares(logs: Array, shares: Array) -> Array:
    """The r and p of greatest posterior density, by EM from `shares`. One that is 0 stays 0."""
    likelihoods = softmax(logs, axis=1)
    for _ in range(10):
        weighted = likelihoods * [1 - shares.sum(), *shares]
        found = weighted[:, 1:] / weighted.sum(axis=1, keepdims=True)
        shares = found.sum(axis=0) / (len(logs) + _PRIOR_CAREFUL)
    # Without a class, a person's likelihood is (1 - their probability of it) / (1 - its share).
    gains = (np.log1p(-shares) - np.log1p(-found.clip(max=1 - 1e-12))).sum(axis=0)
    # Where some keep to a position, others surely pick at random, though that is harder to see.
    clear = gains > _MIN_GAIN
    return shares * [clear.any(), clear[1]]


def log_scale_variance(careful: Array) -> float:
    """The doubt in the log of the careful share c, which the weights' size is inverse to.

    `careful` has each person's probability p. The information in c is Σ (p - c)² / (c (1 - c))².
    """
    share = careful.mean()
    return float((1 - share) ** 2 / (np.square(careful - share).sum() + 1))


def position_is_arbitrary(choices: Sequence[Choice], terms: Terms) -> bool:
    """Whether keeping to a position can only be carelessness.

    It can't be if the file lists the chosen option first, or if each position has its own kind of
    option, such as train, bus and car.
    """
    picks = [choice.chosen for choice in choices if isinstance(choice.chosen, int)]
    if not picks or np.bincount(picks).max() > _MAX_POSITION_SHARE * len(picks):
        return False
    rows = terms.design.rows([option for choice in choices for option in choice.options])
    places = np.array([place for choice in choices for place in range(len(choice.options))])
    means = np.array([rows[places == place].mean(axis=0) for place in range(places.max() + 1)])
    return bool((means[places].var(axis=0) <= 0.25 * rows.var(axis=0) + 1e-12).all())
