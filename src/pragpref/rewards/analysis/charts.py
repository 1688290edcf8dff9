"""The report's charts, as positions in percent, so that they fit any width."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl

from pragpref.core.weights import Weight
from pragpref.rewards.analysis.frames import split_segments
from pragpref.rewards.analysis.levels import level_label
from pragpref.rewards.analysis.segments import Segment
from pragpref.rewards.analysis.summary import cells, tested, weightiest
from pragpref.rewards.analysis.terminal import Rounding, Row, interval, term_name
from pragpref.rewards.analysis.validation import Validation
from pragpref.rewards.contrasts import Contrasts
from pragpref.rewards.model import RewardModel
from pragpref.rewards.readable import Quotes

_BARS_SHOWN = 60
_SEGMENTS_SHOWN = 12
_Z80 = 1.2816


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


def estimate_bars(frame: pl.DataFrame, model: RewardModel) -> Chart:
    """Importances or scores from the largest down, or prices or shares in their own order.

    A result that is blank for everyone is left out, and so is a base value.
    """
    shown = Rounding(frame, model)
    column = shown.column
    terms = [rows for rows in _by_term(shown.frame) if rows[0][column] is not None]
    if column == "wtp":
        terms = [rows for rows in terms if rows[0]["versus"] != (rows[0]["value"] or "")]
    elif column != "share":
        terms.sort(key=lambda rows: -rows[0][column])
    bars = [
        Bar(
            f"{row['segment']} ({row['people']:,})" if position else shown.label(row),
            "unclear" if row[column] is None else shown.write(row[column]),
            interval(row, shown.write),
            (row["low"], row[column], row["high"]),
            minor=position > 0,
        )
        for rows in terms[:_BARS_SHOWN]
        for position, row in enumerate(rows)
    ]
    return _placed(bars, len(terms[_BARS_SHOWN:]))


def open_end_rows(
    frame: pl.DataFrame, model: RewardModel, said: Quotes
) -> list[tuple[str, list[Row], list[str]]]:
    """From the most important feature down: its name, its segments' rows and its quotes."""
    terms = _by_term(frame.filter(pl.col("value").is_null()))
    terms.sort(key=lambda rows: -(rows[0]["importance"] or 0))
    return [
        (term_name(rows[0], 1, model.untrusted), rows, said.get((rows[0]["feature"], None), []))
        for rows in terms[:_BARS_SHOWN]
    ]


def spread_bars(frame: pl.DataFrame, model: RewardModel) -> Chart:
    """From `weights`: where 8 in 10 people's weights would lie, if they spread in a bell curve."""
    bars = []
    for row, span in zip(frame.to_dicts(), Contrasts(model.encoding).spans, strict=True):
        if row["sd"] is not None:
            ends = [(row["weight"] + side * _Z80 * row["sd"]) * span for side in (-1, 0, 1)]
            label = term_name(row | {"unit": None}, 1, model.untrusted)
            bars.append(Bar(label, f"{row['positive']:.0%}", "", ends))
    return _placed(bars[:_BARS_SHOWN], len(bars[_BARS_SHOWN:]))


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
    """Everyone's curves, and the varied option's shares by segment."""
    from pragpref.rewards.analysis.plots import sweep_svg  # matplotlib is slow to import.

    feature, varied = frame["feature"][0], frame["varied"][0]
    svg, colours = sweep_svg(frame, model.schema)
    own = frame.filter(option=varied)
    labels = [level_label(level, feature, model.schema) for level in own["value"]]
    bars = estimate_bars(own.with_columns(option=pl.Series(labels)), model)
    feature = feature.replace("_", " ")
    return {"feature": feature, "varied": varied, "svg": svg, "colours": colours, "bars": bars}


def _by_term(frame: pl.DataFrame) -> list[list[Row]]:
    """For each result, everyone's row and then each segment's."""
    tables = (part.to_dicts() for part in split_segments(frame)[: 1 + _SEGMENTS_SHOWN])
    return list(map(list, zip(*tables, strict=True)))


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
