"""Coefficients as an analyst reads them: per display unit, and measured from a base value."""

from collections.abc import Mapping

from pragpref.core.errors import InputError, shown
from pragpref.core.schema import fold
from pragpref.files.tables.columns import listed
from pragpref.rewards.analysis.attributes import attributes, find_attribute
from pragpref.rewards.arrays import Array
from pragpref.rewards.design import Design
from pragpref.rewards.readable import in_display_units, term_label


class Contrasts:
    """Takes [..., terms] coefficients to weights, and names each.

    Attributes:
        labels: For each term, its `feature`, `value`, `versus` and `unit`.
        names: For each term, one name that can head a column.
    """

    def __init__(self, design: Design, base: Mapping[str, str] | None) -> None:
        """`base` has the value to measure a category from, in place of its average.

        Raises:
            InputError: `base` names no category, or no value of one.
        """
        self._design = design
        self._bases: list[tuple[list[int], int]] = []
        bases = dict(_find_base(design, *pair) for pair in (base or {}).items())
        rows: list[tuple[str, str | None, str | None, str | None]]
        rows = [(term_label(term, design), None, None, None) for term in design.terms]
        for name, feature, columns in attributes(design):
            for value, column in columns.items():
                versus = bases.get(name, "average") if value else None
                rows[column] = name, value, versus, feature.unit if feature else None
            if name in bases:
                self._bases.append((list(columns.values()), columns[bases[name]]))
        self.names = [f"{name}: {value}" if value else name for name, value, _, _ in rows]
        keys = ("feature", "value", "versus", "unit")
        self.labels = {key: [row[n] for row in rows] for n, key in enumerate(keys)}

    def __call__(self, coefficients: Array) -> Array:
        weights = in_display_units(coefficients, self._design)
        for columns, base in self._bases:
            weights[..., columns] -= weights[..., [base]]
        return weights


def _find_base(design: Design, name: str, written: str) -> tuple[str, str]:
    attribute = find_attribute(design, name)
    values = {fold(value): value for value in attribute.columns if value}
    if not values:
        raise InputError(f"only a category has a base value, and {attribute.name} is none")
    if fold(str(written)) not in values:
        raise InputError(
            f"{attribute.name} has no value {shown(written)}; it has {listed(values.values())}"
        )
    return attribute.name, values[fold(str(written))]
