"""The next question: the pair whose answer is expected to say most about a person's weights."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import entr

from pragpref.core.choice import Option
from pragpref.core.errors import InputError
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.gaussian import Normal
from pragpref.rewards.bayes.likelihood import LOGISTIC, expected_cdf
from pragpref.rewards.model import RewardModel
from pragpref.rewards.people import ANONYMOUS
from pragpref.rewards.random_options import distinct_sample, random_options

_POOL = 300


def next_question(
    model: RewardModel,
    person: str | None = None,
    candidates: Sequence[Option] | None = None,
    seed: int | str = 0,
) -> tuple[Option, Option]:
    """The most informative pair among up to 300 candidates, or as many made-up options.

    Args:
        model: A `bayes` model.
        person: Who is to be asked. A stranger is taken for a newcomer.
        candidates: The options to ask about. By default they are made up from the schema.
        seed: Of the sample of candidates.

    Raises:
        InputError: The model is of another method, or there are no two different options.
    """
    belief = model.belief(person or ANONYMOUS)
    if belief is None:
        raise InputError(f"choosing questions needs a bayes model, not {model.settings.method}")
    if candidates is None:
        candidates = random_options(model.schema, _POOL, seed, model.encoding.scaling)
    pool = distinct_sample(candidates, _POOL, seed)
    options = model.encoding.rows(pool)
    scores, covariance = options @ belief.mean, belief.covariance(options)
    first, second = np.triu_indices(len(pool), 1)
    variance = covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
    best = information_gain(scores[first] - scores[second], variance.clip(min=0)).argmax()
    return pool[first[best]], pool[second[best]]


def information_gain(mean: Array, variance: Array) -> Array:
    """Nats that a choice is expected to reveal, given its margin (Houlsby et al. 2011).

    This is the entropy of the answer, less what would remain if the weights were known.
    """
    chance = expected_cdf(LOGISTIC, Normal(mean, variance))[0]
    entropy = entr(chance) + entr((1 - chance).clip(min=0))
    # A choice's entropy is nearly a Gaussian bump in its margin, here with the same area.
    bump = (math.pi**2 / 3 / math.log(2)) ** 2 / (2 * math.pi)
    width = bump + variance
    return entropy - math.log(2) * np.sqrt(bump / width) * np.exp(-(mean**2) / (2 * width))
