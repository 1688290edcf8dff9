"""Columns that look like features, but follow from the answer and would give it away."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from pragpref.core.errors import shown
from pragpref.files.surveys.answers import code_of
from pragpref.files.surveys.drafter.hints import hints_at
from pragpref.files.tables.cells import as_text
from pragpref.files.tables.numbers import numbers_in
from pragpref.files.tables.table import Table

# A task's options, and the position of the chosen one.
Pick = tuple[Sequence[Mapping[str, Any]], int]

# That only chosen options have a value is no coincidence in this many tasks.
_FEWEST_MARKED = 8
_FEWEST_RATED, _FEWEST_UNNAMED = 20, 50
# How often the chosen option has the top value, among the tasks whose options differ.
_NAMED_SHARE, _SUSPECT_SHARE, _UNNAMED_SHARE = 0.9, 0.93, 0.98


def find_leaks(names: Sequence[str], picks: Sequence[Pick], table: Table) -> list[str]:
    """The columns that people filled in as they chose, each with a warning."""
    leaks = []
    for name in names if len(names) > 1 else ():
        tasks = Counter(
            (tuple(as_text(option.get(name)).strip() for option in options), at)
            for options, at in picks
        )
        if cause := _marks_the_pick(tasks) or _rates_the_options(name, tasks, table):
            table.warn(f"{shown(name)} is no feature, since it gives the answer away: {cause}")
            leaks.append(name)
    return leaks


def _marks_the_pick(tasks: Counter[tuple[tuple[str, ...], int]]) -> str | None:
    chosen, others = Counter[str](), Counter[str]()
    for (cells, at), times in tasks.items():
        for place, cell in enumerate(cells):
            (chosen if place == at else others)[cell] += times
    if not others:
        return None
    usual, times = others.most_common(1)[0]
    marked = chosen.total() - chosen[usual]
    only_chosen = marked >= _FEWEST_MARKED and others.total() - times <= marked / 50
    return "only chosen options differ in it" if only_chosen else None


def _rates_the_options(
    name: str, tasks: Counter[tuple[tuple[str, ...], int]], table: Table
) -> str | None:
    texts = {cell for cells, _ in tasks for cell in cells if cell}
    numbers = numbers_in(texts, units=False)
    if not texts or len(numbers) < len(texts):
        return None
    count = highest = first = 0
    for (cells, at), times in tasks.items():
        if all(cells) and len(set(cells)) > 1:
            values = [numbers[cell] for cell in cells]
            count += times
            highest += times * (values[at] == max(values))
            first += times * (values[at] == 1 and sorted(values) == [*range(1, len(values) + 1)])
    named = hints_at(name, "rating", "follow-up", "answer")
    scale = len(texts) > 2 and set(map(code_of, texts)) <= set(map(str, range(11)))
    if count >= _FEWEST_RATED and first >= _UNNAMED_SHARE * count:
        return "it ranks the options, with the chosen one first"
    if count < (_FEWEST_RATED if named else _FEWEST_UNNAMED):
        return None
    if highest >= count * (_NAMED_SHARE if named else _UNNAMED_SHARE) and (named or scale):
        return "the chosen option nearly always has the highest, as with people's own ratings"
    if highest >= _SUSPECT_SHARE * count:
        table.warn(
            f"the chosen option nearly always has the highest {name}; if that is people's own "
            "rating, take it out of `features`"
        )
    return None
