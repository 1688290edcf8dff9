"""The roles in a table with a row per option: its people, alternatives and answers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress
from string import ascii_lowercase

from pragpref.core.errors import shown
from pragpref.files.surveys.answers import bare_number, code_of, in_rank_order, mark_of
from pragpref.files.surveys.roles.findings import FAULTS, Findings
from pragpref.files.surveys.roles.hints import hints_at, is_identifier
from pragpref.files.surveys.roles.people import find_person
from pragpref.files.surveys.roles.tasks import (
    Key,
    find_labels,
    marked_places,
    marks_in,
    marks_one_each,
)
from pragpref.files.surveys.sheet import Groups, Sheet, members
from pragpref.files.tables.columns import label_of

_FEWEST_TASKS = 5


def read_long(found: Findings, tasks: Groups, key: Key) -> None:
    """Give the roles that a long table has."""
    found.give("person", find_person(found, tasks, key))
    found.give("task", *(header for header in key if header not in found.columns))
    rows = members(tasks)
    found.give("answer", found.usual("chosen"))
    found.give("reason", found.usual("reason"))
    found.give("alternative", _find_alternative(found, rows))
    for header in found.free:
        if hints_at(header, "available") and _is_availability(found, header, tasks):
            found.give("available", header)
        elif hints_at(header, "worst") and _is_pick(found, header, tasks, rows):
            found.give("worst", header)
    _find_answer(found, tasks, rows)
    if any(_has_fillers(found.sheet.texts(header), rows) for header in found.having("answer")):
        found.answers["0"] = "unanswered"


def _find_alternative(found: Findings, tasks: list[list[int]]) -> str | None:
    """A column that has each of a few values once in a task, as a rule in the same order."""
    sheet, widest = found.sheet, max(map(len, tasks))
    hinted = find_labels(found)
    if hinted and (hinted == found.usual("option") or _differs(sheet.texts(hinted), tasks)):
        return hinted
    named = {code_of(text) for answer in found.having("answer") for text in sheet.counts(answer)}
    for header in [*found.free, *found.having("feature")]:
        counts, texts = sheet.counts(header), sheet.texts(header)
        if counts.total() < len(sheet) or not _differs(texts, tasks):
            continue
        words = all(bare_number(text) is None and mark_of(text) is None for text in counts)
        if words and named and named <= set(map(code_of, counts)):
            return header
        orders = {tuple(texts[row] for row in task) for task in tasks if len(task) == widest}
        if len(counts) == widest and len(orders) == 1 and len(tasks) > 2 and header in found.free:
            labels = "".join(map(label_of, orders.pop()))
            if words or labels in "".join(map(str, range(1, widest + 1))) + ascii_lowercase:
                return header
    return None


def _differs(texts: list[str], tasks: list[list[int]]) -> bool:
    return all(len({texts[row] for row in task}) == len(task) for task in tasks)


def _is_availability(found: Findings, header: str, tasks: Groups) -> bool:
    """Unlike a feature that is called `available`, it rules out options that nobody chose."""
    sheet = found.sheet
    offered = marks_in(sheet, header)
    if not offered or (sheet.is_constant(header, tasks) and not all(offered)):
        return False
    if not (marks := marks_in(sheet, next(iter(found.having("answer")), None))):
        return found.drafting
    return sum(mark and not on for mark, on in zip(marks, offered, strict=True)) <= FAULTS * sum(
        marks
    )


def _is_pick(found: Findings, header: str, tasks: Groups, rows: list[list[int]]) -> bool:
    """Whether a column marks one row of each task, or names one of its alternatives."""
    sheet = found.sheet
    marks, named = marks_in(sheet, header), hints_at(header, "answer", "worst")
    if marks and marks_one_each(marks, tasks, least=0.5, ties=named):
        return True
    if _has_fillers(sheet.texts(header), rows):
        return True
    labels = {label_of(t) for each in found.having("alternative") for t in sheet.counts(each)}
    labels |= set(map(str, range(max(map(len, rows)) + 2)))
    people = found.having("person")
    counts_all = len(sheet.counts(header)) >= max(map(len, rows))
    return (
        len(sheet.counts(header)) > 1
        and all(label_of(text) in labels for text in sheet.counts(header))
        and sheet.is_constant(header, tasks)
        and (
            named
            or any(bare_number(text) is None for text in sheet.counts(header))
            or bool(people and counts_all and not sheet.is_constant(header, sheet.groups(people)))
        )
    )


def _has_fillers(texts: list[str], tasks: list[list[int]]) -> bool:
    """Whether the pick's number stands in a task's first row or in its own, and 0 in the rest."""
    if "0" not in texts or "2" not in texts or not all(map(str.isdecimal, filter(None, texts))):
        return False
    given = [
        [(at, texts[row]) for at, row in enumerate(rows, 1) if texts[row] not in ("", "0")]
        for rows in tasks
    ]
    if any(len(cells) > 1 for cells in given) or sum(map(len, given)) < len(tasks) / 2:
        return False
    cells = [cell for each in given for cell in each]
    return all(at == 1 for at, _ in cells) or all(str(at) == text for at, text in cells)


def are_ranks(tasks: Iterable[Sequence[str]], *, ties: bool = False) -> bool:
    """Whether each task's cells count from 1, in more than one order. `ties` share last place."""
    orders = Counter(tuple(map(bare_number, cells)) for cells in tasks)
    given = {order: list(filter(None, order)) for order in orders}
    faulty = sum(
        orders[order]
        for order, ranks in given.items()
        if in_rank_order(order) is None or (not ties and len(set(ranks)) < len(ranks))
    )
    varied = len(orders) > 1 or orders.total() <= 2
    return varied and faulty <= FAULTS * orders.total() and max(map(len, given.values())) > 1


