"""Whether a table has several tasks a row, a task a row, or a row per option."""

from pragpref.core.survey import Column
from pragpref.files.surveys.answers import bare_number
from pragpref.files.surveys.roles.codes import explain_answers
from pragpref.files.surveys.roles.differences import read_differences
from pragpref.files.surveys.roles.findings import FeatureOf, Findings
from pragpref.files.surveys.roles.hints import hints_at
from pragpref.files.surveys.roles.long import read_long
from pragpref.files.surveys.roles.option_columns import Sides, find_sides
from pragpref.files.surveys.roles.several_tasks import read_several_tasks
from pragpref.files.surveys.roles.tasks import find_tasks, is_surely_long
from pragpref.files.surveys.roles.wide import read_wide
from pragpref.files.surveys.sheet import Groups, members
from pragpref.files.surveys.statements import are_statements
from pragpref.files.tables.columns import find_comparisons, is_name, label_of, words_of


def find_structure(found: Findings) -> Groups | None:
    """Give the roles that make up the choices, and return each row's task."""
    named = found.having("feature")
    tasks: Groups = range(len(found.sheet))
    if labels := read_several_tasks(found):
        found.give("ignored", *named)
    elif read_differences(found, sides := find_sides(found)):
        return tasks
    elif sides and _is_wide(found, sides, named):
        found.columns = {}
        stems = {stem: stem for side in sides.values() for stem in side}
        _give_comparisons(found, found.feature_of or stems.get)
        read_wide(found, sides)
        labels = list(sides)
    elif named or found.drafting:
        any_name = {words_of(header): words_of(header) for header in found.free}
        _give_comparisons(found, found.feature_of or any_name.get)
        if not (grouped := find_tasks(found)):
            return None
        read_long(found, *grouped)
        tasks = grouped[0]
        labels = _long_labels(found, tasks)
    else:
        return None
    if len(reasons := found.having("reason")) == 1 and not found.columns[reasons[0]].task:
        people = found.sheet.groups(found.having("person"))
        said = {
            t: (p, x) for t, p, x in zip(tasks, people, found.sheet.texts(reasons[0]), strict=True)
        }
        if are_statements(said.values()):
            found.give("statement", *reasons)
    if "rejected" not in labels:
        explain_answers(found, tasks, labels)
    return tasks


def _is_wide(found: Findings, sides: Sides, named: list[str]) -> bool:
    """A long table's dummies, such as `brand1` and `brand2`, pair up like a wide one's columns."""
    if not found.drafting:
        return not (named and any(map(is_name, sides)))
    lone = len({stem for side in sides.values() for stem in side}) == 1
    if is_surely_long(found, tiny=lone or bool(found.usual("option"))):
        return False
    asked = any(hints_at(header, "answer", "rank") for header in found.free)
    return not lone or asked or "rejected" in sides or any(map(found.usual, ("chosen", "reason")))


def _long_labels(found: Findings, tasks: Groups) -> list[str]:
    """What a number in an answer may stand for: a numbered alternative, or else a place."""
    labels = {label_of(t) for h in found.having("alternative") for t in found.sheet.counts(h)}
    if labels and all(bare_number(label) is not None for label in labels):
        return sorted(labels, key=int)
    return [str(place + 1) for place in range(max(map(len, members(tasks))))]


def _give_comparisons(found: Findings, feature_of: FeatureOf) -> None:
    for name, header in find_comparisons(found.free, feature_of).items():
        found.columns[header] = Column(role="comparison", name=name)
