"""Which answers to hold out. It imports little, since the command line builds flags from it."""

import random
from collections.abc import Sequence
from itertools import chain
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.rewards.people import by_task, has_top_pick

MIN_PICKS = 10


class Holdout(BaseModel):
    """Each field is also a flag of `pragpref validate`."""

    model_config = ConfigDict(title="Holdout", frozen=True, extra="forbid")

    holdout: Literal["tasks", "people"] = Field(
        "tasks", description="Hold out some of each person's tasks, or whole people."
    )
    folds: int = Field(5, ge=2, le=100, description="How many parts are held out in turn.")
    last: int | None = Field(
        None, ge=1, description="In place of folds, hold out each person's last N tasks."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.last and self.holdout == "people":
            raise ValueError("`last` holds out tasks, and not people")
        return self

    def __str__(self) -> str:
        if self.last:
            return f"each person's last {f'{self.last} tasks' if self.last > 1 else 'task'}"
        return f"{self.holdout}, in {self.folds} folds"

    def split(self, people: Sequence[Sequence[Choice]], seed: int) -> list[set[int]]:
        """Each fold's held-out positions, in the people's answers laid end to end.

        Raises:
            InputError: There is too little to hold out.
        """
        rng, own, picks, start = random.Random(seed), [], [], 0
        for answers in people:
            own.append(range(start, start + len(answers)))
            picks.append([n for n, each in enumerate(answers, start) if has_top_pick(each)])
            start += len(answers)
        if (count := sum(map(len, picks))) < MIN_PICKS:
            raise InputError(
                f"a holdout takes at least {MIN_PICKS} choices that aren't ties, not {count}"
            )
        if last := self.last:
            if held := {n for each in picks if len(each) > last for n in each[-last:]}:
                return [held]
            raise InputError(f"nobody has more than {last} tasks; hold out people instead")
        if self.holdout == "people":
            units = [list(rows) for rows, picked in zip(own, picks, strict=True) if picked]
            if len(units) < 2:
                raise InputError("the choices are all one person's; hold out tasks instead")
            rng.shuffle(units)
        else:  # A person's picks stay together, so that dealing them out spreads them over folds.
            answers = list(chain.from_iterable(people))
            tasks = [
                [[each[n] for n in task] for task in by_task([answers[n] for n in each])]
                for each in rng.sample(picks, len(picks))
            ]
            units = [task for each in tasks for task in rng.sample(each, len(each))]
        folds = range(min(self.folds, len(units)))
        return [{n for unit in units[fold :: self.folds] for n in unit} for fold in folds]
