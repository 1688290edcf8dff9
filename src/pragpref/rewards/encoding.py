"""Options as vectors on a common scale, so that a weight means the same for any unit."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from pragpref.core.choice import Option
from pragpref.core.errors import InputError, listed, shown
from pragpref.core.limits import MAX_RANGES
from pragpref.core.schema import Feature, Schema, Span, fold


class Attribute(NamedTuple):
    """A feature or, with no `feature`, an exclusive group, which is a category of booleans.

    Attributes:
        name: The feature's or the group's.
        feature: None for a group.
        columns: The encoding's column for each value or member, or else for None alone.
    """

    name: str
    feature: Feature | None
    columns: Mapping[str | None, int]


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
                seen = np.fromiter(map(itemgetter(feature.name), options), float)
                low, high = (seen.min(), seen.max()) if options else (0.0, 0.0)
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

    @cached_property
    def attributes(self) -> list[Attribute]:
        """Features as an analyst counts them. A group stands where its first member does."""
        groups, found = self.domain.exclusive, {}
        group_of = {member: name for name, members in groups.items() for member in members}
        for feature in self.domain.features:
            if group := group_of.get(feature.name):
                members = ((name, self.column_of[name, None]) for name in groups[group])
                found[True, group] = Attribute(group, None, dict(members))
            else:
                values = {v: self.column_of[feature.name, v] for v in feature.values or [None]}
                found[False, feature.name] = Attribute(feature.name, feature, values)
        return list(found.values())

    def attribute(self, written: str) -> Attribute:
        """The one that was meant, whatever its case and spacing, or an InputError."""
        for attribute in self.attributes:
            if fold(attribute.name) == fold(written):
                return attribute
        names = listed(attribute.name for attribute in self.attributes)
        raise InputError(f"the model has no feature {shown(written)}; it has {names}")

    def display_span(self, name: str) -> float:
        """What a column's step from 0 to 1 comes to, in the units that people speak in."""
        low, high = map(self.domain.by_name[name].to_display, self.scaling.get(name, (0.0, 1.0)))
        return high - low

    def encode(self, options: Sequence[Option]) -> NDArray[np.float64]:
        """A matrix with a row per option."""
        matrix = np.zeros((len(options), len(self.columns)))
        if plain := [feature.name for feature in self.domain.features if not feature.values]:
            # One pass over the options is much quicker than one for each feature.
            rows = map(itemgetter(*plain), options)
            cells = np.fromiter(chain.from_iterable(rows) if plain[1:] else rows, float)
            low, high = np.transpose([self.scaling.get(name, (0.0, 1.0)) for name in plain])
            columns = [self.column_of[name, None] for name in plain]
            matrix[:, columns] = (cells.reshape(-1, len(plain)) - low) / (high - low)
        for feature in self.domain.features:
            if column_of := {v: self.column_of[feature.name, v] for v in feature.values}:
                values = map(itemgetter(feature.name), options)
                matrix[np.arange(len(options)), [column_of[str(value)] for value in values]] = 1.0
        if not (near := abs(matrix) <= MAX_RANGES).all():
            row, column = np.argwhere(~near)[0]
            name = self.columns[column][0]
            raise InputError(
                f"{name} is {options[row][name]}, too far outside its range, "
                f"{list(self.scaling.get(name, (0, 1)))}: check the value and its unit"
            )
        return matrix
