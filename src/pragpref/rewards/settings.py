"""How a reward model is fitted."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Method = Literal["bayes", "rlhf", "fp", "prag-rlhf", "prag-fp"]


class FitSettings(BaseModel):
    """The method and its settings. `bayes` learns from the choices whatever is left unset."""

    model_config = ConfigDict(title="Training", frozen=True, extra="forbid")

    method: Method = Field("bayes", description="bayes, or one of the paper's four methods.")
    word_trust: float | None = Field(
        None,
        ge=0,
        le=1,
        description="bayes: the share of stated likes and dislikes to believe. Learned if unset.",
    )
    silence_trust: float | None = Field(
        None,
        ge=0,
        le=1,
        description="bayes: the share of unmentioned features to take as irrelevant. "
        "Learned if unset.",
    )
    independent: bool = Field(
        False, description="bayes: let no one's tastes inform anyone else's weights."
    )
    beta: float = Field(
        0.5, ge=0, le=1, description="fp, prag-fp: the share of the loss on feature comparisons."
    )
    seed: int = Field(0, ge=0, lt=2**63, description="The same seed gives the same model.")
