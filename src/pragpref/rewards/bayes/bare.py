"""Directions that nobody stated, but that a pick implies for the features that its reason names."""

import numpy as np

from pragpref.core.choice import Choice
from pragpref.rewards.bayes.calibration import Calibration
from pragpref.rewards.bayes.claims import Claims, direction, named_features
from pragpref.rewards.design import Design
from pragpref.rewards.people import People, best_of


def bare_claims(people: People, design: Design, calibration: Calibration) -> Claims:
    """A reason without a direction votes for those in which the pick won on the named features.

    Votes for the two directions cancel, and those left over add to the claim's odds.
    """
    owners, scale = np.array(design.owners), np.array(design.scale[: design.width])
    net, total = np.zeros((2, len(people), design.width))
    voters = [(n, each) for n, own in enumerate(people) for each in own if _is_bare(each, design)]
    encoded = design.encode([option for _, choice in voters for option in choice.options])
    end = 0
    for person, choice in voters:
        start, end = end, end + len(choice.options)
        options = encoded[start:end]
        lead = (options[best_of(choice)] - options.mean(axis=0)) / scale
        named = np.zeros(len(design.positions))
        named[list(named_features(choice, design))] = 1
        kept = lead * named[owners]
        # A reason that names every difference only restates the pick.
        novelty = 1 - kept @ kept / (lead @ lead + 1e-12)
        votes = calibration.bare_odds * novelty * kept / (np.sqrt(kept @ kept) + 1e-9)
        net[person] += votes
        total[person] += abs(votes)
    return Claims(calibration.normal * np.sign(net), abs(net) / (1 + total))


def _is_bare(choice: Choice, design: Design) -> bool:
    if not (choice.mask or choice.mentions) or best_of(choice) is None:
        return False
    return not any(direction(mention, design) for mention in choice.mentions or ())
