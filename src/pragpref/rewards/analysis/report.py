"""One self-contained HTML page about a model."""

import os
import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined

from pragpref.core.errors import InputError
from pragpref.files.tables.rows import Source
from pragpref.files.writing import marked, writing
from pragpref.rewards.analysis import charts, markets
from pragpref.rewards.analysis.diagnostics import careless_note, cautions
from pragpref.rewards.analysis.holdout import MIN_PICKS, Holdout
from pragpref.rewards.analysis.importances import importance, is_item_list
from pragpref.rewards.analysis.levels import from_display, levels_shown
from pragpref.rewards.analysis.open_ends import beside_importance, coded
from pragpref.rewards.analysis.partworths import weights
from pragpref.rewards.analysis.segments import EVERYONE, PERSON, ModelSource, load_model, segments
from pragpref.rewards.analysis.shares import Rule, simulate
from pragpref.rewards.analysis.summary import headline, peaks, surest_tradeoffs
from pragpref.rewards.analysis.terminal import percent
from pragpref.rewards.analysis.validation import Validation, quick_validation
from pragpref.rewards.analysis.willingness import worth_by_segment
from pragpref.rewards.contrasts import least_liked
from pragpref.rewards.model import RewardModel
from pragpref.rewards.people import cites_features
from pragpref.rewards.prices import price_feature
from pragpref.rewards.readable import MIN_SPEAKERS, quotes

_PEOPLE_SHOWN = 50
_SEGMENTS_SHOWN = 12
_EXAMPLE_OPTIONS, _EXAMPLE_PEOPLE = 6, 2_000
_OPTIONS_SHOWN = 60
_MIN_SEGMENT = 5  # The figures of a smaller one could be traced to someone.
_IS_REPORT = marked(rb'<meta name="generator" content="pragpref">|<title>Preferences: ')


class _Shares(NamedTuple):
    """A market: its options' levels in words, its shares as it stands, a sweep, and warnings."""

    options: dict[str, list[str]]
    shares: pl.DataFrame | None = None
    sweep: pl.DataFrame | None = None
    notes: Sequence[str] = ()


def write_report(
    model: ModelSource,
    path: str | os.PathLike[str],
    *,
    by: str | None = None,
    against: str | None = None,
    base: Mapping[str, str] | None = None,
    shares: Any = None,
    options: Source | None = None,
    none: bool = True,
    rule: Rule = "logit",
    validation: Validation | None = None,
    individuals: bool = False,
) -> None:
    """Write a page of a model's holdout scores, importance, weights, prices and shares.

    Args:
        model: A model, or its file.
        path: Where to write the page, which needs no other file.
        by: The fact whose segments to show. By default, `segment` or the first that makes a few.
        against: The number in which to give willingness to pay.
        base: For a category, the value to price the others against. By default, the least liked.
        shares: A result of `simulate`. By default, one of the survey's tasks is simulated.
        options: The options that were given to `simulate`. The page then has their levels, warns
            of those that the survey didn't show, and has their shares before any sweep.
        none: As given to `simulate`.
        rule: As given to `simulate`.
        validation: In place of the holdout that `fit` ran, or of a quick one.
        individuals: Whether to show the first 50 people's ids and weights, words that fewer than 3
            people used, and segments of fewer than 5.

    Raises:
        InputError: The model can't be read, lacks what an argument names, or `path` is unwritable.
    """
    model = load_model(model)
    asked_by = None if by == PERSON else by
    by = _first_fact(model) if by in (None, PERSON) else by
    least, groups = 1 if individuals else _MIN_SEGMENT, segments(model, by)

    def shown(frame: pl.DataFrame) -> pl.DataFrame:
        if "segment" not in frame.columns:
            return frame
        return frame.filter((pl.col("people") >= least) | (pl.col("segment") == EVERYONE))

    said = quotes(model.choices, 1 if individuals else MIN_SPEAKERS)
    grouped = {member for members in model.schema.exclusive.values() for member in members}
    of_values = {key: words for key, words in said.items() if key[1] or key[0] in grouped}
    importances, open_ends, worth = importance(model, by=by), None, None
    writers = {choice.person for choice in model.choices if cites_features(choice)}
    if len(writers) > 1 and not is_item_list(model):
        codes = beside_importance(coded(groups), importances)
        open_ends = charts.open_end_rows(shown(codes), model, said)
    against = price_feature(model.average, model.encoding, against)
    if against and model.schema.features[1:] and not model.rater:
        bases = least_liked(model.average, model.encoding) | dict(base or {})
        worth = charts.estimate_bars(shown(worth_by_segment(model, against, by, bases)), model)
    if shares is None and options is None:
        market = _example(model, against, by)
    else:
        market = _given(model, shares, options, asked_by, none, rule)
    if validation is None and model.check and model.check.scores:
        validation = Validation(Holdout(), model.check.scores, model.check.calibration, model.check)
    validation = validation or quick_validation(model.choices, model.schema, model.settings)
    large = [group for group in groups[1:] if len(group.model.people) >= least]
    named = model.people[:_PEOPLE_SHOWN] if individuals and model.people[1:] else []
    page = _template().render(
        model=model,
        headline=headline(model),
        weighted=len(set(map(model.survey_weight, model.people))) > 1,
        by=by,
        small_segments=len(groups) - 1 - len(large),
        least_writers=1 if individuals else MIN_SPEAKERS,
        min_segment=_MIN_SEGMENT,
        careless=careless_note(model),
        cautions=cautions(model),
        item_list=is_item_list(model),
        importance=charts.estimate_bars(shown(importances), model),
        open_ends=open_ends,
        weights=charts.weight_bars(model, None, of_values if open_ends else said, large),
        peaks=peaks(model, None),
        spread=charts.spread_bars(weights(model), model)
        if len(model.people) >= _MIN_SEGMENT
        else None,
        against=model.schema.by_name[against] if against and worth else None,
        worth=worth,
        market=market,
        options_shown=_OPTIONS_SHOWN,
        shares=market.shares is not None and charts.estimate_bars(shown(market.shares), model),
        sweep=market.sweep is not None and charts.sweep_chart(shown(market.sweep), model),
        example=shares is None and options is None,
        validation=validation,
        calibration=validation and charts.calibration_bars(validation),
        min_picks=MIN_PICKS,
        people={
            name: (
                charts.weight_bars(model, name, quotes(model.answers[name])),
                surest_tradeoffs(model, name, against) if worth else [],
            )
            for name in named
        },
    )
    with writing(path, _IS_REPORT) as draft:
        draft.write_text(page, encoding="utf-8")


