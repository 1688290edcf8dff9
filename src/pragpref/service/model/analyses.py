"""The analyst's commands, as `work` for the modeller: of everyone, or of one person."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, Field

from pragpref.core.errors import InputError
from pragpref.core.units import amount

if TYPE_CHECKING:
    from pragpref.rewards.model import RewardModel

_MOST_NOTES = 1_000


class Table(BaseModel):
    rows: list[dict[str, Any]] = Field(description="With the columns that the command writes.")
    notes: list[str] = Field(description="The warnings that the command prints.")


class Quality(BaseModel):
    careless: dict[str, str] = Field(description="By person, how they seem to have answered.")
    notes: list[str] = Field(description="What would make a figure mislead.")


class Worth(BaseModel):
    """Held-out choices, predicted with the reasons and without."""

    headline: str
    evidence: str | None = None
    worth_choices: float | None = Field(None, description="As many more a person help as much.")


def quality(model: "RewardModel") -> Quality:
    from pragpref.rewards.analysis import diagnostics

    notes = [diagnostics.careless_note(model), *diagnostics.cautions(model)] if model.people else []
    return Quality(careless=diagnostics.careless_people(model), notes=list(filter(None, notes)))


def worth_of_reasons(model: "RewardModel") -> Worth:
    if not (check := model.check):
        return Worth(headline="There are too few choices with reasons to tell yet.")
    return Worth(
        headline=check.headline, evidence=check.evidence, worth_choices=check.worth_choices
    )


def importance(model: "RewardModel", *, person: str | None, by: str | None) -> Table:
    from pragpref.rewards.analysis import importances

    with _notes() as notes:
        rows = importances.importance(_of(model, person), by=_fact(by)).to_dicts()
    return Table(rows=rows, notes=notes)


def willingness_to_pay(
    model: "RewardModel", *, person: str | None, against: str | None, by: str | None
) -> Table:
    """Each row also has its amounts `printed`, for the step that `pragpref fit` prints."""
    from pragpref.rewards.analysis import willingness
    from pragpref.rewards.analysis.summary import round_steps
    from pragpref.rewards.analysis.terminal import term_name

    model = _of(model, person)
    with _notes() as notes:
        rows = willingness.willingness_to_pay(model, against, by=_fact(by)).to_dicts()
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
    return Table(rows=rows, notes=notes)


def shares(
    model: "RewardModel",
    *,
    person: str | None,
    options: list[dict[str, Any]],
    none: bool,
    rule: Literal["logit", "first-choice"],
    by: str | None,
) -> Table:
    from pragpref.rewards.analysis.shares import simulate

    with _notes() as notes:
        rows = simulate(_of(model, person), options, by=_fact(by), none=none, rule=rule).to_dicts()
    return Table(rows=rows, notes=notes)


def _fact(by: str | None) -> str | None:
    if by == "person":
        raise InputError("`by` names a fact; for one person's results, give `person`")
    return by


def _of(model: "RewardModel", person: str | None) -> "RewardModel":
    return model if person is None else model.only(person)


@contextmanager
def _notes() -> Iterator[list[str]]:
    """A list that has, once the block ends, the warnings that this thread's analysis logged."""
    notes: list[str] = []
    handler, thread = BufferingHandler(_MOST_NOTES), threading.get_ident()
    logger = logging.getLogger("pragpref.rewards.analysis")
    logger.addHandler(handler)
    try:
        yield notes
    finally:
        logger.removeHandler(handler)
    notes += [each.getMessage() for each in handler.buffer if each.thread == thread]
