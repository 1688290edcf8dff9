"""Options as a participant sees them: facts in real units, and the schema's picture."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from jinja2 import StrictUndefined, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import BaseModel, Field

from pragpref.core.choice import Option
from pragpref.core.errors import InputError
from pragpref.core.schema import Feature, Schema
from pragpref.core.units import with_unit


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
            values=[
                _member(features, option) if grouped else _value(features[0], option[name])
                for option in options
            ],
            differing=[
                each.name for each in features if len({one[each.name] for one in options}) > 1
            ],
        )
        for (grouped, name), features in lines.items()
    ]


def _member(group: Sequence[Feature], option: Option) -> str:
    return next((feature.label for feature in group if option[feature.name]), "none")


def _value(feature: Feature, value: bool | float | str) -> str:
    if feature.type == "boolean":
        return "yes" if value else "no"
    if isinstance(value, str):
        return value
    return _amount(feature.to_display(value), feature)


def _amount(amount: float, feature: Feature) -> str:
    """Exact enough to tell two options apart, which a weight's three figures would not be."""
    comma = "," if feature.unit or abs(amount) >= 10_000 else ""  # else it may be a year
    figures = f"{amount:.3g}" if abs(amount) < 1 else f"{amount:{comma}.3f}".rstrip("0").rstrip(".")
    # "number of stops: 2" needs no second "stops".
    return with_unit(figures, None if feature.unit in feature.label.split() else feature.unit)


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
