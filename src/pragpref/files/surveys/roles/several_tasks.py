"""Tables with a row per person, in which each task has columns of its own."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from pragpref.core.survey import Column, Role
from pragpref.files.surveys.answers import bare_number, code_of, mark_of
from pragpref.files.surveys.roles.codes import names_options
from pragpref.files.surveys.roles.findings import Findings, undecided_answer
from pragpref.files.surveys.roles.hints import hints_at
from pragpref.files.surveys.roles.option_columns import Sides, sides_named, stem_reader
from pragpref.files.surveys.roles.wide import give_sides, role_by_cells
from pragpref.files.tables.columns import find_wide, listed, words_of

# A header's task, and the header without it.
Split = Callable[[str], tuple[str, str] | None]
Tasks = dict[str, Sides]

_REPEAT = re.compile(r"(.+?)(?: #|\.|_)(\d+)")
_NUMBERED = re.compile(r"([^\W\d_]+[\W_]{0,2})?(\d+)")


class _Reading(NamedTuple):
    tasks: Tasks
    labels: list[str]
    answers: dict[str, Column]


def read_several_tasks(found: Findings) -> list[str]:
    """Give the roles of a table with several tasks in a row, and return its options' labels."""
    sheet = found.sheet
    if not (reading := _best_reading(found)):
        return []
    tasks, labels, answers = reading
    for task, sides in tasks.items():
        give_sides(found, sides, task)
    found.columns |= answers
    worst = [h for h in found.free if hints_at(h, "worst") and _is_pick(found, h, tasks)]
    _give_each(found, "worst", worst, tasks)
    _give_reasons(found, answers, tasks)
    unique = (h for h in found.free if len(sheet.counts(h)) == len(sheet))
    ids = sorted(unique, key=lambda header: not hints_at(header, "person"))
    found.give(
        "person",
        found.usual("person")
        or next((h for h in ids if hints_at(h, "person", "id", "task")), None),
    )
    return labels


def _best_reading(found: Findings) -> _Reading | None:
    """Of the splits that explain most columns, the one with an answer for each task."""
    splits = [tasks for split in _splits(found.sheet.headers) if (tasks := _tasks(found, split))]
    splits.sort(key=lambda tasks: -len(_columns(tasks)))

    def misfit(reading: _Reading) -> int:
        named = (header for header, column in reading.answers.items() if not column.option)
        codes = {code_of(text) for header in named for text in found.sheet.counts(header)}
        return abs(len(codes) - len(reading.labels)) if codes else 0

    for _, equals in groupby(splits, key=lambda tasks: len(_columns(tasks))):
        readings, undecided = [], []
        for tasks in equals:
            try:
                if answers := _answers_by_option(found, tasks) or _answers_by_task(found, tasks):
                    readings.append(_Reading(tasks, _labels(tasks), answers))
            except ValueError as error:
                undecided.append(error)
        if readings:
            best = min(readings, key=misfit)
            first = _columns(best.tasks, 1)
            if any(misfit(r) == misfit(best) and _columns(r.tasks, 1) != first for r in readings):
                found.notes.append(
                    "the headers' numbers for tasks and for options may be the other way round; "
                    f"the first task is read from {listed(sorted(first))}"
                )
            return best
        if undecided:
            raise undecided[0]
    return None


def _labels(tasks: Tasks) -> list[str]:
    return max([list(each) for each in tasks.values()], key=len)


def _columns(tasks: Tasks, count: int | None = None) -> set[str]:
    """The columns of all the tasks, or of the first `count`."""
    first = list(tasks.values())[:count]
    return {header for sides in first for side in sides.values() for header in side.values()}


def _splits(headers: Sequence[str]) -> Iterator[Split]:
    repeats = {h: m[1] for h in headers if (m := _REPEAT.fullmatch(h)) and m[1] in headers}
    copies: dict[str, list[str]] = {first: [first] for first in repeats.values()}
    for header, first in repeats.items():
        copies[first].append(header)
    yield {h: (str(n), each[0]) for each in copies.values() for n, h in enumerate(each, 1)}.get
    for at in 0, -2, -1:
        for with_word in True, False:
            yield partial(_without_number, at=at, with_word=with_word)


def _without_number(header: str, at: int, with_word: bool) -> tuple[str, str] | None:
    """Take `task2` out of `task2_price_a`, or just the 2 out of `price_2_a`."""
    header = header.removesuffix("_CBCONJOINT")
    numbers = list(_NUMBERED.finditer(header))
    if len(numbers) < max(-at, 1):
        return None
    number = numbers[at]
    start = number.start(0 if with_word else 2)
    return str(int(number[2][:9])), f"{header[:start]} {header[number.end() :]}"


def _tasks(found: Findings, split: Split) -> Tasks:
    """Each task's options, if the headers make the same wide table for two tasks or more."""
    templates: dict[str, dict[str, str]] = {}
    clashing = set()
    for header in found.free:
        if part := split(header):
            task, template = part[0], words_of(part[1])
            if templates.setdefault(template, {}).setdefault(task, header) != header:
                clashing.add(template)
    shared = [name for name, tasks in templates.items() if len(tasks) > 1 and name not in clashing]
    stem_of = stem_reader(found.feature_of)
    try:
        sides = find_wide(shared, stem_of)
    except ValueError:
        sides = {}
    for template in () if sides else shared:
        texts = {t for header in templates[template].values() for t in found.sheet.counts(header)}
        others = [name for name in shared if name != template]
        sides = sides or sides_named(texts, others, stem_of)
    tasks: Tasks = {}
    for label, side in sides.items():
        for stem, template in side.items():
            if sum(stem in other for other in sides.values()) > 1:
                for task, header in templates[template].items():
                    tasks.setdefault(task, {}).setdefault(label, {})[stem] = header
    return {task: tasks[task] for task in sorted(tasks, key=int)} if len(tasks) > 1 else {}


