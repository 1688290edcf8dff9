"""What each column of a survey's table holds."""

from typing import Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

Role = Literal[
    "person",
    "task",
    "alternative",
    "answer",
    "reason",
    "statement",
    "feature",
    "fact",
    "weight",
    "ignored",
    "available",
    "worst",
    "rank",
    "ranking",
    "follow_up",
    "comparison",
]
OPTION_ROLES = ("feature", "available", "answer", "worst", "rank", "follow_up")


class Column(BaseModel):
    """One column's role. In a schema file, `person` is short for `{role: person}`.

    Attributes:
        role: What the column holds. `rank` is an option's own place, from 1, whereas `ranking`
            names options, best first, in one column or in several.
        name: The feature or fact, where the column isn't named after it. For an answer, the
            feature whose value it gives, as `Acme` gives the brand.
        option: In a wide table, the label of the option that the column is about.
        task: Where a row has several tasks, the one that the column is about.
        missing: Codes that stand for no value, such as -99.
        none: For a `follow_up`, which asks whether the person would really take their pick, the
            answers that say they wouldn't. By default, that is no or 0.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    role: Role
    name: str | None = None
    option: str | None = None
    task: str | None = None
    missing: tuple[str, ...] = ()
    none: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_role(cls, written: Any) -> Any:
        return {"role": written} if isinstance(written, str) else written

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.option is not None and self.role not in (*OPTION_ROLES, "ignored"):
            raise ValueError(f"a column with the role {self.role} has no `option`")
        return self

    @model_serializer(mode="wrap")
    def _to_role(self, serialize: SerializerFunctionWrapHandler) -> Any:
        details = self.name, self.option, self.task, self.missing, self.none
        return serialize(self) if any(details) else self.role


class Survey(BaseModel):
    """How to read a table of choices. A file with other columns is read by its own structure.

    Attributes:
        columns: Each column's role, by its header.
        answers: What an answer's code means: an option's label, `none`, `tie` or `unanswered`.
            An alternative whose label means `none` is the opt-out, and not an option.
        chosen_base: The number of the first option, where answers count options by their place.
        unmarked: What it means when the answer marks no option of a task.
        rows_per_task: In a long table with no column to tell tasks apart, the size of each.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    columns: dict[str, Column] = {}
    answers: dict[str, str] = {}
    chosen_base: int | None = Field(None, ge=0, le=1)
    unmarked: Literal["none", "unanswered"] | None = None
    rows_per_task: int | None = Field(None, ge=2)

    def having(self, *roles: Role) -> list[str]:
        """The columns with any of these roles, in order."""
        return [header for header, column in self.columns.items() if column.role in roles]
