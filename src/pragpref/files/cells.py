"""Single values, as people and spreadsheets write them."""

import json
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

_BOOLEANS = {
    **dict.fromkeys(["1", "1.0", "1,0", "true", "t", "yes", "y", "x", "✓", "wahr", "vrai"], True),
    **dict.fromkeys(["0", "0.0", "0,0", "false", "f", "no", "n", "falsch", "faux"], False),
}
_NO_VALUE = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?"}
CURRENCIES = {"$": "USD", "US$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "₹": "INR"}

_SURROGATE = re.compile("[\ud800-\udfff]")
_QUANTITY = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[A-Z]{3}|(?:US)?[$€£¥₹])? ?(?P<inner_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?P<power>[eE][-+]?\d+)? ?(?P<after>[^\d\s.,+-]\D*)?"
)
# The digits that each decimal mark allows, with or without groups of thousands.
_DIGITS = {
    "point": re.compile(r"(\d*|[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?"),
    "comma": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?"),
}
_PLAIN_DIGITS = {
    "point": str.maketrans("", "", ",' "),
    "comma": str.maketrans(",", ".", ".' "),
}
_LONGEST_NUMBER = 100

# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[-=+@](?![\d.,]*\Z))")


def as_text(value: Any) -> str:
    """A cell as text that can be stored: nothing is "", and the number 7.0 is "7"."""
    if value is None:
        return ""
    if type(value) is str and value.isascii():
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    nested = isinstance(value, list | dict | bool)
    text = json.dumps(value, ensure_ascii=False, default=str) if nested else str(value)
    return _SURROGATE.sub("\ufffd", text)


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def is_missing(value: Any) -> bool:
    """Blank, or a mark such as N/A that stands for no value."""
    return value is None or (isinstance(value, str) and value.strip().lower() in _NO_VALUE)


def as_boolean(value: Any) -> bool | None:
    """None for a value that is neither true nor false."""
    return _BOOLEANS.get(str(value).strip().lower())


class Quantity(NamedTuple):
    """A written number: its value under each decimal mark that fits it, and its unit."""

    readings: dict[str, float]
    unit: str | None


@lru_cache(maxsize=4096)
def as_quantity(text: str) -> Quantity | None:
    """Read `$1,200`, `1.234,5 €`, `(12)` or `16 GB`. None for what is not a number."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("’", "'").strip()
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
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


def decimal_marks(cells: Iterable[Any]) -> set[str]:
    """The decimal marks that some cell proves: 1,5 proves the comma, and 1,500 proves nothing."""
    quantities = map(as_quantity, {cell for cell in cells if isinstance(cell, str)})
    return {next(iter(q.readings)) for q in quantities if q and len(q.readings) == 1}


def escape_formula(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
