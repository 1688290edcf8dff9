"""Which columns of a wide table describe which option."""

import re
from collections import Counter

from pragpref.files.surveys.answers import bare_number
from pragpref.files.surveys.drafter.assignment import Layout, Roles
from pragpref.files.surveys.drafter.hints import hints_at, is_identifier
from pragpref.files.surveys.drafter.long_tasks import find_labels
from pragpref.files.surveys.drafter.option_search import (
    ALIKE,
    MANY_ANSWERS,
    OptionColumns,
    OptionSearch,
    stems_of,
)
from pragpref.files.surveys.long_table import LongTable, Place, Variable
from pragpref.files.surveys.sheet import Sheet, run_lengths, share_varying
from pragpref.files.tables.columns import words_of
from pragpref.files.tables.numbers import numbers_in


def layout_of(sheet: Sheet, tasks: dict[str, OptionColumns]) -> Layout:
    """The layout in which each of a row's tasks has these options' columns."""
    table = LongTable(
        sheet, [(task, label) for task, options in tasks.items() for label in options]
    )
    headers: dict[str, dict[Place, str]] = {}
    for task, label in table.places:
        for stem, header in tasks[task][label].items():
            headers.setdefault(stem, {})[task, label] = header
    # `choice_car` answers for the whole task.
    stems = [stem for stem in headers if len(headers[stem]) > 1 or not hints_at(stem, "answer")]
    return Layout(table, [Variable(table, stem, headers[stem]) for stem in stems])


def transposed(options: OptionColumns) -> OptionColumns:
    """The other reading of names such as `C.1.2`, where either number may be the option's."""
    other: OptionColumns = {}
    for label, own in options.items():
        for stem, header in own.items():
            found = re.fullmatch(r"(\D*)(\d+)", stem)
            if not (found and label.isdecimal()):
                return {}
            other.setdefault(found[2], {})[found[1] + label] = header
    return other if len(other) > 1 and len(stems_of(other)) == len(options) else {}


def mixes_features(layout: Layout) -> bool:
    """Whether most variables have no value that all options, or all tasks, have in common."""

    def is_mixed(variable: Variable, axis: int) -> bool:
        values: dict[str, set[str]] = {}
        for place, header in variable.headers.items():
            values.setdefault(place[axis], set()).update(layout.table.sheet.counts(header))
        return not set.intersection(*values.values())

    mixed = [is_mixed(each, 0) or is_mixed(each, 1) for each in layout.variables]
    return 2 * sum(mixed) > len(mixed)


def find_option_columns(roles: Roles) -> OptionColumns:
    """The options in a table's headers. Empty if the table isn't wide."""
    sheet, answer = roles.sheet, roles.likely_answer()
    person = roles.likely_person() if roles.drafting else None
    answers = sheet.counts(answer) if answer else Counter()

    def is_fact(header: str) -> bool:
        varied = len(sheet.counts(header)) > 1
        return bool(
            person and varied and not share_varying(sheet.texts(header), sheet.texts(person))
        )

    # A battery of questions such as `trust_1` to `trust_5` has one answer for each person.
    alike: dict[str, list[str]] = {}
    for header in roles.free:
        alike.setdefault(re.sub(r"\d+", "#", header), []).append(header)
    batteries = {
        h for own in alike.values() if len(own) > 1 and all(map(is_fact, own)) for h in own
    }
    headers = [header for header in roles.free if header not in batteries]
    search = OptionSearch(headers, sheet.counts, roles.values, answers)
    stems = stems_of(options := search.best())
    # `car_seats` may be the car's alone, but `car_owner` is about the person.
    for label, own in options.items():
        options[label] = {s: h for s, h in own.items() if stems[s] > 1 or not is_fact(h)}
    each = _a_column_each(roles, answers, len(options)) if roles.drafting else {}
    if not each or search.size_variance(each) >= ALIKE:
        return options
    roles.notes.append(
        "each column of numbers is read as one option's `value`; rename that feature to what it "
        "is, such as price"
    )
    return each


def task_numbers(roles: Roles) -> dict[str, list[float]]:
    """The values of each column of numbers that may describe an option, and not a person."""
    sheet, person, answer = roles.sheet, roles.likely_person(), roles.likely_answer()
    numbers = {}
    for header in roles.free:
        if header == answer or is_identifier(header) or hints_at(header, "bookkeeping", "paradata"):
            continue
        values = numbers_in(sheet.counts(header))
        varies = not person or share_varying(sheet.texts(header), sheet.texts(person))
        if varies and len(values) == len(sheet.counts(header)) > 1:
            numbers[header] = list(values.values())
    return numbers


def _a_column_each(roles: Roles, answers: Counter[str], found: int) -> OptionColumns:
    """An option for each column of numbers, as with shelf prices, if the answers count them.

    They must count well past the options that were `found` in the headers.
    """
    codes = sorted(code for code in map(bare_number, answers) if code is not None)
    counts = codes in (list(range(len(answers))), list(range(1, len(answers) + 1)))
    if not counts or len(codes) < max(3, found + 2) or answers.total() < MANY_ANSWERS:
        return {}
    headers = list(task_numbers(roles))
    # In a long table, the answer is the same for all of a task's rows, or ranks them.
    runs = run_lengths(roles.sheet.texts(roles.likely_answer() or ""))
    long = 1 not in runs or len(set(answers.values())) == 1 or find_labels(roles)
    return (
        {} if long or len(headers) != len(codes) else {words_of(h): {"value": h} for h in headers}
    )
