"""Tables with a row per pair, whose columns hold the first option's values minus the second's."""

from pragpref.core.survey import Column
from pragpref.files.surveys.answers import code_of, mark_of
from pragpref.files.surveys.roles.findings import Findings
from pragpref.files.surveys.roles.option_columns import Sides, task_numbers
from pragpref.files.surveys.roles.tasks import is_surely_long
from pragpref.files.surveys.roles.wide import read_wide
from pragpref.files.tables.columns import label_of, words_of

_FEWEST_PAIRS = 30


def read_differences(found: Findings, sides: Sides) -> bool:
    """Give the roles, if the table is one. `sides` is what its headers suggest instead."""
    sheet, answer = found.sheet, found.likely_answer()
    if not (found.drafting and answer and len(sheet) >= _FEWEST_PAIRS):
        return False
    codes = _codes(list(sheet.counts(answer)))
    paired = len(sides) == 2 and len({frozenset(side) for side in sides.values()}) == 1
    if not codes or paired:
        return False
    numbers = task_numbers(found)
    signed = [header for header, values in numbers.items() if min(values) < 0 < max(values)]
    if len(signed) < max(2, len(numbers) / 2) or is_surely_long(found, tiny=True):
        return False
    # Without people to go by, a column of one sign may as well be a fact.
    for header in numbers if found.likely_person() else signed:
        found.columns[header] = Column(role="feature", name=words_of(header), option="a")
    found.give("answer", answer)
    found.answers |= codes
    read_wide(found, {"a": {}, "b": {}})
    first = next(code for code, label in codes.items() if label == "a")
    found.notes.append(
        "each row is read as a pair, with option A's values minus option B's, "
        f"and the answer {first} as A (see `survey.answers`)"
    )
    return True


def _codes(answers: list[str]) -> dict[str, str]:
    """Each answer's option. As in a binary logit, 1 and 0 say whether the first was chosen."""
    if set(map(mark_of, answers)) == {0, 1}:
        return {code_of(text): "a" if mark_of(text) else "b" for text in answers}
    for first, second in ("1", "2"), ("a", "b"):
        if set(map(label_of, answers)) == {first, second}:
            return {code_of(text): "a" if label_of(text) == first else "b" for text in answers}
    return {}
