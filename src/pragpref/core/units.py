"""Writing a number with its unit. Money is written here and nowhere else."""

import math
import re

_SPELLINGS = {
    "$": "usd dollar dollars",
    "€": "eur euro euros",
    "£": "gbp",
    "¥": "jpy yen",
    "₹": "inr rupee rupees",
}
_SYMBOLS = {word: sign for sign, words in _SPELLINGS.items() for word in (sign, *words.split())}
_IRREGULAR = {"people": "person", "children": "child", "feet": "foot", "calories": "calorie"}
# Short units such as `ms` and `lbs` are abbreviations, and stay as they are.
_PLURAL = re.compile(r"(?<=[nrt])ies$|(?<=ch|sh|ss|.x)es$|(?<=..[^su])s$")
_RATE = re.compile(r"(?=\s*/| per )")


def currency_symbol(unit: str | None) -> str | None:
    """`$` for `USD` or `dollars per month`, and None for a unit that isn't a known currency."""
    return _SYMBOLS.get(_RATE.split(unit or "", maxsplit=1)[0].casefold())


def with_unit(figures: str, unit: str | None) -> str:
    """`-$5`, `$2.50 per month`, `1 hour`, `2 hours`."""
    if unit and (symbol := currency_symbol(unit)):
        digits = figures.lstrip("+-")
        sign, rate = figures.removesuffix(digits), "".join(_RATE.split(unit, maxsplit=1)[1:])
        return f"{sign}{symbol}{digits}{'0' * (digits[-2:-1] == '.')}{rate}"
    if unit and figures == "1" and unit.isalpha():
        unit = _IRREGULAR.get(unit) or _PLURAL.sub(lambda end: "y" * (end[0] == "ies"), unit)
    return f"{figures} {unit or ''}".rstrip()


def amount(number: float, unit: str | None = None) -> str:
    """An estimate to three figures, or to the cent, with its unit: `$1,235`, `$12.34`, `0.125`."""
    size = abs(number)
    if not 1e-9 < size < 1e15:
        return with_unit(f"{number:z.3g}", unit)
    if currency_symbol(unit) and 0.1 <= size < 100:
        return with_unit(f"{number:.2f}".removesuffix(".00"), unit)
    figures = f"{number:,.{max(0, 2 - math.floor(math.log10(size)))}f}"
    return with_unit(figures.rstrip("0").rstrip(".") if "." in figures else figures, unit)
