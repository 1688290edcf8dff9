"""The analysis tables, rounded for reading in a terminal."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any

import polars as pl
from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table

from pragpref.core.schema import Schema
from pragpref.core.units import amount
from pragpref.rewards.analysis.frames import curves, split_segments
from pragpref.rewards.analysis.levels import level_label
from pragpref.rewards.analysis.summary import UNTRUSTED_NOTE, plain_text, round_steps
from pragpref.rewards.model import RewardModel

Row = dict[str, Any]

_ROWS_SHOWN = 100
_PER_UNIT = ("weight", "wtp", "low", "high", "sd", "median", "standard_error")
_PEOPLE_SHOWN, _COLUMNS_SHOWN = 10, 7


def percent(share: float) -> str:
    return f"{share:.1%}"


def interval(row: Row, write: Callable[[float], str], prefix: str = "") -> str:
    """`a to b` from a row's `low` and `high`, or nothing if it has no interval."""
    low, high = row[f"{prefix}low"], row[f"{prefix}high"]
    return "" if low is None or high is None else f"{write(low)} to {write(high)}"


def term_name(row: Row, step: float = 1.0, untrusted: Collection[str] = ()) -> str:
    """Such as `brand: sony vs canon`, or `battery, per 1 hour`."""
    name = row["feature"].replace("_", " ") + " †" * (row["feature"] in untrusted)
    if row.get("value"):
        versus = row.get("versus") not in (None, "average", row["value"])
        return f"{name}: {row['value']}" + (f" vs {row['versus']}" if versus else "")
    return f"{name}, per {amount(step, row.get('unit'))}" if row.get("unit") or step != 1 else name


class Rounding:
    """How the main column of a table is shown to a reader, in a terminal or in the report.

    Attributes:
        column: The one that has an interval.
        frame: The table, with a number's weight or worth for the same round step as in `fit`.
        write: Takes one of the column's numbers to text.
    """

    def __init__(self, frame: pl.DataFrame, model: RewardModel) -> None:
        self.column = frame.columns[frame.columns.index("low") - 1]
        self._untrusted = model.untrusted
        self._steps = round_steps(model) if self.column in ("weight", "wtp") else {}
        if self._steps:
            step = pl.col("feature").replace_strict(self._steps, default=1.0)
            frame = frame.with_columns(pl.col(key) * step for key in _PER_UNIT if key in frame)
        unit = model.schema.by_name[frame["against"][0]].unit if "against" in frame else None
        forms: dict[str, Callable[[float], str]] = {"wtp": partial(amount, unit=unit)}
        forms |= {"weight": "{:+z.4g}".format, "score": "{:.1f}".format}
        self.frame, self.write = frame, forms.get(self.column, percent)

    def label(self, row: Row) -> str:
        """What the row is about."""
        if self.column in ("share", "score"):
            return str(row.get("option") or row["value"])
        return term_name(row, self._steps.get(row["feature"], 1.0), self._untrusted)


def estimates_table(frame: pl.DataFrame, model: RewardModel) -> RenderableType:
    """Any frame of `weights`, `importance`, `willingness_to_pay`, `open_ends` or `simulate`."""
    if frame.columns[0] == "person":
        return _people_table(frame)
    if "varied" in frame:
        return Group(*(_sweep_table(part, model.schema) for part in split_segments(frame)))
    notes = [f"and {len(frame) - _ROWS_SHOWN:,} more rows"] * (len(frame) > _ROWS_SHOWN)
    if "cited" in frame:
        rows = [_open_end_cells(row, model) for row in frame.head(_ROWS_SHOWN).to_dicts()]
        notes.append(f"Shares of the {frame['writers'][0]:,} people who gave reasons")
    else:
        rows = _estimate_cells(Rounding(frame, model))
    if "log_likelihood" in frame:
        notes.append(f"Log-likelihood {frame['log_likelihood'][0]:.2f}")
    return _table(rows, notes + [UNTRUSTED_NOTE] * bool(model.untrusted and "feature" in frame))


