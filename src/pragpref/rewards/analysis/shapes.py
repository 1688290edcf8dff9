"""Whether the answers bear out a straight line for each number, or call for a curve or levels.

One logit is fitted to everyone. Then each number's line is replaced by each other shape in turn.
A shape wins if it predicts the picks better by a margin that matters, and by far more than its
extra weights and the differences among people could account for.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.schema import Feature, Schema
from pragpref.core.units import currency_symbol
from pragpref.rewards.analysis.scores import standard_error
from pragpref.rewards.arrays import Array, Indices
from pragpref.rewards.comparisons import Comparisons
from pragpref.rewards.design import Design
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.people import by_person, is_picked, sample_of
from pragpref.rewards.pooled import Logit

Shape = Literal["diminishing", "ideal-point", "levels"]

_MIN_PICKS, _MAX_PICKS = 60, 3_000
_MAX_COLUMNS, _MAX_LEVELS = 250, 8
# The least gain that counts: in log-likelihood a pick, and in standard errors.
_MIN_GAIN, _MIN_ERRORS = 0.005, 2.5
_TOLERANCE = 0.05  # of each fit, in nats
_DESCRIPTIONS = {
    "diminishing": "diminishing returns (`shape: diminishing`)",
    "ideal-point": "an ideal point (`shape: ideal-point`)",
    "levels": "a weight for each level (`type: category`, with `ordered: true`)",
}


class BetterShape(NamedTuple):
    """A number, a shape that beats its line, and the fall in log-loss."""

    feature: str
    shape: Shape
    gain: float

    def __str__(self) -> str:
        return (
            f"A straight line is wrong for {self.feature}: the choices are predicted clearly "
            f"better with {_DESCRIPTIONS[self.shape]}."
        )


def better_shapes(choices: Iterable[Choice], schema: Schema) -> list[BetterShape]:
    """The numbers whose declared line is clearly wrong, each with the simplest shape that is not.

    It looks at up to 3,000 picks, and finds nothing in fewer than 60 or with over 250 columns.
    Money is never cut into levels, since other features are priced in it.
    """
    lines = [each for each in schema.features if each.type == "number" and each.shape == "linear"]
    width = sum(len(each.values) or 1 for each in schema.features)
    if not lines or width > _MAX_COLUMNS:
        return []
    people = sample_of(list(by_person(choices).values()), _MAX_PICKS, width)
    sample = [list(filter(is_picked, own)) for own in people]
    sets = Comparisons.of(sample)
    owners = sets.person[sets.starts]
    if len(owners) < _MIN_PICKS:
        return []
    design = Design.measured(Encoding.of(schema, sets.options), [c for own in sample for c in own])
    if len(design.terms) > _MAX_COLUMNS:
        return []
    rows, found = design.rows(sets.options), []
    linear = Logit(sets, rows, tolerance=_TOLERANCE)
    weights, straight = linear.weights, linear.log_likelihoods
    for feature in lines:
        column = design.column_of[feature.name, None]
        rest = rows @ weights - rows[:, column] * weights[column]
        numbers = np.array([option[feature.name] for option in sets.options], dtype=float)
        best, best_size, best_fit = None, 1, straight
        for shape, columns in _candidates(feature, numbers).items():
            start = np.eye(1 + columns.shape[1])[0]
            fitted = Logit(sets, np.c_[rest, columns], start=start, tolerance=_TOLERANCE)
            fit, peaks = fitted.log_likelihoods, shape != "ideal-point" or fitted.weights[-1] < 0
            if peaks and _beats(fit - best_fit, columns.shape[1] - best_size, owners):
                best, best_size, best_fit = shape, columns.shape[1], fit
        if best:
            found.append(BetterShape(feature.name, best, float((best_fit - straight).mean())))
    return found


def _candidates(feature: Feature, numbers: Array) -> dict[Shape, Array]:
    """The [options, columns] of each shape that the number could take, the simplest first."""
    levels = np.unique(numbers)
    if len(levels) < 3:
        return {}
    low, span = levels[0], levels[-1] - levels[0]
    # As in `Design`, a number that reaches zero is moved off it to have a logarithm.
    logs = np.log(numbers if low >= span / 100 else numbers - low + span / 10)
    scaled = (numbers - low) / span - 0.5
    shapes: dict[Shape, Array] = {"diminishing": (logs / np.ptp(logs))[:, None]}
    if not feature.sign:
        shapes["ideal-point"] = np.c_[scaled, scaled**2]
    if len(levels) <= _MAX_LEVELS and not currency_symbol(feature.unit):
        shapes["levels"] = 1.0 * (numbers[:, None] == levels[1:])
    return shapes


def _beats(gains: Array, extra_weights: int, owners: Indices) -> bool:
    # Each extra weight gains about 1 more on the picks that it was fitted to than on new ones.
    gain = gains.mean() - extra_weights / len(gains)
    return bool(gain > max(_MIN_GAIN, _MIN_ERRORS * standard_error(gains, owners)))
