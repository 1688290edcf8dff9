"""Fitting a reward model by any of the five methods."""

from collections.abc import Iterable

from pragpref.core.choice import Choice
from pragpref.core.schema import Schema
from pragpref.rewards.bayes.learner import Learner
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.model import RewardModel, by_person, independent_answers
from pragpref.rewards.settings import FitSettings


def fit_model(
    choices: Iterable[Choice], schema: Schema, settings: FitSettings | None = None
) -> RewardModel:
    """Fit each person's weights. The choices carry their mentions or masks: nothing is parsed."""
    choices, settings = list(choices), settings or FitSettings()
    encoding = Encoding.of(schema, [option for choice in choices for option in choice.options])
    learner = None
    if settings.method == "bayes":
        people = list(map(independent_answers, by_person(choices).values()))
        learner = Learner.fit(people, encoding, settings)
    return RewardModel(settings, encoding, learner).update(*choices)
