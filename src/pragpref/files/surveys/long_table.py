"""The one shape that every layout is given: a row for each option of each task."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import polars as pl

from pragpref.core.survey import Survey
from pragpref.files.surveys.answers import MEANINGS
from pragpref.files.surveys.sheet import (
    Sheet,
    counts_of,
    frame,
    group_ids,
    mapped,
    places_within,
    run_lengths,
    share_varying,
)
from pragpref.files.tables.columns import in_order, label_of, words_of

# The task and the option that a column is about. Either is "" if the column is about all of them.
Place = tuple[str, str]
EVERYWHERE: Place = ("", "")


class LongTable:
    """Where in a sheet each option stands. A task's options are together, and in order.

    Attributes:
        places: The options that one row of the sheet has. In a long sheet, that is `EVERYWHERE`.
        rows: For each option, its row of the sheet.
        slots: For each option, its index in `places`.
        tasks: For each option, its task's index.
        names: For each option, what the sheet calls it, or "".
    """

    def __init__(self, sheet: Sheet, places: Sequence[Place], tasks: pl.Series | None = None):
        """`tasks` groups the rows of a long sheet. In any other, a row has whole tasks."""
        self.sheet, self.places = sheet, places
        index = pl.int_range(len(sheet) * len(places), eager=True)
        self.slots = index % len(places)
        if tasks is None:
            self.rows = index // len(places)
            tasks = group_ids(self.rows, self._of_place(0))
        else:
            self.rows = frame(tasks, index).sort("0", "1")["1"]
            tasks = tasks.gather(self.rows)
        self.tasks = tasks.rle_id()
        self.names = self._of_place(1)
        self.sizes = run_lengths(self.tasks)
        self.spans = list(pairwise(accumulate(self.sizes, initial=0)))
        self._starts = self.tasks.is_first_distinct().arg_true()

    def _of_place(self, part: int) -> pl.Series:
        return pl.Series([place[part] for place in self.places]).gather(self.slots)

    @property
    def is_long(self) -> bool:
        """Whether the sheet has a row for each option already."""
        return self.places[0] == EVERYWHERE

    @property
    def has_several_tasks(self) -> bool:
        """Whether a row of the sheet has all of a person's tasks."""
        return bool(self.places[0][0])

    @property
    def labels(self) -> pl.Series:
        """What answers call each option: `b` for `Option B`, unless another is `Plan B`."""
        if not self.is_long:
            return self.names
        labels = mapped(self.names, label_of)
        clash = frame(self.tasks, labels).n_unique() < frame(self.tasks, self.names).n_unique()
        return mapped(self.names, words_of) if clash else labels

    @cached_property
    def positions(self) -> pl.Series:
        """Each option's place in its task, from 1, as text."""
        return places_within(self.tasks)

    @property
    def keys(self) -> pl.Series:
        """Each option's label or, where the sheet gives none, its position."""
        return self.labels if self.names.ne("").any() else self.positions

    def by_task(self, column: pl.Series) -> list[tuple[Any, ...]]:
        cells = tuple(column.to_list())
        return [cells[start:end] for start, end in self.spans]

    def first(self, column: pl.Series) -> pl.Series:
        """Each task's first cell that isn't null."""
        if not column.has_nulls():
            return column.gather(self._starts)
        tasks = frame(self.tasks, column).group_by("0", maintain_order=True)
        return tasks.agg(pl.col("1").drop_nulls().first())["1"]

    def variable(self, header: str) -> "Variable":
        return Variable(self, header, {EVERYWHERE: header})


