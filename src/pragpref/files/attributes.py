"""An option's values, checked against the schema and put in its spelling."""

import math
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

from pragpref.core.choice import Option
from pragpref.core.errors import shown
from pragpref.core.schema import Feature, Schema
from pragpref.files.cells import CURRENCIES, as_boolean, as_quantity, as_text, is_missing, settle
from pragpref.files.columns import listed, words_of

_LARGEST = 1e150  # Its square is still a float.


def _squashed(name: str) -> str:
    return words_of(name).replace("_", "")


class OptionReader:
    """Reads the options of one file. `decimal` is its decimal mark, if that is known."""

    def __init__(self, schema: Schema, decimal: str | None = "point") -> None:
        self.schema = schema
        self.decimal = decimal
        self._names = {_squashed(name): name for name in (*schema.exclusive, *schema.names)}
        self._units: dict[str, str] = {}
        self._plan = lru_cache(maxsize=256)(self._make_plan)
        readers = {"number": self._number, "boolean": _boolean, "category": _category}
        self._readers: dict[str, Callable[[Any], Any]] = {
            feature.name: partial(readers[feature.type], feature) for feature in schema.features
        }

    def name_of(self, column: str) -> str | None:
        """The feature, or the exclusive group, that a column is named after."""
        feature = self.schema.find(column)
        return feature.name if feature else self._names.get(_squashed(column))

    def read(self, written: Any, *, exclusive: bool = True) -> Option:
        """The option with every feature, or a ValueError. Other keys are left out."""
        if not isinstance(written, dict | Mapping):
            raise ValueError(f"{shown(written)} is not an object of features and their values")
        renames, complete = self._plan(tuple(written))
        if renames:
            written = {name: written[key] for name, key in renames.items()}
        if not complete or None in written.values() or "" in written.values():
            written = self._with_groups(written)
        option = {name: read(written.get(name)) for name, read in self._readers.items()}
        for group, members in self.schema.exclusive.items() if exclusive else ():
            count = sum(map(option.__getitem__, members))
            if count != 1:
                raise ValueError(f"one {group} of {listed(members)} must be true, not {count}")
        return option

    def _make_plan(self, keys: tuple[Any, ...]) -> tuple[dict[str, Any] | None, bool]:
        """Each name's key, if any is spelled differently; and whether all features are there."""
        found: dict[str, Any] = {}
        for key in keys:
            name = self.name_of(str(key))
            if name and found.setdefault(name, key) != key:
                raise ValueError(f"{shown(found[name])} and {shown(key)} name the same feature")
        respelled = any(name != key for name, key in found.items())
        return found if respelled else None, found.keys() >= self._readers.keys()

    def _with_groups(self, written: Mapping[str, Any]) -> dict[str, Any]:
        """Fill in the exclusive groups that are given as `airline: Delta` or by one member."""
        filled = dict(written)
        for group, members in self.schema.exclusive.items():
            cell = None if group in self._readers else written.get(group)
            if not is_missing(cell):
                member = self.name_of(as_text(cell)) or self.name_of(f"{group}_{as_text(cell)}")
                if member is None or member not in members:
                    raise ValueError(f"{group} is {shown(cell)}, not one of {listed(members)}")
                filled[member] = True
            if any(as_boolean(filled.get(member)) for member in members):
                filled |= {member: False for member in members if is_missing(filled.get(member))}
        return filled

    def _number(self, feature: Feature, cell: Any) -> float:
        number = cell if type(cell) in (float, int) else self._written_number(feature, cell)
        if not -_LARGEST < number < _LARGEST:
            raise _refusal(feature, None if number != number else cell, "a usable number")
        return float(number)

    def _written_number(self, feature: Feature, cell: Any) -> float:
        quantity = as_quantity(str(cell))
        if quantity is None:
            raise _refusal(feature, cell, "a number")
        try:
            number = settle(quantity, self.decimal if isinstance(cell, str) else "point", cell)
        except ValueError as error:
            raise ValueError(f"{feature.name}: {error}") from None
        if quantity.unit:
            self._check_unit(feature, quantity.unit, cell)
        is_share = quantity.unit == "%" and feature.range and feature.range[1] <= 1
        return number / 100 if is_share else number

    def _check_unit(self, feature: Feature, unit: str, cell: Any) -> None:
        """Refuse `90 min` among hours and `1.2k`, since dropping the unit would change them."""
        if feature.unit and _same_unit(unit, feature.unit):
            return
        if feature.unit in (*CURRENCIES, *CURRENCIES.values()) or not (
            unit == "%" or unit in CURRENCIES.values()
        ):
            wanted = f"in {feature.unit}" if feature.unit else "without a unit, as in the schema"
            raise _refusal(feature, cell, f"a number {wanted}")
        earlier = self._units.setdefault(feature.name, unit)
        if unit != earlier:
            raise _refusal(feature, cell, f"in {earlier}, as its earlier values are")


def _same_unit(written: str, unit: str) -> bool:
    def bare(name: str) -> str:
        name = CURRENCIES.get(name, unicodedata.normalize("NFKC", name)).casefold().rstrip(".")
        name = name.removesuffix("s") if len(name) > 2 else name
        return _ABBREVIATIONS.get(name, name)

    return bare(written) == bare(unit)


_ABBREVIATIONS = {
    "h": "hour",
    "hr": "hour",
    "min": "minute",
    "in": "inch",
    "inche": "inch",
    '"': "inch",
}


def _boolean(feature: Feature, cell: Any) -> bool:
    if cell in (True, False):
        return bool(cell)
    value = as_boolean(cell)
    if value is None:
        raise _refusal(feature, cell, "yes or no, true or false, 1 or 0")
    return value


def _category(feature: Feature, cell: Any) -> str:
    if cell in feature.values:
        return str(cell)
    text = as_text(cell)
    value = feature.find_value(text) or feature.find_value(unicodedata.normalize("NFC", text))
    if value is None:
        raise _refusal(feature, cell, f"one of {listed(feature.values)}")
    return value


def _refusal(feature: Feature, cell: Any, wanted: str) -> ValueError:
    if is_missing(cell) or (isinstance(cell, float) and math.isnan(cell)):
        return ValueError(f"{feature.name} is missing")
    return ValueError(f"{feature.name} is {shown(cell)}, not {wanted}")
