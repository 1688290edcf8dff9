"""Which rows at the top of a grid name its columns, and what those names are."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, zip_longest

from pragpref.files.options import ReadOptions
from pragpref.files.tables.cells import is_missing
from pragpref.files.tables.columns import is_header, words_of
from pragpref.files.tables.numbers import as_quantity

Cells = Sequence[str]
Record = tuple[int, Cells]
HEAD_ROWS = 30

_NUMBER = re.compile(r"\s*[-+$€£]?\d[\d.,]*\s*")
# What SurveyMonkey writes under a question.
_KINDS_OF_ANSWER = {"Response", "Open-Ended Response", "Other (please specify)"}


def filled(cells: Cells) -> int:
    return sum(1 for cell in cells if cell.strip())


def find_header(head: Sequence[Cells], options: ReadOptions) -> int:
    """The first row with a usual column name, or else the first that is too wide for a title."""
    if options.header_row:
        return options.header_row - 1
    named = (n for n, cells in enumerate(head) if is_header(cells, options))
    widest = max(map(filled, head), default=0)
    wide = (n for n, cells in enumerate(head) if 2 * filled(cells) > widest)
    return next(chain(named, wide), 0)


def is_subheader(header: Cells, cells: Cells, below: Sequence[Cells]) -> bool:
    """Whether a row just under the header says more about the columns, and holds no data."""
    # Qualtrics follows the header with the questions' wording, and then with their import ids.
    if any(cell.startswith('{"ImportId"') for cell in chain(cells, *below[:1])):
        return True
    if "Response ID" in cells or "ResponseID" in cells:
        return True
    # SurveyMonkey leaves the ids blank, and names each kind of answer, or each answer.
    spanned = any(
        cell.strip() and not top.strip() for top, cell in zip(header, cells, strict=False)
    )
    worded = spanned and header[0].strip() and not any(map(_NUMBER.fullmatch, cells))
    if not cells[0].strip() and (worded or not _KINDS_OF_ANSWER.isdisjoint(cells)):
        return True
    if len(below) < 2 or any(map(_NUMBER.fullmatch, cells)):
        return False
    # Words stand where every later row has a number.
    columns = zip(cells, *below, strict=False)
    misfits = sum(
        not is_missing(top) and not as_quantity(top) and all(map(_NUMBER.fullmatch, rest))
        for top, *rest in columns
    )
    # One is enough in a row that has little else, as a row of units does.
    return misfits > 1 or (misfits == sum(not is_missing(c) for c in cells) == 1 and len(cells) > 2)


def joined(upper: Cells, lower: Cells) -> list[str]:
    """One header from two rows, where a cell of the upper one spans the blanks that follow it."""
    pairs = [(a.strip(), b.strip()) for a, b in zip_longest(upper, lower, fillvalue="")]
    pairs = [(top, "" if below in _KINDS_OF_ANSWER else below) for top, below in pairs]
    spans = _spanned([top for top, _ in pairs])
    spanning = [not top and bool(below) for top, below in pairs] + [False]
    return [
        f"{span} {below}".strip() if spanning[at] or spanning[at + 1] else top
        for at, (span, (top, below)) in enumerate(zip(spans, pairs, strict=True))
    ]


def under_groups(above: Cells, header: Cells) -> list[str]:
    """Tell repeated names apart by a row of groups above them, such as `Option A,,Option B,`."""
    counts = Counter(map(words_of, filter(None, map(str.strip, header))))
    tops = [cell.strip() for cell in above] + [""] * len(header)
    spans = _spanned(tops)
    return [
        f"{span} {cell.strip()}" if span and counts[words_of(cell.strip())] > 1 else cell
        for span, cell in zip(spans, header, strict=False)
    ]


def numbered(header: Cells) -> tuple[list[str], list[str]]:
    """The names, with a repeat as `Why? #2`, and those that are repeated."""
    names, seen = [], Counter[str]()
    for name in map(str.strip, header):
        seen[name] += 1
        names.append(f"{name} #{seen[name]}" if name and seen[name] > 1 else name)
    return names, [name for name, count in seen.items() if name and count > 1]


def _spanned(tops: Cells) -> list[str]:
    """A row of merged cells, with each one's text in the blanks that follow it."""
    left = ""
    return [left := top or left for top in tops]
