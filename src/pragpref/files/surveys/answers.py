"""Which option a cell names: by its letter, its label, its number, or a mark on its row."""

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any

from pragpref.core.choice import Pick
from pragpref.core.errors import shown
from pragpref.files.tables.cells import as_boolean, as_text, is_missing
from pragpref.files.tables.columns import label_of, words_of

_TIES = {"tie", "tied", "equal", "same", "both", "either", "draw", "no_preference", "indifferent"}
_PLACES = {"first": 0, "second": 1, "third": 2} | {c: n for n, c in enumerate(ascii_lowercase)}
_SIDES = {"left": 0, "right": 1}
_WHOLE = re.compile(r"(-?\d{1,9})(?:[.,]0+)?")


def is_tie(cell: Any) -> bool:
    return isinstance(cell, str) and words_of(cell) in _TIES


def bare_number(cell: Any) -> int | None:
    """The number in a cell that has nothing else, and so doesn't say how it counts."""
    if type(cell) is int:
        return cell
    found = _WHOLE.fullmatch(as_text(cell).strip())
    return int(found[1]) if found else None


def read_pick(cell: Any, count: int, labels: Sequence[str], base: int | None) -> Pick | None:
    """The index of one of `count` options. Numbers count from `base`, or else are labels."""
    if type(cell) is int and base == 0 and 0 <= cell < count:
        return cell
    if is_missing(cell):
        return None
    if is_tie(cell):
        return "tie"
    if isinstance(cell, list) and len(cell) == count and labels:
        return _marked(cell)
    number = bare_number(cell)
    if number is not None and base is not None:
        if not 0 <= number - base < count:
            raise ValueError(
                f"{number} is not one of the {count} options, counted from {base} "
                "(in a file, see --chosen-base)"
            )
        return number - base
    label = label_of(as_text(cell)) if number is None else str(number)
    if label in labels:
        return labels.index(label)
    # Whoever writes "Option 1" means the first.
    places = _PLACES | _SIDES if count == 2 else _PLACES
    index = int(label) - 1 if label.isdecimal() else places.get(label, -1)
    if not 0 <= index < count:
        raise ValueError(
            f"{shown(cell)} names none of the {count} options; write its letter, its number or tie"
        )
    return index


def _marked(cells: list[Any]) -> Pick | None:
    if any(map(is_tie, cells)):
        return "tie"
    marks = [False if is_missing(cell) else as_boolean(cell) for cell in cells]
    if None in marks:
        raise ValueError(f"{shown(cells[marks.index(None)])} is neither yes nor no")
    if all(marks):
        return "tie"
    if marks.count(True) > 1:
        raise ValueError("several options are marked; mark one, or all of them for a tie")
    return marks.index(True) if True in marks else None
