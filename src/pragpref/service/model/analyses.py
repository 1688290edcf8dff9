"""The analyst's commands, as `work` for the modeller: of everyone, or of one person."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, Field

from pragpref.core.units import amount

if TYPE_CHECKING:
    from pragpref.rewards.model import RewardModel

_MOST_NOTES = 1_000


class Table(BaseModel):
    rows: list[dict[str, Any]] = Field(description="With the columns that the command writes.")
    notes: list[str] = Field(description="The warnings that the command prints.")


def importance(model: "RewardModel", *, person: str | None) -> Table:
    from pragpref.rewards.analysis import importances

    with _notes() as notes:
        rows = importances.importance(_of(model, person)).to_dicts()
    return Table(rows=rows, notes=notes)


def willingness_to_pay(model: "RewardModel", *, person: str | None, against: str | None) -> Table:
    """Each row also has its amounts `printed`, for the step that `pragpref fit` prints."""
    from pragpref.rewards.analysis import willingness
    from pragpref.rewards.analysis.summary import cells
    from pragpref.rewards.readable import step_of

    model = _of(model, person)
    with _notes() as notes:
        rows = willingness.willingness_to_pay(model, against).to_dicts()
    price = model.schema.by_name[rows[0]["against"]]
    priced = [each for each in model.weights() if each.feature != price.name][: len(rows)]
    steps = [step_of(each) if each.feature in model.encoding.scaling else 1 for each in priced]
    largest = max(abs(row["wtp"] or 0) * step for row, step in zip(rows, steps, strict=True))

    def written(number: float) -> str:
        """Beside hundreds, cents would only make a column ragged."""
        return amount(round(number) if largest >= 100 and abs(number) >= 1 else number, price.unit)

    for row, weight, step in zip(rows, priced, steps, strict=True):
        row["printed"] = {"name": cells(weight, model)[0]} | {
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
) -> Table:
    from pragpref.rewards.analysis.shares import simulate

    with _notes() as notes:
        rows = simulate(_of(model, person), options, none=none, rule=rule).to_dicts()
    return Table(rows=rows, notes=notes)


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
