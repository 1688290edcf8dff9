"""The main job: read choices, parse their reasons, then augment, fit or rank."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, checked_settings, listed
from pragpref.core.garbage import without_gc
from pragpref.core.query import Query
from pragpref.core.ranking import Ranking
from pragpref.core.ratings import Rater
from pragpref.core.schema import Schema
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import SchemaSource, load_schema
from pragpref.files.tables.rows import Source
from pragpref.files.text_choices import TextChoices, read_any_choices
from pragpref.parsing.parser import Parser
from pragpref.rewards.analysis.holdout import Holdout
from pragpref.rewards.paper.augmentation import DEFAULT_CAP, Mode, augment_choices
from pragpref.rewards.people import cites_features, is_picked
from pragpref.rewards.settings import FitSettings, Method

if TYPE_CHECKING:
    from pragpref.rating.rate import Ask
    from pragpref.rewards.analysis.validation import Validation
    from pragpref.rewards.learner import ReasonVectors
    from pragpref.rewards.model import RewardModel

logger = logging.getLogger(__name__)

_FAILURES_SHOWN = 5
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")
_MAX_SENTENCES = 50


def with_mentions(
    choices: Sequence[Choice], parser: Parser, query: Callable[[Choice], Query] = Query.of
) -> list[Choice]:
    """The choices, with each reason parsed unless a mask or mentions came with it.

    A reason that fails is reported, and its choice keeps no mentions: unknown, rather than silent.
    """
    unparsed = {
        position: query(choice)
        for position, choice in enumerate(choices)
        if choice.mask is None and choice.mentions is None and (choice.reason or "").strip()
    }
    parsed, failures = list(choices), 0
    for position, parse in zip(unparsed, parser.stream(unparsed.values()), strict=True):
        if parse.status == "ok":
            parsed[position] = choices[position].model_copy(update={"mentions": parse.mentions})
        elif (failures := failures + 1) <= _FAILURES_SHOWN:
            logger.warning("The reason of choice %s failed: %s", choices[position].id, parse.error)
    return parsed


def with_text_mentions(read: TextChoices, parser: Parser) -> list[Choice]:
    """As `with_mentions`, for options that may be texts with no ratings yet."""
    if not read.winner_first:
        return with_mentions(read.choices, parser)
    from pragpref.parsing.references import references

    # The order that the rater saw is lost, so what is said of "A" has no known direction.
    parsed = with_mentions(read.choices, parser, lambda each: Query(each.reason or ""))
    for position, (choice, given) in enumerate(zip(parsed, read.choices, strict=True)):
        named = references(Query(choice.reason or "")) if choice.mentions != given.mentions else []
        if any(reference.chosen is None for reference in named):
            mentions = [
                each
                if each.stance == "indifferent"
                else each.model_copy(update={"stance": "matters"})
                for each in choice.mentions or ()
            ]
            parsed[position] = choice.model_copy(update={"mentions": mentions})
    return parsed


def sentences_of(reason: str) -> list[str]:
    """The texts of a reason that get a vector each: its first 50 different sentences."""
    sentences = filter(None, map(str.strip, _SENTENCE_END.split(reason)))
    return list(dict.fromkeys(sentences))[:_MAX_SENTENCES]


def column_texts(schema: Schema) -> list[str]:
    """The text whose vector stands for each feature, or for each value of a category."""
    return [
        ": ".join(filter(None, (feature.label, value or feature.description)))
        for feature in schema.features
        for value in feature.values or [None]
    ]


def reason_vectors(choices: Iterable[Choice], parser: Parser) -> "ReasonVectors | None":
    """The vectors from which `bayes` learns wording. None without an encoder, or any reason."""
    from pragpref.rewards.learner import ReasonVectors

    if not parser.encoder:
        return None
    reasons = {choice.reason: sentences_of(choice.reason) for choice in choices if choice.reason}
    texts = list(dict.fromkeys(text for sentences in reasons.values() for text in sentences))
    if not texts:
        return None
    vectors = dict(zip(texts, parser.embed(texts), strict=True))
    by_reason = {reason: {text: vectors[text] for text in own} for reason, own in reasons.items()}
    return ReasonVectors(parser.encoder, parser.embed(column_texts(parser.schema)), by_reason)


def augment(
    choices: Source,
    schema: SchemaSource,
    *,
    parser: Parser | None = None,
    reading: ReadOptions | None = None,
    mode: Mode = "swaps",
    cap: int = DEFAULT_CAP,
    seed: int = 0,
    possible_only: bool = False,
) -> list[Choice]:
    """Each choice, followed by the comparisons that its reason implies.

    Args:
        choices: A file, a DataFrame, or `Choice`s or mappings.
        schema: Their features.
        parser: What reads the reasons. By default, the lexicon.
        reading: How to read the source, where the defaults don't fit.
        mode: How the features that a reason leaves out are varied.
        cap: The most comparisons that one choice adds.
        seed: Of the sample that is taken past the cap.
        possible_only: Whether to leave out options that break an exclusive group.

    Returns:
        The choices in order. An added one names its `source`.

    Raises:
        InputError: The choices can't be read, or the mode or the cap is bad.
    """
    schema = load_schema(schema)
    parsed, _ = prepared(choices, schema, parser, reading, keep_extra=True)
    return list(
        augment_choices(parsed, schema, mode=mode, cap=cap, seed=seed, possible_only=possible_only)
    )


def rate(
    choices: Source,
    schema: SchemaSource,
    *,
    parser: Parser | None = None,
    reading: ReadOptions | None = None,
    ask: "Ask | None" = None,
) -> list[Choice]:
    """Choices among texts, with their reasons parsed and each text's value on each feature.

    Args:
        choices: A file, a DataFrame, or mappings, whose options are texts.
        schema: The features. Those that the options lack are measured or rated.
        parser: What reads the reasons. If it asks an LLM, that rates the texts too. Otherwise,
            heads are trained on these choices, and rate each without having seen its vote.
        reading: How to read the source, where the defaults don't fit.
        ask: How an LLM's questions get their answers, if not at once. `--batch-api` uses it.

    Returns:
        The choices, in order. One with a text that an LLM fails on is left out, with a warning.

    Raises:
        InputError: The choices can't be read, or have nothing to rate or to learn from.
        RunStopped: The encoder can't be loaded, or the LLM can answer nothing.
    """
    schema = load_schema(schema)
    read = read_any_choices(choices, schema, reading)
    if not read.unrated:
        cause = "there is nothing to rate: its options are not texts, or have every feature"
        raise InputError(cause, source=_name_of(choices))
    return _parsed_and_rated(read, schema, parser, ask=ask)[0]


def prepared(
    source: Source,
    schema: Schema,
    parser: Parser | None,
    reading: ReadOptions | None,
    method: Method = "bayes",
    *,
    keep_extra: bool = False,
) -> tuple[list[Choice], Rater | None]:
    """The source's choices, parsed and, if they are texts, rated; and the rater of those."""
    read = read_any_choices(source, schema, reading, keep_extra=keep_extra)
    return _parsed_and_rated(read, schema, parser, method)


