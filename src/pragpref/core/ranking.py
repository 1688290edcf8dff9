"""What a model makes of a set of options."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class Ranking(BaseModel):
    """Each option's linear reward and its chance of being picked, in the options' order.

    `none` is the chance of "none of these", if the model's data had that answer. It and the
    `probabilities` then add up to 1. `best` is always an option.
    """

    model_config = ConfigDict(frozen=True)

    id: str | None = None
    person: str | None = None
    scores: list[float]
    probabilities: list[float]
    best: int
    none: float | None = None

    def to_record(self) -> dict[str, Any]:
        return self.model_dump(
            exclude={key for key in ("person", "none") if getattr(self, key) is None}
        )
