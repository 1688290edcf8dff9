"""The options to simulate, checked against what the survey showed, and sweeps of one of them."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from pragpref.core.choice import Option
from pragpref.core.errors import InputError, listed, shown
from pragpref.core.limits import MAX_OPTIONS
from pragpref.core.schema import Schema, fold
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.option_lists import read_named_options
from pragpref.files.tables.rows import Source
from pragpref.rewards.analysis.levels import (
    Level,
    from_display,
    level_label,
    levels_shown,
    range_of,
    to_display,
)
from pragpref.rewards.model import RewardModel

NONE = "none"
MAX_SWEPT_OPTIONS = 10_000
_SWEEP_POINTS = 11

# Options by their names.
Market = dict[str, Option]


class CheckedMarket(Market):
    """What `read_market` returns, and takes back as it is. Its numbers are in the data's units."""

    written_in_display_units = False


def read_market(
    source: Source, model: RewardModel, reading: ReadOptions | None, none: bool
) -> CheckedMarket:
    """The options of a table, which is offered beside "none" if `none`.

    Raises:
        InputError: A row doesn't fit the schema, two share a name, or there are too few or many.
    """
    if isinstance(source, CheckedMarket):
        return source
    rows = read_named_options(source, model.schema, reading)
    place = source if isinstance(source, str) or hasattr(source, "__fspath__") else None
    if not 2 - none <= len(rows) <= MAX_OPTIONS:
        cause = f"shares take {2 - none} to {MAX_OPTIONS:,} options, a row each, not {len(rows):,}"
        raise InputError(cause, source=place)
    names = [row.name or f"option {number}" for number, row in enumerate(rows, 1)]
    for name, count in Counter(names).items():
        if count > 1:
            cause = f"{count} options are named {shown(name)}; give each a `name` of its own"
            raise InputError(cause, source=place)
        if none and fold(name) == NONE:
            cause = f'leave out the row {shown(name)}: the model adds "none" by itself'
            raise InputError(cause, source=place)
    options = [row.option for row in rows]
    if display := _in_display_units(options, model.schema):
        options = [_from_display(option, model.schema) for option in options]
    market = CheckedMarket(zip(names, options, strict=True))
    market.written_in_display_units = display
    return market


def _in_display_units(options: Sequence[Option], schema: Schema) -> bool:
    """Whether the numbers are written as people speak of them, where the data has other units.

    They are if one would otherwise lie a whole range outside its own, as $50 does outside 0 to 1.
    """
    data, display = [0.0], [0.0]
    for option in options:
        for name, level in option.items():
            feature = schema.by_name.get(name)
            if feature and feature.range and feature.display_range:
                for found, (low, high) in ((data, feature.range), (display, feature.display_range)):
                    found.append(max(low - float(level), float(level) - high) / (high - low))
    return max(data) >= 1 and max(display) < max(data)


def _from_display(option: Option, schema: Schema) -> Option:
    return {name: from_display(level, name, schema) for name, level in option.items()}


def swept(
    market: CheckedMarket,
    model: RewardModel,
    feature: str,
    values: Iterable[Any] | None,
    option: str | None,
) -> tuple[str, str, dict[Level, Market]]:
    """Vary a feature of the named option, or the first, over `values` or the levels shown.

    Returns:
        The names of the feature and the option, and the market at each value in display units.

    Raises:
        InputError: There is no such feature, value or option, or the sweep is too large.
    """
    name, known, columns = model.encoding.attribute(feature)
    varied = next(iter(market)) if option is None else _find_option(market, option)
    schema, display = model.schema, market.written_in_display_units
    if values is None and known and known.type == "number":
        values = _usual_values(
            {to_display(each, name, schema) for each in levels_shown(model)[name]}
        )
        display = True
    elif values is None:
        values = [False, True] if None in columns else columns
    values = list(values)
    if not 0 < len(values) * len(market) <= MAX_SWEPT_OPTIONS:
        most = MAX_SWEPT_OPTIONS // len(market)
        raise InputError(
            f"a sweep of these options takes 1 to {most:,} values, not {len(values):,}"
        )
    reader, members = OptionReader(schema), [] if known else list(map(str, columns))
    rest = {key: cell for key, cell in market[varied].items() if key not in members}
    try:
        read = [reader.read(rest | {name: value}) for value in values]
    except ValueError as error:
        raise InputError(f"in the sweep, {error}") from None
    changes = [{key: each[key] for key in members or [name]} for each in read]
    if display or _in_display_units(changes, schema):
        changes = [_from_display(each, schema) for each in changes]
    markets = {}
    for change in changes:
        level = change[name] if known else max(members, key=change.__getitem__)
        markets[to_display(level, name, schema)] = market | {varied: market[varied] | change}
    return name, varied, markets


def extrapolations(markets: Sequence[Market], model: RewardModel) -> list[str]:
    """Say where the options go beyond the survey, so that only the model's form sets a share."""
    notes = []
    for name, levels in levels_shown(model).items():
        asked = {option[name] for market in markets for option in market.values() if name in option}
        if asked and model.schema.by_name[name].type == "number":
            (low, high), (least, most) = range_of(levels), range_of(asked)
            slack = 1e-9 * (high - low)  # for a change of units there and back
            if beyond := [
                end for end in sorted({least, most}) if not low - slack <= end <= high + slack
            ]:
                ends = [_spoken(end, name, model.schema) for end in (low, high, *beyond)]
                notes.append(
                    f"{name} reaches {' and '.join(ends[2:])}, and the survey showed "
                    f"only {ends[0]} to {ends[1]}: those shares are extrapolated."
                )
        elif unseen := sorted(asked - levels):
            notes.append(
                f"The survey never showed {name} as {listed(map(str, unseen))}: "
                "those shares are guesses."
            )
    return notes


def described(market: Market, schema: Schema) -> dict[str, list[str]]:
    """Each option's levels in words: `price $79`, `brand sony`."""
    return {
        label: [
            f"{schema.by_name[name].label} {_spoken(level, name, schema)}"
            for name, level in option.items()
        ]
        for label, option in market.items()
    }


def _spoken(level: Level, name: str, schema: Schema) -> str:
    return level_label(to_display(level, name, schema), name, schema)


def _find_option(market: Market, written: str) -> str:
    for name in (written, *market):
        if name in market and fold(name) == fold(written):
            return name
    raise InputError(f"no option is named {shown(written)}; there are {listed(market)}")


def _usual_values(levels: set[Level]) -> list[Level]:
    if len(levels) <= _SWEEP_POINTS:
        return sorted(levels)
    low, high = range_of(levels)
    least = (high - low) / _SWEEP_POINTS
    power = math.floor(math.log10(least))
    step = next(size for each in (1, 2, 2.5, 5, 10) if (size := each * 10.0**power) >= least)
    numbers = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [round(number * step, 1 - power) for number in numbers]