def _find_answer(found: Findings, tasks: Groups, rows: list[list[int]]) -> None:
    sheet = found.sheet

    def ranks(header: str) -> bool:
        cells = ([sheet.texts(header)[row] for row in task] for task in rows)
        # For SAS's PHREG, the chosen option has 1 and all the others 2.
        ties = hints_at(header, "answer", "rank") or sheet.counts(header).keys() == {"1", "2"}
        return are_ranks(cells, ties=ties)

    answer = next(iter(found.having("answer")), None)
    marks = marks_in(sheet, answer) or []
    for header in found.free:
        firsts = compress(sheet.texts(header), marks)
        if hints_at(header, "rank") and ranks(header) and all(code_of(t) == "1" for t in firsts):
            found.give("rank", header)
            return
    rank = answer if answer and not marks and ranks(answer) else None
    if not answer:
        plain = [h for h in found.free if not is_identifier(h) and not hints_at(h, "worst")]
        if len(rows) < _FEWEST_TASKS:  # Any feature might mark one row of each.
            plain = [header for header in plain if hints_at(header, "answer")]
        picks = [header for header in plain if _is_pick(found, header, tasks, rows)]
        found.give("answer", found.only_answer(_likeliest_picks(sheet, picks, tasks)))
        if found.drafting and not found.having("answer"):
            rank = found.only_answer(list(filter(ranks, plain)))
    if rank:
        found.give("rank", rank)
        found.notes.append(f"{shown(rank)} is read as ranks, with 1 for the best")


def _likeliest_picks(sheet: Sheet, picks: list[str], tasks: Groups) -> list[str]:
    """Leave out dummies, which mark one row a task by design, and yes-or-no follow-up questions."""
    marked = {header: marks for header in picks if (marks := marks_in(sheet, header))}

    def is_dummy(header: str) -> bool:
        marks = marked[header]
        others = (other for name, other in marked.items() if name != header)
        apart = any(not any(compress(other, marks)) for other in others)
        return apart or len(marked_places(marks, tasks)) == 1

    picks = [h for h in picks if hints_at(h, "answer") or h not in marked or not is_dummy(h)]
    # The opt-out's constant may be called `no_choice`.
    fixed = {h for h, marks in marked.items() if len(marked_places(marks, tasks)) == 1}
    picks = [header for header in picks if header not in fixed] or picks
    follow_ups = {h for h in marked if not marks_one_each(marked[h], tasks)}
    return [header for header in picks if header not in follow_ups] or picks
