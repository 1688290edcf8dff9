"""The pooled logit as a table, to set beside other software's."""

import logging
from collections.abc import Mapping
from itertools import compress
from statistics import NormalDist

import numpy as np

from pragpref.core.errors import InputError, shown
from pragpref.files.tables.columns import listed
from pragpref.rewards.analysis import frames
from pragpref.rewards.analysis.contrasts import Contrasts
from pragpref.rewards.analysis.segments import Segment
from pragpref.rewards.design import Design
from pragpref.rewards.people import independent_answers, is_picked
from pragpref.rewards.pooled import pooled_logit
from pragpref.rewards.samples import QUANTILES, Estimate

# The ridge leaves a weight that no choice bears on with an error of 1,000 standard units.
_UNIDENTIFIED = 100.0

_log = logging.getLogger(__name__)


def pooled_table(group: Segment, base: Mapping[str, str] | None) -> frames.Columns:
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
