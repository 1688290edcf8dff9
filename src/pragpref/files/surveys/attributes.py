"""An option's values, checked against the schema and put in its spelling."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property, lru_cache
from typing import Any

from pydantic_core import ValidationError

from pragpref.core.choice import Choice, Option
from pragpref.core.errors import listed, shown
from pragpref.core.schema import Feature, Schema
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.clean import bounds, choice_validator, option_validator
from pragpref.files.tables.cells import as_boolean, as_text, is_missing, value_key
from pragpref.files.tables.columns import words_of
from pragpref.files.tables.numbers import NumberReader, as_quantity, unit_key
from pragpref.files.tables.table import Table


@lru_cache(maxsize=1024)
def _values_by_key(values: tuple[str, ...]) -> dict[str, str]:
    return {value_key(value): value for value in values}


@lru_cache(maxsize=4096)
def _level_by_amount(values: tuple[str, ...], text: str) -> str | None:
    """The one level that is this amount, as `16 GB` is for `16GB` and for `16.0`."""
    if not (cell := as_quantity(text)):
        return None
    found = [
        value
        for value in values
        if (level := as_quantity(value)) and level.readings.get("point") in cell.readings.values()
        if not cell.unit or unit_key(cell.unit) == unit_key(level.unit or "")
    ]
    return found[0] if len(found) == 1 else None


def _name_key(name: str) -> str:
    return words_of(name).replace("_", "")


class OptionReader:
    """Reads the options of one file."""

    WEIGHT = Feature(name="survey weight", type="number")

    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.numbers = NumberReader()
        self._names = {_name_key(name): name for name in (*schema.exclusive, *schema.names)}
        self._facts = {_name_key(fact.name): fact for fact in schema.facts}
        self.unread_facts: dict[str, str] = {}
        for header, column in schema.survey.columns.items() if schema.survey else ():
            if column.role == "feature" and column.name in schema.by_name and not column.option:
                self._names.setdefault(_name_key(header), column.name)
        self._keys = lru_cache(maxsize=256)(self._find_keys)
        self._read_clean = option_validator(schema)

    @cached_property
    def clean_choice(self) -> Callable[[Mapping[str, Any] | str], Choice | None]:
        return choice_validator(self.schema)

    def name_of(self, column: str) -> str | None:
        """The feature, or the exclusive group, that a column is named after."""
        feature = self.schema.find(column)
        return feature.name if feature else self._names.get(_name_key(column))

    def fact_of(self, column: str) -> Feature | None:
        return self._facts.get(_name_key(column))

    def may_describe(self, column: str) -> bool:
        """Whether a column's name has a feature's in it, as `a_price` does."""
        declared = self.schema.survey.having("feature") if self.schema.survey else ()
        return column in declared or any(name in _name_key(column) for name in self._names)

    def is_level(self, column: str, cell: Any) -> bool:
        """Whether a cell is a value of its category, as `None` may be."""
        feature = self.schema.by_name.get(self.name_of(column) or "")
        return bool(feature and feature.find_value(as_text(cell)))

    def read(self, written: Any, *, exclusive: bool = True) -> Option:
        """The option with every feature, or a ValueError. Other keys are left out."""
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
                option[feature.name] = self.value(feature, cell)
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
            if fact := self.fact_of(str(key)):
                try:
                    facts[fact.name] = self.value(fact, cell)
                except ValueError as error:
                    if not is_missing(cell):
                        self.unread_facts.setdefault(fact.name, f"{shown(cell)}, {error}")
        return facts or None

    def weight(self, cell: Any) -> float | None:
        if cell is None or is_missing(cell):
            return None
        try:
            return float(self.value(self.WEIGHT, cell))
        except ValueError as error:
            raise ValueError(f"the survey weight is {shown(cell)}, {error}") from None

    def value(self, feature: Feature, cell: Any) -> bool | float | str:
        """A cell's value, or a ValueError that completes the sentence "The cell is …, "."""
        if feature.type == "number":
            number = self.numbers.read(feature, cell)
            least, most = bounds(feature)
            if not least < number < most:
                raise ValueError("too far outside its range: check the value and its unit")
            return number
        if feature.type == "boolean":
            if (truth := as_boolean(cell)) is None:
                raise ValueError("not yes or no, true or false, 1 or 0")
            return truth
        text = as_text(cell)
        value = feature.find_value(text) or _values_by_key(feature.values).get(value_key(text))
        value = value or _level_by_amount(feature.values, text)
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


def numbers_of(
    objects: Iterable[Any], values: OptionReader, table: Table, reading: ReadOptions
) -> NumberReader:
    """The reader for a file's numbers. Those in its `objects` may show the decimal mark."""
    names = {feature.name for feature in values.schema.features if feature.type == "number"}
    is_number = cache(lambda key: key == "weight" or values.name_of(str(key)) in names)
    pairs = (pair for each in objects if isinstance(each, dict) for pair in each.items())
    cells = (cell for key, cell in pairs if is_number(key))
    return NumberReader(reading.decimal, cells, semicolons=table.semicolons)
