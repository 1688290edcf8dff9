"""How the semantic parser is trained. The flags of `pragpref maps train` are made from these."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from pragpref.feedback.settings import ChoiceObjective, TrainSettings

GENERATED_QUESTIONS = 350_000  # What the packaged parser is trained on.
DEFAULT_LOG = Path("pragpref-maps-feedback.jsonl")

# The page always shows the likeliest parse, so its log is deterministic.
TickObjective = Literal["dpm", "dpm+r", "dpm+osl", "b2s", "dpm+t", "dpm+t+osl", "dpm+t+wrong"]


class MapTrainSettings(TrainSettings):
    """The settings of `feedback train`, with defaults that suit the encoder-decoder."""

    objective: Literal[TickObjective, ChoiceObjective] | None = Field(
        None, description="By default dpm+t+wrong for a log, and ramp+t for answers."
    )
    rate: float = Field(0.001, gt=0, le=1, description="Adam's first learning rate.")
    steps: int = Field(200, ge=1, description="Minibatches to train on.")