def _is_pick(found: Findings, header: str, tasks: Tasks) -> bool:
    """Whether a column names options by their labels or, if named like an answer, by a value."""
    sheet = found.sheet
    if names_options(sheet, header, _labels(tasks)):
        return True
    values = sheet.counts(header).keys() if hints_at(header, "answer", "worst") else None
    return bool(values and values <= {t for h in _columns(tasks) for t in sheet.counts(h)})


def _answers_by_task(found: Findings, tasks: Tasks) -> dict[str, Column]:
    pairs = zip(_answer_columns(found, tasks), tasks, strict=False)
    return {header: Column(role="answer", task=task) for header, task in pairs}


def _answer_columns(found: Findings, tasks: Tasks) -> list[str]:
    """A column for each task, all named alike, that names an option."""
    sheet, count, taken = found.sheet, len(tasks), _columns(tasks) | found.columns.keys()
    rest = [h for h in sheet.headers if h not in taken and not hints_at(h, "worst")]
    stems = {stem for sides in tasks.values() for side in sides.values() for stem in side}
    if len(stems) == 1 and found.drafting:  # `att1_a` and `att2_a` are two features, as a rule.
        rest = [header for header in rest if hints_at(header, "answer")]
    picks = [header for header in rest if _is_pick(found, header, tasks)]
    worded = {h for h in picks if any(bare_number(text) is None for text in sheet.counts(h))}
    families: dict[tuple[str, bool], list[str]] = {}
    for header in picks:
        for family in {re.sub(r"[\d#_]+", "", words_of(header)), re.sub(r"\d+", "#", header) + "#"}:
            families.setdefault((family, header in worded), []).append(header)
    enough = [each for each in families.values() if len(each) >= count]
    enough = [each for each in enough if not _mark_options(found, each)]
    # One answer for the whole row means that the numbers belong to features, as in `x1_a`.
    if usual := found.usual("chosen"):
        runs = (each[each.index(usual) :][:count] for each in enough if usual in each)
        return next((run for run in runs if len(run) == count), [])
    if not enough:
        return []
    exact = list(dict.fromkeys(tuple(each) for each in enough if len(each) == count))
    likely = [each for each in exact if hints_at(each[0], "answer")]
    likely = likely or [each for each in exact if each[0] in worded] or exact
    if len(likely) == 1:
        return list(likely[0])
    raise ValueError(f"each row has {count} tasks, and for the first {undecided_answer(picks)}")


def _answers_by_option(found: Findings, tasks: Tasks) -> dict[str, Column]:
    """Columns that are named alike, one for each task's each option, and rank or mark these."""
    labels, families = _labels(tasks), dict[str, list[str]]()
    for header in () if found.usual("chosen") else found.free:
        families.setdefault(re.sub(r"\d+|_[a-z]$", "", words_of(header)), []).append(header)
    for headers in families.values():
        if len(headers) != len(tasks) * len(labels):
            continue
        if headers[0] in _columns(tasks) and not hints_at(headers[0], "answer", "rank"):
            continue
        runs = [headers[at : at + len(labels)] for at in range(0, len(headers), len(labels))]
        roles = {role_by_cells(found.sheet, run) for run in runs}
        if len(roles) == 1 and (role := roles.pop()):
            return {
                header: Column(role=role, option=label, task=task)
                for task, run in zip(tasks, runs, strict=True)
                for label, header in zip(labels, run, strict=True)
            }
    return {}


def _mark_options(found: Findings, headers: list[str]) -> bool:
    """Whether columns such as `choice1` and `choice2` mark one option, and aren't a task each."""
    rows = set(zip(*map(found.sheet.texts, headers), strict=True))
    return all(
        sorted(map(str, map(mark_of, row))) == ["0"] * (len(row) - 1) + ["1"] for row in rows
    )


def _give_each(found: Findings, role: Role, headers: Sequence[str], tasks: Tasks) -> None:
    if len(headers) == len(tasks):
        found.columns |= {h: Column(role=role, task=t) for h, t in zip(headers, tasks, strict=True)}


def _give_reasons(found: Findings, answers: dict[str, Column], tasks: Tasks) -> None:
    """A reason for each task, in order, or else each for the answer that it follows."""
    sheet, flagged = found.sheet, found.flagged("reason")
    free = [header for header in sheet.headers if header in found.free or header == flagged]
    reasons = [h for h in free if hints_at(h, "reason")] or list(filter(sheet.is_prose, free))
    if len(reasons) == len(tasks):
        _give_each(found, "reason", reasons, tasks)
        return
    for answer, column in answers.items():
        following = sheet.headers[sheet.headers.index(answer) + 1 :][:1]
        if following and following[0] in reasons and len(reasons) > 1:
            found.columns[following[0]] = Column(role="reason", task=column.task)
    if unplaced := [header for header in reasons if header not in found.columns]:
        found.notes.append(f"found no one task that these reasons are about: {listed(unplaced)}")