def fit(
    choices: Source,
    schema: SchemaSource,
    *,
    parser: Parser | None = None,
    reading: ReadOptions | None = None,
    report: str | os.PathLike[str] | None = None,
    individuals: bool = False,
    **settings: Any,
) -> "RewardModel":
    """Fit each person's weights.

    Args:
        choices: A file, a DataFrame, or `Choice`s or mappings.
        schema: Their features.
        parser: What reads the reasons. By default, the lexicon. If it has an encoder, `bayes` also
            learns what their wording means.
        reading: How to read the source, where the defaults don't fit.
        report: Where to write an HTML page about the fit.
        individuals: Whether that page names people, and shows their own weights and words.
        **settings: The training flags, such as `method`.

    Returns:
        The model. With `bayes`, its `check` says what the reasons were worth.

    Raises:
        InputError: There are no choices, they can't be read or pass a limit, or a setting is bad.
    """
    from pragpref.rewards.analysis.diagnostics import cautions

    schema = load_schema(schema)
    checked = checked_settings(FitSettings, **settings)
    read = read_any_choices(choices, schema, reading)
    answers, rater = read.choices, None
    if read.are_texts or report or checked.method not in ("rlhf", "fp"):  # Those need no reasons.
        answers, rater = _parsed_and_rated(read, schema, parser, checked.method)
    if not any(choice.is_answered for choice in answers):
        cause = "no row has an answer; if a column holds them, give --chosen-column"
        raise InputError(
            cause if answers else "there are no choices to fit", source=_name_of(choices)
        )
    if not any(choice.chosen == "tie" or is_picked(choice) for choice in answers):
        logger.warning("No row says what was chosen. If a column does, give --chosen-column.")
    vectors = _vectors_for(checked, answers, parser)
    with without_gc():
        model = _fitted(answers, schema, checked, vectors, rater)
        for caution in cautions(model):
            logger.warning("%s", caution)
        if model.learner.weighs_reasons and (vectors or any(map(cites_features, answers))):
            from pragpref.rewards.analysis.validation import quick_validation

            validation = quick_validation(answers, schema, checked, vectors)
            model = replace(model, check=validation and validation.check)
    if report:
        from pragpref.rewards.analysis.report import write_report

        write_report(model, report, individuals=individuals)
    return model


