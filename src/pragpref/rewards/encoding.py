"""Options as vectors on a common scale, so that a weight means the same for any unit."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from pragpref.core.choice import Option
from pragpref.core.errors import InputError
from pragpref.core.limits import MAX_RANGES
from pragpref.core.schema import Schema, Span


class Encoding(BaseModel):
    """One column per number (scaled to 0..1), per boolean and per category value."""

    model_config = ConfigDict(frozen=True)

    domain: Schema
    scaling: dict[str, Span]

    @classmethod
    def of(cls, schema: Schema, options: Sequence[Option]) -> Self:
        """Scale each number by its stated range, or else by the range that the options span."""
        scaling = {}
        for feature in schema.features:
            if feature.range:
                scaling[feature.name] = feature.range
            elif feature.type == "number":
                seen = [float(option[feature.name]) for option in options] or [0.0]
                low, high = min(seen), max(seen)
                scaling[feature.name] = (low, high if high > low else low + max(abs(low), 1.0))
        return cls(domain=schema, scaling=scaling)

    @cached_property
    def columns(self) -> list[tuple[str, str | None]]:
        """Each column's feature, and its value if the feature is a category."""
        return [
            (feature.name, value)
            for feature in self.domain.features
            for value in feature.values or [None]
        ]

    @cached_property
    def column_of(self) -> dict[tuple[str, str | None], int]:
        return {column: position for position, column in enumerate(self.columns)}

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each feature's position in the schema."""
        return {name: position for position, name in enumerate(self.domain.names)}

    @cached_property
    def owners(self) -> list[int]:
        """For each column, the position of its feature in the schema."""
        return [self.positions[name] for name, _ in self.columns]

    def display_span(self, name: str) -> float:
        """What a column's step from 0 to 1 comes to, in the units that people speak in."""
        low, high = map(self.domain.by_name[name].to_display, self.scaling.get(name, (0.0, 1.0)))
        return high - low

    def encode(self, options: Sequence[Option]) -> NDArray[np.float64]:
        """A matrix with a row per option."""
        matrix = np.zeros((len(options), len(self.columns)))
        start = 0
        for feature, cells in zip(self.domain.features, self._cells(options), strict=True):
            if feature.values:
                column_of = {value: start + n for n, value in enumerate(feature.values)}
                matrix[np.arange(len(cells)), [column_of[str(cell)] for cell in cells]] = 1.0
            else:
                low, high = self.scaling.get(feature.name, (0.0, 1.0))
                matrix[:, start] = (np.array(cells, dtype=float) - low) / (high - low)
            start += len(feature.values) or 1
        if not (near := abs(matrix) <= MAX_RANGES).all():
            row, column = np.argwhere(~near)[0]
            name = self.columns[column][0]
            raise InputError(
                f"{name} is {options[row][name]}, too far outside its range, "
                f"{list(self.scaling.get(name, (0, 1)))}: check the value and its unit"
            )
        return matrix

    def _cells(self, options: Sequence[Option]) -> list[Sequence[bool | float | str]]:
        """Each feature's values. One pass over the options is much quicker than one a feature."""
        names = self.domain.names
        if len(names) == 1 or not options:
            return [[option[name] for option in options] for name in names]
        cells = list(chain.from_iterable(map(itemgetter(*names), options)))
        return [cells[position :: len(names)] for position in range(len(names))]
