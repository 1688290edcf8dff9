"""Tables with a row per person, in which each task has columns of its own."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from pragpref.core.survey import Column, Role
from pragpref.files.surveys.answers import bare_number, mark_of
from pragpref.files.surveys.roles.codes import find_codes
from pragpref.files.surveys.roles.findings import Findings, undecided_answer
from pragpref.files.surveys.roles.hints import hints_at
from pragpref.files.surveys.roles.option_columns import Sides, size_of, stem_reader
from pragpref.files.surveys.roles.wide import give_sides, names_options
from pragpref.files.tables.columns import find_wide, listed, words_of
from pragpref.files.tables.table import Row

# A header's task, and the header without it.
Split = Callable[[str], tuple[str, str] | None]
Tasks = dict[str, Sides]

_REPEAT = re.compile(r"(.+?)(?: #|\.|_)(\d+)")
_NUMBERED = re.compile(r"([^\W\d_]+[\W_]{0,2})?(\d+)")
_SLOT = re.compile(r"(\D+?)([-._])(\d+)\2(\d+)\2(\d+)")


def with_named_slots(rows: Sequence[Row]) -> Sequence[Row]:
    """Name the columns of a conjoint whose attributes come in another order for each person.

    There `F-1-3` says which attribute is the third of task 1, and `F-1-2-3` has its level for
    option 2. That level moves to a column such as `F-1-2-Price`.
    """
    headers = rows[0].values if rows else {}
    slots = {}
    for header in headers:
        if found := _SLOT.fullmatch(header):
            stem, gap, task, option, slot = found.groups()
            if (name := gap.join((stem, task, slot))) in headers:
                slots[header] = name, gap.join((stem, task, option, ""))
    if not slots:
        return rows
    moved = {*slots, *(name for name, _ in slots.values())}
    return [
        Row(
            number,
            {header: cell for header, cell in row.items() if header not in moved}
            | {f"{at}{row[name]}": row.get(h) for h, (name, at) in slots.items() if row.get(name)},
        )
        for number, row in rows
    ]


def read_several_tasks(found: Findings) -> bool:
    """Give the roles of a table with several tasks in a row. False if it is no such table."""
    sheet = found.sheet
    readings = [tasks for split in _splits(sheet.headers) if (tasks := _tasks(found, split))]
    readings.sort(key=lambda tasks: -sum(map(size_of, tasks.values())))
    for tasks in readings:
        labels = list(max(tasks.values(), key=len))
        taken = {h for sides in tasks.values() for side in sides.values() for h in side.values()}
        rest = [h for h in sheet.headers if h not in taken and h not in found.columns]
        stems = {stem for sides in tasks.values() for side in sides.values() for stem in side}
        if len(stems) == 1 and found.drafting:  # `att1_a` and `att2_a` are two features, as a rule.
            rest = [header for header in rest if hints_at(header, "answer")]
        if answers := _answers(found, rest, labels, len(tasks)):
            break
    else:
        return False
    for task, sides in tasks.items():
        give_sides(found, sides, task)
    _give_each(found, "answer", answers, tasks)
    worst = [h for h in found.free if hints_at(h, "worst") and names_options(sheet, h, labels)]
    _give_each(found, "worst", worst, tasks)
    _give_reasons(found, answers, tasks)
    unique = (h for h in found.free if len(sheet.counts(h)) == len(sheet))
    ids = sorted(unique, key=lambda header: not hints_at(header, "person"))
    found.give(
        "person",
        found.usual("person")
        or next((h for h in ids if hints_at(h, "person", "id", "task")), None),
    )
    find_codes(found, answers, labels)
    return True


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
    try:
        sides = find_wide(shared, stem_reader(found.feature_of))
    except ValueError:
        return {}
    tasks: Tasks = {}
    for label, side in sides.items():
        for stem, template in side.items():
            if sum(stem in other for other in sides.values()) > 1:
                for task, header in templates[template].items():
                    tasks.setdefault(task, {}).setdefault(label, {})[stem] = header
    return {task: tasks[task] for task in sorted(tasks, key=int)} if len(tasks) > 1 else {}


def _answers(found: Findings, rest: list[str], labels: list[str], count: int) -> list[str]:
    """The `count` columns, named alike, that each name an option."""
    sheet = found.sheet
    picks = [h for h in rest if not hints_at(h, "worst") and names_options(sheet, h, labels)]
    families: dict[tuple[str, bool], list[str]] = {}
    for header in picks:
        worded = any(bare_number(text) is None for text in sheet.counts(header))
        family = re.sub(r"[\d#_]+", "", words_of(header))
        families.setdefault((family, worded), []).append(header)
    enough = [each for each in families.values() if len(each) >= count]
    enough = [each for each in enough if not _mark_options(found, each)]
    # One answer for the whole row means that the numbers belong to features, as in `x1_a`.
    if usual := found.usual("chosen"):
        runs = (each[each.index(usual) :][:count] for each in enough if usual in each)
        return next((run for run in runs if len(run) == count), [])
    if not enough:
        return []
    exact = list(dict.fromkeys(tuple(each) for each in enough if len(each) == count))
    likely = [each for each in exact if hints_at(each[0], "answer")] or exact
    if len(likely) == 1:
        return list(likely[0])
    raise ValueError(f"each row has {count} tasks, and for the first {undecided_answer(picks)}")


def _mark_options(found: Findings, headers: list[str]) -> bool:
    """Whether columns such as `choice1` and `choice2` mark one option, and aren't a task each."""
    rows = set(zip(*map(found.sheet.texts, headers), strict=True))
    return all(
        sorted(map(str, map(mark_of, row))) == ["0"] * (len(row) - 1) + ["1"] for row in rows
    )


def _give_each(found: Findings, role: Role, headers: Sequence[str], tasks: Tasks) -> None:
    if len(headers) == len(tasks):
        found.columns |= {h: Column(role=role, task=t) for h, t in zip(headers, tasks, strict=True)}


def _give_reasons(found: Findings, answers: Sequence[str], tasks: Tasks) -> None:
    """A reason for each task, in order, or else each for the answer that it follows."""
    sheet, flagged = found.sheet, found.flagged("reason")
    free = [header for header in sheet.headers if header in found.free or header == flagged]
    reasons = [h for h in free if hints_at(h, "reason")] or list(filter(sheet.is_prose, free))
    if len(reasons) == len(tasks):
        _give_each(found, "reason", reasons, tasks)
        return
    for answer, task in zip(answers, tasks, strict=True):
        following = sheet.headers[sheet.headers.index(answer) + 1 :][:1]
        if following and following[0] in reasons and len(reasons) > 1:
            found.columns[following[0]] = Column(role="reason", task=task)
    if unplaced := [header for header in reasons if header not in found.columns]:
        found.notes.append(f"found no one task that these reasons are about: {listed(unplaced)}")
