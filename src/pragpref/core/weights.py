"""What a model says that a person wants, in the units that people speak in."""

from pydantic import BaseModel, ConfigDict


class Weight(BaseModel):
    """The reward, in log-odds of being chosen, of one more `unit` or of having an attribute.

    A category value, or a member of an exclusive group, is measured from its group's average.
    `low` and `high` bound a 90% interval, which only `bayes` gives. `span` is the width of a
    number's range, and 1 otherwise, so that `weight * span` compares across features.
    """

    model_config = ConfigDict(frozen=True)

    feature: str
    value: str | None
    label: str
    unit: str | None
    span: float
    weight: float
    low: float | None
    high: float | None
    quotes: list[str]


class Tradeoff(BaseModel):
    """What a change for the better is worth, in the units of the feature `against`.

    `worth` and its 90% interval are None when the weight of `against` could be zero, since the
    ratio could then be anything. `text` says it all in a sentence.
    """

    model_config = ConfigDict(frozen=True)

    feature: str
    value: str | None
    change: str
    against: str
    worth: float | None
    low: float | None
    high: float | None
    text: str
