"""Tables with a row per person, in which each task has columns of its own."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import groupby

from pragpref.core.errors import listed
from pragpref.core.survey import Role
from pragpref.files.surveys.answers import bare_number, code_of, mark_of
from pragpref.files.surveys.drafter.assignment import Layout, Roles, undecided_answer
from pragpref.files.surveys.drafter.hints import hints_at
from pragpref.files.surveys.drafter.option_columns import layout_of, mixes_features, transposed
from pragpref.files.surveys.drafter.option_search import OptionColumns, OptionSearch, stems_of
from pragpref.files.surveys.drafter.picks import are_ranks, labels_of, marks_one, names_options
from pragpref.files.surveys.drafter.text_columns import is_prose
from pragpref.files.surveys.long_table import LongTable, Variable
from pragpref.files.tables.columns import words_of

# A header's task, and the header without it.
Split = Callable[[str], tuple[str, str] | None]
Reading = tuple[Layout, Role, Variable]

_REPEAT = re.compile(r"(.+?)(?: #|\.|_)(\d+)")
_NUMBERED = re.compile(r"([^\W\d_]+[\W_]{0,2})?(\d+)")


def several_tasks(roles: Roles) -> Layout | None:
    """A row per person, with columns for each option of each task."""
    if not (reading := _best_reading(roles)):
        return None
    layout, role, answer = reading
    roles.assign(role, answer)
    variables = [each for each in layout.variables if each.header not in roles.columns]
    rest = [h for h in roles.sheet.headers if h not in {*_columns(layout), *roles.columns}]
    if reasons := _reasons(roles, answer, rest):
        roles.assign("reason", reasons)
    rest = [header for header in rest if header not in roles.columns]
    # People's ratings of the options follow from their answers, and so are no facts about them.
    for headers in _asked_of_each_option(layout.table, rest) if roles.drafting else ():
        roles.give("ignored", *headers)
        roles.notes.append(f"ignored, as asked of each option: {listed(headers)}")
    return Layout(layout.table, variables + _other_questions(roles, answer, rest))


def _best_reading(roles: Roles) -> Reading | None:
    """Of the splits that explain most columns, the one with an answer for each task."""
    splits = [tasks for split in _splits(roles.sheet.headers) if (tasks := _tasks(roles, split))]
    others = ({task: transposed(own) for task, own in tasks.items()} for tasks in splits)
    splits += [tasks for tasks in others if all(tasks.values())]
    layouts = sorted((layout_of(roles.sheet, t) for t in splits), key=lambda e: -len(_columns(e)))

    def misfit(reading: Reading) -> tuple[bool, int]:
        layout, _, answer = reading
        codes = {code_of(text) for text in answer.counts}
        spare = 0 if answer.has_options else abs(len(codes) - len(labels_of(layout.table)))
        return mixes_features(layout), spare

    for _, equals in groupby(layouts, key=lambda layout: len(_columns(layout))):
        readings: list[Reading] = []
        undecided = []
        for layout in equals:
            try:
                readings += filter(None, [_by_option(roles, layout) or _by_task(roles, layout)])
            except ValueError as error:
                undecided.append(error)
        if readings:
            best = min(readings, key=misfit)
            first = _columns(best[0], first=True)
            if any(
                misfit(r) == misfit(best) and _columns(r[0], first=True) != first for r in readings
            ):
                roles.notes.append(
                    "the headers' numbers for tasks, options and features may be the other way "
                    f"round; the first task's first option is read from {listed(sorted(first))}"
                )
            return best
        if undecided:
            raise undecided[0]
    return None


def _columns(layout: Layout, *, first: bool = False) -> set[str]:
    """The options' columns in all the tasks, or only those of the `first` option of all."""
    wanted = set(layout.table.places[: 1 if first else None])
    return {h for each in layout.variables for place, h in each.headers.items() if place in wanted}


def _task_names(table: LongTable) -> list[str]:
    return list(dict.fromkeys(task for task, _ in table.places))


