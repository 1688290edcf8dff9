"""One task of a table: which of its options were on offer, and what was said of them."""

from collections.abc import Callable, Collection, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from pragpref.core.errors import shown
from pragpref.files.surveys.answers import (
    AnswerReader,
    Picked,
    by_rank,
    code_of,
    is_none,
    is_tie,
    mark_of,
    task_answer,
    worst_of,
)
from pragpref.files.surveys.long_table import LongTable
from pragpref.files.surveys.records import OptionError
from pragpref.files.surveys.sheet import Texts, trimmed
from pragpref.files.tables.cells import is_missing
from pragpref.files.tables.columns import is_name
from pragpref.files.tables.jsons import unpacked


class Task(NamedTuple):
    """A task's cells, by their role.

    Attributes:
        blank: For each option, whether it has no values.
        empty: For each option, whether it has only zeros and blanks, as an opt-out does.
        answer: A mark for each option, or else the one cell that names an option. So has `worst`.
        ranking: The cell of each such variable. So has `comparisons`.
    """

    labels: Sequence[str]
    blank: Sequence[bool]
    empty: Sequence[bool]
    available: Texts
    answer: Texts | str | None
    worst: Texts | str | None
    rank: Texts
    follow_up: Texts
    ranking: Texts
    comparisons: Texts


def shared_cell(
    name: str, cells: Texts, key: Callable[[Any], Any] = trimmed, advice: str = ""
) -> str | None:
    """The cell that a task's rows share, which may stand in any or all. An error if they differ."""
    if len(set(cells)) == 1:
        return cells[0]
    given = [(at, cell) for at, cell in enumerate(cells) if trimmed(cell)]
    for at, cell in given:
        if (own := key(cell)) != (first := key(given[0][1])):
            cause = f"{name} is {shown(own)}, but {shown(first)} in an earlier row of this choice"
            raise OptionError(at, cause + advice)
    return given[0][1] if given else next(filter(None, cells))


class TaskReader(NamedTuple):
    """Reads the tasks of one table.

    Attributes:
        declines: The follow-up's answers that mean no.
        compared: The feature of each comparison.
    """

    table: LongTable
    picks: AnswerReader
    declines: Collection[str]
    compared: Sequence[str]

    def by_value(self, role: str, feature: str, cell: str | None, values: Texts) -> str | None:
        """An answer such as `Acme`, as the place of the one option that has this value."""
        if not trimmed(cell):
            return cell
        hits = [
            at for at, value in enumerate(values, 1) if value and code_of(value) == code_of(cell)
        ]
        if len(hits) == 1:
            return f"option {hits[0]}"
        if is_none(cell) or is_tie(cell) or code_of(cell) in self.picks.codes:
            return cell
        raise ValueError(
            f"{role}: {shown(cell)} is the {feature} of {len(hits)} options, not of one"
        )

    def read(self, task: Task) -> tuple[list[bool], dict[str, Any]] | None:
        """Whether each option is kept, and a choice's fields that count those.

        None if it is no task, but a row of facts or a task that wasn't shown.
        """
        answer, worst, picks = task.answer, task.worst, self.picks
        said = answer if isinstance(answer, tuple) else (answer,)
        if all(task.blank) and (
            self.table.has_several_tasks or not any([*said, *task.rank, *task.ranking])
        ):
            return None
        states = self._states(task)
        kept = [state == "offered" for state in states]
        places = list(accumulate(kept, initial=0))

        def placed(what: str, pick: Picked) -> Picked:
            if isinstance(pick, int) and states[pick] == "absent":
                raise ValueError(f"{what}: that option was not available; check the answers' codes")
            return (places[pick] if kept[pick] else "none") if isinstance(pick, int) else pick

        def named(what: str, cell: Any) -> Picked:
            return placed(what, picks.pick(what, cell, task.labels))

        if "rejected" in task.labels and not self.table.is_long:
            answer = "tie" if is_tie(said[0]) else "chosen"
        marked = isinstance(answer, tuple)
        chosen = placed("chosen", picks.marked(said)) if marked else named("chosen", answer)
        if isinstance(worst, tuple) or (marked and not worst):
            last = placed("worst", worst_of(worst or said, own_column=bool(worst)))
        else:
            last = named("worst", worst)
        written = unpacked(task.ranking[0]) if len(task.ranking) == 1 else task.ranking
        order = by_rank(task.rank) if task.rank else picks.ranking(written, task.labels)
        ranking = [placed("ranking", at) for at in order]
        if "none" in ranking[1:]:
            raise ValueError("ranking: the opt-out has a rank; list it as an option in the schema")
        # Columns for the second and the third place carry on from the answer.
        if ranking and not task.rank and isinstance(chosen, int) and chosen not in ranking:
            ranking.insert(0, chosen)
        if ranking and (chosen is None or ranking[0] == "none"):
            chosen = ranking[0]
        ranking = [] if ranking == [chosen] else [at for at in ranking if at != "none"]
        if self._declined(task_answer(task.follow_up)):
            chosen, ranking = "none", ranking or [chosen] * isinstance(chosen, int)
        compared = zip(self.compared, map(named, self.compared, task.comparisons), strict=True)
        fields: dict[str, Any] = {
            "chosen": chosen,
            "ranking": ranking,
            "worst": last if last != "none" else None,
            "feature_choices": dict(compared),
        }
        return kept, {key: value for key, value in fields.items() if value not in (None, [], {})}

    def _states(self, task: Task) -> list[str]:
        """For each option: `offered`, `absent`, or `opt-out` if it stands for none of these."""
        states, wide = [], not self.table.is_long
        for at, label in enumerate(task.labels):
            available = mark_of(task.available[at]) if task.available else 1
            if available is None:
                raise ValueError(f"available is {shown(task.available[at])}, neither yes nor no")
            last = wide and at > 1 and all(task.blank[at:])
            if not available:
                states.append("absent")
            elif self.picks.codes.get(label or str(at + 1)) == "none":
                if not (is_name(label) or task.empty[at]):
                    cause = f"`survey.answers` has {label or at + 1} for none, but it's an option"
                    raise ValueError(cause)
                states.append("opt-out")
            elif task.blank[at] and (is_name(label) or last) and len(task.labels) > 2:
                states.append("opt-out" if is_none(label) else "absent")
            else:
                states.append("offered")
        return states

    def _declined(self, cell: str | None) -> bool:
        """Whether a follow-up says no: in one of the listed ways or, without a list, plainly."""
        if is_missing(cell) and not is_none(cell):
            return False
        if self.declines:
            marks = set(map(mark_of, self.declines)) - {None}
            return code_of(cell) in map(code_of, self.declines) or mark_of(cell) in marks
        if mark_of(cell) is None:
            raise ValueError(f"the follow-up is {shown(cell)}; list what means no under its `none`")
        return not mark_of(cell)
