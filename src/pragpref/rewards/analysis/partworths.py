"""A model's weights as a table: on average, by segment or for each person."""

import logging
from collections.abc import Mapping
from itertools import compress
from statistics import NormalDist

import numpy as np
import polars as pl

from pragpref.core.errors import InputError, listed, shown
from pragpref.rewards.analysis import frames
from pragpref.rewards.analysis.diagnostics import person_fits
from pragpref.rewards.analysis.estimates import averages
from pragpref.rewards.analysis.segments import PERSON, ModelSource, Segment, load_model, segments
from pragpref.rewards.arrays import Array
from pragpref.rewards.contrasts import Contrasts
from pragpref.rewards.design import Design
from pragpref.rewards.people import independent_answers, is_picked
from pragpref.rewards.pooled import pooled_logit
from pragpref.rewards.readable import ideal_points
from pragpref.rewards.samples import QUANTILES, Estimate

# The ridge leaves a weight that no choice bears on with an error of 1,000 standard units.
_UNIDENTIFIED = 100.0

_log = logging.getLogger(__name__)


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
    model = load_model(model)
    if pooled:
        if by == PERSON:
            raise InputError("a pooled logit is for everyone or by a fact, and not by person")
        groups = segments(model, by)
        return frames.by_segment(groups, (_pooled_table(group, base) for group in groups))
    contrasts = Contrasts(model.encoding, base)
    if by == PERSON:
        own = ((name, each.estimate(contrasts)) for name, each in model.posteriors(model.people))
        frame = frames.per_person(model, contrasts.names, own, person_fits(model))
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
        if any(term.kind == "curvature" for term in model.encoding.terms):
            peaks = ideal_points(mean, model.encoding)
            table["ideal"] = np.array([peaks.get(name, np.nan) for name in contrasts.names])
        tables.append(table)
    return frames.without_untested(frames.by_segment(groups, tables), model)


def _pooled_table(group: Segment, base: Mapping[str, str] | None) -> frames.Columns:
    """One logit for a segment's answers, by maximum likelihood and with classical errors.

    Raises:
        InputError: The segment made no pick.
    """
    model = group.model
    # The weights' scale is arbitrary. At a mean of 1 the log-likelihood counts each choice once.
    given = np.array([model.survey_weight(person) for person in model.people])
    scaled = given / given.mean() if given.any() else np.ones(len(given))
    people = [list(filter(is_picked, independent_answers(own))) for own in model.answers.values()]
    choices = [choice for own in people for choice in own]
    if not choices:
        raise InputError(f"a pooled logit takes picks, and {shown(group.name)} made none")
    design = Design.measured(model.encoding, choices)
    fitted = pooled_logit(people, design, scaled, errors=True)
    assert fitted.covariance is not None
    contrasts = Contrasts(design, base)
    mapping = contrasts(np.eye(len(design.terms)))
    # Unequal weights leave fewer people, in effect (Kish 1965).
    variances = (mapping * (fitted.covariance @ mapping)).sum(axis=0) * np.square(scaled).mean()
    weights, errors = contrasts(fitted.coefficients), np.sqrt(variances.clip(min=0))
    unidentified = errors > _UNIDENTIFIED * np.linalg.norm(mapping.T / design.scale, axis=1)
    errors[unidentified] = np.nan
    if unidentified.any():
        names = listed(compress(contrasts.names, unidentified))
        _log.warning(
            f"The pooled logit can't pin down {names}: each never varies within a task, follows "
            "from other features, or predicts the choices perfectly."
        )
    reach = NormalDist().inv_cdf(QUANTILES[1]) * errors
    return {
        **contrasts.labels,
        **frames.estimated("weight", Estimate(weights, weights - reach, weights + reach)),
        "standard_error": errors,
        "log_likelihood": fitted.log_likelihood,
    }
