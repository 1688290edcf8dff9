"""Directions that nobody stated, but that an option implies: the one picked, or pointed to."""

from collections.abc import Callable

import numpy as np
from scipy.special import softmax

from pragpref.core.choice import Choice
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.calibration import Calibration
from pragpref.rewards.bayes.claims import Claims, direction, named_features, pointing
from pragpref.rewards.design import Design
from pragpref.rewards.people import People, best_of, is_picked


def bare_claims(people: People, design: Design, calibration: Calibration) -> Claims:
    """A reason without a direction says that the pick won on the features that it names."""
    owners, scale = np.array(design.owners), np.array(design.scale[: design.width])

    def is_bare(choice: Choice) -> bool:
        if not (choice.mask or choice.mentions) or best_of(choice) is None:
            return False
        return not any(direction(mention, design) for mention in choice.mentions or ())

    def vote(choice: Choice, options: Array) -> Array:
        lead = (options[best_of(choice)] - options.mean(axis=0)) / scale
        named = np.zeros(len(design.positions))
        named[list(named_features(choice, design))] = 1
        kept = lead * named[owners]
        # A reason that names every difference only restates the pick.
        return _unit(kept) * (1 - kept @ kept / (lead @ lead + 1e-12))

    return _tally(people, design, is_bare, vote, calibration.bare_odds, calibration.normal)


def pointed_claims(people: People, design: Design, calibration: Calibration) -> Claims:
    """Words without a pick favour the option that they fit best, in its other features too."""
    scale = np.array(design.scale[: design.width])

    def is_unpicked(choice: Choice) -> bool:
        return bool(choice.mentions) and choice.chosen is None and not is_picked(choice)

    def vote(choice: Choice, options: Array) -> Array:
        fit = softmax(pointing(choice.mentions or (), options, design.scale, design, calibration))
        return (fit - fit.mean()) @ options / scale

    return _tally(people, design, is_unpicked, vote, calibration.pointed_odds, calibration.normal)


def _unit(vector: Array) -> Array:
    return vector / (np.sqrt(vector @ vector) + 1e-9)


def _tally(
    people: People,
    design: Design,
    counts: Callable[[Choice], bool],
    vote: Callable[[Choice, Array], Array],
    odds: float,
    size: float,
) -> Claims:
    """Votes for the two directions cancel, and those left over add to the claim's odds."""
    net, total = np.zeros((2, len(people), design.width))
    voters = [(n, choice) for n, own in enumerate(people) for choice in own if counts(choice)]
    options = design.encode([option for _, choice in voters for option in choice.options])
    end = 0
    for person, choice in voters:
        start, end = end, end + len(choice.options)
        votes = odds * vote(choice, options[start:end])
        net[person] += votes
        total[person] += abs(votes)
    return Claims(size * np.sign(net), abs(net) / (1 + total))
