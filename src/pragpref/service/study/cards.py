"""Options as a participant sees them: their features in real units, and the schema's picture."""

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
from pragpref.service.study.languages import Language

_LEAST_DIGITS, _MOST_DIGITS = 3, 12
# What rescaling leaves of a zero.
_NOISE = 1e-13


class CardLine(BaseModel):
    """One line of the cards: a feature, or an exclusive group such as a brand."""

    label: str
    values: list[str] = Field(description="One per option.")
    differing: list[str] = Field(description="The line's features in which the options differ.")


def card_lines(options: Sequence[Option], schema: Schema, language: Language) -> list[CardLine]:
    group_of = {member: name for name, group in schema.exclusive.items() for member in group}
    lines: dict[tuple[bool, str], list[Feature]] = {}
    for feature in schema.features:
        line = feature.name in group_of, group_of.get(feature.name, feature.name)
        lines.setdefault(line, []).append(feature)
    return [
        CardLine(
            label=language.term(name, name.replace("_", " ")),
            values=[_member(features, option, language) for option in options]
            if grouped
            else _values(features[0], [option[name] for option in options], language),
            differing=[
                each.name for each in features if len({one[each.name] for one in options}) > 1
            ],
        )
        for (grouped, name), features in lines.items()
    ]


def _member(group: Sequence[Feature], option: Option, language: Language) -> str:
    held = (language.term(each.name, each.label) for each in group if option[each.name])
    return next(held, language.texts["value_none"])


def _values(
    feature: Feature, values: Sequence[bool | float | str], language: Language
) -> list[str]:
    if feature.type == "boolean":
        return [language.texts["value_true" if value else "value_false"] for value in values]
    if feature.type == "category":
        return [language.term(str(value)) for value in values]
    return _amounts([feature.to_display(float(value)) for value in values], feature, language)


def _amounts(amounts: Sequence[float], feature: Feature, language: Language) -> list[str]:
    """Exact enough to tell the options apart. If one price has cents, all show them."""
    different = len({f"{amount:.{_MOST_DIGITS}g}" for amount in amounts})
    for digits in range(_LEAST_DIGITS, _MOST_DIGITS + 1):
        places = [_places(amount, digits) for amount in amounts]
        if len(set(map(round, amounts, places))) >= different:
            break
    if language.currency_symbol(feature.unit) and any(places):
        places = [max(2, *places)] * len(places)
    # Without a unit, small numbers may be years.
    grouped = bool(feature.unit) or any(abs(amount) >= 10_000 for amount in amounts)
    # "number of stops: 2" needs no second "stops".
    unit = None if feature.unit in feature.label.split() else feature.unit
    pairs = zip(amounts, places, strict=True)
    return [language.amount(each, count, unit, grouped=grouped) for each, count in pairs]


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
