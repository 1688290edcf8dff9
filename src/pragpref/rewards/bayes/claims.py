"""What reasons claim about a person's weights: one claim of each kind per person and weight.

So ten mentions are one firm claim, not ten witnesses.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.parse import Mention
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.calibration import Calibration
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.people import People

_SIGNS = {"more": 1.0, "less": -1.0}
# An option this far from a stated amount, as a share of the usual range, fits it 1/e as well.
_NEAR = 0.1
_INDIFFERENCE_CREDENCE = 0.9


class Claims(NamedTuple):
    """Readings of single weights, as [people, columns].

    Attributes:
        size: The signed size that was claimed, in typical weights. It is 0 for indifference.
        credence: The chance that the claim holds if such claims are wholly trusted, else 0.
    """

    size: Array
    credence: Array


def stated_claims(people: People, encoding: Encoding, calibration: Calibration) -> Claims:
    """What each person's mentions say outright: more, less or indifferent."""
    count, net_odds, odds, size = np.zeros((4, len(people), len(encoding.columns)))
    dismissed = np.zeros((len(people), len(encoding.positions)), dtype=bool)
    for person, choices in enumerate(people):
        for mentions in filter(None, (choice.mentions for choice in choices)):
            for mention in mentions:
                if mention.stance == "indifferent":
                    dismissed[person, encoding.positions[mention.feature]] = True
                elif sign := direction(mention, encoding):
                    column = encoding.column_of[mention.feature, mention.value]
                    weight = _odds(mention, len(mentions), encoding, calibration)
                    count[person, column] += sign
                    odds[person, column] += weight
                    net_odds[person, column] += sign * weight
                    size[person, column] += weight * getattr(calibration, mention.strength)
        if dismissed[person].any():
            dismissed[person, [n for each in choices for n in named_features(each, encoding)]] = 0

    size = size / odds.clip(min=1e-9) + calibration.repeated * np.log(abs(count).clip(min=1))
    credence = abs(net_odds) / (1 + odds)
    credence[dismissed[:, encoding.owners]] = _INDIFFERENCE_CREDENCE
    return Claims(np.sign(net_odds) * size, credence)


def silences(people: People, encoding: Encoding, calibration: Calibration, literal: bool) -> Array:
    """[people, features]: the credence that a feature is irrelevant, since reasons neglect it.

    If `literal`, it is 1 for a feature that is never named, however partial the reasons look.
    """
    times_named = np.zeros((len(people), len(encoding.positions)))
    complete = times_named.copy()
    for person, choices in enumerate(people):
        reasons = [named for choice in choices if (named := named_features(choice, encoding))]
        if reasons:
            np.add.at(times_named[person], [each for reason in reasons for each in reason], 1)
            masks_only = not any(choice.mentions for choice in choices)
            complete[person] = _completeness(reasons, masks_only, calibration)
            complete[person, _settled_features(choices, encoding)] = 0
    if literal:
        return np.sign(complete) * (times_named == 0)
    # A feature named once in many reasons is nearly as neglected as one never named.
    return complete * (1 - times_named / times_named.max(axis=1, keepdims=True).clip(min=1))


def direction(mention: Mention, encoding: Encoding) -> float:
    """1, -1, or 0 for none. "More" of a category gives none, unless it says of which value."""
    return _SIGNS.get(mention.stance, 0) * ((mention.feature, mention.value) in encoding.column_of)


def named_features(choice: Choice, encoding: Encoding) -> set[int]:
    """The features that a reason calls relevant. One that names none says nothing of the rest."""
    if choice.mask is not None:
        return {position for position, bit in enumerate(choice.mask) if bit}
    mentions = choice.mentions or ()
    return {encoding.positions[each.feature] for each in mentions if each.stance != "indifferent"}


def _settled_features(choices: Sequence[Choice], encoding: Encoding) -> list[int]:
    """Those on which the person has said how they lean, or that they don't care."""
    picks = (pair for choice in choices for pair in (choice.feature_choices or {}).items())
    names = [name for name, pick in picks if pick != "tie"]
    for mention in (mention for choice in choices for mention in choice.mentions or ()):
        if mention.stance == "indifferent" or direction(mention, encoding):
            names.append(mention.feature)
    return [encoding.positions[name] for name in names]


def _completeness(reasons: Sequence[set[int]], masks_only: bool, calibration: Calibration) -> float:
    """The chance that the person has named all that matters to them.

    As in Good and Turing's estimate of unseen species, reasons that keep naming new features
    suggest more to come. A mask is a full list to begin with, where a remark is not.
    """
    floor = 1 / (1 + math.exp(-calibration.silence))
    if len(reasons) == 1:
        return 1.0 if masks_only else floor
    counts = Counter(feature for reason in reasons for feature in reason)
    once = {feature for feature, count in counts.items() if count == 1}
    stale = sum(map(once.isdisjoint, reasons)) / (len(reasons) + (not masks_only))
    return floor + (1 - floor) * stale**2


def _odds(mention: Mention, listed: int, encoding: Encoding, calibration: Calibration) -> float:
    dislike = mention.stance == "less" and mention.feature not in encoding.scaling
    return math.exp(
        calibration.credence
        + calibration.if_amount * (mention.amount is not None)
        + calibration.if_graded * (mention.strength != "normal")
        + calibration.if_dislike * dislike
        + calibration.if_listed * math.log(listed)
    )


def pointing(
    mentions: Sequence[Mention],
    options: Array,
    scale: Sequence[float],
    encoding: Encoding,
    calibration: Calibration,
) -> Array:
    """The log-odds that the words were said of each encoded option, up to a constant.

    `scale` has each column's standard unit.
    """
    fit = np.zeros(len(options))
    for mention in mentions:
        column = encoding.column_of.get((mention.feature, mention.value))
        if column is None or mention.stance == "indifferent":
            continue
        values = options[:, column]
        size = getattr(calibration, mention.strength) / calibration.normal
        lean = direction(mention, encoding) * size * values / scale[column]
        if mention.feature not in encoding.scaling:
            fit += calibration.points_attribute * lean
        elif mention.amount is None:
            fit += calibration.points_along * lean + calibration.points_furthest * (
                lean == lean.max()
            )
        else:
            low, high = encoding.scaling[mention.feature]
            target = encoding.domain.by_name[mention.feature].from_display(mention.amount)
            distance = abs(values - (target - low) / (high - low)) / scale[column]
            fit += calibration.points_along * lean + calibration.points_near * np.exp(
                -distance / _NEAR
            )
    return fit
