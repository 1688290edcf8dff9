"""A source of rows that is being read."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple

from pragpref.core.errors import InputError

logger = logging.getLogger(__name__)

_LOOKAHEAD_ROWS = 1_000
_SHOWN_SKIPS = 20


class Row(NamedTuple):
    """`number` is the line in a text file, the row in a sheet, and otherwise the position."""

    number: int
    values: dict[str, Any]


@dataclass
class Table:
    """A source that is being read. `name` is for messages. `repeated` headers come twice.

    `wording` has each column's question, where the file gives it apart from the header.
    `holds_choices` is set once a row comes as a `Choice`, which means just what it says.
    While `takes_line` is set, it is offered each line of JSON Lines, with its number, before that
    is decoded. A line that it takes gives no row.
    """

    name: str | None
    rows: Iterator[Row]
    semicolons: bool = False
    repeated: Sequence[str] = ()
    header_row: int | None = None
    skip_invalid: bool = False
    wording: dict[str, str] = field(default_factory=dict)
    holds_choices: bool = False
    takes_line: Callable[[int, str], bool] | None = None
    _skipped: int = 0

    def warn(self, cause: str) -> None:
        logger.warning("%s: %s", self.name or "input", cause)

    def refuse(self, error: InputError) -> None:
        """Stop at a broken row or, where those are to be left out, report it."""
        if not self.skip_invalid:
            raise error from None
        self._skipped += 1
        if self._skipped <= _SHOWN_SKIPS:
            logger.warning("%s; the row is left out", error)
        elif self._skipped == _SHOWN_SKIPS + 1:
            self.warn("more broken rows are left out")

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
