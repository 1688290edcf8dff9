"""What is known so far of a table's columns, while its reading is worked out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pragpref.core.survey import Column, Role, Survey
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.roles.hints import hints_at
from pragpref.files.surveys.sheet import Sheet
from pragpref.files.tables.columns import find_column, find_roles, listed

FeatureOf = Callable[[str], str | None]

# A record's fields and the roles of their columns.
FIELD_ROLES: dict[str, Role] = {
    "id": "task",
    "person": "person",
    "chosen": "answer",
    "reason": "reason",
    "option": "alternative",
}
# Fields of our own records, which are read by their names in any table.
RECORD_FIELDS = ("feature_choices", "mask", "mentions", "source", "status", "facts")
# The share of tasks that may be faulty in a table whose structure is still plain.
FAULTS = 0.05
_FEWEST_PEOPLE = 5
_STRUCTURED = {"mask", "mentions", "feature_choices", "facts"}


@dataclass
class Findings:
    """A reading in the making.

    Attributes:
        feature_of: The feature that a name means. None while drafting, when any column may be one.
        notes: What was decided on evidence that the user should check.
    """

    sheet: Sheet
    reading: ReadOptions
    feature_of: FeatureOf | None
    columns: dict[str, Column] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    unmarked: Literal["none", "unanswered"] | None = None
    rows_per_task: int | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def drafting(self) -> bool:
        return self.feature_of is None

    @property
    def free(self) -> list[str]:
        """The columns that have no role yet, and that no flag names. Our own fields need none."""
        flagged = {self.flagged(part) for part in self.reading.role_columns}
        taken = flagged | _STRUCTURED
        return [h for h in self.sheet.headers if h not in self.columns and h not in taken]

    def flagged(self, part: str) -> str | None:
        name = self.reading.role_columns.get(part)
        return find_column(name, self.sheet.headers) if name else None

    def usual(self, part: str) -> str | None:
        """The column for a record's field, by a flag or else by that field's usual names."""
        return self.flagged(part) or find_roles(self.free, ReadOptions()).get(part)

    def likely_answer(self) -> str | None:
        """The column that is named like the answer, before any cell is looked at."""
        hinted = (h for h in self.free if hints_at(h, "answer") and not hints_at(h, "task"))
        return self.usual("chosen") or next(hinted, None)

    def likely_person(self) -> str | None:
        """The column that is named like one of people, if each has several rows."""
        hinted = (header for header in self.free if hints_at(header, "person", "id"))
        person = self.usual("person") or next(hinted, None)
        count = len(self.sheet.counts(person)) if person else 0
        return person if _FEWEST_PEOPLE <= count <= len(self.sheet) / 3 else None

    def having(self, *roles: Role) -> list[str]:
        return [header for header, column in self.columns.items() if column.role in roles]

    def give(self, role: Role, *headers: str | None) -> None:
        self.columns |= {header: Column(role=role) for header in headers if header is not None}

    def only_answer(self, candidates: Sequence[str]) -> str | None:
        """The answer among the columns that could be one. Only a draft trusts an unusual name."""
        hinted = [header for header in candidates if hints_at(header, "answer")]
        likely = hinted or (candidates if self.drafting else [])
        if len(likely) > 1 and self.drafting:
            raise ValueError(undecided_answer(likely))
        if len(likely) == 1 and not hinted:
            self.notes.append(f"{listed(likely)} is taken for the answer (see --chosen-column)")
        return likely[0] if len(likely) == 1 else None

    def survey(self) -> Survey:
        columns = {h: self.columns[h] for h in self.sheet.headers if h in self.columns}
        return Survey(
            columns=columns,
            answers=self.answers,
            unmarked=self.unmarked,
            rows_per_task=self.rows_per_task,
        )


def undecided_answer(candidates: Iterable[str]) -> str:
    return f"any of {listed(candidates)} may say what was chosen; name it with --chosen-column"
