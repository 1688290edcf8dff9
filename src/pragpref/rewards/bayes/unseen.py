"""Words without a pick: a contest whose winner was not seen, but only described."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.calibration import Calibration
from pragpref.rewards.bayes.claims import pointing
from pragpref.rewards.bayes.gaussian import Normal, moderation
from pragpref.rewards.design import Design
from pragpref.rewards.people import People

# The most of a weight's variance that one contest removes.
_MAX_EXPLAINED = 0.7


class UnseenPicks(NamedTuple):
    """Each person's described contests, padded with zeros.

    Attributes:
        rows: [people, contests, options, columns]: centred, and in standard units.
        fit: [people, contests, options]: how well the words fit each option. The mean is 1.
        offered: [people, contests, options]: 1 for an option, and 0 for padding.
    """

    rows: Array
    fit: Array
    offered: Array


def unseen_picks(people: People, design: Design, calibration: Calibration) -> UnseenPicks:
    """The contests of these answers, none of which has a pick."""
    spoken = [[choice for choice in own if choice.mentions] for own in people]
    places = [(n, turn, each) for n, own in enumerate(spoken) for turn, each in enumerate(own)]
    slots = max((len(choice.options) for *_, choice in places), default=0)
    shape = len(people), max(map(len, spoken), default=0), slots
    picks = UnseenPicks(np.zeros((*shape, design.width)), *np.zeros((2, *shape)))
    encoded = design.encode([option for *_, choice in places for option in choice.options])
    scale, end = np.array(design.scale[: design.width]), 0
    for person, turn, choice in places:
        start, end = end, end + len(choice.options)
        options, place = encoded[start:end], (person, turn, slice(end - start))
        log_odds = pointing(choice.mentions or (), options, design.scale, design, calibration)
        odds = np.exp(log_odds - log_odds.max())
        picks.rows[place] = (options - options.mean(axis=0)) / scale
        picks.fit[place], picks.offered[place] = odds / odds.mean(), 1
    return picks


def read_unseen(picks: UnseenPicks, trust: float, belief: Normal) -> Normal:
    """The [people, columns] marginals, with moments matched after each contest in turn."""
    mean, variance = belief
    for rows, fit, offered in zip(*(part.swapaxes(0, 1) for part in picks), strict=True):
        squares = np.square(rows)
        rivals = (offered.sum(axis=1, keepdims=True) - 1).clip(min=1)
        factor = moderation(2 * (squares.sum(axis=1) * variance).sum(1, keepdims=True) / rivals)
        scores = np.where(offered, factor * np.einsum("poc,pc->po", rows, mean), -1e9)
        before = softmax(scores, axis=1)
        after = softmax(scores + np.log(1 - trust + trust * fit + 1e-12), axis=1)
        expected, implied = (np.einsum("po,poc->pc", each, rows) for each in (before, after))
        narrowing = np.einsum("po,poc->pc", before - after, squares) - expected**2 + implied**2
        mean = mean + variance * factor * (implied - expected)
        variance = variance * (1 - (variance * factor**2 * narrowing).clip(0, _MAX_EXPLAINED))
    return Normal(mean, variance)
