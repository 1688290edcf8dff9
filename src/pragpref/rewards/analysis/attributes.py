"""Features as an analyst counts them, and the levels that the survey showed."""

from collections.abc import Mapping
from typing import NamedTuple

from pragpref.core.errors import InputError, shown
from pragpref.core.schema import Feature, fold
from pragpref.files.tables.columns import listed
from pragpref.rewards.design import Design
from pragpref.rewards.model import RewardModel

Level = bool | float | str


class Attribute(NamedTuple):
    """A feature or, with no `feature`, an exclusive group, which is a category of booleans.

    Attributes:
        name: The feature's or the group's.
        feature: None for a group.
        columns: The encoding's column for each value or member, or else for None alone.
    """

    name: str
    feature: Feature | None
    columns: Mapping[str | None, int]


def attributes(design: Design) -> list[Attribute]:
    """In the schema's order, with a group where its first member stands."""
    schema, found = design.domain, {}
    group_of = {member: name for name, members in schema.exclusive.items() for member in members}
    for feature in schema.features:
        if group := group_of.get(feature.name):
            members = ((name, design.column_of[name, None]) for name in schema.exclusive[group])
            found[True, group] = Attribute(group, None, dict(members))
        else:
            values = {v: design.column_of[feature.name, v] for v in feature.values or [None]}
            found[False, feature.name] = Attribute(feature.name, feature, values)
    return list(found.values())


def find_attribute(design: Design, written: str) -> Attribute:
    """The attribute that was meant, whatever its case and spacing, or an InputError."""
    known = attributes(design)
    for attribute in known:
        if fold(attribute.name) == fold(written):
            return attribute
    names = listed(attribute.name for attribute in known)
    raise InputError(f"the model has no feature {shown(written)}; it has {names}")


def levels_shown(model: RewardModel) -> dict[str, set[Level]]:
    """Each feature's values among the options that people answered about, or else the schema's."""
    options = [o for own in model.answers.values() for choice in own for o in choice.options]
    if not options:
        return {
            each.name: set(each.values or model.encoding.scaling.get(each.name, (False, True)))
            for each in model.schema.features
        }
    return {name: {option[name] for option in options} for name in model.schema.names}


def range_of(levels: set[Level]) -> tuple[float, float]:
    """A number's lowest and highest level."""
    return min(map(float, levels)), max(map(float, levels))
