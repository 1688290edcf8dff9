"""The features that options are described by."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    StringConstraints,
    model_validator,
)

from pragpref.core.errors import shown
from pragpref.core.limits import MAX_CATEGORY_VALUES, MAX_FEATURES
from pragpref.core.survey import Survey

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
# `synonyms: cost` is how people write a list of one.
Names = Annotated[
    tuple[Name, ...], BeforeValidator(lambda names: [names] if isinstance(names, str) else names)
]
# `type: Number` is as plain as `type: number`.
_KEYWORD = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
Span = tuple[FiniteFloat, FiniteFloat]

_SEPARATORS = re.compile(r"[\s_-]+")


def fold(name: str) -> str:
    """Reduce a name to what people mean by it: `Screen size` and `screen_size` are one name."""
    return _SEPARATORS.sub("_", name.strip().casefold())


def _refuse_repeats(names: Iterable[str], kind: str) -> None:
    for name, count in Counter(map(fold, names)).items():
        if count > 1:
            raise ValueError(f"the {kind} {shown(name)} is listed {count} times")


class Feature(BaseModel):
    """One attribute of an option, and the words that people use for it.

    `better` is the direction that most people prefer. It lets a parser read bare praise and
    complaint, and binds no weight. `sign` does bind the weight, for everyone. `shape` is how a
    number's worth bends: to an ideal point, or with diminishing returns. A category that is
    `ordered` lists its values from low to high, so it has a direction as a number does.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    name: Name
    type: Annotated[Literal["number", "boolean", "category"], _KEYWORD]
    description: str | None = None
    range: Span | None = None
    unit: str | None = None
    display_range: Span | None = None
    values: Names = Field((), max_length=MAX_CATEGORY_VALUES)
    ordered: bool = False
    synonyms: Names = ()
    more: Names = ()
    less: Names = ()
    value_synonyms: dict[Name, Names] = {}
    better: Annotated[Literal["more", "less"] | None, _KEYWORD] = None
    sign: Annotated[Literal["positive", "negative"] | None, _KEYWORD] = None
    shape: Annotated[Literal["linear", "ideal-point", "diminishing"], _KEYWORD] = "linear"

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.type == "category") != bool(self.values):
            raise ValueError(f"{self.name}: a category needs `values`, and no other type has them")
        _refuse_repeats(self.values, f"{self.name} value")
        for value in self.value_synonyms:
            if value not in self.values:
                raise ValueError(f"{self.name}: `value_synonyms` names {shown(value)}, not a value")
        for span in filter(None, (self.range, self.display_range)):
            if self.type != "number":
                raise ValueError(f"{self.name}: only a number has a range")
            if span[0] >= span[1]:
                raise ValueError(f"{self.name}: a range runs from low to high, not {list(span)}")
        if self.display_range and not self.range:
            raise ValueError(f"{self.name}: `display_range` needs the `range` that it stands for")
        return self

    @model_validator(mode="after")
    def _check_direction(self) -> Self:
        if self.ordered and self.type != "category":
            raise ValueError(f"{self.name}: only a category is `ordered`")
        if not self.has_direction and (self.better or self.sign):
            raise ValueError(
                f"{self.name}: a category has no direction, so no `better` or `sign`, "
                "unless it is `ordered`"
            )
        if self.shape != "linear" and self.type != "number":
            raise ValueError(f"{self.name}: only a number has a `shape`")
        if self.shape == "ideal-point" and self.sign:
            raise ValueError(f"{self.name}: a number with an ideal point has no one `sign`")
        return self

    @property
    def has_direction(self) -> bool:
        """Whether an option can have more or less of it."""
        return self.type != "category" or self.ordered

    @property
    def label(self) -> str:
        """The name as a person would write it."""
        return self.name.replace("_", " ")

    @cached_property
    def _values_by_fold(self) -> dict[str, str]:
        return {fold(value): value for value in self.values}

    def find_value(self, written: str) -> str | None:
        """The category value that was meant, whatever its case and spacing."""
        return self._values_by_fold.get(fold(written))

    def to_display(self, number: float) -> float:
        """Convert a number in the data to the units that people speak in."""
        return _rescale(number, self.range, self.display_range)

    def from_display(self, amount: float) -> float:
        """Convert an amount that a person stated to the units of the data."""
        return _rescale(amount, self.display_range, self.range)


def _rescale(number: float, source: Span | None, target: Span | None) -> float:
    if source is None or target is None:
        return number
    return target[0] + (number - source[0]) * (target[1] - target[0]) / (source[1] - source[0])


class Schema(BaseModel):
    """The ordered features of a domain. Masks follow this order.

    `facts` describe a person, not an option, and may shift their weights. Each of `interactions`
    is two features whose product has a weight of its own. `survey` says which column of a table
    holds what, and has no bearing on a parse or a fit.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    name: Name = "options"
    description: str | None = None
    features: tuple[Feature, ...] = Field(min_length=1, max_length=MAX_FEATURES)
    exclusive: dict[Name, Names] = {}
    picture: str | None = None
    facts: tuple[Feature, ...] = Field((), max_length=MAX_FEATURES)
    interactions: tuple[tuple[Name, Name], ...] = Field((), max_length=MAX_FEATURES)
    survey: Survey | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        _refuse_repeats(self.names, "feature")
        _refuse_repeats((fact.name for fact in self.facts), "fact")
        for pair in self.interactions:
            if pair[0] == pair[1] or not set(pair) <= set(self.names):
                raise ValueError(f"an interaction names two features, not {list(pair)}")
        booleans = {feature.name for feature in self.features if feature.type == "boolean"}
        members = [member for group in self.exclusive.values() for member in group]
        _refuse_repeats(members, "exclusive member")
        for member in members:
            if member not in booleans:
                raise ValueError(f"`exclusive` names {shown(member)}, not a boolean feature")
        return self

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @cached_property
    def by_name(self) -> dict[str, Feature]:
        return {feature.name: feature for feature in self.features}

    @cached_property
    def _features_by_fold(self) -> dict[str, Feature]:
        return {fold(feature.name): feature for feature in self.features}

    def find(self, written: str) -> Feature | None:
        """The feature that was meant, whatever its case and spacing."""
        return self.by_name.get(written) or self._features_by_fold.get(fold(written))
