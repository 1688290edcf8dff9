"""What a text says about the features."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, FiniteFloat, NonNegativeInt, model_validator

from pragpref.core.errors import shown
from pragpref.core.schema import Schema

Stance = Literal["more", "less", "matters", "indifferent"]
Strength = Literal["weak", "normal", "strong"]
Stances = dict[str, Stance]
# Of several mentions of a feature, the first of the most telling kind gives its stance.
_TELLING = {"more": 2, "less": 2, "matters": 1, "indifferent": 0}


class Mention(BaseModel):
    """One thing that a text says of one feature.

    `value` is the category value that the stance is about. `amount` is a number that the text
    states, in the feature's display units: 50 for "around $50". `start` and `end` say where
    the quote is, in characters of the text as it was given: `text[start:end]` is the quote.
    """

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    feature: str
    stance: Stance
    strength: Strength = "normal"
    quote: str = ""
    value: str | None = None
    amount: FiniteFloat | None = None
    start: NonNegativeInt | None = None
    end: NonNegativeInt | None = None

    def checked(self, schema: Schema) -> Self:
        """This mention in the schema's own spelling, or a ValueError that says what is wrong."""
        feature = schema.find(self.feature)
        if feature is None:
            raise ValueError(
                f"unknown feature {shown(self.feature)}; use one of {', '.join(schema.names)}"
            )
        value = None
        if self.value and feature.type == "category":
            value = feature.find_value(self.value)
            if value is None:
                raise ValueError(
                    f"{shown(self.value)} is not a value of {feature.name}; "
                    f"use one of {', '.join(feature.values)}"
                )
        amount = self.amount if feature.type == "number" else None
        if (feature.name, value, amount) == (self.feature, self.value, self.amount):
            return self
        return self.model_copy(update={"feature": feature.name, "value": value, "amount": amount})


def mask_of(mentions: Iterable[Mention], schema: Schema) -> list[int]:
    """1 for each feature that has a mention other than `indifferent`."""
    relevant = {mention.feature for mention in mentions if mention.stance != "indifferent"}
    return [int(name in relevant) for name in schema.names]


def stances_of(mentions: Iterable[Mention]) -> Stances:
    """One stance per feature that is mentioned."""
    stances: Stances = {}
    for mention in mentions:
        held = stances.setdefault(mention.feature, mention.stance)
        if _TELLING[mention.stance] > _TELLING[held]:
            stances[mention.feature] = mention.stance
    return stances


class Parse(BaseModel):
    """The answer for one text. A failed parse has an `error` and no mask, never an empty one.

    `confidence` is there when the backend has one: per feature, the probability or share of votes
    behind what the parse says of it, silence included.
    """

    model_config = ConfigDict(frozen=True)

    id: str | None = None
    status: Literal["ok", "failed"]
    backend: str
    mask: list[int] | None
    mentions: list[Mention] = []
    confidence: dict[str, float] | None = None
    error: str | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.status == "failed") != (self.mask is None):
            raise ValueError("a parse has a mask exactly when its status is ok")
        return self

    @classmethod
    def of(
        cls,
        mentions: Sequence[Mention],
        schema: Schema,
        backend: str,
        confidence: dict[str, float] | None = None,
    ) -> Self:
        return cls(
            status="ok",
            backend=backend,
            mask=mask_of(mentions, schema),
            mentions=list(mentions),
            confidence=confidence,
        )

    @classmethod
    def failure(cls, error: str, backend: str) -> Self:
        return cls(status="failed", backend=backend, mask=None, error=error)

    def to_record(self) -> dict[str, Any]:
        """The documented JSON form: absent parts are left out, but a failure's mask is null."""
        record = self.model_dump(exclude_none=True)
        record["mask"] = self.mask
        return {key: record[key] for key in _PARSE_KEYS if key in record}


_PARSE_KEYS = tuple(Parse.model_fields)
