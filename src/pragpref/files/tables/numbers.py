"""Numbers as people write them: with units, thousands and either decimal mark."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from pragpref.core.schema import Feature

LARGEST = 1e150  # Its square is still a float.
CURRENCIES = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}

_LONGEST_NUMBER = 100
_QUANTITY = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[A-Z]{3}|(?:US)?[$€£¥₹])? ?(?P<inner_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?P<power>[eE][-+]?\d+)? ?(?P<after>[^\d\s.,+-]\D*)?"
)
# The digits that each decimal mark allows, with or without groups of thousands.
_DIGITS = {
    "point": re.compile(r"(\d*|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    "comma": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?"),
}
_PLAIN_DIGITS = {"point": str.maketrans("", "", ",' "), "comma": str.maketrans(",", ".", ".' ")}
_UNIT_NAMES = {
    **dict.fromkeys(["h", "hr"], "hour"),
    **dict.fromkeys(["in", "inche", '"'], "inch"),
    "min": "minute",
    "dollar": "usd",
    "euro": "eur",
    "percent": "%",
}


class Quantity(NamedTuple):
    """A written number: its value under each decimal mark that fits it, and its unit."""

    readings: dict[str, float]
    unit: str | None


def as_quantity(text: str) -> Quantity | None:
    """Read `$1,200`, `1.234,5 €`, `(12)` or `16 GB`. None for what is not a number."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'").strip()
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    elif re.fullmatch(r"[\d.,]*\d-", text):
        text = f"-{text[:-1]}"
    found = _QUANTITY.fullmatch(text) if len(text) < _LONGEST_NUMBER else None
    if not found or (found["before"] and found["after"]):
        return None
    sign, digits = found["inner_sign"] or found["sign"], found["digits"]
    readings = {
        mark: float(sign + digits.translate(_PLAIN_DIGITS[mark]) + (found["power"] or ""))
        for mark, pattern in _DIGITS.items()
        if pattern.fullmatch(digits)
    }
    unit = found["before"] or found["after"]
    return Quantity(readings, CURRENCIES.get(unit, unit)) if readings else None


def numbers_in(texts: Iterable[str], *, units: bool = True) -> dict[str, float]:
    """The texts that are numbers, with values to compare them by. A doubtful `1,200` is 1.2."""
    found = {text: quantity for text in texts if (quantity := as_quantity(text))}
    return {text: min(q.readings.values()) for text, q in found.items() if units or not q.unit}


def unit_key(unit: str) -> str:
    """The same for `h` and `hours`, and for `$` and `USD`."""
    name = CURRENCIES.get(unit, unicodedata.normalize("NFKC", unit)).casefold().rstrip(".")
    name = name.removesuffix("s") if len(name) > 2 else name
    return _UNIT_NAMES.get(name, name)


_MONEY = set(map(unit_key, CURRENCIES))


class NumberReader:
    """Reads the numbers of one file, whose `cells` are looked at only to settle a doubt."""

    def __init__(
        self, decimal: str | None = None, cells: Iterable[Any] = (), *, semicolons: bool = False
    ) -> None:
        self._decimal = decimal
        self._cells = cells
        self._semicolons = semicolons
        self._units: dict[str, str] = {}

    def read(self, feature: Feature, cell: Any) -> float:
        """The number, or a ValueError that completes the sentence "The cell is …, "."""
        text = str(cell).strip()
        number = None
        # Only a point with three digits after it might separate thousands.
        if text[-4:-3] != "." or not isinstance(cell, str):
            with suppress(ValueError):
                number = float(text)
        if number is None:
            number = self._read_quantity(feature, text)
        if not -LARGEST < number < LARGEST:
            raise ValueError("not a usable number")
        return number

    def _read_quantity(self, feature: Feature, text: str) -> float:
        quantity = as_quantity(text)
        if quantity is None:
            raise ValueError("not a number")
        unit = quantity.unit and unit_key(quantity.unit)
        if unit:
            self._check_unit(feature, unit)
        number = self._settle(quantity.readings, unit)
        is_share = unit == "%" and feature.range and feature.range[1] <= 1
        return number / 100 if is_share else number

    def _settle(self, readings: dict[str, float], unit: str | None) -> float:
        """Decide whether 1,200 or 1.200 is about one or about a thousand."""
        small, large = min(readings.values(), key=abs), max(readings.values(), key=abs)
        if small == large:
            return small
        if self._decimal:
            return readings[self._decimal]
        in_dollars = unit in ("usd", "gbp")
        if in_dollars and (readings["point"] == large or not self._proven_marks):
            return readings["point"]
        if len(self._proven_marks) == 1:
            return readings[min(self._proven_marks)]
        if unit in _MONEY:
            return large
        if self._proven_marks or self._semicolons:
            raise ValueError(f"which may be {small:g} or {large:g}; give --decimal point or comma")
        return readings["point"]

    @cached_property
    def _proven_marks(self) -> set[str]:
        """1,5 proves the decimal comma, while 1,500 proves nothing."""
        quantities = map(as_quantity, {cell for cell in self._cells if isinstance(cell, str)})
        return {min(q.readings) for q in quantities if q and len(q.readings) == 1}

    def _check_unit(self, feature: Feature, unit: str) -> None:
        """Refuse `90 min` among hours, and `1.2k`: dropping the unit would change them."""
        if feature.unit:
            if unit != unit_key(feature.unit):
                raise ValueError(f"not a number in {feature.unit}")
        elif unit != "%" and unit not in _MONEY:
            raise ValueError("but the schema gives it no `unit`")
        elif unit != self._units.setdefault(feature.name, unit):
            raise ValueError("but its earlier values have another unit")
