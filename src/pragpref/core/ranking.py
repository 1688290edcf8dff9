"""What a model makes of a set of options."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class Ranking(BaseModel):
    """Each option's linear reward and its chance of being picked, in the options' order."""

    model_config = ConfigDict(frozen=True)

    id: str | None = None
    person: str | None = None
    scores: list[float]
    probabilities: list[float]
    best: int

    def to_record(self) -> dict[str, Any]:
        return self.model_dump(exclude={"person"} if self.person is None else None)
