"""Fitting a reward model by any method."""

import logging
from collections.abc import Iterable

from pragpref.core.choice import Choice
from pragpref.core.schema import Schema
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.learner import ReasonVectors
from pragpref.rewards.learners import learner_class
from pragpref.rewards.model import RewardModel
from pragpref.rewards.people import by_person
from pragpref.rewards.settings import FitSettings

_log = logging.getLogger(__name__)


def fit_model(
    choices: Iterable[Choice],
    schema: Schema,
    settings: FitSettings | None = None,
    vectors: ReasonVectors | None = None,
) -> RewardModel:
    """Fit each person's weights.

    Args:
        choices: Checked answers, which carry their mentions or masks: nothing is parsed. A row
            with no answer of any kind is left out.
        schema: Their features.
        settings: The method and its settings.
        vectors: The reasons' vectors, from which `bayes` learns what wording means.

    Raises:
        InputError: The schema has too many terms, or a number is far outside its range.
    """
    choices, settings = [c for c in choices if c.is_answered], settings or FitSettings()
    encoding = Encoding.of(schema, [option for choice in choices for option in choice.options])
    given = by_person(choices)
    learner, people = learner_class(settings.method).train(
        list(given.values()), encoding, settings, vectors
    )
    if not learner.converged:
        _log.warning("The fit did not converge on what people share: treat it as rough.")
    return RewardModel(learner).with_people(dict(zip(given, map(list, people), strict=True)))
