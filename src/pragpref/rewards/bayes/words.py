"""What reasons claim about a person's weights, and which option they point to."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pragpref.core.choice import Choice
from pragpref.core.parse import Mention
from pragpref.rewards.bayes.calibration import Calibration
from pragpref.rewards.encoding import Encoding

_SIGNS = {"more": 1.0, "less": -1.0}
# An option this far from a stated amount, as a share of the range, fits it 1/e as well.
_NEAR = 0.1


class Claims(NamedTuple):
    """One claim per person and feature: ten mentions are one emphatic claim, not ten witnesses."""

    lean: Tensor  # [people, columns]: the signed emphasis of a stated direction, else 0
    indifferent: Tensor  # [people, features]: said not to matter, and never said to matter
    silent: Tensor  # [people, features]: left out of every reason


def tally_claims(
    people: Sequence[Sequence[Choice]], encoding: Encoding, calibration: Calibration
) -> Claims:
    """Sum up each person's mentions and masks."""
    positions = encoding.positions
    lean = np.zeros((len(people), len(encoding.columns)))
    relevant, dismissed = np.zeros((2, len(people), len(positions)), dtype=bool)
    for person, choices in enumerate(people):
        for choice in choices:
            if choice.mask is not None:
                relevant[person] |= np.array(choice.mask, dtype=bool)
            for mention in choice.mentions or ():
                spoken = dismissed if mention.stance == "indifferent" else relevant
                spoken[person, positions[mention.feature]] = True
                if (column := _column(mention, encoding)) is not None:
                    lean[person, column] += _signed_emphasis(mention, calibration)
    # Someone who names no feature at all has explained nothing, so their silence means nothing.
    silent = ~relevant & ~dismissed & relevant.any(axis=1, keepdims=True)
    return Claims(*map(torch.from_numpy, (lean, dismissed & ~relevant, silent)))


def pointing_cues(
    mentions: Sequence[Mention],
    options: NDArray[np.float64],
    encoding: Encoding,
    calibration: Calibration,
) -> NDArray[np.float64]:
    """How well each encoded option fits the words, as [options, 4].

    The cues: a number lies in the stated direction; it lies furthest that way; it is near a stated
    amount; the option has a liked boolean or category value, or lacks a disliked one.
    """
    cues = np.zeros((len(options), 4))
    for mention in mentions:
        column = _column(mention, encoding)
        if column is None or mention.stance == "indifferent":
            continue
        feature, values = encoding.domain.by_name[mention.feature], options[:, column]
        lean = _signed_emphasis(mention, calibration)
        if feature.type != "number":
            cues[:, 3] += lean * values
            continue
        cues[:, 0] += lean * values
        cues[:, 1] += abs(lean) * (lean * values == (lean * values).max())
        if mention.amount is not None:
            low, high = encoding.scaling[feature.name]
            target = (feature.from_display(mention.amount) - low) / (high - low)
            cues[:, 2] += np.exp(-abs(values - target) / _NEAR)
    return cues


def _column(mention: Mention, encoding: Encoding) -> int | None:
    """None for a category that is named without a value, which has no direction to take."""
    return encoding.column_of.get((mention.feature, mention.value))


def _signed_emphasis(mention: Mention, calibration: Calibration) -> float:
    emphasis = 1.0 if mention.strength == "normal" else getattr(calibration, mention.strength)
    if mention.amount is not None:
        emphasis *= calibration.with_amount
    return _SIGNS.get(mention.stance, 0.0) * emphasis
