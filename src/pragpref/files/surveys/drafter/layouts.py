"""The layouts that a table of choices may have.

To add one, write a function that returns its `Layout`, or None for any other table, and list it in
`LAYOUTS`. It only has to say which columns or rows make up each option. What a tool does to a table
that no role can describe is undone earlier, in `exports`.
"""

from collections.abc import Callable
from itertools import compress

from pragpref.files.surveys.answers import code_of, mark_of
from pragpref.files.surveys.drafter import (
    answer_columns,
    codes,
    feature_columns,
    people,
    text_columns,
)
from pragpref.files.surveys.drafter.assignment import Layout, Roles
from pragpref.files.surveys.drafter.hints import hints_at
from pragpref.files.surveys.drafter.long_tasks import find_tasks, is_surely_long
from pragpref.files.surveys.drafter.option_columns import (
    find_option_columns,
    layout_of,
    mixes_features,
    task_numbers,
    transposed,
)
from pragpref.files.surveys.drafter.option_search import stems_of
from pragpref.files.surveys.drafter.several_tasks import several_tasks
from pragpref.files.surveys.long_table import EVERYWHERE, LongTable
from pragpref.files.surveys.sheet import Sheet
from pragpref.files.tables.columns import is_name, label_of, words_of

_FEWEST_PAIRS = 30


def differences(roles: Roles) -> Layout | None:
    """A row per pair, with the first option's values minus the second's."""
    sheet, answer = roles.sheet, roles.likely_answer()
    if not (roles.drafting and answer and len(sheet) >= _FEWEST_PAIRS):
        return None
    if not (meanings := _first_or_second(list(sheet.counts(answer)))):
        return None
    numbers = task_numbers(roles)
    signed = [header for header, values in numbers.items() if min(values) < 0 < max(values)]
    if len(signed) < max(2, len(numbers) / 2) or is_surely_long(roles, tiny=True):
        return None
    options = find_option_columns(roles)
    if len(options) == 2 and set(stems_of(options).values()) == {2}:
        return None
    # Without people to go by, a column of one sign may as well be a fact.
    headers = numbers if roles.likely_person() else signed
    layout = layout_of(
        sheet, {"": {"a": {words_of(header): header for header in headers}, "b": {}}}
    )
    roles.assign("answer", layout.table.variable(answer))
    roles.answers |= meanings
    first = next(code for code, label in meanings.items() if label == "a")
    roles.notes.append(
        "each row is read as a pair, with option A's values minus option B's, "
        f"and the answer {first} as A (see `survey.answers`)"
    )
    return layout


def _first_or_second(answers: list[str]) -> dict[str, str]:
    """Each answer's option. As in a binary logit, 1 and 0 say whether the first was chosen."""
    if set(map(mark_of, answers)) == {0, 1}:
        return {code_of(text): "a" if mark_of(text) else "b" for text in answers}
    for first, second in ("1", "2"), ("a", "b"):
        if set(map(label_of, answers)) == {first, second}:
            return {code_of(text): "a" if label_of(text) == first else "b" for text in answers}
    return {}


def wide(roles: Roles) -> Layout | None:
    """A row per task, with columns for each option."""
    if not (options := find_option_columns(roles)):
        return None
    # A long table's dummies, such as `brand1` and `brand2`, pair up like a wide one's columns.
    if roles.drafting:
        lone = len(stems_of(options)) == 1
        asked = any(hints_at(header, "answer", "rank") for header in roles.free)
        if lone and not (
            asked or "rejected" in options or roles.usual("chosen") or roles.usual("reason")
        ):
            return None
        if is_surely_long(roles, tiny=lone or bool(roles.usual("option"))):
            return None
    elif roles.having("feature") and any(map(is_name, options)):
        return None
    readings = filter(None, (options, transposed(options)))
    return min((layout_of(roles.sheet, {"": each}) for each in readings), key=mixes_features)


def long(roles: Roles) -> Layout | None:
    """A row per option."""
    if not (roles.drafting or roles.having("feature")) or not (found := find_tasks(roles)):
        return None
    tasks, key = found
    return Layout(LongTable(roles.sheet, [EVERYWHERE], tasks), [], key)


LAYOUTS: tuple[Callable[[Roles], Layout | None], ...] = (several_tasks, differences, wide, long)


def assign_roles(roles: Roles) -> LongTable | None:
    """Give the roles that make up a table's choices. None if it has no known layout."""
    whole = roles.sheet
    roles.sheet = _without_rows_of_facts(whole, roles.likely_answer())
    layout = next(filter(None, (find(roles) for find in LAYOUTS)), None)
    if layout:
        table = layout.table
        if not table.is_long:  # A column with just a feature's name is about no one option.
            roles.columns = {h: c for h, c in roles.columns.items() if c.role != "feature"}
        gathered = {header for each in layout.variables for header in each.headers.values()}
        roles.give("ignored", *(gathered - roles.columns.keys()))
        plain = [*roles.free, *roles.having("feature")]
        variables = [*layout.variables, *map(table.variable, plain)]
        roles.open = sorted(variables, key=lambda each: whole.headers.index(each.header))
        people.find_people_and_tasks(roles, layout)
        answer_columns.find_answers(roles, table)
        text_columns.find_texts(roles, table)
        feature_columns.find_features(roles, table)
        codes.explain_answers(roles, table)
    roles.sheet = whole
    return layout and layout.table


def _without_rows_of_facts(sheet: Sheet, answer: str | None) -> Sheet:
    """REDCap and others give each person a row with no task, which would hide the structure."""
    answered = sheet.texts(answer) if answer else []
    if all(answered) or not any(answered):
        return sheet
    needed = [h for h in sheet.headers if h != answer and all(compress(sheet.texts(h), answered))]
    return sheet.where([row.count(None) < max(2, len(needed) / 2) for row in sheet.groups(needed)])
