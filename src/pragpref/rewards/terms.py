"""The weights that the model works with, and how they map to the design's coefficients.

They are the design's terms in standard units, except for an ordered category. Its first weight is
the slope of a line through its levels. Each other one is a small extra step up to one level from
the one below, so neighbouring levels are shrunk toward the line together.
"""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pragpref.core.choice import Option
from pragpref.core.parse import Mention
from pragpref.rewards.arrays import Array, Flags, Indices
from pragpref.rewards.design import Design

# The standard deviation of the sum of an ordered category's extra steps, over that of its line.
_STEP_DEVIATION = 0.5
_MAX_CORRELATED = 100
_DIRECTIONS = {"more": 1.0, "less": -1.0, "positive": 1.0, "negative": -1.0}


class Terms:
    """What the schema says of each weight.

    Attributes:
        signs: The sign that it is bound to, or 0.
        better: The sign that most people's has, or 0 if that is unknown.
        is_step: Whether it is an extra step of an ordered category.
        feature: The position of the one feature that it is about, or -1.
    """

    def __init__(self, design: Design) -> None:
        self.design, self.count = design, len(design.terms)
        self._scale = np.array(design.scale)
        self.signs = np.array([-float(term.kind == "curvature") for term in design.terms])
        self.better, self.is_step = self.signs.copy(), np.zeros(self.count, bool)
        owners = [{design.owners[column] for column in term.columns} for term in design.terms]
        self.feature = np.array([min(each) if len(each) == 1 else -1 for each in owners])
        self._ordered: list[tuple[slice, Array]] = []
        for feature in design.domain.features:
            first = self.first(feature.name)
            own = slice(first, first + (len(feature.values) or 1))
            self.signs[own] = _DIRECTIONS.get(feature.sign or "", 0)
            self.better[own] = self.signs[own]
            self.better[first] = _DIRECTIONS.get(feature.sign or feature.better or "", 0)
            if feature.ordered and (steps := len(feature.values) - 1):
                levels = np.tri(steps + 1) * _STEP_DEVIATION / math.sqrt(steps)
                levels[:, 0] = np.linspace(0, 1, steps + 1)
                self._ordered.append((own, levels - levels.mean(axis=0)))
                self.is_step[first + 1 : own.stop] = True

    @cached_property
    def groups(self) -> Indices:
        """Numbers the sets of weights that are alike in kind, such as one category's values."""
        owners, terms = self.design.owners, self.design.terms
        kinds = [
            (term.kind, step, *(owners[column] for column in term.columns))
            for term, step in zip(terms, self.is_step, strict=True)
        ]
        numbers = {kind: number for number, kind in enumerate(dict.fromkeys(kinds))}
        return np.array([numbers[kind] for kind in kinds])

    @cached_property
    def few_valued(self) -> Flags:
        """All the weights, or else up to 100, from the smallest groups."""
        sizes = np.bincount(self.groups)[self.groups]
        return sizes < (np.sort(sizes)[_MAX_CORRELATED] if len(sizes) > _MAX_CORRELATED else np.inf)

    @cached_property
    def correlated(self) -> Flags:
        """The weights that factors may move."""
        return self.few_valued & (self.signs == 0)

    def first(self, name: str) -> int:
        """The position of a feature's first weight."""
        values = self.design.domain.by_name[name].values
        return self.design.column_of[name, values[0] if values else None]

    def direction(self, mention: Mention) -> tuple[int, float]:
        """The weight that a mention speaks of, and its stance toward it, from -1 to 1.

        A wish for one of an ordered category's values is a wish for that value's end of the scale.
        """
        feature = self.design.domain.by_name[mention.feature]
        stance = _DIRECTIONS.get(mention.stance, 0.0)
        if mention.value not in feature.values:
            return self.first(feature.name), stance * feature.has_direction
        column = self.design.column_of[feature.name, mention.value]
        if feature.ordered and len(feature.values) > 1:
            place = (column - self.first(feature.name)) / (len(feature.values) - 1)
            return self.first(feature.name), stance * (2 * place - 1)
        return column, stance

    def rows(self, options: Sequence[Option]) -> Array:
        """What the weights multiply: a row per option, and last that of "none" if it is offered."""
        return self.from_levels(self.design.offered(options) / self._scale)

    def from_levels(self, rows: Array) -> Array:
        """Turn each ordered category's indicators into its line and steps, in place."""
        for own, levels in self._ordered:
            rows[..., own] = rows[..., own] @ levels
        return rows

    def coefficients(self, weights: Array) -> Array:
        """From [..., weights] to the coefficients on the design's own rows."""
        weights = weights / self._scale
        for own, levels in self._ordered:
            weights[..., own] = weights[..., own] @ levels.T
        return weights

    def bounded(self, weights: Array) -> Array:
        """The weights, with any that is past its bound of 0 put just inside it."""
        if not self.signs.any():
            return weights
        return np.where(self.signs * weights < 0, -0.1 * weights, weights)
