"""Which text won, in the ways that preference data records it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from pragpref.core.choice import Pick
from pragpref.core.errors import InputError, listed, shown
from pragpref.files.options import ReadOptions
from pragpref.files.tables.cells import as_boolean, as_text, is_missing
from pragpref.files.tables.columns import words_of
from pragpref.files.tables.table import Row

_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")
_TIE = re.compile(r"\b(?:tie|tied|draw|equal(?:ly)?|same|both|neither|no preference)\b|=")
_SIDE = re.compile(r"\b(?:(a|a?1|first|left)|b|a?2|second|right)\b|(?<=response)(?:(1)|2)")
_ARTICLE = re.compile(r"\ba (?=bit|little|lot)")
_LOSES = re.compile(r"\b(?:worse|not|less)\b|<")
_USUAL_LABELS = (["a", "b"], ["1", "2"])
WINNER_FLAG = re.compile(r"winner_(?:[a-z]+_)?(a|b|tie)")


class AnswerReader:
    """Reads one file's answers. A grade, such as "B is much better" or 2 on -3 to 3, is a pick.

    Attributes:
        columns: Those that it reads.
    """

    def __init__(
        self,
        rows: Sequence[Row],
        columns: Sequence[str],
        column: str | None,
        reading: ReadOptions,
        source: str | None,
        labels: Sequence[str],
    ) -> None:
        """Look at all the numbers among the answers, since they decide what each one means.

        `labels` are the options' own, such as "a" and "b". Nested options have none.

        Raises:
            InputError: The numbers could be read in two ways.
        """
        self._column, self._labels = column, list(labels)
        self._flags = {c: flag[1] for c in columns if (flag := WINNER_FLAG.fullmatch(words_of(c)))}
        self.columns = [*self._flags, *filter(None, [column])]
        cells = {as_text(row.values.get(column or "")).strip() for row in rows}
        codes = {float(cell) for cell in cells if _NUMBER.fullmatch(cell)}
        self._first: int | None = None  # The code of the first option, where codes are positions.
        self._middle = 0.0  # Otherwise, the grade of a tie.
        first, graded = int("0" not in labels), self._labels in _USUAL_LABELS
        if reading.chosen_base is not None or not labels:
            self._first = reading.chosen_base or 0
        elif codes <= set(range(first, first + len(labels))):
            self._first = first
        elif graded and min(codes) < 0:
            self._middle = 0.0
        elif graded and min(codes) == 1 and max(codes) in (5, 7):
            self._middle = (1 + max(codes)) / 2
        else:
            raise InputError(
                f"{shown(column)} has the codes {listed(f'{code:g}' for code in sorted(codes))}, "
                "which could be read in several ways; write A, B or tie, or grades that are "
                "negative for A, or give --chosen-base",
                source=source,
            )

    def read(self, values: Mapping[str, Any]) -> Pick | None:
        """One row's answer, or None if it has none.

        Raises:
            ValueError: It names no option, or both.
        """
        cell = values.get(self._column or "")
        if self._flags and not self._column:
            cell = " ".join(side for c, side in self._flags.items() if as_boolean(values.get(c)))
        if is_missing(cell):
            return None
        text = _ARTICLE.sub("", as_text(cell).strip().lower().replace("_", " "))
        if _NUMBER.fullmatch(text):
            code = float(text)
            if self._first is None:
                return "tie" if code == self._middle else int(code > self._middle)
            if code.is_integer():
                return int(code) - self._first
        if _TIE.search(text):
            return "tie"
        if self._labels and self._labels not in _USUAL_LABELS:
            words = re.findall(r"[a-z]+|\d+", text)
            sides = [self._labels.index(word) for word in words if word in self._labels]
            if len(sides) == 1 and not _LOSES.search(text):
                return sides[0]
            sides = []
        else:
            sides = [int(not found.lastindex) for found in _SIDE.finditer(text)]
        # "A is better than B" names its winner first.
        if len(set(sides)) == 1 or (sides and re.search(r"\b(?:than|over)\b|[<>]", text)):
            return sides[0] ^ bool(_LOSES.search(text))
        raise ValueError(f"cannot tell which option the answer {shown(cell)} is for")
