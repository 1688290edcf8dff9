"""What an LLM must reply, and the checks that a reply must pass."""

import re
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, ValidationInfo, model_validator

from pragpref.core.errors import shown
from pragpref.core.parse import Mention, Stance, Strength
from pragpref.core.schema import Schema

_QUOTE_MARKS = "'\"‘’“”"


def reply_model(schema: Schema) -> type[BaseModel]:
    """The reply's type for a schema. Validate it with the text as `context["text"]`."""
    names: list[Any] = list(schema.names)

    class FeatureMention(BaseModel):
        model_config = ConfigDict(coerce_numbers_to_str=True)

        # The quote comes first, so that the model finds the words before it labels them.
        quote: str
        feature: str = Field(json_schema_extra={"enum": names})
        stance: Stance
        strength: Strength = "normal"
        value: str | None = None
        amount: FiniteFloat | None = None

        @model_validator(mode="after")
        def _check(self, info: ValidationInfo) -> Self:
            self.quote = _as_written(self.quote, (info.context or {})["text"])
            mention = Mention(**dict(self)).checked(schema)
            self.feature, self.value, self.amount = mention.feature, mention.value, mention.amount
            return self

    class Mentions(BaseModel):
        """What the text says of each feature that it speaks of."""

        mentions: list[FeatureMention]

    return Mentions


def _as_written(quote: str, text: str) -> str:
    """The text's own spelling of a quote: models tidy case, spacing and quotation marks."""
    if quote.strip() and quote in text:
        return quote
    words = [
        "".join(f"[{_QUOTE_MARKS}]" if sign in _QUOTE_MARKS else re.escape(sign) for sign in word)
        for word in quote.split()
    ]
    if words and (match := re.search(r"\s+".join(words), text, re.IGNORECASE)):
        return match.group()
    raise ValueError(f"the quote {shown(quote)} is not in the text; copy the text's own words")
