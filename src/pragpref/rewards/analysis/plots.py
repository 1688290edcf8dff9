"""A sweep as a picture: a file of its own, or part of the report."""

import io
import os
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, PercentFormatter

from pragpref.core.schema import Schema
from pragpref.files.writing import marked, writing
from pragpref.rewards.analysis.frames import curves, split_segments
from pragpref.rewards.analysis.levels import level_label

# Okabe and Ito's, which people with colour blindness tell apart. There is one for each curve.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#888888")
_MARK = "pragpref simulate"
_IS_PLOT = marked(_MARK.encode())
_MAX_PANELS = 12
_LETTERS_PER_INCH = 14
# A user's "$" would otherwise start a formula.
_STYLE: Any = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}
# The browser sets the text, and grey lines show on a light page or a dark one.
_PAGE_STYLE = _STYLE | {"svg.fonttype": "none", "svg.hashsalt": _MARK, "axes.edgecolor": "grey"}


def plot_sweep(
    frame: pl.DataFrame,
    schema: Schema,
    path: str | os.PathLike[str],
    market: Mapping[str, Sequence[str]],
    notes: Sequence[str],
) -> None:
    """Draw `simulate`'s sweep, with a panel for each of the first 12 segments.

    The caption has the levels of the options that are drawn, from `market`, and then the `notes`.
    """
    panels, feature, varied = split_segments(frame), frame["feature"][0], frame["varied"][0]
    panels, options = panels[:_MAX_PANELS], list(curves(panels[0]))  # One legend serves them all.
    across = min(len(panels), 3)
    down = -(-len(panels) // across)
    width = 3.6 + 3.6 * across
    levels = [f"{_short(name)}: {', '.join(market[name])}" for name in options if name in market]
    caption = [
        line
        for text in [*levels, *(f"Warning: {note}" for note in notes)]
        for line in textwrap.wrap(text, int(_LETTERS_PER_INCH * width), max_lines=3)
    ]
    size = width, 1.4 + 3 * down + 0.14 * len(caption)
    with matplotlib.rc_context(_STYLE), writing(path, _IS_PLOT) as draft:
        figure = Figure(size, dpi=150, layout="constrained")
        grid = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
        for axes, panel in zip(grid, panels, strict=False):
            _draw(axes, panel, options, schema)
            if len(panels) > 1:
                axes.set_title(f"{_short(panel['segment'][0])} ({panel['people'][0]:,})")
        for axes in grid[len(panels) :]:
            axes.remove()
        grid[0].set_ylim(bottom=0)
        names = list(map(_short, options))
        figure.legend(grid[0].lines, names, loc="outside right center", frameon=False)
        figure.suptitle(f"Shares as the {_short(feature)} of {_short(varied)} varies")
        figure.supylabel("Share, with its 90% interval" if frame["low"].count() else "Share")
        figure.supxlabel("\n".join(caption), x=0.02, ha="left", fontsize=8)
        figure.savefig(draft, format=Path(path).suffix[1:].lower(), metadata={"Creator": _MARK})


def sweep_svg(frame: pl.DataFrame, schema: Schema) -> tuple[str, dict[str, str]]:
    """Everyone's curves as an `<svg>` element, and the colour of each option in it."""
    everyone, text = split_segments(frame)[0], io.StringIO()
    options = list(curves(everyone))
    with matplotlib.rc_context(_PAGE_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure((4.4, 2.8), layout="constrained")
        _draw(axes := figure.subplots(), everyone, options, schema)
        axes.set_ylim(bottom=0)
        unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(text, format="svg", transparent=True, metadata=unsigned)
    svg = text.getvalue()
    return svg[svg.index("<svg") :], dict(zip(options, COLOURS, strict=False))


def _draw(axes: Axes, sweep: pl.DataFrame, options: list[str], schema: Schema) -> None:
    feature, ordered = sweep["feature"][0], sweep["value"].dtype.is_numeric()
    drawn = curves(sweep.filter(pl.col("option").is_in(options)))
    for number, (option, colour) in enumerate(zip(options, COLOURS, strict=False)):
        curve = drawn[option].with_columns(pl.col("low", "high").fill_null(pl.col("share")))
        levels, shares, lows, highs = curve["value", "share", "low", "high"]
        if ordered:
            axes.plot(levels, shares, "o-", color=colour, ms=4, lw=1.5 + (number == 0))
            axes.fill_between(levels, lows, highs, color=colour, alpha=0.15, lw=0)
        else:  # The options stand side by side at each value, so that none hides another.
            offset = (number - (len(options) - 1) / 2) * min(0.12, 0.6 / len(options))
            axes.plot(places := np.arange(len(levels)) + offset, shares, "o", color=colour, ms=5)
            axes.vlines(places, lows, highs, color=colour)
    if ordered:
        axes.locator_params("x", nbins=5)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: level_label(x, feature, schema)))
    else:
        labels = [_short(level_label(level, feature, schema)) for level in levels]
        axes.set_xticks(range(len(labels)), labels, rotation=45 * (len(labels) > 4))
        axes.set_xlim(-0.5, len(labels) - 0.5)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel(_short(feature))
    axes.grid(axis="y", alpha=0.25)


def _short(text: str) -> str:
    return text if len(text) <= 30 else f"{text[:29]}…"
