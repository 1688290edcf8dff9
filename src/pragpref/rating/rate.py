"""From texts to feature values: measured, predicted by heads, or judged by an LLM."""

import logging
import random
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, RunStopped, listed
from pragpref.core.ratings import Rater
from pragpref.core.schema import Schema, fold
from pragpref.files.text_choices import TextChoices
from pragpref.parsing.llm.settings import LlmSettings
from pragpref.parsing.parser import Parser
from pragpref.rating import heads
from pragpref.rating.measures import LENGTH, MEASURED, SPELLING, length, spelling
from pragpref.rating.shortcuts import find_shortcuts, without
from pragpref.rating.votes import Corpus, Votes, comparisons
from pragpref.rewards.arrays import Array

if TYPE_CHECKING:
    from pragpref.parsing.llm.call import Llm
    from pragpref.parsing.llm.prompt import Question
    from pragpref.rewards.model import RewardModel

logger = logging.getLogger(__name__)

# How questions get their answers, where that is not at once: through a batch API, say.
Ask = Callable[["Llm[Any]", list["Question"]], list[Any]]


def rate_texts(
    read: TextChoices,
    parser: Parser,
    method: str,
    model: "RewardModel | None" = None,
    ask: Ask | None = None,
) -> tuple[list[Choice], Rater | None]:
    """Parsed choices among texts as `method` is to fit them, and their rater if they need one.

    The rater is that of the `model` which they are to be added to, or else a new one.
    """
    choices, rater = read.choices, model.rater if model else None
    if read.winner_first:  # Raters who always picked the first option would seem careless.
        draw = random.Random(0)
        choices = [_turned(choice) if draw.random() < 0.5 else choice for choice in choices]
    if read.unrated and model:
        choices = rate_as_model(choices, read.unrated, model, parser)
    elif read.unrated:
        choices, rater = _learn_ratings(choices, read.unrated, parser, ask)
    return for_method(choices, rater, parser.schema, method), rater


def rate_as_model(
    choices: Sequence[Choice], unrated: Sequence[str], model: "RewardModel", parser: Parser | None
) -> list[Choice]:
    """As `apply_ratings` with the model's rater, or an InputError if that lacks a feature."""
    known = model.rater.measured + model.rater.rated if model.rater else []
    if (lacking := [name for name in unrated if name not in known]) or not model.rater:
        cause = f"the options lack {listed(lacking)}, which the model was given and can't rate"
        raise InputError(cause)
    return apply_ratings(choices, model.rater, parser)


def _learn_ratings(
    choices: Sequence[Choice], unrated: Sequence[str], parser: Parser, ask: Ask | None = None
) -> tuple[list[Choice], Rater]:
    """Rate the texts of parsed choices, and give the rater that will rate new ones alike.

    An LLM parser's model does the rating. With any other parser, heads are trained on the choices.

    Raises:
        InputError: Heads have no vote to learn from.
        RunStopped: The encoder can't be loaded, or the LLM can answer nothing.
    """
    schema, settings = parser.schema, parser.settings
    measured = [name for name in unrated if fold(name) in MEASURED]
    rater = Rater(measured=measured, rated=[name for name in unrated if name not in measured])
    if isinstance(settings, LlmSettings) and rater.rated:
        rater = rater.model_copy(update={"llm": (settings.backend, settings.model)})
        return apply_ratings(choices, rater, parser, ask), rater
    corpus = Corpus.of(choices)
    votes = Votes.of(choices, corpus)
    if rater.rated and not len(votes.choices):
        raise InputError("no row says which text won, so there is nothing to learn ratings from")
    if shortcuts := find_shortcuts(corpus, votes, [choice.reason for choice in choices]):
        logger.warning(
            "Left out of the texts, for telling the winner while no reason speaks of it: %s",
            ", ".join(map(repr, shortcuts)),
        )
    rater = rater.model_copy(update={"shortcuts": shortcuts})
    if not rater.rated:
        return apply_ratings(choices, rater, parser), rater
    corpus = _without_shortcuts(corpus, rater)
    votes, inputs = Votes.of(choices, corpus), heads.inputs_of(corpus)
    columns = [schema.names.index(name) for name in rater.rated]
    trained = heads.train(
        inputs,
        corpus,
        votes,
        comparisons(choices, votes, schema)[:, columns],
        np.array([-1 if schema.features[at].better == "less" else 1 for at in columns]),
    )
    rater = rater.model_copy(update={"heads": trained.heads})
    return _filled(choices, corpus, rater, trained.held_out, inputs), rater


