"""Directions that nobody stated, but that a pick implies for the features that its reason names."""

import numpy as np

from pragpref.core.choice import Choice
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.calibration import Calibration
from pragpref.rewards.bayes.claims import Claims, direction, named_features
from pragpref.rewards.design import Design
from pragpref.rewards.people import People, best_of


def bare_claims(people: People, design: Design, calibration: Calibration) -> Claims:
    """A reason votes for the directions in which the pick won on the features that it leaves open.

    Votes for the two directions cancel, and those left over add to the claim's odds. A claim is
    smaller for a feature that the person names less often than another.
    """
    owners, scale = np.array(design.owners), np.array(design.scale[: design.width])
    net, total = np.zeros((2, len(people), design.width))
    voters = [(n, each) for n, own in enumerate(people) for each in own if _may_vote(each, design)]
    encoded = design.encode([option for _, choice in voters for option in choice.options])
    end = 0
    for person, choice in voters:
        start, end = end, end + len(choice.options)
        options = encoded[start:end]
        lead = (options[best_of(choice)] - options.mean(axis=0)) / scale
        named = np.zeros(len(design.positions))
        named[list(_open_features(choice, lead, design))] = 1
        kept = lead * named[owners]
        # A reason that names every difference only restates the pick.
        novelty = 1 - kept @ kept / (lead @ lead + 1e-12)
        votes = calibration.bare_odds * novelty * kept / (np.sqrt(kept @ kept) + 1e-9)
        net[person] += votes
        total[person] += abs(votes)
    times = np.zeros((len(people), len(design.positions)))
    for person in {person for person, _ in voters}:
        np.add.at(times[person], [n for c in people[person] for n in named_features(c, design)], 1)
    prominence = np.sqrt(times / times.max(axis=1, keepdims=True).clip(min=1))[:, owners]
    return Claims(calibration.normal * prominence * np.sign(net), abs(net) / (1 + total))


def _may_vote(choice: Choice, design: Design) -> bool:
    if not (choice.mask or choice.mentions) or best_of(choice) is None:
        return False
    directed = [mention for mention in choice.mentions or () if direction(mention, design)]
    return not directed or any(mention.value for mention in directed)


def _open_features(choice: Choice, lead: Array, design: Design) -> set[int]:
    """All that a reason names, if it gives no direction. Otherwise, some categories.

    Those are the ones with a value that speaks for the pick: "it is red" leaves open what red was
    preferred to.
    """
    directed = [mention for mention in choice.mentions or () if direction(mention, design)]
    if not directed:
        return named_features(choice, design)
    return {
        design.positions[each.feature]
        for each in directed
        if each.value
        and direction(each, design) * lead[design.column_of[each.feature, each.value]] > 0
    }
