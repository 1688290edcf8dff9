"""What a model of format 1 expects of a person before they answer."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from pragpref.rewards.bayes.calibration import Calibration

# The numbers that such models were fitted with, whatever is shipped now.
CALIBRATION = Calibration(
    1.16, 1.58, 2.68, 0.3, 0.8, 0.7, -2.49, 0.84, 0.41, 1.17, -1.75, 2.09, 1.89, 2.82, 3.03
)

_Positive = Annotated[FiniteFloat, Field(gt=0)]
_Share = Annotated[float, Field(ge=0, le=1)]


class Format1Population(BaseModel):
    """Independent normal weights, their scale, and two trusts."""

    model_config = ConfigDict(frozen=True)

    mean: list[FiniteFloat]
    variance: list[_Positive]
    sharpness: _Positive
    sharpness_doubt: Annotated[float, Field(ge=0, le=10)]  # the variance of its log
    word_trust: _Share
    silence_trust: _Share
