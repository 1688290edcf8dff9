"""The analysis tables, rounded for reading in a terminal."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import polars as pl
from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table

from pragpref.core.schema import Schema
from pragpref.core.units import amount
from pragpref.rewards.analysis.curves import curves, level_label
from pragpref.rewards.analysis.frames import split_segments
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


def term_name(row: Row, step: float = 1.0) -> str:
    """Such as `brand: sony vs canon`, or `battery, per 1 hour`."""
    name = row["feature"].replace("_", " ") + " †" * row.get("untrusted", False)
    if row.get("value"):
        versus = row.get("versus") not in (None, "average", row["value"])
        return f"{name}: {row['value']}" + (f" vs {row['versus']}" if versus else "")
    return f"{name}, per {amount(step, row.get('unit'))}" if row.get("unit") or step != 1 else name


def with_untrusted(frame: pl.DataFrame, model: RewardModel) -> pl.DataFrame:
    """The table, with the column by which `term_name` marks a rating that is no finding."""
    return frame.with_columns(untrusted=pl.col("feature").is_in(model.untrusted))


def estimates_table(frame: pl.DataFrame, model: RewardModel) -> RenderableType:
    """Any frame of `weights`, `importance`, `willingness_to_pay`, `open_ends` or `simulate`.

    A number's weight or worth is shown for the same round step as in `fit`.
    """
    if model.untrusted and "feature" in frame.columns and "untrusted" not in frame.columns:
        marked = estimates_table(with_untrusted(frame, model), model)
        return Group(marked, plain_text(UNTRUSTED_NOTE))
    schema = model.schema
    if frame.columns[0] == "person":
        return _people_table(frame)
    if "cited" in frame.columns:
        return _open_ends_table(frame)
    if "varied" in frame.columns:
        return Group(*(_sweep_table(part, schema) for part in split_segments(frame)))
    main = frame.columns[frame.columns.index("low") - 1]
    against = schema.by_name[frame["against"][0]] if main == "wtp" else None
    steps = round_steps(model) if main in ("weight", "wtp") else {}
    if steps:
        step = pl.col("feature").replace_strict(steps, default=1.0)
        frame = frame.with_columns(pl.col(key) * step for key in _PER_UNIT if key in frame)

    def money(number: float) -> str:
        return amount(number, against.unit if against else None)

    write = {"weight": "{:+z.4g}".format, "wtp": money, "score": "{:.1f}".format}.get(main, percent)
    extras: dict[str, Callable[[float], str]] = {"sd": amount, "positive": "{:.0%}".format}
    extras |= {"median": money, "ideal": amount, "standard_error": amount}
    extras = {key: each for key, each in extras.items() if key in frame and frame[key].count()}
    rows = [
        {
            "segment": _segment(row),
            "option" if main == "share" else "feature": row.get("option")
            or term_name(row, steps.get(row["feature"], 1.0)),
            f"worth, in {against.label}" if against else main: _cell(row[main], write),
            "90% interval": interval(row, write),
            **{key.replace("_", " "): _cell(row[key], each) for key, each in extras.items()},
        }
        for row in frame.head(_ROWS_SHOWN).iter_rows(named=True)
    ]
    notes = [f"and {len(frame) - len(rows):,} more rows"] * (len(frame) > len(rows))
    if "log_likelihood" in frame:
        notes.append(f"Log-likelihood {frame['log_likelihood'][0]:.2f}")
    return _table(rows, notes)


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


def _open_ends_table(frame: pl.DataFrame) -> RenderableType:
    keys = ("importance", "cited", "more", "less", "dismissed")
    rows = [
        {
            "segment": _segment(row),
            "feature": term_name(row),
            **{key: "" if row[key] is None else f"{row[key]:.0%}" for key in keys},
        }
        for row in frame.head(_ROWS_SHOWN).iter_rows(named=True)
    ]
    notes = [f"and {len(frame) - len(rows):,} more rows"] * (len(frame) > len(rows))
    return _table(rows, [*notes, f"Shares of the {frame['writers'][0]:,} people who gave reasons"])


def _sweep_table(sweep: pl.DataFrame, schema: Schema) -> RenderableType:
    (varied, *others), feature = curves(sweep), sweep["feature"][0]
    rows = []
    for n, level in enumerate(varied.levels[:_ROWS_SHOWN]):
        ends = {"low": varied.lows[n], "high": varied.highs[n]}
        rows.append(
            {
                "segment": _segment(sweep.row(0, named=True)),
                f"{feature} ": level_label(level, feature, schema),
                f" {varied.option}": percent(varied.shares[n]),
                "90% interval": interval(ends, percent) if sweep["low"].count() else "",
                **{f" {curve.option}": percent(curve.shares[n]) for curve in others},
            }
        )
    return _table(rows)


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
