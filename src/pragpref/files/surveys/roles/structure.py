"""Whether a table has several tasks a row, a task a row, or a row per option."""

from pragpref.core.survey import Column
from pragpref.files.surveys.answers import bare_number
from pragpref.files.surveys.roles.codes import find_codes
from pragpref.files.surveys.roles.findings import FeatureOf, Findings
from pragpref.files.surveys.roles.hints import hints_at
from pragpref.files.surveys.roles.long import find_key, key_by_marks, marks_in, read_long
from pragpref.files.surveys.roles.option_columns import Sides, find_sides
from pragpref.files.surveys.roles.several_tasks import read_several_tasks
from pragpref.files.surveys.roles.wide import read_wide
from pragpref.files.surveys.sheet import Groups, members
from pragpref.files.tables.columns import (
    find_comparisons,
    is_name,
    label_of,
    words_of,
)

_SURE_TASKS = 12


def find_structure(found: Findings) -> Groups | None:
    """Give the roles that make up the choices, and return each row's task."""
    sheet, named = found.sheet, found.having("feature")
    rows = range(len(sheet))
    if read_several_tasks(found):
        found.give("ignored", *named)
        return rows
    sides = find_sides(found)
    if sides and _is_wide(found, sides, named):
        found.columns = {}
        stems = {stem: stem for side in sides.values() for stem in side}
        _give_comparisons(found, found.feature_of or stems.get)
        read_wide(found, sides)
        return rows
    if not (named or found.drafting):
        return None
    _give_comparisons(found, found.feature_of or {words_of(h): words_of(h) for h in found.free}.get)
    tasks = read_long(found, find_key(found))
    if tasks is not None and (answers := found.having("answer")):
        labels = [label_of(t) for h in found.having("alternative") for t in sheet.counts(h)]
        widest = max(map(len, members(tasks)))
        places = [str(place) for place in range(1, widest + 1)]
        numbered = labels and all(bare_number(label) is not None for label in labels)
        if not marks_in(sheet, answers[0]):
            find_codes(found, answers, sorted(set(labels), key=int) if numbered else places)
    return tasks


def _is_wide(found: Findings, sides: Sides, named: list[str]) -> bool:
    """A long table's dummies, such as `brand1` and `brand2`, pair up like a wide one's columns."""
    if not found.drafting:
        return not (named and any(map(is_name, sides)))
    lone = len({stem for side in sides.values() for stem in side}) == 1
    if key := key_by_marks(found):
        tasks = len(set(found.sheet.groups(key)))
        return not (lone or tasks >= _SURE_TASKS or found.usual("option"))
    asked = any(hints_at(header, "answer", "rank") for header in found.free)
    return not lone or asked or "rejected" in sides or any(map(found.usual, ("chosen", "reason")))


def _give_comparisons(found: Findings, feature_of: FeatureOf) -> None:
    for name, header in find_comparisons(found.free, feature_of).items():
        found.columns[header] = Column(role="comparison", name=name)
