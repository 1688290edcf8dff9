"""How a parser is trained. The flags of `pragpref feedback train` are made from these fields."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from pragpref.core.errors import InputError

LogObjective = Literal[
    "dpm", "dpm+r", "dpm+osl", "dc", "cdc",
    "ips", "ips+r", "dr", "cdr",
    "b2s", "dpm+t", "dpm+t+osl", "dpm+t+wrong",
]  # fmt: skip
ChoiceObjective = Literal["ramp", "ramp+t"]
ObjectiveName = Literal[LogObjective, ChoiceObjective]


class TrainSettings(BaseModel):
    """Labels are fitted until they converge, so only `anchor` applies to them."""

    model_config = ConfigDict(title="Training", frozen=True, extra="forbid", allow_inf_nan=False)

    objective: ObjectiveName | None = Field(
        None, description="By default dpm+t+wrong for the log, and ramp+t for choices."
    )
    anchor: float = Field(0.1, gt=0, description="How firmly the weights are held to their start.")
    rate: float = Field(0.02, gt=0, le=1, description="Adam's first learning rate.")
    steps: int = Field(300, ge=1, description="Minibatches to train on.")
    margin: float = Field(5.0, gt=0, description="How far Ramp lifts a right parse over a wrong.")
    seed: int = Field(0, ge=0, lt=2**63, description="Seeds the minibatches.")

    def objective_among(self, names: Sequence[str]) -> str:
        """The objective, which is by default the last of those that fit some kind of feedback."""
        if self.objective not in (None, *names):
            fitting = ", ".join(names)
            raise InputError(f"{self.objective} does not fit this feedback, which takes: {fitting}")
        return self.objective or names[-1]
