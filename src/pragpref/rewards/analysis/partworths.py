"""A model's weights as a table: on average, by segment or for each person."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from pragpref.core.errors import InputError
from pragpref.rewards.analysis import frames
from pragpref.rewards.analysis.contrasts import Contrasts
from pragpref.rewards.analysis.diagnostics import person_fits
from pragpref.rewards.analysis.estimates import averages
from pragpref.rewards.analysis.logit import pooled_table
from pragpref.rewards.analysis.segments import PERSON, ModelSource, opened, segments
from pragpref.rewards.arrays import Array
from pragpref.rewards.design import Design


def weights(
    model: ModelSource,
    *,
    by: str | None = None,
    base: Mapping[str, str] | None = None,
    pooled: bool = False,
) -> pl.DataFrame:
    """The weights, in log-odds of being chosen per display unit.

    Args:
        model: A model, or its file.
        by: A fact, for everyone and then each of its segments; or "person".
        base: For a category, the value to measure the others from, in place of their average.
        pooled: Whether to fit one logit to everyone's picks instead, by maximum likelihood.

    Returns:
        A row per term: `feature`, `value`, `versus`, `unit`, the mean `weight` with its 90%
        interval from `low` to `high`, its `sd` among people, and the share of people for whom it
        is `positive`. Numbers with an ideal point add `ideal`. Segments add `segment` and `people`.
        By person, there is a row each and a column per term, after `rlh`, how well those fit the
        person's picks, and `careless`, the probability that they paid no attention. A pooled logit
        has `standard_error` and `log_likelihood` in place of `sd` and `positive`.

    Raises:
        InputError: The model can't be read, or `by` or `base` names something that it lacks.
    """
    model = opened(model)
    if pooled:
        if by == PERSON:
            raise InputError("a pooled logit is for everyone or by a fact, and not by person")
        groups = segments(model, by)
        return frames.by_segment(groups, (pooled_table(group, base) for group in groups))
    contrasts = Contrasts(model.encoding, base)
    if by == PERSON:
        own = ((name, each.estimate(contrasts)) for name, each in model.posteriors(model.people))
        frame = frames.by_person(model, contrasts.names, own, person_fits(model))
        return frames.without_untested(frame, model)

    def moments(coefficients: Array) -> Array:
        values = contrasts(coefficients)
        return np.hstack([values, values**2, values > 0])

    groups, tables = segments(model, by), []
    for group, spread in zip(groups, averages(groups, moments, intervals=False), strict=True):
        first, second, positive = spread.value.reshape(3, -1)
        mean = group.model.average
        table = {
            **contrasts.labels,
            **frames.estimated("weight", group.model.posterior().estimate(contrasts)),
            "sd": np.sqrt((second - first**2).clip(min=0)),
            "positive": positive.clip(max=1),
        }
        if len(group.model.people) == 1:  # The moments are then of doubt, and not of people.
            table["sd"] = table["positive"] = np.full(len(mean), np.nan)
        tables.append(table | _ideal_points(mean, model.encoding))
    return frames.without_untested(frames.by_segment(groups, tables), model)


def _ideal_points(mean: Array, design: Design) -> dict[str, Array]:
    """Where the mean reward peaks, on the row of each number that has a curvature."""
    ideal = np.full(len(mean), np.nan)
    for position, (kind, columns) in enumerate(design.terms):
        if kind == "curvature" and mean[position] < 0:
            name = design.columns[columns[0]][0]
            peak = design.centre[columns[0]] - mean[columns[0]] / (2 * mean[position])
            low, high = design.scaling[name]
            ideal[columns[0]] = design.domain.by_name[name].to_display(low + peak * (high - low))
    return {"ideal": ideal} if any(term.kind == "curvature" for term in design.terms) else {}
