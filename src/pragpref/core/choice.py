"""One answer from one person."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from pragpref.core.limits import MAX_OPTIONS
from pragpref.core.parse import Mention, mask_of
from pragpref.core.schema import Schema

# pydantic tries the types in this order, and each miss costs more than the check itself.
Option = dict[str, float | bool | str]
Pick = int | Literal["tie"]


class Choice(BaseModel):
    """Two or more options, and whatever the person gave: a pick, a reason, feature comparisons.

    `pragpref.read_choices` checks the options against a schema, so that each has every feature in
    the schema's spelling: a float, a bool or a category value.

    `chosen` is a position from 0, `"tie"`, or `"none"` when no option would do. `ranking` lists
    positions, best first, and may stop early. `worst` is the other half of a best-worst answer.
    `weight` is the person's survey weight, and `facts` has their values of the schema's `facts`.

    A row with a `reason` and no options is a statement: what the person says of their tastes in
    general. In a dual response, a forced pick that the person would not really take is `chosen`
    `"none"` with the pick as the `ranking`.

    `prompt` is what the options answer, if they are texts.
    `labels` are what the options were called, where that is more than a letter or a number.
    `extra` and `option_extra` hold the row's and each option's fields that pragpref doesn't know.
    `read_choices` keeps them on request, and `to_record` puts them back.
    """

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: str | None = None
    person: str | None = None
    options: list[Option] = Field([], max_length=MAX_OPTIONS)
    chosen: Pick | Literal["none"] | None = None
    ranking: list[int] | None = None
    worst: int | None = None
    reason: str | None = None
    feature_choices: dict[str, Pick] | None = None
    mask: list[Literal[0, 1]] | None = None
    mentions: list[Mention] | None = None
    source: str | None = None
    weight: float | None = Field(None, ge=0, allow_inf_nan=False)
    facts: Option | None = None
    prompt: str | None = None
    labels: list[str] | None = None
    extra: dict[str, Any] | None = Field(None, exclude=True)
    option_extra: list[dict[str, Any]] | None = Field(None, exclude=True)

    @model_validator(mode="after")
    def _check(self) -> Self:
        count, chosen = len(self.options), self.chosen
        if count < 2:
            said = (self.reason, self.mentions, self.mask) != (None, None, None)
            if count or chosen is not None or not said:
                raise ValueError("a choice needs at least 2 options; a statement has only a reason")
        if type(chosen) is int and not 0 <= chosen < count:
            raise ValueError(f"chosen is {chosen}, but the {count} options are counted from 0")
        if self.ranking or self.worst is not None or self.feature_choices:
            self._check_other_picks()
        return self

    def _check_other_picks(self) -> None:
        ranked = self.ranking or []
        picks = [("worst", self.worst), *(("ranking", each) for each in ranked)]
        for name, pick in [*picks, *(self.feature_choices or {}).items()]:
            if isinstance(pick, int) and not 0 <= pick < len(self.options):
                raise ValueError(
                    f"{name} is {pick}, but the {len(self.options)} options are counted from 0"
                )
        if len(set(ranked)) < len(ranked):
            raise ValueError("the ranking has an option twice")
        if ranked and self.chosen not in (None, "none", ranked[0]):
            raise ValueError("the ranking does not start with the chosen option")
        if self.worst is not None and self.worst == self.chosen:
            raise ValueError("one option is both the best and the worst")

    @property
    def is_answered(self) -> bool:
        """Whether the person gave anything at all: a pick of any kind, a comparison or words."""
        picked = self.chosen is not None or self.worst is not None
        return picked or any(
            (self.ranking, self.feature_choices, self.reason, self.mentions, self.mask)
        )

    @property
    def is_statement(self) -> bool:
        return not self.options

    def relevance(self, schema: Schema) -> list[int] | None:
        """The given mask, else that of the mentions. None when nothing is known."""
        if self.mask is not None:
            return list(self.mask)
        return None if self.mentions is None else mask_of(self.mentions, schema)

    def to_record(self) -> dict[str, Any]:
        record = self.model_dump(exclude_none=True, exclude=None if self.options else {"options"})
        for option, extra in zip(record.get("options", ()), self.option_extra or (), strict=False):
            option |= {key: value for key, value in extra.items() if key not in option}
        return record | {k: v for k, v in (self.extra or {}).items() if k not in record}
