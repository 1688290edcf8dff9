"""Estimates as DataFrames: a row per result and segment, or a row per person."""

import logging
import sys
from collections.abc import Iterable, Mapping, Sequence
from heapq import nlargest
from typing import Any

import numpy as np
import polars as pl

from pragpref.rewards.analysis.diagnostics import untested_features, untested_note
from pragpref.rewards.analysis.estimates import averages, each_person
from pragpref.rewards.analysis.segments import PERSON, Segment, segments
from pragpref.rewards.model import RewardModel
from pragpref.rewards.samples import Estimate, Statistic

Columns = Mapping[str, Any]

_OTHER_CURVES = 6

_log = logging.getLogger(__name__)


def estimated(name: str, estimate: Estimate) -> Columns:
    """An estimate's three columns."""
    return dict(zip((name, "low", "high"), estimate, strict=True))


def by_segment(groups: Sequence[Segment], tables: Iterable[Columns]) -> pl.DataFrame:
    """The segments' tables, one under another. Everyone alone needs no `segment` or `people`."""
    frames = []
    for group, table in zip(groups, tables, strict=True):
        lead = {"segment": group.name, "people": len(group.model.people)} if groups[1:] else {}
        frames.append(_frame({**lead, **table}))
    return pl.concat(frames)


def split_segments(frame: pl.DataFrame) -> list[pl.DataFrame]:
    """The tables that `by_segment` joined, with everyone's first."""
    return frame.partition_by("segment") if "segment" in frame.columns else [frame]


def curves(sweep: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """One segment's sweep by option: the one that varies, and the six with the most share."""
    if sweep["value"].dtype.is_numeric():
        sweep = sweep.sort("value", maintain_order=True)
    found = {own["option"][0]: own for own in sweep.partition_by("option")}
    varied = {sweep["varied"][0]: found.pop(sweep["varied"][0])}
    largest = nlargest(_OTHER_CURVES, found, key=lambda name: max(found[name]["share"]))
    return varied | {name: own for name, own in found.items() if name in largest}


def per_person(
    model: RewardModel,
    names: Sequence[str],
    estimates: Iterable[tuple[str, Estimate]],
    about: Columns | None = None,
) -> pl.DataFrame:
    """Each person with their facts and any more `about` them, a column per name, and intervals."""
    found, people = dict(estimates), model.people
    facts = [model.facts(person) for person in people]
    columns: list[tuple[str, Any]] = [(PERSON, people)]
    for fact in model.schema.facts:
        heading = f"fact_{fact.name}" if fact.name in names else fact.name
        columns.append((heading, [own.get(fact.name) for own in facts]))
    if set(weights := [model.survey_weight(person) for person in people]) != {1.0}:
        columns.append(("survey_weight", weights))
    columns += (about or {}).items()
    values, lows, highs = np.array([found[person] for person in people]).transpose(1, 2, 0)
    columns += zip(names, values, strict=True)
    for name, low, high in (
        zip(names, lows, highs, strict=True) if model.learner.has_intervals else ()
    ):
        columns += [(f"{name}_low", low), (f"{name}_high", high)]
    unique: dict[str, Any] = {}
    for name, cells in columns:
        while name in unique:  # A feature may be named "person", or "price_low".
            name += "_"
        unique[name] = cells
    return _frame(unique)


def averaged(
    model: RewardModel, by: str | None, statistic: Statistic, name: str, labels: Columns
) -> pl.DataFrame:
    """A statistic's table by segment or by person. The last of its `labels` names each result."""
    if by == PERSON:
        return per_person(model, list(labels.values())[-1], each_person(model, statistic))
    groups = segments(model, by)
    tables = ({**labels, **estimated(name, each)} for each in averages(groups, statistic))
    return by_segment(groups, tables)


def without_untested(frame: pl.DataFrame, model: RewardModel) -> pl.DataFrame:
    """The table with blanks, and a warning, for the features that the picks say nothing of."""
    if not (names := untested_features(model)):
        return frame
    _log.warning(untested_note(names))
    if frame.columns[0] != PERSON:
        tested = ~pl.col("feature").is_in(names)
        return frame.with_columns(pl.when(tested).then(pl.col(pl.Float64)).name.keep())
    values = (each for each in model.encoding.attributes if each.name in names)
    terms = [f"{name}: {value}" for name, _, columns in values for value in columns if value]
    columns = {f"{term}{end}" for term in names + terms for end in ("", "_low", "_high")}
    blank = pl.lit(None, pl.Float64)
    return frame.with_columns(blank.alias(column) for column in frame.columns if column in columns)


def frame_like(source: object, table: pl.DataFrame | list[dict[str, Any]]) -> Any:
    """The table as a frame of pandas if `source` is one, and otherwise of polars."""
    frame = pl.DataFrame(table).cast({pl.Null: pl.Float64})
    if type(source).__module__.partition(".")[0] == "pandas":
        return sys.modules["pandas"].DataFrame(frame.to_dict(as_series=False))
    return frame


def _frame(columns: Columns) -> pl.DataFrame:
    frame = pl.DataFrame(dict(columns), strict=False, nan_to_null=True)
    return frame.cast({pl.Null: pl.String})
