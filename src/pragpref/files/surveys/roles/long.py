"""The structure of a table with a row per option: its tasks, alternatives and answers."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, compress
from string import ascii_lowercase

from pragpref.core.errors import shown
from pragpref.files.surveys.answers import bare_number, code_of, is_tie, mark_of
from pragpref.files.surveys.roles.findings import Findings
from pragpref.files.surveys.roles.hints import hints_at, is_identifier
from pragpref.files.surveys.roles.people import find_person
from pragpref.files.surveys.sheet import (
    Groups,
    Sheet,
    is_contiguous,
    members,
    run_lengths,
    tasks_by_restart,
)
from pragpref.files.tables.columns import label_of

Key = tuple[str, ...]

# The share of tasks that may be faulty in a table whose structure is still plain.
_FAULTS = 0.05
_KEY_CANDIDATES, _KEY_COLUMNS = 8, 3
_MANY_ROWS = 100


def marks_in(sheet: Sheet, header: str | None) -> list[bool] | None:
    """Which rows a column marks, or None if it holds anything but marks."""
    if header is None:
        return None
    counts = sheet.counts(header)
    marks = {text: 1 if is_tie(text) else mark_of(text) for text in counts}
    strays = sum(counts[text] for text, mark in marks.items() if mark is None)
    if strays > _FAULTS * counts.total() / 5 or 1 not in marks.values():
        return None
    return [marks.get(text) == 1 for text in sheet.texts(header)]


def marks_one_each(marks: Sequence[bool], tasks: Groups, least: float = 0.3) -> bool:
    """Whether tasks have several rows, and at `least` this share of them one mark, and none two."""
    sizes, marked = Counter(tasks), Counter(compress(tasks, marks))
    faulty = sum(size == 1 or 1 < marked[task] < size for task, size in sizes.items())
    single = sum(count == 1 for count in marked.values())
    return faulty <= _FAULTS * len(sizes) and single >= least * len(sizes)


def _usual_key(found: Findings) -> Key | None:
    task = found.usual("id")
    return tuple(filter(None, (found.usual("person"), task))) if task else None


def key_by_marks(found: Findings) -> Key | None:
    """The fewest columns that set apart runs of rows with one chosen option each."""
    sheet, usual = found.sheet, _usual_key(found)
    answers = [found.usual("chosen"), *(h for h in found.free if hints_at(h, "answer"))]
    for marks in filter(None, (marks_in(sheet, header) for header in dict.fromkeys(answers))):
        if usual and marks_one_each(marks, sheet.groups(usual)):
            return usual
        for key in _keys(found):
            if marks_one_each(marks, sheet.groups(key)):
                return key
    return None


def find_key(found: Findings) -> Key | None:
    """The fewest columns whose values tell the tasks apart."""
    if key := key_by_marks(found):
        return key
    sheet, usual = found.sheet, _usual_key(found)
    if usual and (found.flagged("id") or not found.drafting) and not _repeats_labels(found, usual):
        return usual
    # With no marks to go by, tasks are the shortest runs of rows that any columns set apart.
    finest, most = None, 0
    for key in _keys(found):
        runs = run_lengths(tasks := sheet.groups(key))
        if len(runs) > most and runs.count(1) <= _FAULTS * len(runs) and is_contiguous(tasks):
            finest, most = key, len(runs)
    if finest and not _repeats_labels(found, finest):
        return finest
    return None if _restarts(found) else usual


def _keys(found: Findings) -> Iterator[Key]:
    sheet, scores = found.sheet, {}
    for header in found.free:
        counts, runs = sheet.counts(header), run_lengths(sheet.texts(header))
        in_runs = runs.count(1) <= _FAULTS * len(runs)
        named = is_identifier(header)
        shuffled = len(sheet) >= _MANY_ROWS and all(map(str.isdecimal, counts)) and len(counts) > 2
        full = counts.total() >= (1 - _FAULTS) * len(sheet) and len(counts) < len(sheet)
        if full and (named or (len(counts) > 1 and (in_runs or shuffled))):
            scores[header] = in_runs, named, hints_at(header, "task", "person"), len(counts)
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_KEY_CANDIDATES]
    flagged = tuple(filter(None, map(found.flagged, ("person", "id"))))
    keys = [key for size in range(_KEY_COLUMNS + 1) for key in combinations(best, size)]
    keys.sort(key=lambda key: not all(map(is_identifier, key)))
    return (flagged + key for key in keys if flagged + key)


def _labels(found: Findings) -> str | None:
    hinted = (h for h in found.free if hints_at(h, "alternative") and found.sheet.counts(h))
    return found.usual("option") or min(
        hinted, key=lambda header: len(found.sheet.counts(header)), default=None
    )


def _repeats_labels(found: Findings, key: Key) -> bool:
    if not (labels := _labels(found)):
        return False
    rows = list(compress(found.sheet.groups([*key, labels]), found.sheet.texts(labels)))
    return len(set(rows)) < 0.6 * len(rows)


def _restarts(found: Findings) -> bool:
    """Whether the alternatives' labels start over, task after task."""
    if not (labels := _labels(found)) or found.flagged("id"):
        return False
    tasks = tasks_by_restart(found.sheet.groups([]), found.sheet.texts(labels))
    runs = run_lengths(tasks)
    return len(runs) > 1 and runs.count(1) <= _FAULTS * len(runs)


