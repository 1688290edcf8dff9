"""Features' levels: those that the survey showed, and how people speak of them."""

from pragpref.core.schema import Schema
from pragpref.core.units import with_unit
from pragpref.rewards.model import RewardModel

Level = bool | float | str


def levels_shown(model: RewardModel) -> dict[str, set[Level]]:
    """Each feature's values among the options that people answered about, or else the schema's."""
    options = [option for choice in model.choices for option in choice.options]
    if not options:
        return {
            each.name: set(each.values or model.encoding.scaling.get(each.name, (False, True)))
            for each in model.schema.features
        }
    return {name: {option[name] for option in options} for name in model.schema.names}


def range_of(levels: set[Level]) -> tuple[float, float]:
    """A number's lowest and highest level."""
    return min(map(float, levels)), max(map(float, levels))


def to_display(level: Level, feature: str, schema: Schema) -> Level:
    """A level of the data in the units that people speak in."""
    if isinstance(level, bool | str):
        return level
    return float(f"{schema.by_name[feature].to_display(level):.12g}")


def from_display(level: Level, feature: str, schema: Schema) -> Level:
    """The reverse of `to_display`."""
    return level if isinstance(level, bool | str) else schema.by_name[feature].from_display(level)


def level_label(level: Level, feature: str, schema: Schema) -> str:
    """A feature's value, in display units, as people speak of it: `$79`, `yes`, `sony`."""
    if isinstance(level, bool):
        return "yes" if level else "no"
    if isinstance(level, str):
        return level
    known = schema.by_name[feature]
    number = round(level, 3) if abs(level) >= 1 else float(f"{level:.4g}")
    return with_unit(f"{number:z{',' * bool(known.unit)}.12g}", known.unit)
