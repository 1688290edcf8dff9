"""The options to simulate, checked against what the survey showed, and sweeps of one of them."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pragpref.core.choice import Option
from pragpref.core.errors import InputError, shown
from pragpref.core.limits import MAX_OPTIONS
from pragpref.core.schema import Schema, fold
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.option_lists import read_named_options
from pragpref.files.tables.columns import listed
from pragpref.files.tables.rows import Source
from pragpref.rewards.analysis.attributes import Level, find_attribute, levels_shown, range_of
from pragpref.rewards.analysis.curves import level_label
from pragpref.rewards.model import RewardModel

NONE = "none"
MAX_SWEPT_OPTIONS = 10_000
_SWEEP_POINTS = 11

# Options by their names.
Market = dict[str, Option]


class CheckedMarket(Market):
    """What `read_market` returns, and takes back as it is."""


class Sweep(NamedTuple):
    """The markets in which one option's feature takes each of some values."""

    feature: str
    option: str
    values: list[Level]
    markets: list[Market]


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
    return CheckedMarket({name: row.option for name, row in zip(names, rows, strict=True)})


def swept(
    market: Market,
    model: RewardModel,
    feature: str,
    values: Iterable[Any] | None,
    option: str | None,
) -> Sweep:
    """Vary a feature of the named option, or the first, over `values` or the levels shown.

    Raises:
        InputError: There is no such feature, value or option, or the sweep is too large.
    """
    name, known, columns = find_attribute(model.encoding, feature)
    varied = next(iter(market)) if option is None else _find_option(market, option)
    if values is None and known and known.type == "number":
        values = _usual_values(levels_shown(model)[name])
    elif values is None:
        values = [False, True] if None in columns else columns
    values = list(values)
    if not 0 < len(values) * len(market) <= MAX_SWEPT_OPTIONS:
        most = MAX_SWEPT_OPTIONS // len(market)
        raise InputError(
            f"a sweep of these options takes 1 to {most:,} values, not {len(values):,}"
        )
    reader, members = OptionReader(model.schema), [] if known else list(map(str, columns))
    rest = {key: cell for key, cell in market[varied].items() if key not in members}
    markets = {}
    for value in values:
        try:
            changed = reader.read(rest | {name: value})
        except ValueError as error:
            raise InputError(f"in the sweep, {error}") from None
        level = changed[name] if known else next(each for each in members if changed[each])
        markets[level] = market | {varied: changed}
    return Sweep(name, varied, list(markets), list(markets.values()))


def extrapolations(markets: Sequence[Market], model: RewardModel) -> list[str]:
    """Say where the options go beyond the survey, so that only the model's form sets a share."""
    notes = []
    for name, levels in levels_shown(model).items():
        asked = {option[name] for market in markets for option in market.values() if name in option}
        if asked and model.schema.by_name[name].type == "number":
            (low, high), (least, most) = range_of(levels), range_of(asked)
            if beyond := [f"{end:g}" for end in sorted({least, most}) if not low <= end <= high]:
                notes.append(
                    f"{name} reaches {' and '.join(beyond)}, and the survey showed "
                    f"only {low:g} to {high:g}: those shares are extrapolated."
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
            f"{schema.by_name[name].label} {level_label(level, name, schema)}"
            for name, level in option.items()
        ]
        for label, option in market.items()
    }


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
