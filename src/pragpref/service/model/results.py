"""What is read off a model. Each function is `work` for the modeller, once given its options."""

import logging
import threading
from collections.abc import Callable
from logging.handlers import BufferingHandler
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from pragpref.core.errors import InputError
from pragpref.core.units import amount
from pragpref.core.weights import Tradeoff, Weight
from pragpref.rewards.analysis import diagnostics
from pragpref.rewards.analysis.summary import cells, round_steps, tested
from pragpref.rewards.analysis.terminal import term_name
from pragpref.rewards.analysis.willingness import willingness_to_pay
from pragpref.rewards.model import RewardModel

_MOST_NOTES = 1_000


class Result(BaseModel):
    """What every result rests on. The route fills these fields in."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    unparsed: int = Field(0, description="Answers counted without their reason, for now.")
    fitted: int = Field(0, description="How many answers the population was fitted on.")
    current: bool = Field(False, description="Whether that is all, as in `pragpref fit`.")


class Printed(BaseModel):
    """A weight as `pragpref fit` prints it: for a `step` of its unit that is easy to picture."""

    name: str
    size: str
    interval: str
    step: float
    tested: bool = Field(description="False if the feature never differed within a question.")


class Preferences(Result):
    weights: list[Weight]
    printed: list[Printed] = Field(description="One for each weight.")
    tradeoffs: list[Tradeoff]


class Analysis(Result):
    rows: list[dict[str, Any]] = Field(description="With the columns that the command writes.")
    notes: list[str] = Field(description="The warnings that the command prints.")


class Quality(Result):
    careless: dict[str, str] = Field(description="By person, how they seem to have answered.")
    notes: list[str] = Field(description="What would make a figure mislead.")


class Worth(Result):
    """Held-out choices, predicted with the reasons and without."""

    headline: str
    evidence: str | None = None
    worth_choices: float | None = Field(None, description="As many more a person help as much.")


def preferences(model: RewardModel, person: str | None, against: str | None) -> Preferences:
    weights, printed = model.weights(person), []
    steps, varied = round_steps(model), {each.feature for each in tested(weights, model)}
    for weight in weights:
        name, size, interval = cells(weight, model)
        step, is_tested = steps.get(weight.feature, 1.0), weight.feature in varied
        printed.append(
            Printed(name=name, size=size, interval=interval, step=step, tested=is_tested)
        )
    return Preferences(weights=weights, printed=printed, tradeoffs=model.tradeoffs(person, against))


def quality(model: RewardModel) -> Quality:
    notes = [diagnostics.careless_note(model), *diagnostics.cautions(model)] if model.people else []
    return Quality(careless=diagnostics.careless_people(model), notes=list(filter(None, notes)))


def worth_of_reasons(model: RewardModel) -> Worth:
    if not (check := model.check):
        return Worth(headline="There are too few choices with reasons to tell yet.")
    return Worth(
        headline=check.headline, evidence=check.evidence, worth_choices=check.worth_choices
    )


def analysis(
    model: RewardModel, command: Callable[..., Any], person: str | None, **options: Any
) -> Analysis:
    """The table of one of the analyst's commands, and the warnings that it logs on this thread."""
    if options["by"] == "person":
        raise InputError("`by` names a fact; for one person's results, give `person`")
    model = model if person is None else model.only(person)
    handler, logger = BufferingHandler(_MOST_NOTES), logging.getLogger("pragpref.rewards.analysis")
    logger.addHandler(handler)
    try:
        rows = command(model, **options).to_dicts()
    finally:
        logger.removeHandler(handler)
    if command is willingness_to_pay:
        _add_printed_amounts(rows, model)
    notes = [each.getMessage() for each in handler.buffer if each.thread == threading.get_ident()]
    return Analysis(rows=rows, notes=notes)


def _add_printed_amounts(rows: list[dict[str, Any]], model: RewardModel) -> None:
    """Give each row its amounts as `printed`, for the step that `pragpref fit` prints."""
    price, by_feature = model.schema.by_name[rows[0]["against"]], round_steps(model)
    steps = [by_feature.get(row["feature"], 1.0) for row in rows]
    largest = max(abs(row["wtp"] or 0) * step for row, step in zip(rows, steps, strict=True))

    def written(number: float) -> str:
        """Beside hundreds, cents would only make a column ragged."""
        return amount(round(number) if largest >= 100 and abs(number) >= 1 else number, price.unit)

    for row, step in zip(rows, steps, strict=True):
        row["printed"] = {"name": term_name(row, step)} | {
            key: None if row[key] is None else written(row[key] * step)
            for key in ("wtp", "low", "high")
        }