def _per_task(table: LongTable, headers: Sequence[str]) -> Variable:
    places = [(task, "") for task in _task_names(table)]
    return Variable(table, headers[0], dict(zip(places, headers, strict=True)))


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
    # The `fee` of `monthly_fee_2_a` is no word for a task.
    counts = not number.start() or hints_at(number[1] or "", "task", "answer")
    start = number.start(0 if with_word and counts else 2)
    return str(int(number[2][:9])), f"{header[:start]} {header[number.end() :]}"


def _tasks(roles: Roles, split: Split) -> dict[str, OptionColumns]:
    """Each task's options, if the headers make the same wide table for two tasks or more."""
    templates: dict[str, dict[str, str]] = {}
    clashing = set()
    for header in roles.free:
        if part := split(header):
            task, template = part[0], words_of(part[1])
            if templates.setdefault(template, {}).setdefault(task, header) != header:
                clashing.add(template)
    shared = [name for name, tasks in templates.items() if len(tasks) > 1 and name not in clashing]
    counts = cache(lambda name: sum(map(roles.sheet.counts, templates[name].values()), Counter()))
    options = {}
    with suppress(ValueError):
        options = OptionSearch(shared, counts, roles.values, Counter()).best(guess_names=False)
    stems: dict[str, list[tuple[str, str, str]]] = {}
    for label, own in options.items():
        for stem, name in own.items():
            stems.setdefault(stem, []).extend((t, label, h) for t, h in templates[name].items())
    widths = Counter(task for own in stems.values() for task in {task for task, _, _ in own})
    tasks: dict[str, OptionColumns] = {}
    for stem, columns in stems.items():
        # A battery such as `Q4_1` has "tasks" that no other stem has.
        agreed = len(stems) < 3 or all(widths[task] > 1 for task, _, _ in columns)
        for task, label, header in columns if agreed and stems_of(options)[stem] > 1 else ():
            tasks.setdefault(task, {k: {} for k in options})[label][stem] = header
    tasks = {task: {k: own for k, own in tasks[task].items() if own} for task in tasks}
    return {task: tasks[task] for task in sorted(tasks, key=int)} if len(tasks) > 1 else {}


def _families(headers: Sequence[str]) -> list[list[str]]:
    """Columns that are named alike but for their numbers."""
    families: dict[str, list[str]] = {}
    for header in headers:
        bare = re.sub(r"[\d#_]+|random|fixed", "", words_of(header))
        for family in bare, re.sub(r"\d+", "#", header) + "#":
            families.setdefault(family, []).append(header)
    return list({tuple(each): each for each in families.values()}.values())


def _by_task(roles: Roles, layout: Layout) -> Reading | None:
    """A column for each task, all named alike, that names an option by its label or a value."""
    sheet, table, taken = roles.sheet, layout.table, _columns(layout)
    count, labels = len(_task_names(table)), labels_of(table)
    rest = [h for h in sheet.headers if h not in taken and h not in roles.columns]
    rest = [h for h in rest if not (hints_at(h, "worst", "paradata") and not hints_at(h, "answer"))]
    if len(layout.variables) == 1 and roles.drafting:  # `att1_a` and `att2_a` are two features.
        rest = [header for header in rest if hints_at(header, "answer")]
    values = {text for header in taken for text in sheet.counts(header)}
    picks = [
        header
        for header in rest
        if (counts := sheet.counts(header)) and not hints_at(header, "worst")
        if names_options(counts, labels) or (hints_at(header, "answer") and counts.keys() <= values)
    ]
    worded = [h for h in picks if any(bare_number(text) is None for text in sheet.counts(h))]
    families = _families(worded) + _families([header for header in picks if header not in worded])
    enough = [each for each in families if len(each) >= count and not _mark_options(roles, each)]
    same_question = [same for each in enough for same in _by_wording(roles, each)]
    # One answer for the whole row means that the numbers belong to features, as in `x1_a`.
    if usual := roles.usual("chosen"):
        runs = [each[each.index(usual) :] for each in same_question + enough if usual in each]
        likely = [run[:count] for run in runs if len(run) >= count]
    else:
        asked = [[h for h in each if not roles.says(h, "follow-up")] or each for each in enough]
        asked += same_question
        likely = list({tuple(each): each for each in asked if len(each) == count}.values())
        for wanted in (
            lambda header: not roles.says(header, "follow-up"),
            lambda header: hints_at(header, "answer"),
            worded.__contains__,
        ):
            likely = [each for each in likely if wanted(each[0])] or likely
        if enough and len(likely) != 1:
            raise ValueError(
                f"each row has {count} tasks, and for the first {undecided_answer(picks)}"
            )
    return (layout, "answer", _per_task(table, likely[0])) if likely else None


