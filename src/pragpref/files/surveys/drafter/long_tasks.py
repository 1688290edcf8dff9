"""Which rows of a long table make up each task."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, compress

from pragpref.files.surveys.answers import bare_number, is_tie, mark_of
from pragpref.files.surveys.drafter.assignment import FAULTS, Roles
from pragpref.files.surveys.drafter.hints import hints_at, is_identifier
from pragpref.files.surveys.long_table import tasks_by_restart
from pragpref.files.surveys.sheet import Groups, Texts, grouped, mapped, places_within, run_lengths

# Columns whose values, taken together, tell the tasks apart.
Key = tuple[str, ...]
Marks = Sequence[bool]

_KEY_CANDIDATES, _KEY_COLUMNS = 8, 3
_MANY_ROWS = 100
# One mark in each of this many tasks is no coincidence.
_SURE_TASKS = 12


def find_tasks(roles: Roles) -> tuple[Groups, Key] | None:
    """Each row's task, and the columns that say so. None if the rows don't form tasks."""
    key = _key_by_marks(roles) or _key_by_runs(roles)
    if not key and (restarts := _by_restart(roles)):
        return restarts, ()
    tasks = roles.sheet.groups(key or ())
    for marks in [] if roles.flagged("id") else _likely_marks(roles):
        if (size := _block_size(marks)) and (not key or _faults(marks, tasks, ties=False)):
            roles.rows_per_task = size
            return [row // size for row in range(len(marks))], ()
    return (tasks, key) if key else None


def is_surely_long(roles: Roles, *, tiny: bool) -> bool:
    """Whether a column marks one row a task, in many tasks or, if `tiny` will do, in a few."""
    columns = _likely_marks(roles)
    marked = _key_by_marks(roles)
    if any(map(_block_size, columns)) or (tiny and marked):
        return True
    if not (key := columns and (marked or _finest_key(roles))):
        return False
    tasks = roles.sheet.groups(key)
    return len(set(tasks)) >= _SURE_TASKS and any(
        marks_one_each(marks, tasks, least=0.5, ties=False) and differ_in_place(marks, tasks)
        for marks in columns
    )


def marks_in(counts: Counter[str], texts: Texts) -> Marks | None:
    """Which of a column's cells are marks, or None if it holds anything else."""
    marks = {text: 1 if is_tie(text) else mark_of(text) for text in counts}
    strays = sum(counts[text] for text, mark in marks.items() if mark is None)
    if strays > FAULTS * counts.total() / 5 or 1 not in marks.values():
        return None
    return mapped(texts, lambda text: marks[text] == 1, False)


def marks_one_each(marks: Marks, tasks: Groups, least: float, *, ties: bool = True) -> bool:
    """Whether tasks have several rows, and at `least` this share of them one mark, and none two."""
    count, single = len(set(tasks)), list(Counter(compress(tasks, marks)).values()).count(1)
    return single >= least * count and _faults(marks, tasks, ties=ties) <= FAULTS * count


def differ_in_place(marks: Marks, tasks: Groups) -> bool:
    """Whether the marked rows stand in different places of their tasks.

    Answers do, whereas a dummy variable for one alternative always marks the same place.
    """
    return len(set(compress(places_within(tasks), marks))) > 1


def find_labels(roles: Roles) -> str | None:
    """The column that is named like one of alternatives."""
    hinted = [h for h in roles.free if hints_at(h, "alternative") and not hints_at(h, "answer")]
    sizes = {header: size for header in hinted if (size := len(roles.sheet.counts(header)))}
    return roles.usual("option") or min(sizes, key=sizes.__getitem__, default=None)


def _faults(marks: Marks, tasks: Groups, *, ties: bool) -> int:
    """The tasks with one row or with several marks. With `ties`, a mark on every row is fine."""
    patterns = Counter(grouped(marks, tasks)).items()
    return sum(n for own, n in patterns if len(own) == 1 or 1 < sum(own) <= len(own) - ties)


def _likely_marks(roles: Roles, *, named: bool = False) -> list[Marks]:
    """The rows that may hold an answer, by each column named like one or, lacking any, by all."""
    sheet = roles.sheet
    hinted = [roles.usual("chosen"), *(h for h in roles.free if hints_at(h, "answer"))]
    headers = list(filter(None, dict.fromkeys(hinted)))
    found = []
    for header in headers or ([] if named else roles.free):
        counts, texts = sheet.counts(header), sheet.texts(header)
        marks = marks_in(counts, texts)
        # The pick's number may stand in one of a task's rows, with blanks or zeros in the rest.
        if marks is None and headers and all(map(str.isdecimal, counts)):
            marks = [text not in (None, "0") for text in texts]
            marks = marks if 0 < sum(marks) <= len(marks) / 2 else None
        found += [] if marks is None else [marks]
    return found


