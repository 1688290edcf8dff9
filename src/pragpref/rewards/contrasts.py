"""Coefficients as an analyst reads them: per display unit, and measured from a base value."""

import math
from collections import defaultdict
from collections.abc import Mapping

from pragpref.core.errors import InputError, listed, shown
from pragpref.core.schema import fold
from pragpref.rewards.arrays import Array
from pragpref.rewards.design import Design


class Contrasts:
    """Takes [..., terms] coefficients to weights, and names each.

    Choices show only the differences within a category or an exclusive group, so its values are
    measured from their average, or from the one that `base` gives for it.

    Attributes:
        spans: For each term, what its step from 0 to 1 comes to in display units.
        labels: For each term, its `feature`, `value`, `versus` and `unit`.
        names: For each term, one name that can head a column.

    Raises:
        InputError: `base` names no category, or no value of one.
    """

    def __init__(self, design: Design, base: Mapping[str, str] | None = None) -> None:
        spans = [design.display_span(name) for name, _ in design.columns]
        self.spans = [math.prod((spans[n] for n in own), start=1.0) for _, own in design.terms]
        bases = dict(_find_base(design, *pair) for pair in (base or {}).items())
        # Each set of terms, and those whose mean is taken off them.
        self._groups: list[tuple[list[int], list[int]]] = []
        rows: list[tuple[str, str | None, str | None, str | None]]
        rows = [(design.label(term), None, None, None) for term in design.terms]
        for name, feature, columns in design.attributes:
            for value, column in columns.items():
                versus = bases.get(name, "average") if value else None
                rows[column] = name, value, versus, feature.unit if feature else None
            own = list(columns.values())
            self._groups.append((own, [columns[bases[name]]] if name in bases else own))
        # For each side of each interaction: the terms that differ in that side's value alone.
        siblings = defaultdict(list)
        for position, (kind, both) in enumerate(design.terms):
            for side in (0, 1) if kind == "interaction" else ():
                siblings[side, design.owners[both[side]], both[1 - side]].append(position)
        self._groups += [(siblings[key], siblings[key]) for key in sorted(siblings)]
        self.names = [f"{name}: {value}" if value else name for name, value, _, _ in rows]
        keys = ("feature", "value", "versus", "unit")
        self.labels = {key: [row[n] for row in rows] for n, key in enumerate(keys)}

    def __call__(self, coefficients: Array) -> Array:
        weights = coefficients / self.spans
        for terms, base in self._groups:
            if len(terms) > 1:
                weights[..., terms] -= weights[..., base].mean(axis=-1, keepdims=True)
        return weights


def least_liked(mean: Array, design: Design) -> dict[str, str]:
    """The base that makes every other value's weight positive, for each category and group."""
    return {
        name: str(list(columns)[mean[list(columns.values())].argmin()])
        for name, _, columns in design.attributes
        if len(columns) > 1
    }


def _find_base(design: Design, name: str, written: str) -> tuple[str, str]:
    attribute = design.attribute(name)
    values = {fold(value): value for value in attribute.columns if value}
    if not values:
        raise InputError(f"only a category has a base value, and {attribute.name} is none")
    if fold(str(written)) not in values:
        raise InputError(
            f"{attribute.name} has no value {shown(written)}; it has {listed(values.values())}"
        )
    return attribute.name, values[fold(str(written))]