def _by_wording(roles: Roles, headers: Sequence[str]) -> list[list[str]]:
    """Columns that ask the same question, where the file has the questions."""
    same: dict[str, list[str]] = {}
    for header in filter(roles.sheet.wording.get, headers):
        same.setdefault(re.sub(r"\d+", "", roles.sheet.wording[header]), []).append(header)
    return list(same.values())


def _by_option(roles: Roles, layout: Layout) -> Reading | None:
    """Columns that are named alike, one for each task's each option, and rank or mark these."""
    table = layout.table
    for headers in () if roles.usual("chosen") else _asked_of_each_option(table, roles.free):
        if headers[0] in _columns(layout) and not hints_at(headers[0], "answer", "rank"):
            continue
        variable = Variable(table, headers[0], dict(zip(table.places, headers, strict=True)))
        variable = next((v for v in layout.variables if v.header == headers[0]), variable)
        if (ranked := are_ranks(variable)) or marks_one(variable):
            return layout, "rank" if ranked else "answer", variable
    return None


def _asked_of_each_option(table: LongTable, headers: Sequence[str]) -> list[list[str]]:
    """The sets of columns that are named alike, and as many as the options of all the tasks."""
    families: dict[str, list[str]] = {}
    for header in headers:
        families.setdefault(re.sub(r"\d+|_[a-z]$", "", words_of(header)), []).append(header)
    return [each for each in families.values() if len(each) == len(table.places)]


def _mark_options(roles: Roles, headers: list[str]) -> bool:
    """Whether columns such as `choice1` and `choice2` mark one option, and aren't a task each."""
    rows = set(roles.sheet.groups(headers))
    return all(
        sorted(map(str, map(mark_of, row))) == ["0"] * (len(row) - 1) + ["1"] for row in rows
    )


def _reasons(roles: Roles, answer: Variable, rest: Sequence[str]) -> Variable | None:
    """A reason for each task, in order, or else each for the answer that it follows."""
    sheet, table = roles.sheet, answer.table
    named = [header for header in rest if roles.says(header, "reason")]
    reasons = named if len(named) > 1 else [h for h in rest if is_prose(sheet.counts(h))]
    for headers in [reasons, *_families(reasons)]:
        if len(headers) == len(_task_names(table)):
            return _per_task(table, headers)
    following = dict(zip(sheet.headers, sheet.headers[1:], strict=False))
    places = {(task, ""): following.get(header) for (task, _), header in answer.headers.items()}
    found = {place: header for place, header in places.items() if header and header in reasons}
    return Variable(table, "reason", found) if len(found) > 1 else None


def _other_questions(roles: Roles, answer: Variable, rest: Sequence[str]) -> list[Variable]:
    """What else is asked in each task, such as the worst option, or whether they'd really buy."""
    count = len(_task_names(answer.table))
    asked = [[h for h in rest if roles.says(h, kind)] for kind in ("worst", "follow-up")]
    found = (next((f for f in [each, *_families(each)] if len(f) == count), None) for each in asked)
    return [_per_task(answer.table, headers) for headers in found if headers]
