"""One self-contained HTML page about a model."""

import os
import random
from collections.abc import Mapping
from contextlib import suppress
from itertools import accumulate
from typing import Any

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined

from pragpref.core.errors import InputError
from pragpref.files.tables.output import atomic_path
from pragpref.files.tables.rows import Source
from pragpref.rewards.analysis import charts
from pragpref.rewards.analysis.attributes import levels_shown
from pragpref.rewards.analysis.holdout import MIN_PICKS, Holdout, has_top_pick
from pragpref.rewards.analysis.importances import importance
from pragpref.rewards.analysis.markets import NONE, Market, described, extrapolations, read_market
from pragpref.rewards.analysis.scores import reasons_verdict
from pragpref.rewards.analysis.segments import PERSON, ModelSource, opened, segments
from pragpref.rewards.analysis.shares import Rule, market_shares, simulate
from pragpref.rewards.analysis.summary import headline, surest_tradeoffs
from pragpref.rewards.analysis.terminal import percent
from pragpref.rewards.analysis.validation import Validation, cross_validate
from pragpref.rewards.analysis.willingness import price_feature, worth_by_segment
from pragpref.rewards.learner import ReasonVectors
from pragpref.rewards.model import RewardModel

_PEOPLE_SHOWN = 50
_SEGMENTS_SHOWN = 12
_EXAMPLE_OPTIONS = 6
_OPTIONS_SHOWN = 60
# The page should cost a few fits at most, whatever the survey's size.
_MAX_PEOPLE, _MAX_ANSWERS, _ENOUGH_PICKS = 2_000, 10_000, 800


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
    vectors: ReasonVectors | None = None,
) -> None:
    """Write a page of a model's holdout scores, importance, weights, prices, shares and people.

    Args:
        model: A model, or its file.
        path: Where to write the page, which needs no other file.
        by: The fact whose segments to show. By default, the first that makes a few.
        against: The number in which to give willingness to pay.
        base: For a category, the value to measure the others' willingness to pay from.
        shares: A result of `simulate`. By default, one of the survey's tasks is simulated.
        options: The options that were given to `simulate`. The page then has their levels, warns
            of those that the survey didn't show, and has their shares before any sweep.
        none: As given to `simulate`.
        rule: As given to `simulate`.
        validation: From `pragpref.validate`, in place of a quick one on the model's answers.
        vectors: From `pragpref.fit`, so that the quick one learns wording as the model did.

    Raises:
        InputError: The model can't be read, lacks what an argument names, or `path` is unwritable.
    """
    model = opened(model)
    with atomic_path(path) as temporary:
        asked_by = None if by == PERSON else by
        by = _first_fact(model) if by in (None, PERSON) else by
        sample, several = _sample(model, _MAX_PEOPLE), len(model.people) > 1
        against = against or (price_feature(model) if model.schema.features[1:] else None)
        worth = worth_by_segment(model, against, by, base) if against else None
        against = None if worth is None else worth["against"][0]
        validation = validation or _quick_validation(model, vectors)
        if shares is None and options is None:
            market = _example(sample, against, by)
        else:
            market = _given(model, shares, options, asked_by, none, rule)
        people = model.people[:_PEOPLE_SHOWN] if several else []
        page = _template().render(
            model=model,
            headline=headline(model),
            sampled=len(sample.people) if sample is not model else None,
            weighted=len(set(map(model.survey_weight, model.people))) > 1,
            validation=validation,
            verdict=validation and reasons_verdict(validation.scores),
            min_picks=MIN_PICKS,
            by=by,
            importance=charts.importance_bars(importance(sample, by=by)),
            weights=charts.weight_bars(model, None, segments(model, by)[1:]),
            against=model.schema.by_name[against] if against else None,
            worth=None if worth is None else charts.worth_bars(worth, model),
            calibration=validation and charts.calibration_bars(validation),
            market=market,
            options_shown=_OPTIONS_SHOWN,
            shares=None if market["shares"] is None else charts.share_bars(market["shares"]),
            sweep=None if market["sweep"] is None else charts.sweep_chart(market["sweep"], model),
            people={
                name: (charts.weight_bars(model, name), surest_tradeoffs(model, name, against))
                for name in people
            },
        )
        temporary.write_text(page, encoding="utf-8")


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
    for fact in model.schema.facts:
        with suppress(InputError):
            if 2 <= len(segments(model, fact.name)) - 1 <= _SEGMENTS_SHOWN:
                return fact.name
    return None


def _sample(model: RewardModel, count: int) -> RewardModel:
    if len(model.people) <= count:
        return model
    return model.only(*random.Random(model.settings.seed).sample(model.people, count))


def _quick_validation(model: RewardModel, vectors: ReasonVectors | None) -> Validation | None:
    people = list(model.answers.values())
    if sum(map(len, people)) > _MAX_ANSWERS:
        random.Random(model.settings.seed).shuffle(people)
    before = accumulate(map(len, people), initial=0)
    answers = [
        choice
        for own, used in zip(people, before, strict=False)
        for choice in own[: max(_MAX_ANSWERS - used, 0)]
    ]
    picks = [choice for choice in answers if has_top_pick(choice) and choice.source is None]
    if sum(choice.chosen != "none" for choice in picks) < MIN_PICKS:
        return None
    return cross_validate(answers, model.schema, model.settings, Holdout(), vectors, _ENOUGH_PICKS)


def _given(
    model: RewardModel, shares: Any, options: Source | None, by: str | None, none: bool, rule: Rule
) -> dict[str, Any]:
    """The caller's market: its levels, its shares as it stands, its sweep, and any warnings."""
    none = none and model.encoding.none
    market: Market = {} if options is None else read_market(options, model, None, none)
    frame = None if shares is None else _frame(shares)
    if market and frame is not None and set(frame["option"]) != {*market, *[NONE] * none}:
        raise InputError("`shares` are of other options: give `options` and `none` as to simulate")
    markets, sweep = [market], None
    if frame is not None and "varied" in frame.columns:
        sweep, frame = frame, None
        markets += [{"": {sweep["feature"][0]: level}} for level in sweep["value"].unique()]
    if market and frame is None:
        frame = market_shares(model, market, by, none, rule)
    return {
        "example": False,
        "options": described(market, model.schema),
        "notes": extrapolations(markets, model),
        "shares": frame,
        "sweep": sweep,
    }


def _frame(shares: Any) -> pl.DataFrame:
    if isinstance(shares, pl.DataFrame):
        frame = shares
    else:
        frame = pl.DataFrame(shares.to_dict("list"), nan_to_null=True).fill_nan(None)
    if not {"option", "share", "low", "high"} <= set(frame.columns):
        raise InputError("a report shows shares for everyone or by a fact, and not by person")
    return frame


def _example(model: RewardModel, price: str | None, by: str | None) -> dict[str, Any]:
    """The options of the survey's first task, with a sweep of the first one's price."""
    options = next(iter(model.answers.values()))[0].options[:_EXAMPLE_OPTIONS]
    varies = price and len(levels_shown(model)[price]) > 1
    shares = simulate(model, options, by=by)
    differing = [name for name in options[0] if len({each[name] for each in options}) > 1]
    market = {
        label: {name: option[name] for name in differing}
        for label, option in zip(shares["option"], options, strict=False)
    }
    return {
        "example": True,
        "options": described(market, model.schema),
        "notes": [],
        "shares": shares,
        "sweep": simulate(model, options, sweep=price) if varies else None,
    }