def read_long(found: Findings, key: Key | None) -> Groups | None:
    """Give the roles that a long table has, and return its tasks. None if it has none."""
    sheet = found.sheet
    if key:
        tasks = sheet.groups(key)
    elif _restarts(found):
        tasks = tasks_by_restart(sheet.groups([]), sheet.texts(str(_labels(found))))
    else:
        return None
    found.give("person", find_person(found, tasks, key or ()))
    found.give("task", *(header for header in key or () if header not in found.columns))
    rows = members(tasks)
    found.give("answer", found.usual("chosen"))
    found.give("reason", found.usual("reason"))
    found.give("alternative", _find_alternative(found, rows))
    for header in found.free:
        if hints_at(header, "available") and _never_bars_a_pick(found, header):
            found.give("available", header)
        elif hints_at(header, "worst") and _is_pick(found, header, tasks, rows):
            found.give("worst", header)
    _find_answer(found, tasks, rows)
    return tasks


def _find_alternative(found: Findings, tasks: list[list[int]]) -> str | None:
    """A column that has each of a few values once in a task, as a rule in the same order."""
    sheet, widest = found.sheet, max(map(len, tasks))
    hinted = _labels(found)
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


def _never_bars_a_pick(found: Findings, header: str) -> bool:
    """Unlike a feature that is called `available`, availability rules an option out."""
    offered = marks_in(found.sheet, header)
    marks = marks_in(found.sheet, next(iter(found.having("answer")), None)) or []
    barred = sum(mark and not on for mark, on in zip(marks, offered or [], strict=False))
    return bool(offered) and barred <= _FAULTS * sum(marks)


def _is_pick(found: Findings, header: str, tasks: Groups, rows: list[list[int]]) -> bool:
    """Whether a column marks one row of each task, or names one of its alternatives."""
    sheet = found.sheet
    if (marks := marks_in(sheet, header)) and marks_one_each(marks, tasks, least=0.5):
        return True
    labels = {label_of(t) for each in found.having("alternative") for t in sheet.counts(each)}
    labels |= set(map(str, range(max(map(len, rows)) + 2)))
    people = found.having("person")
    return (
        len(sheet.counts(header)) > 1
        and all(label_of(text) in labels for text in sheet.counts(header))
        and sheet.is_constant(header, tasks)
        and (
            hints_at(header, "answer", "worst")
            or any(bare_number(text) is None for text in sheet.counts(header))
            or bool(people and not sheet.is_constant(header, sheet.groups(people)))
        )
    )


def are_ranks(tasks: Iterator[list[str]]) -> bool:
    """Whether each task's cells count from 1 with no gap, and in more than one order."""
    orders = Counter(tuple(map(bare_number, cells)) for cells in tasks)
    given = {order: sorted(filter(None, order)) for order in orders}
    faulty = sum(orders[o] for o, ranks in given.items() if ranks != [*range(1, len(ranks) + 1)])
    varied = len(orders) > 1 or orders.total() <= 2
    return varied and faulty <= _FAULTS * orders.total() and max(map(len, given.values())) > 1


def _find_answer(found: Findings, tasks: Groups, rows: list[list[int]]) -> None:
    sheet = found.sheet

    def ranks(header: str) -> bool:
        return are_ranks([sheet.texts(header)[row] for row in task] for task in rows)

    answer = next(iter(found.having("answer")), None)
    if answer and not marks_in(sheet, answer) and ranks(answer):
        found.give("rank", answer)
        return
    marks = marks_in(sheet, answer) or []
    for header in found.free:
        firsts = compress(sheet.texts(header), marks)
        if hints_at(header, "rank") and ranks(header) and all(code_of(t) == "1" for t in firsts):
            found.give("rank", header)
            return
    if answer:
        return
    plain = [h for h in found.free if not is_identifier(h) and not hints_at(h, "worst")]
    picks = [header for header in plain if _is_pick(found, header, tasks, rows)]
    found.give("answer", found.only_answer(_without_dummies(sheet, picks, rows)))
    unanswered = found.drafting and not found.having("answer") and len(rows) > 2
    if unanswered and (rank := found.only_answer(list(filter(ranks, plain)))):
        found.give("rank", rank)
        found.notes.append(f"{shown(rank)} is read as ranks, with 1 for the best")


def _without_dummies(sheet: Sheet, picks: list[str], tasks: list[list[int]]) -> list[str]:
    """A dummy for a brand or a place marks one row a task too, but by design."""
    marked = {header: marks for header in picks if (marks := marks_in(sheet, header))}

    def is_dummy(header: str) -> bool:
        marks = marked[header]
        places = {place for task in tasks for place, row in enumerate(task) if marks[row]}
        others = (other for name, other in marked.items() if name != header)
        return len(places) == 1 or any(not any(compress(other, marks)) for other in others)

    return [h for h in picks if hints_at(h, "answer") or h not in marked or not is_dummy(h)]
