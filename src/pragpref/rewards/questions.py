"""The next question: the options whose answer is expected to say most about a person's weights."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import entr

from pragpref.core.choice import Option
from pragpref.core.errors import InputError
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.likelihood import LOGISTIC, expected_cdf
from pragpref.rewards.bayes.prior import Normal
from pragpref.rewards.model import RewardModel
from pragpref.rewards.people import ANONYMOUS
from pragpref.rewards.random_options import (
    asked_positions,
    distinct_sample,
    random_options,
    random_question,
)

_POOL = 300


def next_question(
    model: RewardModel,
    person: str | None = None,
    candidates: Sequence[Option] | None = None,
    seed: int | str = 0,
    *,
    size: int = 2,
    asked: Iterable[Sequence[Option]] = (),
) -> tuple[Option, ...]:
    """The most informative pair among up to 300 candidates, or as many made-up options.

    Args:
        model: A `bayes` model.
        person: Who is to be asked. A stranger is taken for a newcomer.
        candidates: The options to ask about. By default they are made up from the schema.
        seed: Of the sample of candidates.
        size: How many options, if there are that many. Each past the pair is the one whose pairs
            with those before it are the most informative.
        asked: Earlier questions. None comes again, in any order, while another is left.

    Returns:
        The options, in no particular order.

    Raises:
        InputError: The model is of another method, or there are no two different options.
    """
    posterior = model.posterior(person or ANONYMOUS)
    if posterior.is_point:
        raise InputError(f"choosing questions needs a bayes model, not {model.settings.method}")
    if candidates is None:
        candidates = random_options(model.schema, _POOL, seed, model.encoding.scaling)
    pool, asked = distinct_sample(candidates, _POOL, seed), list(asked)
    size, seen = min(size, len(pool)), asked_positions(pool, asked)
    options = model.encoding.rows(pool)
    centred = posterior.samples - posterior.samples.mean(axis=0)
    scores = options @ posterior.mean
    covariance = np.linalg.multi_dot([options, centred.T, centred, options.T]) / len(centred)
    variances = covariance.diagonal()
    margins = scores[:, None] - scores
    spreads = (variances[:, None] + variances - 2 * covariance).clip(min=0)

    allowed = np.triu(np.ones_like(spreads, dtype=bool), 1)
    for pair in (each for each in seen if len(each) == size == 2):
        allowed[min(pair), max(pair)] = False
    taken = _best_pair(margins, spreads, allowed)
    while taken and len(taken) < size:
        gains = information_gain(margins[taken], spreads[taken]).sum(axis=0)
        larger = ([*taken, each] for each in np.argsort(-gains).tolist() if each not in taken)
        taken = next(
            (each for each in larger if len(each) < size or frozenset(each) not in seen), []
        )
    if not taken:
        return random_question(model.schema, pool, seed, size=size, asked=asked)
    return tuple(pool[position] for position in sorted(taken))


def _best_pair(margins: Array, spreads: Array, allowed: Array) -> list[int]:
    """The positions of the most informative pair that is allowed, if any is."""
    pairs = np.flatnonzero(allowed)
    if not pairs.size:
        return []
    margin, spread = abs(margins.ravel()[pairs]), spreads.ravel()[pairs]
    # Gain rises with the variance and falls with the margin, which rules most pairs out cheaply.
    rival = (spread / (1 + margin**2)).argmax()
    left = np.flatnonzero((spread >= spread[rival]) | (margin < margin[rival]))
    best = left[information_gain(margin[left], spread[left]).argmax()]
    return list(divmod(int(pairs[best]), len(allowed)))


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
