"""Estimates as DataFrames: a row per result and segment, or a row per person."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from pragpref.rewards.analysis.estimates import Estimate
from pragpref.rewards.analysis.segments import PERSON, Segment
from pragpref.rewards.model import RewardModel

Columns = Mapping[str, Any]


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


def by_person(
    model: RewardModel, names: Sequence[str], estimates: Iterable[tuple[str, Estimate]]
) -> pl.DataFrame:
    """Each person with their facts, a column per name, and then the intervals' ends."""
    found, people = dict(estimates), model.people
    facts = [model.facts(person) for person in people]
    columns: list[tuple[str, Any]] = [(PERSON, people)]
    for fact in model.schema.facts:
        heading = f"fact_{fact.name}" if fact.name in names else fact.name
        columns.append((heading, [own.get(fact.name) for own in facts]))
    if set(weights := [model.survey_weight(person) for person in people]) != {1.0}:
        columns.append(("survey_weight", weights))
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


def like(source: object, frame: pl.DataFrame) -> Any:
    """The frame as one of pandas, if `source` is."""
    if type(source).__module__.partition(".")[0] == "pandas":
        return sys.modules["pandas"].DataFrame(frame.to_dict(as_series=False))
    return frame


def _frame(columns: Columns) -> pl.DataFrame:
    frame = pl.DataFrame(dict(columns), strict=False, nan_to_null=True)
    return frame.cast({pl.Null: pl.String})
