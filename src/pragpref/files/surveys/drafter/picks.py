"""What a variable's cells could be: marks, ranks, or answers that name an option."""

import re
from collections import Counter
from collections.abc import Sequence

from pragpref.files.surveys.answers import (
    AnswerReader,
    bare_number,
    code_of,
    in_rank_order,
    is_none,
    is_tie,
    mark_of,
    option_nouns,
)
from pragpref.files.surveys.drafter.assignment import FAULTS
from pragpref.files.surveys.drafter.long_tasks import Marks, marks_in, marks_one_each
from pragpref.files.surveys.long_table import LongTable, Variable
from pragpref.files.surveys.sheet import Texts, mapped
from pragpref.files.tables.cells import is_no_answer
from pragpref.files.tables.columns import words_of

# Codes that survey tools write for no answer.
LOST = {0, 9, 98, 99, 999, 9999}
_MOST_ANSWERS = 200


def labels_of(table: LongTable) -> list[str]:
    """What an answer may call the options: their labels or, in a long table, their numbers."""
    labels = list(dict.fromkeys(table.labels))
    if not table.is_long:
        return labels
    if all(map(str.isdecimal, labels)):
        return sorted(labels, key=int)
    return [str(place + 1) for place in range(max(table.sizes))]


def marks_of(variable: Variable) -> Marks | None:
    """Which options a variable marks, or None if it holds anything but a mark for each."""
    return marks_in(variable.counts, variable.texts) if variable.has_options else None


def marks_one(variable: Variable, *, ties: bool = True) -> bool:
    marks = marks_of(variable)
    return marks is not None and marks_one_each(marks, variable.table.tasks, 0.5, ties=ties)


def are_ranks(variable: Variable, *, ties: bool = False) -> bool:
    """Whether each task's cells count from 1, in more than one order. `ties` share last place."""
    if not variable.has_options or not all(map(str.isdecimal, variable.counts)):
        return False
    orders, faulty, longest = variable.patterns, 0, 0
    for cells, times in orders.items():
        order = list(map(bare_number, cells))
        ranks = list(filter(None, order))
        longest = max(longest, len(ranks))
        faulty += times * (
            in_rank_order(order) is None or not (ties or len({*ranks}) == len(ranks))
        )
    varied = len(orders) > 1 or orders.total() <= 2
    return varied and faulty <= FAULTS * orders.total() and longest > 1


def is_padded_with_zeros(variable: Variable) -> bool:
    """Whether the pick's number stands in a task's first row or in its own, and 0 in the rest."""
    counts = variable.counts
    if not (
        variable.table.is_long and {"0", "2"} <= counts.keys() and all(map(str.isdecimal, counts))
    ):
        return False
    given = [
        [(at, cell) for at, cell in enumerate(cells, 1) if cell not in (None, "0")]
        for cells in variable.patterns.elements()
    ]
    cells = [cell for each in given for cell in each]
    if any(len(each) > 1 for each in given) or len(cells) < len(given) / 2:
        return False
    return all(at == 1 for at, _ in cells) or all(str(at) == text for at, text in cells)


def names_options(counts: Counter[str], labels: Sequence[str], *, ranks: bool = False) -> bool:
    """Whether nearly all of a column's cells name an option or, with `ranks`, several in order."""
    if not counts or (len(counts) > _MOST_ANSWERS and not ranks):
        return False
    reader = AnswerReader(None, nouns=option_nouns(counts, labels))

    def fits(text: str) -> bool:
        if (number := bare_number(text)) is not None:
            return number <= len(labels) + 1 or str(number) in labels or number in LOST - {9}
        try:
            reader.ranking(text, labels) if ranks else reader.pick("", text, labels)
        except ValueError:
            return ranks and text.startswith("[")
        return True

    fitting = sum(times for text, times in counts.items() if fits(text))
    return fitting >= (1 - FAULTS) * counts.total() and not all(map(_names_nothing, counts))


def _names_nothing(text: str) -> bool:
    return is_none(text) or is_tie(text) or is_no_answer(text)


def is_on_offer(answer: Variable, values: Texts) -> bool:
    """Whether nearly every task's answer is one of several `values` that its options have."""
    table = answer.table
    named = table.first(mapped(answer.texts, lambda t: None if _names_nothing(t) else code_of(t)))
    offers = zip(named, table.by_task(mapped(values, code_of)), strict=True)
    tasks = [(code in own, len(set(own)) > 1) for code, own in offers if code]
    hits = sum(hit for hit, _ in tasks)
    return any(several for _, several in tasks) and hits >= (1 - FAULTS) * len(tasks)


def yes_no_codes(variable: Variable, labels: Sequence[str]) -> dict[str, str]:
    """Each answer's option under a header such as `chose_left`, where 1 and 0 count nothing."""
    words = re.sub(r"(?<=[^\W\d_])(?=\d)", "_", words_of(variable.header))
    named = [label for label in labels if f"_{label}_" in f"_{words}_"]
    if len(labels) != 2 or len(named) != 1 or len(variable.headers) > 1 or variable.has_options:
        return {}
    marks = {code_of(text): mark_of(text) for text in variable.counts}
    if not set(marks.values()) <= {0, 1} or marks.keys() <= set(labels):
        return {}
    [other] = set(labels) - {*named}
    return {code: named[0] if mark else other for code, mark in marks.items()}