def _template() -> Any:
    templates = Environment(
        loader=PackageLoader("pragpref.rewards.analysis"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"percent": percent}
    return templates.get_template("report.html.j2")


def _first_fact(model: RewardModel) -> str | None:
    for fact in sorted(model.schema.facts, key=lambda fact: not fact.name.endswith("segment")):
        with suppress(InputError):
            if 2 <= len(segments(model, fact.name)) - 1 <= _SEGMENTS_SHOWN:
                return fact.name
    return None


def _given(
    model: RewardModel, shares: Any, options: Source | None, by: str | None, none: bool, rule: Rule
) -> _Shares:
    """The caller's market."""
    none, sweep = none and model.encoding.none, None
    market = {} if options is None else markets.read_market(options, model, None, none)
    asked: list[markets.Market] = [market]
    if shares is not None:
        if not isinstance(shares, pl.DataFrame):
            shares = pl.DataFrame(shares.to_dict("list"), nan_to_null=True).fill_nan(None)
        if not {"option", "share", "low", "high"} <= set(shares.columns):
            raise InputError("a report shows shares for everyone or by a fact, and not by person")
        if market and set(shares["option"]) != {*market, *[markets.NONE] * none}:
            cause = "`shares` are of other options: give `options` and `none` as to simulate"
            raise InputError(cause)
        if "varied" in shares:
            sweep, shares, name = shares, None, shares["feature"][0]
            levels = (from_display(each, name, model.schema) for each in sweep["value"])
            asked += [{"": {name: level}} for level in levels]
    if market and shares is None:
        shares = simulate(model, market, by=by, none=none, rule=rule)
    notes = markets.extrapolations(asked, model)
    return _Shares(markets.described(market, model.schema), shares, sweep, notes)


def _example(model: RewardModel, price: str | None, by: str | None) -> _Shares:
    """The options of the survey's first task, with a sweep of the first one's price."""
    options = next((each.options for each in model.choices if each.options), [])[:_EXAMPLE_OPTIONS]
    if model.rater or not options:
        return _Shares({})
    if len(model.people) > _EXAMPLE_PEOPLE:
        sample = random.Random(model.settings.seed).sample(model.people, _EXAMPLE_PEOPLE)
        model = model.only(*sample)
    market = markets.CheckedMarket({f"option {n}": each for n, each in enumerate(options, 1)})
    differing = [name for name in options[0] if len({each[name] for each in options}) > 1]
    levels = {label: {name: each[name] for name in differing} for label, each in market.items()}
    varies = price and len(levels_shown(model)[price]) > 1
    sweep = simulate(model, market, sweep=price) if varies else None
    return _Shares(markets.described(levels, model.schema), simulate(model, market, by=by), sweep)
