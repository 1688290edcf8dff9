"""A source of rows that is being read."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

logger = logging.getLogger(__name__)

_LOOKAHEAD_ROWS = 1_000


class Row(NamedTuple):
    """`number` is the line in a text file, the row in a sheet, and otherwise the position."""

    number: int
    values: dict[str, Any]


@dataclass
class Table:
    """A source that is being read. `name` is for messages. `repeated` headers come twice."""

    name: str | None
    rows: Iterator[Row]
    semicolons: bool = False
    repeated: Sequence[str] = ()
    header_row: int | None = None

    def warn(self, cause: str) -> None:
        logger.warning("%s: %s", self.name or "input", cause)

    def peek(self, enough: Callable[[Sequence[str]], object]) -> list[str]:
        """The columns of the first rows, looking only as far as it takes to have `enough`."""
        head: list[Row] = []
        columns: dict[str, Any] = {}
        for row in islice(self.rows, _LOOKAHEAD_ROWS):
            head.append(row)
            if not row.values.keys() <= columns.keys():
                columns |= row.values
                if enough(list(columns)):
                    break
        self.rows = chain(head, self.rows)
        return list(columns)
