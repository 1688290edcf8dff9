"""How much each feature can move a person's reward, as a share of what all can."""

from collections.abc import Callable

import numpy as np
import polars as pl

from pragpref.rewards.analysis import frames
from pragpref.rewards.analysis.attributes import (
    Attribute,
    Level,
    attributes,
    levels_shown,
    range_of,
)
from pragpref.rewards.analysis.estimates import averages, each_person
from pragpref.rewards.analysis.segments import PERSON, ModelSource, opened, segments
from pragpref.rewards.arrays import Array
from pragpref.rewards.design import Design

_CURVE_POINTS = 21


def importance(model: ModelSource, *, by: str | None = None) -> pl.DataFrame:
    """Each feature's range of reward over the levels that were shown, as a share of their sum.

    It is worked out for each person and then averaged, so a feature that divides people counts
    even where its mean weight is zero. An exclusive group is one feature.

    Args:
        model: A model, or its file.
        by: A fact, for everyone and then each of its segments; or "person".

    Returns:
        A row per feature: `feature`, `importance`, and its 90% interval from `low` to `high`.
        Segments add `segment` and `people`. By person, it has a row each and a column per feature.

    Raises:
        InputError: The model can't be read, or has no fact `by`.
    """
    model = opened(model)
    shown, known = levels_shown(model), attributes(model.encoding)
    rewards = [_rewards(attribute, shown, model.encoding) for attribute in known]

    def shares(coefficients: Array) -> Array:
        ranges = np.column_stack([np.ptp(reward(coefficients), axis=1) for reward in rewards])
        ranges[~ranges.any(axis=1)] = 1.0  # To someone who minds nothing, all are alike.
        return ranges / ranges.sum(axis=1, keepdims=True)

    names = [attribute.name for attribute in known]
    if by == PERSON:
        return frames.by_person(model, names, each_person(model, shares))
    groups = segments(model, by)
    tables = (frames.estimated("importance", each) for each in averages(groups, shares))
    return frames.by_segment(groups, ({"feature": names, **table} for table in tables))


def _rewards(
    attribute: Attribute, shown: dict[str, set[Level]], design: Design
) -> Callable[[Array], Array]:
    """From [draws, terms] to the [draws, levels] rewards, with other features at their average."""
    name, feature, columns = attribute
    if feature is None or feature.values:
        seen = [
            column
            for value, column in columns.items()
            if (value in shown[name] if feature else True in shown[str(value)])
        ]
        return lambda coefficients: coefficients[:, seen]
    terms = [n for n, term in enumerate(design.terms) if set(term.columns) == {columns[None]}]
    levels = np.linspace(*range_of(shown[name]), _CURVE_POINTS if terms[1:] else 2)
    anything = {other: next(iter(values)) for other, values in shown.items()}
    rows = design.rows([anything | {name: level} for level in levels.tolist()])[:, terms]
    return lambda coefficients: coefficients[:, terms] @ rows.T