def apply_ratings(
    choices: Sequence[Choice], rater: Rater, parser: Parser | None, ask: Ask | None = None
) -> list[Choice]:
    """The choices with their texts rated. One with a text that an LLM fails on is left out.

    Raises:
        InputError: The rater is an LLM, and the parser doesn't ask the same one.
        RunStopped: The encoder can't be loaded, or the LLM can answer nothing.
    """
    corpus, inputs = _without_shortcuts(Corpus.of(choices), rater), None
    if rater.llm:
        ratings = _llm_ratings(corpus, rater, parser, ask)
    elif rater.heads:
        inputs = heads.inputs_of(corpus)
        ratings = heads.predict(rater.heads, inputs)
    else:
        ratings = np.empty((len(corpus.texts), 0))
    return _filled(choices, corpus, rater, [ratings[texts] for texts in corpus.of_choice], inputs)


def for_method(
    choices: list[Choice], rater: Rater | None, schema: Schema, method: str
) -> list[Choice]:
    """Among texts, the reasons are the feature comparisons that `fp` and `prag-fp` need."""
    if not rater or method not in ("fp", "prag-fp"):
        return choices
    features, implied = {*rater.measured, *rater.rated}, []
    for choice in choices:
        cited = zip(schema.names, choice.relevance(schema) or (), strict=False)
        picks = {name: choice.chosen for name, flag in cited if flag and name in features}
        if picks and isinstance(choice.chosen, int):
            choice = choice.model_copy(
                update={"feature_choices": picks | (choice.feature_choices or {})}
            )
        implied.append(choice)
    return implied


def _turned(choice: Choice) -> Choice:
    turned: dict[str, Any] = {"chosen": 1, "options": choice.options[::-1]}
    turned["option_extra"] = (choice.option_extra or [])[::-1]
    if picks := choice.feature_choices:
        turned["feature_choices"] = {k: v if v == "tie" else 1 - int(v) for k, v in picks.items()}
    return choice.model_copy(update=turned)


def _without_shortcuts(corpus: Corpus, rater: Rater) -> Corpus:
    return corpus._replace(texts=without(rater.shortcuts, corpus.texts))


def _llm_ratings(corpus: Corpus, rater: Rater, parser: Parser | None, ask: Ask | None) -> Array:
    """[texts, rated features], with NaN for a text that failed."""
    from pragpref.parsing.llm.call import Llm
    from pragpref.rating.llm import Ratings, questions_for, rating_task

    settings = parser.settings if parser else None
    if not (
        parser
        and isinstance(settings, LlmSettings)
        and (settings.backend, settings.model) == rater.llm
    ):
        backend, model = rater.llm or ("", None)
        flags = f"--backend {backend}" + (f" --model {model}" if model else "")
        raise InputError(f"this model's texts were rated by an LLM, so give {flags} for new ones")
    task = rating_task(parser.schema, rater.rated)
    with closing(Llm(task, settings, parser.usage)) as llm:
        answers = (ask or Llm.ask)(llm, questions_for(corpus, task))
    ratings = np.full((len(answers), len(rater.rated)), np.nan)
    failures = [answer for answer in answers if not isinstance(answer, Ratings)]
    for row, answer in enumerate(answers):
        if isinstance(answer, Ratings):
            ratings[row] = [each.rating for each in answer.ratings]
    parser.usage.rows += len(answers)
    parser.usage.failures += len(failures)
    if failures and len(failures) == len(answers):
        raise RunStopped(f"no text could be rated: {failures[0]}")
    if failures:
        cause = "%d texts could not be rated, so their choices are left out. The first: %s"
        logger.warning(cause, len(failures), failures[0])
    return ratings


def _filled(
    choices: Sequence[Choice],
    corpus: Corpus,
    rater: Rater,
    ratings: Sequence[Array],
    inputs: heads.Inputs | None,
) -> list[Choice]:
    """The choices with their `ratings`, each [options, rated features], and their measures."""
    measures = np.empty((len(corpus.texts), len(rater.measured)))
    for column, name in enumerate(map(fold, rater.measured)):
        if name in (LENGTH.name, SPELLING.name):
            measures[:, column] = list(
                map(length if name == LENGTH.name else spelling, corpus.texts)
            )
        else:
            inputs = heads.inputs_of(corpus) if inputs is None else inputs
            measures[:, column] = inputs[:, heads.SIMILARITY]
    names, filled = [*rater.measured, *rater.rated], []
    for choice, texts, own in zip(choices, corpus.of_choice, ratings, strict=True):
        if not np.isnan(own).any():
            values = np.hstack([measures[texts], own]).round(4).tolist()
            options = [
                option | dict(zip(names, row, strict=True))
                for option, row in zip(choice.options, values, strict=True)
            ]
            filled.append(choice.model_copy(update={"options": options}))
    return filled
