"""The roles that a table's columns have been given so far."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from pragpref.core.errors import listed
from pragpref.core.survey import Column, Role, Survey
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.drafter.hints import hints_at
from pragpref.files.surveys.long_table import LongTable, Variable
from pragpref.files.surveys.records import record_columns
from pragpref.files.surveys.sheet import Sheet
from pragpref.files.tables.columns import find_column, find_roles

# The share of tasks that may be faulty in a table whose structure is still plain.
FAULTS = 0.05
# A code or a gap that is rarer than this is a lost answer, and not a way to say "none of these".
RARE = 0.02
_FEWEST_PEOPLE = 5


class Layout(NamedTuple):
    """A sheet's long table, the `variables` made of several columns, and a long sheet's `key`."""

    table: LongTable
    variables: list[Variable]
    key: tuple[str, ...] = ()


@dataclass
class Roles:
    """A `Survey` in the making.

    Attributes:
        values: The reader of the schema's features. None in a draft, where any column may be one.
        open: The long table's variables that have no role yet, once the layout is known.
        notes: What was decided on evidence that the user should check.
    """

    sheet: Sheet
    reading: ReadOptions
    values: OptionReader | None = None
    columns: dict[str, Column] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    chosen_base: int | None = None
    unmarked: Literal["none", "unanswered"] | None = None
    rows_per_task: int | None = None
    open: list[Variable] = field(default_factory=list)
    assigned: dict[Role, list[Variable]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def drafting(self) -> bool:
        return self.values is None

    @cached_property
    def _own_columns(self) -> dict[str, str]:
        return record_columns(self.sheet.headers)

    @property
    def free(self) -> list[str]:
        """The columns that have no role yet, and that no flag names. Our own fields need none."""
        taken = {*map(self.flagged, self.reading.role_columns), *self.columns}
        taken |= {header for name, header in self._own_columns.items() if header == name}
        return [header for header in self.sheet.headers if header not in taken]

    def flagged(self, part: str) -> str | None:
        name = self.reading.role_columns.get(part)
        return find_column(name, self.sheet.headers) if name else None

    def usual(self, part: str) -> str | None:
        """The column for a record's field, by a flag or else by that field's usual names."""
        return self.flagged(part) or find_roles(self.free, ReadOptions()).get(part)

    def says(self, header: str, kind: str) -> bool:
        """Whether a column's name, or else its question, hints at this kind."""
        return hints_at(header, kind) or hints_at(self.sheet.wording.get(header, ""), kind)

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

    def variables(self, *roles: Role) -> list[Variable]:
        return [each for role in roles for each in self.assigned.get(role, [])]

    def give(self, role: Role, *headers: str | None) -> None:
        self.columns |= {header: Column(role=role) for header in headers if header is not None}
        self.open = [each for each in self.open if each.header not in headers]

    def assign(self, role: Role, variable: Variable, **details: Any) -> None:
        """Give a role to all of a variable's columns."""
        for (task, option), header in variable.headers.items():
            place = {"task": task or None, "option": option or None}
            self.columns[header] = Column(role=role, **place, **details)
        self.open = [each for each in self.open if each.header != variable.header]
        if variable not in self.assigned.setdefault(role, []):
            self.assigned[role].append(variable)

    def survey(self) -> Survey:
        return Survey(
            columns={h: self.columns[h] for h in self.sheet.headers if h in self.columns},
            answers=self.answers,
            chosen_base=self.chosen_base,
            unmarked=self.unmarked,
            rows_per_task=self.rows_per_task,
        )


def undecided_answer(candidates: Iterable[str]) -> str:
    return f"any of {listed(candidates)} may say what was chosen; name it with --chosen-column"
