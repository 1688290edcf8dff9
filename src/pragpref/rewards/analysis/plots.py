"""A sweep as a picture."""

import os
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, PercentFormatter

from pragpref.core.schema import Schema
from pragpref.files.writing import marked, writing
from pragpref.rewards.analysis.curves import COLOURS, Curve, curves, dodged, level_label
from pragpref.rewards.analysis.frames import split_segments

_MARK = "pragpref simulate"
_IS_PLOT = marked(_MARK.encode())
_MAX_PANELS = 12
_LETTERS_PER_INCH = 14
# A user's "$" would otherwise start a formula.
_STYLE = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False}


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
    # One legend serves every panel, so all draw the options that everyone's does.
    options = [curve.option for curve in curves(split_segments(frame)[0])]
    panels = split_segments(frame.filter(pl.col("option").is_in(options)))[:_MAX_PANELS]
    feature, varied = frame["feature"][0], frame["varied"][0]
    across = min(len(panels), 3)
    down = -(-len(panels) // across)
    width = 3.6 + 3.6 * across
    levels = [f"{_short(name)}: {', '.join(market[name])}" for name in options if name in market]
    caption = [
        line
        for text in [*levels, *(f"Warning: {note}" for note in notes)]
        for line in textwrap.wrap(text, int(_LETTERS_PER_INCH * width), max_lines=3)
    ]
    with matplotlib.rc_context(_STYLE), writing(path, _IS_PLOT) as draft:  # type: ignore[arg-type]
        figure = Figure(
            (width, 1.4 + 3 * down + 0.14 * len(caption)), dpi=150, layout="constrained"
        )
        grid = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
        for axes, panel in zip(grid, panels, strict=False):
            _draw(axes, curves(panel), feature, schema)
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
        kind = Path(path).suffix[1:].lower()
        figure.savefig(draft, format=kind, metadata={"Creator": _MARK})


def _draw(axes: Axes, lines: list[Curve], feature: str, schema: Schema) -> None:
    for number, (curve, colour) in enumerate(zip(lines, COLOURS, strict=False)):
        style = "o-" if curve.ordered else "o"
        size = 4 if curve.ordered else 5
        places = curve.places if curve.ordered else dodged(curve.places, number, len(lines))
        axes.plot(places, curve.shares, style, color=colour, ms=size, lw=1.5 + (number == 0))
        if curve.ordered:
            axes.fill_between(curve.places, curve.lows, curve.highs, color=colour, alpha=0.15, lw=0)
        else:
            axes.vlines(places, curve.lows, curve.highs, color=colour)
    if lines[0].ordered:
        axes.locator_params("x", nbins=5)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: level_label(x, feature, schema)))
    else:
        labels = [_short(level_label(level, feature, schema)) for level in lines[0].levels]
        axes.set_xticks(lines[0].places, labels, rotation=45 * (len(labels) > 4))
        axes.set_xlim(-0.5, len(labels) - 0.5)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel(_short(feature))
    axes.grid(axis="y", alpha=0.25)


def _short(text: str) -> str:
    return text if len(text) <= 30 else f"{text[:29]}…"
