"""A table held by its columns, and the few operations that reading one takes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, compress, count, groupby
from typing import Any, Self, TypeVar

from pragpref.files.tables.cells import as_text, is_missing
from pragpref.files.tables.columns import words_of
from pragpref.files.tables.table import Row

T = TypeVar("T")
Texts = Sequence[str | None]
# For each row, a value that is equal for the rows of one group.
Groups = Sequence[Hashable]


class Sheet:
    """Columns of equal length.

    Attributes:
        numbers: Each row's number in its file.
        cells: Each column's cells, as they were read.
        wording: The question behind a column, where the file gives it apart from the header.
        written: Gives a column as text, with None for a blank.
        texts: Gives a column for comparing, with each cell `trimmed`.
        counts: Gives how often each of those texts occurs.
    """

    def __init__(
        self, numbers: Sequence[int], cells: Mapping[str, Sequence[Any]], wording: Mapping[str, str]
    ) -> None:
        self.numbers, self.cells, self.wording = numbers, cells, wording
        self.headers = list(cells)
        written = cache(lambda h: [t if t.strip() else None for t in map(as_text, cells[h])])
        texts = cache(lambda header: mapped(written(header), trimmed))
        self.written: Callable[[str], Texts] = written
        self.texts: Callable[[str], Texts] = texts
        self.counts: Callable[[str], Counter[str]] = cache(lambda header: counts_of(texts(header)))

    @classmethod
    def of(cls, rows: Sequence[Row], wording: Mapping[str, str]) -> Self:
        """Objects may spell one key in two ways, as long as none of them has both."""
        shapes = dict.fromkeys(tuple(row.values) for row in rows)
        numbers = [row.number for row in rows]
        if len(shapes) == 1:
            columns = zip(*(row.values.values() for row in rows), strict=True)
            return cls(numbers, dict(zip(rows[0].values, columns, strict=True)), wording)
        apart = {w for keys in shapes for w, n in Counter(map(words_of, keys)).items() if n > 1}
        first: dict[str, str] = {}
        cells: dict[str, list[Any]] = {}
        for key in dict.fromkeys(chain.from_iterable(shapes)):
            header = key if words_of(key) in apart else first.setdefault(words_of(key), key)
            earlier = zip(rows, cells.get(header, [None] * len(rows)), strict=True)
            cells[header] = [row.values.get(key, cell) for row, cell in earlier]
        return cls(numbers, cells, wording)

    def __len__(self) -> int:
        return len(self.numbers)

    def where(self, kept: Sequence[bool]) -> "Sheet":
        if all(kept):
            return self
        cells = {header: list(compress(each, kept)) for header, each in self.cells.items()}
        return Sheet(list(compress(self.numbers, kept)), cells, self.wording)

    def groups(self, headers: Iterable[str]) -> list[tuple[str | None, ...]]:
        """Each row's texts in these columns."""
        return list(zip(*map(self.texts, headers), strict=True)) or [()] * len(self)


def trimmed(cell: str | None) -> str | None:
    """A cell for comparing. Marks such as N/A are no value, but `None` may be a level."""
    text = (cell or "").strip()
    # pandas writes 7 as 7.0 in a column that has a gap.
    return None if is_missing(text) and text.lower() != "none" else text.removesuffix(".0") or None


def mapped(column: Sequence[Any], function: Callable[[Any], Any], blank: Any = None) -> list[Any]:
    """A function of each cell, called once for each distinct one. A blank cell gives `blank`."""
    results = {cell: blank if cell is None else function(cell) for cell in dict.fromkeys(column)}
    return list(map(results.__getitem__, column))


def counts_of(column: Iterable[T | None]) -> Counter[T]:
    """How often each value occurs, in their order and without blanks."""
    counts: Counter[Any] = Counter(column)
    del counts[None]
    return counts


def grouped(column: Iterable[T], groups: Groups) -> list[tuple[T, ...]]:
    """Each group's cells, in the order in which the groups begin."""
    members = defaultdict(list)
    for group, cell in zip(groups, column, strict=True):
        members[group].append(cell)
    return list(map(tuple, members.values()))


def share_varying(column: Texts, groups: Groups) -> float:
    """The share of the groups with any value in this column that have several."""
    sizes = Counter(group for group, cell in set(zip(groups, column, strict=True)) if cell)
    return sum(size > 1 for size in sizes.values()) / max(1, len(sizes))


def places_within(groups: Groups) -> list[str]:
    """Each row's place among those of its group, from 1, as text."""
    counters: dict[Hashable, count[int]] = defaultdict(lambda: count(1))
    return [str(next(counters[group])) for group in groups]


def run_lengths(column: Groups) -> list[int]:
    return [len(list(run)) for _, run in groupby(column)]
