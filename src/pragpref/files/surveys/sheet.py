"""A table held by its columns."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, compress
from typing import Any, Self

import polars as pl

from pragpref.files.tables.cells import NO_VALUE, as_text
from pragpref.files.tables.columns import words_of
from pragpref.files.tables.table import Row

_STRIPPED = pl.first().str.strip_chars()
# pandas writes 7 as 7.0 in a column that has a gap. `None` may be a level.
_TRIMMED = pl.when(~_STRIPPED.str.to_lowercase().is_in(NO_VALUE - {"none"})).then(
    _STRIPPED.str.strip_suffix(".0")
)


class Sheet:
    """Columns of equal length.

    Attributes:
        numbers: Each row's number in its file.
        cells: Each column's cells, as they were read.
        wording: The question behind a column, where the file gives it apart from the header.
    """

    def __init__(
        self, numbers: Sequence[int], cells: Mapping[str, Sequence[Any]], wording: Mapping[str, str]
    ) -> None:
        self.numbers, self.cells, self.wording = numbers, cells, wording
        self.headers = list(cells)
        self._written: dict[str, pl.Series] = {}
        self._texts: dict[str, pl.Series] = {}
        self._counts: dict[str, Counter[str]] = {}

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

    def where(self, kept: pl.Series) -> "Sheet":
        if kept.all():
            return self
        mask = kept.to_list()
        cells = {header: list(compress(each, mask)) for header, each in self.cells.items()}
        return Sheet(list(compress(self.numbers, mask)), cells, self.wording)

    def written(self, header: str) -> pl.Series:
        """A column as text, with null for a blank."""
        if header not in self._written:
            texts = map(as_text, self.cells[header])
            cells = [text if text.strip() else None for text in texts]
            self._written[header] = pl.Series(cells, dtype=pl.String)
        return self._written[header]

    def texts(self, header: str) -> pl.Series:
        """A column for comparing: trimmed, and with null for marks such as N/A too."""
        if header not in self._texts:
            self._texts[header] = self.written(header).to_frame().select(_TRIMMED).to_series()
        return self._texts[header]

    def counts(self, header: str) -> Counter[str]:
        if header not in self._counts:
            self._counts[header] = counts_of(self.texts(header))
        return self._counts[header]

    def groups(self, headers: Iterable[str]) -> pl.Series:
        """For each row, the position of the first row that agrees with it in all these columns."""
        columns = list(map(self.texts, headers))
        return group_ids(*columns) if columns else pl.repeat(0, len(self), eager=True)


def frame(*columns: pl.Series) -> pl.DataFrame:
    """These columns, named by their positions."""
    return pl.DataFrame({str(at): column for at, column in enumerate(columns)})


def group_ids(*columns: pl.Series) -> pl.Series:
    table = frame(*columns)
    return table.with_row_index().select(pl.first("index").over(table.columns)).to_series()


def only(column: pl.Series, kept: pl.Series) -> pl.Series:
    """The column, with null wherever it is not `kept`."""
    return column.zip_with(kept, column.clear(1))


def counts_of(column: pl.Series) -> Counter[Any]:
    """How often each value occurs, in their order and without null."""
    given = column.drop_nulls()
    distinct = given.unique(maintain_order=True).to_list()
    return Counter(dict(zip(distinct, given.unique_counts().to_list(), strict=True)))


def mapped(column: pl.Series, function: Callable[[str], Any], dtype: Any = pl.String) -> pl.Series:
    """A function of each cell, called once for each distinct one. Null stays null."""
    distinct = column.drop_nulls().unique(maintain_order=True)
    results = pl.Series(list(map(function, distinct.to_list())), dtype=dtype)
    return column.replace_strict(distinct, results, default=None, return_dtype=dtype)


def share_varying(column: pl.Series, groups: pl.Series) -> float:
    """The share of the groups with any value in this column that have several."""
    values = frame(groups, column).drop_nulls("1").unique()["0"]
    return int((values.unique_counts() > 1).sum()) / max(1, values.n_unique())


def places_within(groups: pl.Series) -> pl.Series:
    """Each row's place among those of its group, from 1, as text."""
    return frame(groups).select(pl.int_range(1, pl.len() + 1).over("0")).to_series().cast(pl.String)


def run_lengths(column: pl.Series) -> list[int]:
    lengths: list[int] = column.rle().struct.field("len").to_list()
    return lengths
