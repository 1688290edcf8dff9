"""The one shape that every layout is given: a row for each option of each task."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import chain, product
from typing import Any

from pragpref.core.survey import Survey
from pragpref.files.surveys.answers import MEANINGS
from pragpref.files.surveys.sheet import (
    Groups,
    Sheet,
    T,
    Texts,
    counts_of,
    grouped,
    mapped,
    places_within,
)
from pragpref.files.tables.columns import in_order, label_of, words_of

# The task and the option that a column is about. Either is "" if the column is about all of them.
Place = tuple[str, str]
EVERYWHERE: Place = ("", "")


class LongTable:
    """The options of a sheet: those of its first row, then those of its second, and so on.

    Attributes:
        places: The options that one row of the sheet has. In a long sheet, that is `EVERYWHERE`.
        is_long: Whether the sheet has a row for each option already.
        has_several_tasks: Whether a row of the sheet has all of a person's tasks.
        tasks: For each option, its task's index.
        names: For each option, what the sheet calls it, or "".
        sizes: For each task, how many options it has.
    """

    def __init__(self, sheet: Sheet, places: Sequence[Place], tasks: Groups | None = None):
        """`tasks` groups the rows of a long sheet. In any other, a row has whole tasks."""
        self.sheet, self.places = sheet, places
        self.is_long, self.has_several_tasks = places[0] == EVERYWHERE, bool(places[0][0])
        keys = tasks or product(range(len(sheet)), [task for task, _ in places])
        indices: dict[Any, int] = {}
        self.tasks = [indices.setdefault(key, len(indices)) for key in keys]
        self.names = [option for _, option in places] * len(sheet)
        self.sizes = list(Counter(self.tasks).values())

    @property
    def labels(self) -> list[str]:
        """What answers call each option: `b` for `Option B`, unless another is `Plan B`."""
        if not self.is_long:
            return self.names
        offers = set(self.by_task(self.names))
        clash = any(len({*map(label_of, names)}) < len({*names}) for names in offers)
        return mapped(self.names, words_of if clash else label_of)

    @property
    def keys(self) -> list[str]:
        """Each option's label or, where the sheet gives none, its position from 1."""
        return self.labels if any(self.names) else places_within(self.tasks)

    def stacked(self, columns: Iterable[Sequence[T]]) -> list[T]:
        """A cell for each option, from a column of the sheet for each of the `places`."""
        return list(chain.from_iterable(zip(*columns, strict=True)))

    def of_rows(self, column: Sequence[T]) -> list[T]:
        """For each option, its row's cell."""
        return self.stacked([column] * len(self.places))

    def by_task(self, column: Iterable[T]) -> list[tuple[T, ...]]:
        return grouped(column, self.tasks)

    def first(self, column: Sequence[T | None]) -> list[T | None]:
        """Each task's first cell that isn't blank."""
        backwards = zip(reversed(self.tasks), reversed(column), strict=True)
        found = {task: cell for task, cell in backwards if cell is not None}
        return list(map(found.get, range(len(self.sizes))))

    def variable(self, header: str) -> "Variable":
        return Variable(self, header, {EVERYWHERE: header})


class Variable:
    """A column of the long table, such as `price`, made of the sheet's `price_a` and `price_b`."""

    def __init__(self, table: LongTable, name: str, headers: dict[Place, str]) -> None:
        self.table, self.name, self.headers = table, name, headers
        self.header = next(iter(headers.values()))

    def _header_at(self, place: Place) -> str | None:
        task, option = place
        found = map(self.headers.get, (place, (task, ""), ("", option), EVERYWHERE))
        return next((header for header in found if header is not None), None)

    @property
    def lacking(self) -> list[Place]:
        """The options that the sheet has no column for, though others in their task have one."""
        shown = {task for task, _ in self.headers}
        places = (place for place in self.table.places if self._header_at(place) is None)
        return [place for place in places if shown & {place[0], ""}]

    def cells(self, column: Callable[[str], Sequence[Any]], default: Any = None) -> list[Any]:
        """Each option's cell of `column(header)`. One that is `lacking` gets the `default`."""
        table, lacking = self.table, self.lacking
        return table.stacked(
            [default if place in lacking else None] * len(table.sheet)
            if (header := self._header_at(place)) is None
            else column(header)
            for place in table.places
        )

    @cached_property
    def texts(self) -> Texts:
        return self.cells(self.table.sheet.texts)

    @property
    def has_options(self) -> bool:
        """Whether each option has a cell of its own."""
        return self.table.is_long or any(option for _, option in self.headers)

    @cached_property
    def counts(self) -> Counter[str]:
        """How many of the sheet's cells have each value."""
        return counts_of(chain(*map(self.table.sheet.texts, self.headers.values())))

    @cached_property
    def patterns(self) -> Counter[tuple[str | None, ...]]:
        """How many tasks have each sequence of cells."""
        return Counter(self.table.by_task(self.texts))

    @property
    def distinct(self) -> int:
        """How many options differ in it from all those before them in their task."""
        return sum(len(set(cells)) * times for cells, times in self.patterns.items())

    @cached_property
    def varies(self) -> bool:
        """Whether any task's options differ in it."""
        return self.has_options and any(len({*cells} - {None}) > 1 for cells in self.patterns)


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
        table.names = mapped(sheet.written(header), str.strip, "")
    return table


def _tasks_of_rows(sheet: Sheet, survey: Survey) -> Groups:
    people = sheet.groups(survey.having("person"))
    if survey.having("task"):
        return sheet.groups(survey.having("person", "task"))
    if survey.rows_per_task:
        return [(person, row // survey.rows_per_task) for row, person in enumerate(people)]
    if labels := survey.having("alternative"):
        return tasks_by_restart(people, sheet.texts(labels[0]))
    if not survey.having("person"):
        raise ValueError("with a row per option, each row needs its choice's id (see --id-column)")
    return people


def tasks_by_restart(people: Groups, labels: Texts) -> list[int]:
    """Without a column for the task, a new one starts where a person's alternative comes again."""
    shown: dict[Any, tuple[int, set[str | None]]] = {}
    tasks = []
    for row, (person, label) in enumerate(zip(people, labels, strict=True)):
        if person not in shown or (label and label in shown[person][1]):
            shown[person] = row, set()
        shown[person][1].add(label)
        tasks.append(shown[person][0])
    return tasks