def update(
    model: "RewardModel",
    choices: Source,
    *,
    parser: Parser | None = None,
    reading: ReadOptions | None = None,
) -> "RewardModel":
    """A new model with these answers too. As a rule, only their people are fitted again.

    Args:
        model: It is left as it is.
        choices: A file, a DataFrame, or `Choice`s or mappings.
        parser: What reads the reasons. Learned wording needs one with the model's `encoder`.
        reading: How to read the source, where the defaults don't fit.

    Returns:
        The new model. Once the answers have outgrown its population, everyone is fitted again.

    Raises:
        InputError: The choices can't be read, or don't fit the model.
    """
    read, vectors = read_any_choices(choices, model.schema, reading), None
    answers, _ = _parsed_and_rated(read, model.schema, parser, model.settings.method, model)
    if model.encoder and parser and parser.encoder == model.encoder:
        vectors = reason_vectors(answers, parser)
    elif model.encoder and any(choice.reason for choice in answers):
        logger.warning(
            "The model has learned wording with the encoder %s, which this parser lacks: "
            "only the new reasons' mentions count.",
            model.encoder,
        )
    return model.update(*answers, vectors=vectors)


@without_gc()
def rank(
    model: "RewardModel | str | os.PathLike[str]",
    choices: Source,
    *,
    parser: Parser | None = None,
    reading: ReadOptions | None = None,
) -> list[Ranking]:
    """Score each row's options for its `person`, under a model or a model file.

    Args:
        model: A model, or the path of one.
        choices: A file, a DataFrame, or `Choice`s or mappings. Any answers in them are ignored.
        parser: Only for a model whose texts an LLM rated: one that asks the same LLM.
        reading: How to read the source, where the defaults don't fit.

    Returns:
        One ranking per row with options, in order.

    Raises:
        InputError: The model or the choices can't be read.
    """
    from pragpref.rewards.model import RewardModel

    if not isinstance(model, RewardModel):
        model = RewardModel.load(os.fspath(model))
    read = read_any_choices(choices, model.schema, reading, every_row=True)
    asked = read.choices
    if read.unrated:
        from pragpref.rating.rate import rate_as_model

        asked = rate_as_model(asked, read.unrated, model, parser)
    people = dict.fromkeys(choice.person for choice in asked if choice.person and choice.options)
    if strangers := [person for person in people if person not in model.vectors]:
        logger.warning("Not in the model, so given the average weights: %s", listed(strangers))
    return model.rank(asked)


