"""A sweep's shares as a curve per option, for plots and tables."""

from typing import NamedTuple

import polars as pl

from pragpref.core.schema import Schema
from pragpref.core.units import with_unit
from pragpref.rewards.analysis.attributes import Level

# Okabe and Ito's, which people with colour blindness tell apart. There is a curve for each.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#888888")


class Curve(NamedTuple):
    """One option's shares. `places` are the levels if those are `ordered`, and else 0, 1, 2…"""

    option: str
    ordered: bool
    levels: list[Level]
    places: list[float]
    shares: list[float]
    lows: list[float]
    highs: list[float]


def curves(sweep: pl.DataFrame) -> list[Curve]:
    """For one segment's sweep: the option that varies, and then the others with the most share."""
    ordered = sweep["value"].dtype.is_numeric()
    sweep = sweep.with_columns(pl.col("low", "high").fill_null(pl.col("share")))
    found = []
    for own in sweep.partition_by("option"):
        own = own.sort("value") if ordered else own
        levels = own["value"].to_list()
        places = levels if ordered else list(range(len(levels)))
        numbers = (own[column].to_list() for column in ("share", "low", "high"))
        found.append(Curve(own["option"][0], ordered, levels, places, *numbers))
    varied = sweep["varied"][0]
    kept = sorted(found, key=lambda c: (c.option != varied, -max(c.shares)))[: len(COLOURS)]
    return sorted((curve for curve in found if curve in kept), key=lambda c: c.option != varied)


def dodged(places: list[float], number: int, count: int) -> list[float]:
    """A category's places for one of `count` curves, side by side so that none hides another."""
    return [place + (number - (count - 1) / 2) * min(0.12, 0.6 / count) for place in places]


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