class Variable:
    """A column of the long table, such as `price`, made of the sheet's `price_a` and `price_b`."""

    def __init__(self, table: LongTable, name: str, headers: dict[Place, str]) -> None:
        self.table, self.name, self.headers = table, name, headers
        self.header = next(iter(headers.values()))

    def header_at(self, place: Place) -> str | None:
        task, option = place
        found = map(self.headers.get, (place, (task, ""), ("", option), EVERYWHERE))
        return next((header for header in found if header is not None), None)

    def _stacked(self, columns: Iterable[pl.Series]) -> pl.Series:
        table, order = self.table, list(self.headers.values())
        if EVERYWHERE in self.headers and len(order) == 1:
            return next(iter(columns)).gather(table.rows)
        starts = [
            None if (header := self.header_at(place)) is None else order.index(header)
            for place in table.places
        ]
        at = pl.Series(starts, dtype=pl.Int64).gather(table.slots) * len(table.sheet) + table.rows
        return pl.concat(columns).gather(at)

    @property
    def written(self) -> pl.Series:
        return self._stacked(map(self.table.sheet.written, self.headers.values()))

    @cached_property
    def texts(self) -> pl.Series:
        return self._stacked(map(self.table.sheet.texts, self.headers.values()))

    @property
    def lacking(self) -> pl.Series:
        """Which options the sheet has no column for, though others in their task have one."""
        shown = {task for task, _ in self.headers}
        places = [
            self.header_at(place) is None and not shown.isdisjoint((place[0], ""))
            for place in self.table.places
        ]
        return pl.Series(places).gather(self.table.slots)

    @property
    def has_options(self) -> bool:
        """Whether each option has a cell of its own."""
        return self.table.is_long or any(option for _, option in self.headers)

    @cached_property
    def counts(self) -> Counter[str]:
        """How many of the sheet's cells have each value."""
        return counts_of(pl.concat(map(self.table.sheet.texts, self.headers.values())))

    @cached_property
    def patterns(self) -> Counter[tuple[str | None, ...]]:
        """How many tasks have each sequence of cells."""
        return Counter(self.table.by_task(self.texts))

    @cached_property
    def varies(self) -> bool:
        """Whether any task's options differ in it."""
        return self.has_options and share_varying(self.texts, self.table.tasks) > 0


def reshape(sheet: Sheet, survey: Survey) -> LongTable:
    """The long table of a sheet whose roles are known, or a ValueError."""
    tasks: dict[str, dict[str, None]] = {}
    for column in map(survey.columns.__getitem__, survey.having("feature")):
        tasks.setdefault(column.task or "", {})[words_of(column.option or "")] = None
    labels = {label for options in tasks.values() for label in options}
    if "" not in labels:
        # Where one option's columns hold differences, the other has none.
        meant = [words_of(means) for means in survey.answers.values() if means not in MEANINGS]
        others = dict.fromkeys(meant if len(labels) == 1 else ())
        shared = tasks.pop("", {}) if len(tasks) > 1 else {}
        options = {task: in_order(others | shared | own) for task, own in tasks.items()}
        return LongTable(sheet, [(task, label) for task in options for label in options[task]])
    if len(labels) > 1:
        raise ValueError("in a wide table, each feature's column needs its `option`")
    table = LongTable(sheet, [EVERYWHERE], _tasks_of_rows(sheet, survey))
    for header in survey.having("alternative"):
        table.names = table.variable(header).written.str.strip_chars().fill_null("")
    return table


def _tasks_of_rows(sheet: Sheet, survey: Survey) -> pl.Series:
    people = sheet.groups(survey.having("person"))
    if survey.having("task"):
        return sheet.groups(survey.having("person", "task"))
    if survey.rows_per_task:
        return group_ids(people, pl.int_range(len(sheet), eager=True) // survey.rows_per_task)
    if labels := survey.having("alternative"):
        return tasks_by_restart(people, sheet.texts(labels[0]))
    if not survey.having("person"):
        raise ValueError("with a row per option, each row needs its choice's id (see --id-column)")
    return people


def tasks_by_restart(people: pl.Series, labels: pl.Series) -> pl.Series:
    """Without a column for the task, a new one starts where a person's alternative comes again."""
    shown: dict[int, tuple[int, set[str]]] = {}
    tasks = []
    for row, (person, label) in enumerate(frame(people, labels).iter_rows()):
        if person not in shown or (label and label in shown[person][1]):
            shown[person] = row, set()
        shown[person][1].add(label)
        tasks.append(shown[person][0])
    return pl.Series(tasks)
