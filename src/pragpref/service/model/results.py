"""What is read off a model. Each function is `work` for the modeller, once given its options."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic import BaseModel, Field

from pragpref.core.choice import Choice, Option
from pragpref.core.ranking import Ranking
from pragpref.core.weights import Tradeoff, Weight

if TYPE_CHECKING:
    from pragpref.rewards.model import RewardModel


class Printed(BaseModel):
    """A weight as `pragpref fit` prints it: for a `step` of its unit that is easy to picture."""

    name: str
    size: str
    interval: str
    step: float
    tested: bool = Field(description="False if the feature never differed within a question.")


class Estimates(BaseModel):
    weights: list[Weight]
    printed: list[Printed] = Field(description="One for each weight.")
    tradeoffs: list[Tradeoff]


def estimates(model: "RewardModel", *, person: str | None, against: str | None) -> Estimates:
    from pragpref.rewards.analysis.summary import cells, round_steps, tested

    weights, printed = model.weights(person), []
    steps, varied = round_steps(model), {each.feature for each in tested(weights, model)}
    for weight in weights:
        name, size, interval = cells(weight, model)
        step, is_tested = steps.get(weight.feature, 1.0), weight.feature in varied
        printed.append(
            Printed(name=name, size=size, interval=interval, step=step, tested=is_tested)
        )
    return Estimates(weights=weights, printed=printed, tradeoffs=model.tradeoffs(person, against))


def ranking(model: "RewardModel", *, choice: Choice) -> Ranking:
    return model.rank([choice])[0]


def question(
    model: "RewardModel",
    *,
    person: str,
    candidates: Sequence[Option] | None,
    seed: str,
    size: int,
    asked: Sequence[Sequence[Option]],
) -> tuple[Option, ...]:
    from pragpref.rewards.questions import next_question

    return next_question(model, person, candidates, seed, size=size, asked=asked)