def validate(
    choices: Source,
    schema: SchemaSource,
    *,
    holdout: Literal["tasks", "people"] = "tasks",
    folds: int = 5,
    last: int | None = None,
    calibration: bool = False,
    parser: Parser | None = None,
    reading: ReadOptions | None = None,
    report: str | os.PathLike[str] | None = None,
    **settings: Any,
) -> Any:
    """Score a fit on held-out choices, beside one without reasons, a pooled logit and guessing.

    Args:
        choices: A file, a DataFrame, or `Choice`s or mappings.
        schema: Their features.
        holdout: Whether to hold out some of each person's tasks, or whole people.
        folds: How many parts are held out in turn.
        last: In place of folds, how many of each person's last tasks to hold out.
        calibration: Whether to give the calibration table too.
        parser: What reads the reasons. By default, the lexicon.
        reading: How to read the source, where the defaults don't fit.
        report: Where to write the HTML page of a fit to all the choices, with these scores.
        **settings: The training flags, such as `method`.

    Returns:
        A DataFrame with a row per model, of pandas if `choices` is and otherwise of polars. With
        `calibration`, a pair: that, and one with a row per model and tenth of confidence.

    Raises:
        InputError: The choices can't be read or are too few, or a setting is bad.
    """
    from pragpref.rewards.analysis.frames import frame_like

    held = checked_settings(Holdout, holdout=holdout, folds=folds, last=last)
    checked = checked_settings(FitSettings, **settings)
    validation = run_validation(choices, schema, checked, held, parser, reading, report)
    scores = frame_like(choices, validation.scores)
    return (scores, frame_like(choices, validation.calibration)) if calibration else scores


def run_validation(
    choices: Source,
    schema: SchemaSource,
    settings: FitSettings,
    holdout: Holdout,
    parser: Parser | None,
    reading: ReadOptions | None,
    report: str | os.PathLike[str] | None,
) -> "Validation":
    """The work of `validate`, with all of its results."""
    from pragpref.rewards.analysis.validation import cross_validate

    schema = load_schema(schema)
    answers, rater = prepared(choices, schema, parser, reading, settings.method)
    vectors = _vectors_for(settings, answers, parser)
    with without_gc():
        validation = cross_validate(answers, schema, settings, holdout, vectors)
    if report:
        from pragpref.rewards.analysis.report import write_report

        model = _fitted(answers, schema, settings, vectors, rater)
        write_report(model, report, validation=validation)
    return validation


def _vectors_for(
    settings: FitSettings, answers: list[Choice], parser: Parser | None
) -> "ReasonVectors | None":
    from pragpref.rewards.learners import learner_class

    worded = learner_class(settings.method).weighs_reasons and not settings.independent
    return reason_vectors(answers, parser) if parser and worded else None


def _parsed_and_rated(
    read: TextChoices,
    schema: Schema,
    parser: Parser | None,
    method: Method = "bayes",
    model: "RewardModel | None" = None,
    ask: "Ask | None" = None,
) -> tuple[list[Choice], Rater | None]:
    if parser and parser.schema.names != schema.names:
        raise InputError(f"the parser is for other features, those of {parser.schema.name}")
    parser = parser or Parser(schema)
    read = read._replace(choices=with_text_mentions(read, parser))
    if not read.are_texts:
        return read.choices, None
    from pragpref.rating.rate import rate_texts

    return rate_texts(read, parser, method, model, ask)


def _fitted(
    answers: list[Choice],
    schema: Schema,
    settings: FitSettings,
    vectors: "ReasonVectors | None",
    rater: Rater | None,
) -> "RewardModel":
    from pragpref.rewards.fitting import fit_model

    model = fit_model(answers, schema, settings, vectors)
    if rater is None:
        return model
    from pragpref.rating.findings import with_findings

    return with_findings(model, rater, answers)


def _name_of(source: Source) -> object:
    return source if isinstance(source, str | os.PathLike) else None