def validation_tables(scores: pl.DataFrame, calibration: pl.DataFrame) -> RenderableType:
    """The scores, and the first model's calibration."""
    rows = [
        {
            "model": row["model"],
            "hit rate": percent(row["hit_rate"]),
            "90% interval": interval(row, percent, "hit_rate_"),
            "log-loss": f"{row['log_loss']:.3f}",
            "calibration error": percent(row["calibration_error"]),
        }
        for row in scores.iter_rows(named=True)
    ]
    bins = [
        {
            "favourite's chance": f"{row['from']:.0%} to {row['to']:.0%}",
            "choices": f"{row['choices']:,}",
            "predicted": percent(row["predicted"]),
            "observed": percent(row["observed"]),
        }
        for row in calibration.filter(model=scores["model"][0]).iter_rows(named=True)
    ]
    return Group(_table(rows), _table(bins))


def profiles_table(frame: pl.DataFrame) -> RenderableType:
    """Each segment, with a line for each way in which it stands out."""
    lines = []
    for row in frame.iter_rows(named=True):
        size = f"{row['people']:,} people, {row['share']:.0%}"
        lines.append(plain_text(f"{row['segment']}: {size}", "bold"))
        for key in ("weights", "facts", "words"):
            for n, phrase in enumerate(filter(None, row[key].split("; "))):
                lines.append(plain_text(f"  {'' if n else key:9}{phrase}"))
    return Group(*lines)


def _estimate_cells(shown: Rounding) -> list[dict[str, str]]:
    frame, main, write = shown.frame, shown.column, shown.write
    heading = f"worth, in {frame['against'][0].replace('_', ' ')}" if main == "wtp" else main
    extras: dict[str, Callable[[float], str]] = {"sd": amount, "positive": "{:.0%}".format}
    extras |= {"median": write, "ideal": amount, "standard_error": amount}
    extras = {key: each for key, each in extras.items() if key in frame and frame[key].count()}
    return [
        {
            "segment": _segment(row),
            "option" if main == "share" else "feature": shown.label(row),
            heading: _cell(row[main], write),
            "90% interval": interval(row, write),
            **{key.replace("_", " "): _cell(row[key], each) for key, each in extras.items()},
        }
        for row in frame.head(_ROWS_SHOWN).to_dicts()
    ]


def _open_end_cells(row: Row, model: RewardModel) -> dict[str, str]:
    keys = ("importance", "cited", "more", "less", "dismissed")
    shares = {key: "" if row[key] is None else f"{row[key]:.0%}" for key in keys}
    return {"segment": _segment(row), "feature": term_name(row, 1, model.untrusted), **shares}


def _sweep_table(sweep: pl.DataFrame, schema: Schema) -> RenderableType:
    by_option = (own.head(_ROWS_SHOWN).to_dicts() for own in curves(sweep).values())
    # The spaces keep a feature or an option from taking the key of another column.
    return _table(
        [
            {
                "segment": _segment(row),
                f"{row['feature']} ": level_label(row["value"], row["feature"], schema),
                f" {row['option']}": percent(row["share"]),
                "90% interval": interval(row, percent),
                **{f" {other['option']}": percent(other["share"]) for other in others},
            }
            for row, *others in zip(*by_option, strict=True)
        ]
    )


def _people_table(frame: pl.DataFrame) -> RenderableType:
    rows = [
        {key: _cell(cell, amount if isinstance(cell, float) else str) for key, cell in row.items()}
        for row in frame[:_PEOPLE_SHOWN, :_COLUMNS_SHOWN].iter_rows(named=True)
    ]
    size = f"{len(frame):,} people and {frame.width:,} columns"
    return _table(rows, [f"The start of a table of {size}"])


def _segment(row: Row) -> str:
    return f"{row['segment']} ({row['people']:,})" if "segment" in row else ""


def _cell(value: Any, write: Callable[[Any], str]) -> str:
    return "n/a" if value is None else write(value)


def _table(rows: Sequence[dict[str, str]], notes: Iterable[str] = ()) -> RenderableType:
    """Without its empty columns, and with each segment named once."""
    keys = [key for key in rows[0] if any(row[key] for row in rows)]
    names = 1 + (keys[0] == "segment")
    columns = [
        Column(plain_text(key.strip()), justify="left" if n < names else "right", overflow="fold")
        for n, key in enumerate(keys)
    ]
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for before, row in zip([{}, *rows], rows, strict=False):
        if before.get("segment") == row.get("segment"):
            row = row | {"segment": ""}
        else:
            table.add_section()
        table.add_row(*(plain_text(row[key]) for key in keys))
    return Group(table, *map(plain_text, notes))
