"""Options as a participant sees them: facts in real units, and the schema's picture."""

import math
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import BaseModel, Field

from pragpref.core.choice import Option
from pragpref.core.errors import InputError
from pragpref.core.schema import Feature, Schema
from pragpref.core.units import currency_symbol, with_unit

_LEAST_DIGITS, _MOST_DIGITS = 3, 12
# What rescaling leaves of a zero.
_NOISE = 1e-13


class Fact(BaseModel):
    """One line of the cards: a feature, or an exclusive group such as a brand."""

    label: str
    values: list[str] = Field(description="One per option.")
    differing: list[str] = Field(description="The line's features in which the options differ.")


def facts(options: Sequence[Option], schema: Schema) -> list[Fact]:
    group_of = {member: name for name, group in schema.exclusive.items() for member in group}
    lines: dict[tuple[bool, str], list[Feature]] = {}
    for feature in schema.features:
        line = feature.name in group_of, group_of.get(feature.name, feature.name)
        lines.setdefault(line, []).append(feature)
    return [
        Fact(
            label=name.replace("_", " "),
            values=[_member(features, option) for option in options]
            if grouped
            else _values(features[0], [option[name] for option in options]),
            differing=[
                each.name for each in features if len({one[each.name] for one in options}) > 1
            ],
        )
        for (grouped, name), features in lines.items()
    ]


def _member(group: Sequence[Feature], option: Option) -> str:
    return next((feature.label for feature in group if option[feature.name]), "none")


def _values(feature: Feature, values: Sequence[bool | float | str]) -> list[str]:
    if feature.type == "boolean":
        return ["yes" if value else "no" for value in values]
    if feature.type == "category":
        return list(map(str, values))
    return _amounts([feature.to_display(float(value)) for value in values], feature)


def _amounts(amounts: Sequence[float], feature: Feature) -> list[str]:
    """Exact enough to tell the options apart. If one price has cents, all show them."""
    different = len({f"{amount:.{_MOST_DIGITS}g}" for amount in amounts})
    for digits in range(_LEAST_DIGITS, _MOST_DIGITS + 1):
        places = [_places(amount, digits) for amount in amounts]
        if len(set(map(round, amounts, places))) >= different:
            break
    if currency_symbol(feature.unit) and any(places):
        places = [max(2, *places)] * len(places)
    large = any(abs(amount) >= 10_000 for amount in amounts)
    comma = "," if feature.unit or large else ""  # else they may be years
    # "number of stops: 2" needs no second "stops".
    unit = None if feature.unit in feature.label.split() else feature.unit
    figures = (f"{each:z{comma}.{count}f}" for each, count in zip(amounts, places, strict=True))
    return [with_unit(each, unit) for each in figures]


def _places(amount: float, digits: int) -> int:
    """The decimal places that show this many digits after a small number's leading zeros."""
    zeros = -math.floor(math.log10(abs(amount))) - 1 if _NOISE < abs(amount) < 1 else 0
    return len(f"{amount:.{zeros + digits}f}".partition(".")[2].rstrip("0"))


class Picture:
    """A schema's SVG template. It may come from a stranger, so it runs in Jinja's sandbox."""

    def __init__(self, path: str) -> None:
        self._path = path
        sandbox = ImmutableSandboxedEnvironment(autoescape=True, undefined=StrictUndefined)
        try:
            self._template = sandbox.from_string(Path(path).read_text("utf-8-sig"))
        except (OSError, UnicodeError, TemplateError) as error:
            raise InputError(f"bad picture template: {error}", source=path) from None

    def draw(self, option: Option) -> str:
        """A URL for an <img>, inside which an SVG can run no script and fetch nothing."""
        try:
            svg = self._template.render(option=option)
        except Exception as error:  # a template can raise whatever its expressions do
            raise InputError(f"bad picture template: {error}", source=self._path) from None
        return f"data:image/svg+xml,{quote(svg.strip())}"
