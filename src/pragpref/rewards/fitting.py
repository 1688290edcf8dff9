"""Fitting a reward model by any of the five methods."""

import logging
from collections.abc import Iterable, Sequence

from pragpref.core.choice import Choice
from pragpref.core.schema import Schema
from pragpref.rewards.bayes.training import train
from pragpref.rewards.bayes.wording import ReasonVectors
from pragpref.rewards.design import Design
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.model import RewardModel
from pragpref.rewards.people import by_person, independent_answers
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
        choices: Checked answers, which carry their mentions or masks: nothing is parsed.
        schema: Their features.
        settings: The method and its settings.
        vectors: The reasons' vectors, from which `bayes` learns what wording means.

    Raises:
        InputError: The schema has too many terms, or a number is far outside its range.
    """
    choices, settings = list(choices), settings or FitSettings()
    encoding = Encoding.of(schema, [option for choice in choices for option in choice.options])
    if settings.method != "bayes":
        _warn_of_what_is_ignored(choices, schema, settings.method)
        design = Design(domain=schema, scaling=encoding.scaling)
        return RewardModel(settings, design, None).update(*choices)
    answers = {name: independent_answers(own) for name, own in by_person(choices).items()}
    design = Design.measured(encoding, [choice for own in answers.values() for choice in own])
    learner, people, check = train(list(answers.values()), design, settings, vectors)
    return RewardModel(
        settings,
        design,
        learner,
        dict(zip(answers, map(list, people), strict=True)),
        dict(zip(answers, learner.weights(people), strict=True)),
        check,
    )


def _warn_of_what_is_ignored(choices: Sequence[Choice], schema: Schema, method: str) -> None:
    given = {
        'answers of "none"': any(choice.chosen == "none" for choice in choices),
        "signs": any(feature.sign for feature in schema.features),
        "shapes": any(feature.shape != "linear" for feature in schema.features),
        "interactions": schema.interactions,
        "facts": schema.facts,
    }
    if ignored := [name for name, present in given.items() if present]:
        _log.warning("%s ignores %s. Only bayes uses them.", method, ", ".join(ignored))
