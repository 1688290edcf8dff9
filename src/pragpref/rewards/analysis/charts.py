"""The report's charts, as positions in percent, so that they fit any width."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import polars as pl

from pragpref.core.units import amount
from pragpref.core.weights import Weight
from pragpref.rewards.analysis.curves import COLOURS, curves, dodged, level_label
from pragpref.rewards.analysis.frames import split_segments
from pragpref.rewards.analysis.segments import Segment
from pragpref.rewards.analysis.summary import cells, round_steps, tested, weightiest
from pragpref.rewards.analysis.terminal import Row, interval, percent, term_name
from pragpref.rewards.analysis.validation import Validation
from pragpref.rewards.model import RewardModel
from pragpref.rewards.readable import Quotes

_BARS_SHOWN = 60
_SEGMENTS_SHOWN = 12
_Z80 = 1.2816
_TICK_GAP = 27  # percent, which keeps labels apart on a phone
_NAME_GAP = 19  # lets each of five values have its name


class Bar(NamedTuple):
    """A line of a chart. `ends` are low, point and high, and a segment's bar is `minor`."""

    label: str
    figure: str
    interval: str
    ends: Sequence[float | None]
    minor: bool = False
    quotes: Sequence[str] = ()
    mark: float = 0.0


class Chart(NamedTuple):
    """Bars with their places on an axis that they share, and how many were left out."""

    bars: list[tuple[Bar, dict[str, float] | None]]
    hidden: int


def weight_bars(
    model: RewardModel, person: str | None, said: Quotes, groups: Sequence[Segment] = ()
) -> Chart:
    """Each weight's effect over its feature's range, and under it that of each segment."""

    def bar(weight: Weight) -> Bar:
        ends = [end and end * weight.span for end in (weight.low, weight.weight, weight.high)]
        return Bar(*cells(weight, model), ends, quotes=said.get((weight.feature, weight.value), ()))

    every, bars = tested(model.weights(person), model), []
    parts = [
        (f"{name} ({len(own.people):,})", {weight.label: weight for weight in own.weights()})
        for name, own in groups[:_SEGMENTS_SHOWN]
    ]
    for weight in weightiest(every, _BARS_SHOWN):
        bars.append(bar(weight))
        for name, own in parts:
            bars.append(bar(own[weight.label])._replace(label=name, minor=True, quotes=()))
    return _placed(bars, len(every[_BARS_SHOWN:]))


def importance_bars(frame: pl.DataFrame) -> Chart:
    """The most important first."""
    column = "score" if "score" in frame.columns else "importance"
    terms = _by_term(frame.drop_nulls(column))
    terms.sort(key=lambda rows: -rows[0][column])
    if column == "score":
        return _chart(terms, column, "{:.1f}".format, lambda row: row["value"])
    return _chart(terms, column, percent, term_name)


def open_end_rows(frame: pl.DataFrame, said: Quotes) -> list[dict[str, Any]]:
    """The most important feature first, each with its segments' rows and its commonest words."""
    terms = _by_term(frame.filter(pl.col("value").is_null()))
    terms.sort(key=lambda rows: -(rows[0]["importance"] or 0))
    return [
        {"label": term_name(rows[0]), "rows": rows, "quotes": said.get((rows[0]["feature"], None))}
        for rows in terms[:_BARS_SHOWN]
    ]


def worth_bars(frame: pl.DataFrame, model: RewardModel) -> Chart:
    """A number is priced for the same round step as its weight. Empty if nothing has a price."""
    unit, steps = model.schema.by_name[frame["against"][0]].unit, round_steps(model)
    step = pl.col("feature").replace_strict(steps, default=1.0)
    terms = _by_term(frame.with_columns(pl.col("wtp", "low", "high") * step))
    terms = [rows for rows in terms if rows[0]["wtp"] is not None]
    terms = [
        rows for rows in terms if rows[0]["value"] is None or rows[0]["value"] != rows[0]["versus"]
    ]

    def label(row: Row) -> str:
        return term_name(row, steps.get(row["feature"], 1.0))

    return _chart(terms, "wtp", lambda number: amount(number, unit), label)


def spread_bars(frame: pl.DataFrame, model: RewardModel) -> Chart:
    """From `weights`: where 8 in 10 people's weights would lie, if they spread in a bell curve."""
    bars = []
    spans = [each.span for each in model.weights()]
    for row, span in zip(frame.to_dicts(), spans, strict=True):
        if row["sd"] is not None:
            ends = [(row["weight"] + side * _Z80 * row["sd"]) * span for side in (-1, 0, 1)]
            bars.append(Bar(term_name(row | {"unit": None}), f"{row['positive']:.0%}", "", ends))
    return _placed(bars[:_BARS_SHOWN], len(bars[_BARS_SHOWN:]))


