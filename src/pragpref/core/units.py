"""Writing a number with its unit."""

_SYMBOLS = {"usd": "$", "dollars": "$", "eur": "€", "euros": "€", "gbp": "£", "jpy": "¥"}
_SYMBOLS |= {symbol: symbol for symbol in _SYMBOLS.values()}


def currency_symbol(unit: str | None) -> str | None:
    return _SYMBOLS.get((unit or "").casefold())


def with_unit(figures: str, unit: str | None) -> str:
    """`-$5`, `1 hour`, `2 hours`."""
    if symbol := currency_symbol(unit):
        return f"{'-' * figures.startswith('-')}{symbol}{figures.removeprefix('-')}"
    if unit and figures == "1" and len(unit) > 3 and not unit.endswith(("hes", "ies", "ss", "us")):
        unit = unit.removesuffix("s")
    return f"{figures} {unit or ''}".rstrip()
