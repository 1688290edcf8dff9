"""The share simulator: how people would divide among some options."""

import logging
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np

from pragpref.core.errors import InputError, shown
from pragpref.files.options import ReadOptions
from pragpref.files.tables.rows import Source
from pragpref.rewards.analysis import frames
from pragpref.rewards.analysis.markets import (
    NONE,
    Market,
    described,
    extrapolations,
    read_market,
    swept,
)
from pragpref.rewards.analysis.segments import PERSON, ModelSource, load_model, segments
from pragpref.rewards.arrays import Array
from pragpref.rewards.design import Design
from pragpref.rewards.samples import Statistic

Rule = Literal["logit", "first-choice"]

MAX_SHARES = 50_000

_log = logging.getLogger(__name__)


def simulate(
    model: ModelSource,
    options: Source,
    *,
    by: str | None = None,
    sweep: str | None = None,
    values: Iterable[Any] | None = None,
    option: str | None = None,
    plot: str | os.PathLike[str] | None = None,
    none: bool = True,
    rule: Rule = "logit",
    reading: ReadOptions | None = None,
) -> Any:
    """Each option's share, averaged over people's posteriors and by their survey weights.

    Args:
        model: A model, or its file.
        options: A file, a DataFrame or mappings: a row per option, with every feature and
            perhaps a `name`. Numbers are all in the data's units, or all in display units.
        by: A fact, for everyone and then each of its segments; or "person".
        sweep: A feature to vary in one option, while the others stand still.
        values: Its values, written as in `options`. By default, those that the survey showed.
        option: The name of the option to vary. By default, the first.
        plot: Where to draw the sweep: a .png, .svg or .pdf file.
        none: Whether people may pick none of the options, if they could in the survey.
        rule: "logit" divides each person by their chances, and "first-choice" gives all of them
            to their best option.
        reading: How to read `options`, where the defaults don't fit.

    Returns:
        A DataFrame, of pandas if `options` is and otherwise of polars, with a row per option:
        `option`, `share`, and its 90% interval from `low` to `high`. Segments add `segment` and
        `people`. A sweep adds the option `varied`, the `feature` and its `value` in display units.
        By person, there is a row each and a column per option.

    Raises:
        InputError: The model or the options can't be read, or an argument doesn't fit them.
    """
    if rule not in get_args(Rule):
        raise InputError(f"the rule is logit or first-choice, not {shown(rule)}")
    if sweep is None and (values is not None or option or plot):
        raise InputError("values, an option and a plot all need a feature to sweep (--sweep)")
    if plot and Path(plot).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError("a plot's name ends in .png, .svg or .pdf", source=plot)
    if sweep is not None and by == PERSON:
        raise InputError("a sweep is for everyone or by a fact, and not by person")
    model = load_model(model)
    none = none and model.encoding.none
    market = read_market(options, model, reading, none)
    markets: list[Market] = [market]
    names = [*markets[0], *[NONE] * none]
    labels: dict[str, Any] = {"option": names}
    if sweep is not None:
        feature, varied, levels = swept(market, model, sweep, values, option)
        markets = list(levels.values())
        labels = {
            "varied": varied,
            "feature": feature,
            "value": [level for level in levels for _ in names],
            "option": names * len(levels),
        }
    shares = _shares(markets, model.encoding, none, rule)
    for note in (notes := extrapolations(markets, model)):
        _log.warning("%s", note)
    count = 0 if by == PERSON else len(segments(model, by)) * len(labels["option"])
    if count > MAX_SHARES:
        raise InputError(f"that makes {count:,} shares, and the limit is {MAX_SHARES:,}")
    frame = frames.averaged(model, by, shares, "share", labels)
    if plot:
        from pragpref.rewards.analysis.plots import plot_sweep  # Only a plot needs matplotlib.

        plot_sweep(frame, model.schema, plot, described(market, model.schema), notes)
    return frames.frame_like(options, frame)


def _shares(markets: Sequence[Market], design: Design, none: bool, rule: Rule) -> Statistic:
    encode = design.offered if none else design.rows
    rows = np.array([encode(list(market.values())) for market in markets])

    def shares(coefficients: Array) -> Array:
        rewards = rows @ coefficients.T
        rewards -= rewards.max(axis=1, keepdims=True)
        odds = np.exp(rewards) if rule == "logit" else rewards > -1e-9
        return (odds / odds.sum(axis=1, keepdims=True)).reshape(-1, len(coefficients)).T

    return shares
