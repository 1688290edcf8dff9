"""An option's values, checked against the schema and put in its spelling."""

import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from pydantic_core import SchemaValidator, ValidationError, core_schema

from pragpref.core.choice import Option
from pragpref.core.errors import shown
from pragpref.core.schema import Feature, Schema
from pragpref.files.cells import CURRENCIES, as_boolean, as_quantity, as_text, is_missing
from pragpref.files.columns import listed, words_of

_LARGEST = 1e150  # Its square is still a float.
_ABBREVIATIONS = {
    **dict.fromkeys(["h", "hr"], "hour"),
    **dict.fromkeys(["in", "inche", '"'], "inch"),
    "min": "minute",
}


def _squashed(name: str) -> str:
    return words_of(name).replace("_", "")


def _clean_form(feature: Feature) -> core_schema.CoreSchema:
    if feature.type == "number":
        return core_schema.float_schema(strict=True, gt=-_LARGEST, lt=_LARGEST, allow_inf_nan=False)
    values = list(feature.values)
    return core_schema.literal_schema(values) if values else core_schema.bool_schema()


class OptionReader:
    """Reads the options of one file. `decimal` is asked for its decimal mark, when that matters."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.decimal: Callable[[], str | None] = lambda: "point"
        self._names = {_squashed(name): name for name in (*schema.exclusive, *schema.names)}
        self._units: dict[str, str] = {}
        self._keys = lru_cache(maxsize=256)(self._find_keys)
        fields = {f.name: core_schema.typed_dict_field(_clean_form(f)) for f in schema.features}
        self._read_clean = SchemaValidator(core_schema.typed_dict_schema(fields)).validate_python

    def name_of(self, column: str) -> str | None:
        """The feature, or the exclusive group, that a column is named after."""
        feature = self.schema.find(column)
        return feature.name if feature else self._names.get(_squashed(column))

    def read(self, written: Any, *, exclusive: bool = True) -> Option:
        """The option with every feature, or a ValueError. Other keys are left out."""
        option: Option
        try:
            option = self._read_clean(written)
        except ValidationError:
            option = self._read_written(written)
        for group, members in self.schema.exclusive.items() if exclusive else ():
            count = sum(map(option.__getitem__, members))
            if count != 1:
                raise ValueError(f"one {group} of {listed(members)} must be true, not {count}")
        return option

    def _read_written(self, written: Any) -> Option:
        if not isinstance(written, Mapping):
            raise ValueError(f"{shown(written)} is not an object of features and their values")
        cells = {name: written[key] for name, key in self._keys(tuple(written)).items()}
        self._fill_groups(cells)
        readers = {"number": self._number, "boolean": _boolean, "category": _category}
        return {f.name: readers[f.type](f, cells.get(f.name)) for f in self.schema.features}

    def _find_keys(self, keys: tuple[Any, ...]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key in keys:
            name = self.name_of(str(key))
            if name and found.setdefault(name, key) != key:
                raise ValueError(f"{shown(found[name])} and {shown(key)} name the same feature")
        return found

    def _fill_groups(self, cells: dict[str, Any]) -> None:
        """Complete the exclusive groups that are given as `airline: Delta` or by one member."""
        for group, members in self.schema.exclusive.items():
            cell = None if group in self.schema.by_name else cells.get(group)
            if not is_missing(cell):
                member = self.name_of(as_text(cell)) or self.name_of(f"{group}_{as_text(cell)}")
                if member is None or member not in members:
                    raise ValueError(f"{group} is {shown(cell)}, not one of {listed(members)}")
                cells[member] = True
            absent = [member for member in members if is_missing(cells.get(member))]
            if absent and any(as_boolean(cells.get(member)) for member in members):
                cells |= dict.fromkeys(absent, False)

    def _number(self, feature: Feature, cell: Any) -> float:
        number = cell if type(cell) in (float, int) else self._written_number(feature, cell)
        if not -_LARGEST < number < _LARGEST:
            raise _refusal(feature, cell, "a usable number")
        return float(number)

    def _written_number(self, feature: Feature, cell: Any) -> float:
        quantity = as_quantity(str(cell))
        if quantity is None:
            raise _refusal(feature, cell, "a number")
        number, *others = set(quantity.readings.values())
        if others:
            in_dollars = "point" if quantity.unit in ("USD", "GBP") else None
            mark = (self.decimal() or in_dollars) if isinstance(cell, str) else "point"
            if mark is None:
                raise ValueError(
                    f"{feature.name} is {shown(cell)}, which may be {min(number, *others):g} or "
                    f"{max(number, *others):g}; give --decimal point or --decimal comma"
                )
            number = quantity.readings[mark]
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
    if is_missing(str(cell)):
        return ValueError(f"{feature.name} is missing")
    return ValueError(f"{feature.name} is {shown(cell)}, not {wanted}")
