"""Which rows of a long table make up each task."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, compress

from pragpref.files.surveys.answers import bare_number, is_tie, mark_of
from pragpref.files.surveys.roles.findings import FAULTS, Findings
from pragpref.files.surveys.roles.hints import hints_at, is_identifier
from pragpref.files.surveys.sheet import (
    Groups,
    Sheet,
    is_contiguous,
    members,
    run_lengths,
    tasks_by_restart,
)

# Columns whose values, taken together, tell the tasks apart.
Key = tuple[str, ...]

_KEY_CANDIDATES, _KEY_COLUMNS = 8, 3
_MANY_ROWS = 100
# One mark in each of this many tasks is no coincidence.
_SURE_TASKS = 12


def find_tasks(found: Findings) -> tuple[Groups, Key] | None:
    """Each row's task, and the columns that say so. None if the rows don't form tasks."""
    key = _find_key(found)
    if not key and (tasks := _by_restart(found)):
        return tasks, ()
    tasks = found.sheet.groups(key or ())
    for marks in [] if found.flagged("id") else _likely_marks(found):
        if (size := _block_size(marks)) and (not key or _faults(marks, tasks, ties=False)):
            found.rows_per_task = size
            return [row // size for row in range(len(marks))], ()
    return (tasks, key) if key else None


def is_surely_long(found: Findings, *, tiny: bool) -> bool:
    """Whether a column marks one row a task, in many tasks or, if `tiny` will do, in a few."""
    columns = _likely_marks(found)
    if any(map(_block_size, columns)):
        return True
    key = columns and (_key_by_marks(found) or _finest_key(found))
    if not key:
        return False
    tasks = found.sheet.groups(key)
    if tiny and _key_by_marks(found):
        return True
    count = len(set(tasks))
    return count >= _SURE_TASKS and any(
        marks_one_each(marks, tasks, least=0.5, ties=False) and len(marked_places(marks, tasks)) > 1
        for marks in columns
    )


def marks_in(sheet: Sheet, header: str | None) -> list[bool] | None:
    """Which rows a column marks, or None if it holds anything but marks."""
    if header is None:
        return None
    counts = sheet.counts(header)
    marks = {text: 1 if is_tie(text) else mark_of(text) for text in counts}
    strays = sum(counts[text] for text, mark in marks.items() if mark is None)
    if strays > FAULTS * counts.total() / 5 or 1 not in marks.values():
        return None
    return [marks.get(text) == 1 for text in sheet.texts(header)]


def marks_one_each(
    marks: Sequence[bool], tasks: Groups, least: float = 0.3, *, ties: bool = True
) -> bool:
    """Whether tasks have several rows, and at `least` this share of them one mark, and none two."""
    count = len(set(tasks))
    single = list(Counter(compress(tasks, marks)).values()).count(1)
    return single >= least * count and _faults(marks, tasks, ties=ties) <= FAULTS * count


def marked_places(marks: Sequence[bool], tasks: Groups) -> set[int]:
    """Where in their tasks the marked rows stand."""
    return {place for rows in members(tasks) for place, row in enumerate(rows) if marks[row]}


def find_labels(found: Findings) -> str | None:
    """The column that is named like one of alternatives."""
    hinted = (h for h in found.free if hints_at(h, "alternative") and found.sheet.counts(h))
    return found.usual("option") or min(
        hinted, key=lambda header: len(found.sheet.counts(header)), default=None
    )


def _faults(marks: Sequence[bool], tasks: Groups, *, ties: bool) -> int:
    """The tasks with one row or with several marks. With `ties`, a mark on every row is fine."""
    sizes, marked = Counter(tasks), Counter(compress(tasks, marks))
    return sum(size == 1 or 1 < marked[task] <= size - ties for task, size in sizes.items())


def _named_marks(found: Findings) -> list[list[bool]] | None:
    """The rows that hold an answer, for each column that is named like one. None without any."""
    sheet = found.sheet
    hinted = [found.usual("chosen"), *(h for h in found.free if hints_at(h, "answer"))]
    headers = list(filter(None, dict.fromkeys(hinted)))

    def numbered(header: str) -> list[bool] | None:
        marks = [text not in ("", "0") for text in sheet.texts(header)]
        numbers = all(map(str.isdecimal, sheet.counts(header)))
        return marks if numbers and 0 < sum(marks) <= len(marks) / 2 else None

    columns = (marks_in(sheet, header) or numbered(header) for header in headers)
    return list(filter(None, columns)) if headers else None


def _likely_marks(found: Findings) -> list[list[bool]]:
    if (named := _named_marks(found)) is not None:
        return named
    return list(filter(None, (marks_in(found.sheet, header) for header in found.free)))


def _block_size(marks: Sequence[bool]) -> int | None:
    """The k for which every k rows have one mark, and not always in the same place."""
    rows = list(compress(range(len(marks)), marks))
    if len(rows) < _SURE_TASKS or len(marks) % len(rows):
        return None
    size = len(marks) // len(rows)
    regular = all(row // size == task for task, row in enumerate(rows))
    return size if regular and len({row % size for row in rows}) > 1 else None


def _find_key(found: Findings) -> Key | None:
    if key := _key_by_marks(found):
        return key
    usual = _usual_key(found)
    if usual and found.flagged("id") and not _repeats_labels(found, usual):
        return usual
    finest = _finest_key(found)
    # The usual column of ids stands against runs of rows that may be a coincidence.
    numbered = finest and all(map(is_identifier, finest)) and found.usual("chosen")
    sure = numbered or (found.drafting and len(found.sheet) >= 2 * _SURE_TASKS)
    for key in (finest, usual) if sure else (usual, finest):
        if key and not _repeats_labels(found, key):
            return key
    return None if _by_restart(found) else usual


def _usual_key(found: Findings) -> Key | None:
    task = found.usual("id")
    return tuple(filter(None, (found.usual("person"), task))) if task else None


def _key_by_marks(found: Findings) -> Key | None:
    """The fewest columns that set apart runs of rows with one chosen option each."""
    sheet, usual = found.sheet, _usual_key(found)
    for marks in _named_marks(found) or ():
        if usual and marks_one_each(marks, sheet.groups(usual), least=0):
            return usual
        faulty: dict[Key, int] = {}
        for key in _keys(found):
            if marks_one_each(marks, tasks := sheet.groups(key)):
                faulty[key] = _faults(marks, tasks, ties=True)
                # A time or an income may nearly tell the tasks apart, but for chance repeats.
                if not faulty[key] or all(map(is_identifier, key)):
                    return key
        if faulty:
            return min(faulty, key=faulty.__getitem__)
    return None


def _finest_key(found: Findings) -> Key | None:
    """With no marks to go by, tasks are the shortest runs of rows that any columns set apart."""
    finest, most = None, 0
    for key in _keys(found):
        runs = run_lengths(tasks := found.sheet.groups(key))
        if len(runs) > most and runs.count(1) <= FAULTS * len(runs) and is_contiguous(tasks):
            finest, most = key, len(runs)
    return finest


def _keys(found: Findings) -> Iterator[Key]:
    """Combinations of the columns that may number people or tasks, the likeliest first."""
    sheet, scores = found.sheet, {}
    for header in found.free:
        counts, runs = sheet.counts(header), run_lengths(sheet.texts(header))
        in_runs = runs.count(1) <= FAULTS * len(runs)
        named = is_identifier(header)
        shuffled = len(sheet) >= _MANY_ROWS and all(map(str.isdecimal, counts)) and len(counts) > 2
        full = counts.total() >= (1 - FAULTS) * len(sheet) and len(counts) < len(sheet)
        unnamed = len(counts) > 1 and (in_runs or shuffled) and not hints_at(header, "answer")
        if full and (named or unnamed):
            scores[header] = in_runs, named, hints_at(header, "task", "person"), len(counts)
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_KEY_CANDIDATES]
    counting = {
        header
        for header in best
        if is_identifier(header)
        or {*map(bare_number, sheet.counts(header))} == {*range(1, len(sheet.counts(header)) + 1)}
    }
    flagged = tuple(filter(None, map(found.flagged, ("person", "id"))))
    keys = [key for size in range(_KEY_COLUMNS + 1) for key in combinations(best, size)]
    keys.sort(key=lambda key: (not all(map(is_identifier, key)), not counting.issuperset(key)))
    return (flagged + key for key in keys if flagged + key)


def _repeats_labels(found: Findings, key: Key) -> bool:
    if not (labels := find_labels(found)):
        return False
    rows = list(compress(found.sheet.groups([*key, labels]), found.sheet.texts(labels)))
    return len(set(rows)) < 0.6 * len(rows)


def _by_restart(found: Findings) -> Groups | None:
    """The tasks, if the alternatives' labels start over with each."""
    if not (labels := find_labels(found)) or found.flagged("id"):
        return None
    tasks = tasks_by_restart(found.sheet.groups([]), found.sheet.texts(labels))
    runs = run_lengths(tasks)
    return tasks if len(runs) > 1 and runs.count(1) <= FAULTS * len(runs) else None