def share_bars(frame: pl.DataFrame) -> Chart:
    return _chart(_by_term(frame), "share", percent, lambda row: row["option"])


def calibration_bars(validation: Validation) -> Chart:
    """How often the favourite was picked, against a mark for how often it was expected to be."""
    bars = []
    name = validation.scores[0]["model"]
    for row in (each for each in validation.calibration if each["model"] == name):
        label = f"{row['predicted']:.0%} expected, in {row['choices']:,}"
        ends = row["low"], row["observed"], row["high"]
        reach = interval(row, "{:.0%}".format)
        bars.append(Bar(label, f"{row['observed']:.0%}", reach, ends, mark=row["predicted"]))
    return _placed(bars, 0)


def sweep_chart(frame: pl.DataFrame, model: RewardModel) -> dict[str, Any]:
    """Everyone's curves on axes from 0 to 100, and the varied option's shares by segment."""
    feature, varied = frame["feature"][0], frame["varied"][0]
    lines = curves(split_segments(frame)[0])
    first, top = lines[0], math.ceil(5 * max(max(line.highs) for line in lines)) / 5
    left, width = first.places[0], first.places[-1] - first.places[0] or 1
    if not first.ordered:
        left, width = -0.4, len(first.places) - 0.2

    def across(places: list[float]) -> list[float]:
        return [round(4 + 92 * (place - left) / width, 2) for place in places]

    def points(number: int, shares: Iterable[float]) -> list[tuple[float, float]]:
        xs = across(first.places if first.ordered else dodged(first.places, number, len(lines)))
        return [(x, round(100 - 100 * share / top, 2)) for x, share in zip(xs, shares, strict=True)]

    def label(row: Row) -> str:
        return level_label(row["value"], feature, model.schema)

    ticks: list[tuple[float, str]] = []
    for x, level in zip(across(first.places), first.levels, strict=True):
        if not ticks or x - ticks[-1][0] >= (_TICK_GAP if first.ordered else _NAME_GAP):
            ticks.append((x, label({"value": level})))
    return {
        "feature": feature.replace("_", " "),
        "varied": varied,
        "ordered": first.ordered,
        "ticks": ticks,
        "grid": [(100 - 25 * n, f"{top * n / 4:.0%}") for n in range(5)],
        "curves": [
            (
                line.option,
                colour,
                points(n, line.shares),
                points(n, line.lows) + points(n, line.highs)[::-1],
            )
            for n, (line, colour) in enumerate(zip(lines, COLOURS, strict=False))
        ],
        "bars": _chart(_by_term(frame.filter(option=varied)), "share", percent, label),
    }


def _by_term(frame: pl.DataFrame) -> list[list[Row]]:
    """For each result, everyone's row and then each segment's."""
    tables = (part.to_dicts() for part in split_segments(frame)[: 1 + _SEGMENTS_SHOWN])
    return list(map(list, zip(*tables, strict=True)))


def _chart(
    terms: list[list[Row]], column: str, write: Callable[[float], str], label: Callable[[Row], str]
) -> Chart:
    bars = [
        Bar(
            f"{row['segment']} ({row['people']:,})" if position else label(row),
            "unclear" if row[column] is None else write(row[column]),
            interval(row, write),
            (row["low"], row[column], row["high"]),
            minor=position > 0,
        )
        for rows in terms[:_BARS_SHOWN]
        for position, row in enumerate(rows)
    ]
    return _placed(bars, len(terms[_BARS_SHOWN:]))


def _placed(bars: list[Bar], hidden: int) -> Chart:
    numbers = [end for bar in bars for end in (*bar.ends, bar.mark) if end is not None] or [0.0]
    left, width = min(numbers), max(numbers) - min(numbers) or 1

    def places(bar: Bar) -> dict[str, float] | None:
        low, point, high = bar.ends
        if point is None:
            return None
        spots = {"low": low, "point": point, "high": high, "mark": bar.mark}
        filled = {name: point if spot is None else spot for name, spot in spots.items()}
        return {name: round(4 + 92 * (spot - left) / width, 1) for name, spot in filled.items()}

    return Chart([(bar, places(bar)) for bar in bars], hidden)