def _block_size(marks: Marks) -> int | None:
    """The k for which every k rows have one mark, and not always in the same place."""
    rows = list(compress(range(len(marks)), marks))
    if len(rows) < _SURE_TASKS or len(marks) % len(rows):
        return None
    size = len(marks) // len(rows)
    blocks, places = zip(*(divmod(row, size) for row in rows), strict=True)
    return size if len(set(blocks)) == len(rows) and len(set(places)) > 1 else None


def _usual_key(roles: Roles) -> Key | None:
    task = roles.usual("id")
    return tuple(filter(None, (roles.usual("person"), task))) if task else None


def _key_by_marks(roles: Roles) -> Key | None:
    """The fewest columns that set apart runs of rows with one chosen option each."""
    sheet, usual = roles.sheet, _usual_key(roles)
    for marks in _likely_marks(roles, named=True):
        if usual and marks_one_each(marks, sheet.groups(usual), least=0):
            return usual
        faulty: dict[Key, int] = {}
        for key in _keys(roles):
            if marks_one_each(marks, tasks := sheet.groups(key), least=0.3):
                faulty[key] = _faults(marks, tasks, ties=True)
                # A time or an income may nearly tell the tasks apart, but for chance repeats.
                if not faulty[key] or all(map(is_identifier, key)):
                    return key
        if faulty:
            return min(faulty, key=faulty.__getitem__)
    return None


def _key_by_runs(roles: Roles) -> Key | None:
    usual = _usual_key(roles)
    finest = (
        None
        if usual and roles.flagged("id") and not _repeats_labels(roles, usual)
        else _finest_key(roles)
    )
    # The usual column of ids stands against runs of rows that may be a coincidence.
    numbered = finest and all(map(is_identifier, finest)) and roles.usual("chosen")
    sure = numbered or (roles.drafting and len(roles.sheet) >= 2 * _SURE_TASKS)
    for key in (finest, usual) if sure else (usual, finest):
        if key and not _repeats_labels(roles, key):
            return key
    return usual if _by_restart(roles) is None else None


def _finest_key(roles: Roles) -> Key | None:
    """With no marks to go by, tasks are the shortest runs of rows that any columns set apart."""
    finest, most = None, 0
    for key in _keys(roles):
        runs = run_lengths(tasks := roles.sheet.groups(key))
        if most < len(runs) == len(set(tasks)) and runs.count(1) <= FAULTS * len(runs):
            finest, most = key, len(runs)
    return finest


def _keys(roles: Roles) -> Iterator[Key]:
    """Combinations of the columns that may number people or tasks, the likeliest first."""
    sheet, scores, counting = roles.sheet, {}, set()
    for header in roles.free:
        counts, runs = sheet.counts(header), run_lengths(sheet.texts(header))
        in_runs, named = runs.count(1) <= FAULTS * len(runs), is_identifier(header)
        shuffled = len(sheet) >= _MANY_ROWS and all(map(str.isdecimal, counts)) and len(counts) > 2
        full = counts.total() >= (1 - FAULTS) * len(sheet) and len(counts) < len(sheet)
        unnamed = len(counts) > 1 and (in_runs or shuffled) and not hints_at(header, "answer")
        if full and (named or unnamed):
            scores[header] = in_runs, named, hints_at(header, "task", "person"), len(counts)
            if named or {*map(bare_number, counts)} == {*range(1, len(counts) + 1)}:
                counting.add(header)
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_KEY_CANDIDATES]
    flagged = tuple(filter(None, map(roles.flagged, ("person", "id"))))
    keys = [key for size in range(_KEY_COLUMNS + 1) for key in combinations(best, size)]
    keys.sort(key=lambda key: (not all(map(is_identifier, key)), not counting.issuperset(key)))
    return (flagged + key for key in keys if flagged + key)


def _repeats_labels(roles: Roles, key: Key) -> bool:
    if not (labels := find_labels(roles)):
        return False
    rows = [row for row in roles.sheet.groups([*key, labels]) if row[-1]]
    return len(set(rows)) < 0.6 * len(rows)


def _by_restart(roles: Roles) -> Groups | None:
    """The tasks, if the alternatives' labels start over with each."""
    if not (labels := find_labels(roles)) or roles.flagged("id"):
        return None
    tasks = tasks_by_restart(roles.sheet.groups([]), roles.sheet.texts(labels))
    runs = run_lengths(tasks)
    return tasks if len(runs) > 1 and runs.count(1) <= FAULTS * len(runs) else None
