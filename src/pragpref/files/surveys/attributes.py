"""An option's values, checked against the schema and put in its spelling."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from itertools import chain
from typing import Any

from pydantic_core import SchemaValidator, ValidationError, core_schema

from pragpref.core.choice import Option
from pragpref.core.errors import shown
from pragpref.core.limits import MAX_RANGES
from pragpref.core.schema import Feature, Schema
from pragpref.files.options import ReadOptions
from pragpref.files.tables.cells import as_boolean, as_text, is_missing, value_key
from pragpref.files.tables.columns import listed, words_of
from pragpref.files.tables.numbers import LARGEST, NumberReader
from pragpref.files.tables.table import Table

_WEIGHT = Feature(name="survey weight", type="number")
_REMEMBERED = 100_000


@lru_cache(maxsize=1024)
def _values_by_key(values: tuple[str, ...]) -> dict[str, str]:
    return {value_key(value): value for value in values}


def _squashed(name: str) -> str:
    return words_of(name).replace("_", "")


def _bounds(feature: Feature) -> tuple[float, float]:
    """What a number must lie between for a fit to take it."""
    if not feature.range:
        return -LARGEST, LARGEST
    low, high = feature.range
    reach = MAX_RANGES * (high - low)
    return max(low - reach, -LARGEST), min(low + reach, LARGEST)


def _clean_form(feature: Feature) -> core_schema.CoreSchema:
    if feature.type == "number":
        least, most = _bounds(feature)
        return core_schema.float_schema(strict=True, gt=least, lt=most, allow_inf_nan=False)
    values = list(feature.values)
    return core_schema.literal_schema(values) if values else core_schema.bool_schema()


class OptionReader:
    """Reads the options of one file."""

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.numbers = NumberReader()
        self._names = {_squashed(name): name for name in (*schema.exclusive, *schema.names)}
        self._facts = {_squashed(fact.name): fact for fact in schema.facts}
        self.unread_facts: dict[str, str] = {}
        self._known: dict[tuple[int, str], bool | float | str] = {}
        for header, column in schema.survey.columns.items() if schema.survey else ():
            if column.role == "feature" and column.name in schema.by_name and not column.option:
                self._names.setdefault(_squashed(header), column.name)
        self._keys = lru_cache(maxsize=256)(self._find_keys)
        fields = {f.name: core_schema.typed_dict_field(_clean_form(f)) for f in schema.features}
        self._read_clean = SchemaValidator(core_schema.typed_dict_schema(fields)).validate_python

    def settle_numbers(
        self, options: Iterable[Any], table: Table, reading: ReadOptions, others: Iterable[Any] = ()
    ) -> None:
        """Let a file's numbers, in its `options` and `others`, show its decimal mark."""
        numbers = {feature.name for feature in self.schema.features if feature.type == "number"}
        is_number = cache(lambda key: self.name_of(str(key)) in numbers)
        pairs = (pair for option in options if isinstance(option, dict) for pair in option.items())
        cells = chain((cell for key, cell in pairs if is_number(key)), others)
        self.numbers = NumberReader(reading.decimal, cells, semicolons=table.semicolons)
        self._known.clear()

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
            count = [option[member] for member in members].count(True)
            if count != 1:
                raise ValueError(f"one {group} of {listed(members)} must be true, not {count}")
        return option

    def _read_written(self, written: Any) -> Option:
        if not isinstance(written, Mapping):
            raise ValueError(f"{shown(written)} is not an object of features and their values")
        cells = {name: written[key] for name, key in self._keys(tuple(written)).items()}
        self._fill_groups(cells)
        option: Option = {}
        for feature in self.schema.features:
            if feature.name not in cells:
                raise ValueError(f"{feature.name} is missing: no column or key has that name")
            cell = cells[feature.name]
            try:
                option[feature.name] = self._remembered(feature, cell)
            except ValueError as error:
                cause = "missing" if is_missing(str(cell)) else f"{shown(cell)}, {error}"
                raise ValueError(f"{feature.name} is {cause}") from None
        return option

    def facts(self, written: Any) -> Option | None:
        """A person's facts. One that is missing or can't be read is unknown, and no fault."""
        if not self._facts or not isinstance(written, Mapping):
            return None
        facts = {}
        for key, cell in written.items():
            if fact := self._facts.get(_squashed(str(key))):
                try:
                    facts[fact.name] = self._remembered(fact, cell)
                except ValueError as error:
                    if not is_missing(cell):
                        self.unread_facts.setdefault(fact.name, f"{shown(cell)}, {error}")
        return facts or None

    def weight(self, cell: Any) -> float | None:
        if cell is None or is_missing(cell):
            return None
        try:
            return float(self._remembered(_WEIGHT, cell))
        except ValueError as error:
            raise ValueError(f"the survey weight is {shown(cell)}, {error}") from None

    def _remembered(self, feature: Feature, cell: Any) -> bool | float | str:
        """A survey shows the same few levels again and again."""
        if type(cell) is not str or len(self._known) > _REMEMBERED:
            return self._value(feature, cell)
        key = id(feature), cell
        if key not in self._known:
            self._known[key] = self._value(feature, cell)
        return self._known[key]

    def _value(self, feature: Feature, cell: Any) -> bool | float | str:
        if feature.type == "number":
            number = self.numbers.read(feature, cell)
            least, most = _bounds(feature)
            if not least < number < most:
                raise ValueError("too far outside its range: check the value and its unit")
            return number
        if feature.type == "boolean":
            if (truth := as_boolean(cell)) is None:
                raise ValueError("not yes or no, true or false, 1 or 0")
            return truth
        text = as_text(cell)
        value = feature.find_value(text) or _values_by_key(feature.values).get(value_key(text))
        if value is None or not text.strip():
            raise ValueError(f"not one of {listed(feature.values)}")
        return value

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
