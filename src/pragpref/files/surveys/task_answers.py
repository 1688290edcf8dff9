"""One task of a table: which of its options were on offer, and what was said of them."""

from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from pragpref.core.errors import shown
from pragpref.files.surveys.answers import (
    AnswerReader,
    Picked,
    by_rank,
    code_of,
    is_none,
    mark_of,
    odd_cell,
    worst_of,
)
from pragpref.files.surveys.long_table import LongTable
from pragpref.files.tables.cells import is_missing
from pragpref.files.tables.columns import is_name
from pragpref.files.tables.jsons import unpacked

Cells = tuple[str | None, ...]


class Offer(NamedTuple):
    """For each option: its label, whether it has no values or only zeros, and its availability."""

    labels: tuple[str, ...]
    blank: tuple[bool, ...]
    empty: tuple[bool, ...]
    available: Cells


class TaskAnswer(NamedTuple):
    """A task's cells, by their role."""

    answer: Cells
    worst: Cells
    rank: Cells
    ranking: Cells
    follow_up: Cells
    comparisons: Cells


def read_answer(
    offer: Offer,
    cells: TaskAnswer,
    *,
    picks: AnswerReader,
    marked: tuple[bool, bool],
    declines: Collection[str],
    compared: Sequence[str],
    table: LongTable,
) -> tuple[list[bool], dict[str, Any]] | None:
    """Whether each option is kept, and a choice's fields that count those. None if it's no task.

    `marked` says whether the answer and the worst have a cell for each option. `declines` are the
    follow-up's answers that mean no, and `compared` has the feature of each comparison.
    """
    labels, several_tasks = offer.labels, table.has_several_tasks
    if all(offer.blank) and (several_tasks or not any(cells.answer + cells.rank + cells.ranking)):
        return None
    states = _states(offer, picks, wide=not table.is_long)
    kept = [state == "offered" for state in states]
    places = list(accumulate(kept, initial=0))

    def placed(what: str, pick: Picked) -> Picked:
        if isinstance(pick, int) and states[pick] == "absent":
            raise ValueError(f"{what}: that option was not available; check the answers' codes")
        return (places[pick] if kept[pick] else "none") if isinstance(pick, int) else pick

    def named(what: str, cell: str | None) -> Picked:
        return placed(what, picks.pick(what, cell, labels))

    answer, worst = cells.answer, cells.worst
    chosen = placed("chosen", picks.marked(answer)) if marked[0] else named("chosen", answer[0])
    if marked[1] or (marked[0] and not any(worst)):
        last = placed("worst", worst_of(worst if marked[1] else answer, own_column=marked[1]))
    else:
        last = named("worst", worst[0])
    written = unpacked(cells.ranking[0]) if len(cells.ranking) == 1 else cells.ranking
    order = by_rank(cells.rank) if cells.rank else picks.ranking(written, labels)
    ranking = [placed("ranking", at) for at in order]
    if "none" in ranking[1:]:
        raise ValueError("ranking: the opt-out has a rank; list it as an option in the schema")
    # Columns for the second and the third place carry on from the answer.
    if ranking and not cells.rank and isinstance(chosen, int) and chosen not in ranking:
        ranking.insert(0, chosen)
    if ranking and (chosen is None or ranking[0] == "none"):
        chosen = ranking[0]
    ranking = [] if ranking == [chosen] else [at for at in ranking if at != "none"]
    if _declines(odd_cell(cells.follow_up), declines):
        chosen, ranking = "none", ranking or [chosen] * isinstance(chosen, int)
    comparisons = dict(zip(compared, map(named, compared, cells.comparisons), strict=True))
    fields: dict[str, Any] = {
        "chosen": chosen,
        "ranking": ranking,
        "worst": last if last != "none" else None,
    }
    fields["feature_choices"] = comparisons
    return kept, {key: value for key, value in fields.items() if value not in (None, [], {})}


def _states(offer: Offer, picks: AnswerReader, *, wide: bool) -> list[str]:
    """For each option: `offered`, `absent`, or `opt-out` if it stands for none of these."""
    states = []
    for at, label in enumerate(offer.labels):
        available = mark_of(offer.available[at]) if offer.available else 1
        if available is None:
            raise ValueError(f"available is {shown(offer.available[at])}, neither yes nor no")
        unused = offer.blank[at] and (is_name(label) or (wide and at > 1 and all(offer.blank[at:])))
        if not available:
            states.append("absent")
        elif picks.codes.get(label or str(at + 1)) == "none":
            if not (is_name(label) or offer.empty[at]):
                raise ValueError(
                    f"`survey.answers` has {label or at + 1} for none, but it's an option"
                )
            states.append("opt-out")
        elif unused and len(offer.labels) > 2:
            states.append("opt-out" if is_none(label) else "absent")
        else:
            states.append("offered")
    return states


def _declines(cell: str | None, declines: Collection[str]) -> bool:
    """Whether a follow-up says no: in one of the listed ways or, without a list, plainly."""
    if is_missing(cell) and not is_none(cell):
        return False
    if declines:
        marks = set(map(mark_of, declines)) - {None}
        return code_of(cell) in map(code_of, declines) or mark_of(cell) in marks
    if mark_of(cell) is None:
        raise ValueError(f"the follow-up is {shown(cell)}; list what means no under its `none`")
    return not mark_of(cell)
