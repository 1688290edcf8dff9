"""Each column's role: as the schema gives it, or else as the table's structure shows it."""

from collections import Counter
from contextlib import suppress
from statistics import fmean

from pragpref.core.errors import shown
from pragpref.core.schema import Schema
from pragpref.core.survey import Column, Survey
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.answers import bare_number
from pragpref.files.surveys.codes import RARE, find_codes
from pragpref.files.surveys.findings import FIELD_ROLES, FeatureOf, Findings
from pragpref.files.surveys.long import find_key, key_by_marks, marks_in, read_long
from pragpref.files.surveys.names import hints_at, is_identifier
from pragpref.files.surveys.option_columns import Sides, find_sides
from pragpref.files.surveys.several_tasks import read_several_tasks
from pragpref.files.surveys.sheet import Groups, Sheet, members
from pragpref.files.surveys.wide import read_wide
from pragpref.files.tables.columns import (
    find_column,
    find_comparisons,
    is_name,
    label_of,
    listed,
    unit_of,
    words_of,
)
from pragpref.files.tables.numbers import as_quantity

# Fields of our own records, which are read by their names in any table.
RECORD_FIELDS = ("feature_choices", "mask", "mentions", "source", "status", "facts")
_SURE_TASKS = 12


def roles_under(
    schema: Schema, sheet: Sheet, reading: ReadOptions, feature_of: FeatureOf
) -> Findings:
    """The reading of a table whose features are known."""
    found = Findings(sheet, reading, feature_of)
    survey = schema.survey or Survey()
    if not _follow(found, survey):
        found = Findings(sheet, reading, feature_of)
        found.give("feature", *filter(feature_of, found.free))
        _find_structure(found)
        found.answers |= {} if survey.columns else survey.answers
    weights = (
        find_column(name, found.free) for name in ["survey_weight", *survey.having("weight")]
    )
    if not found.having("weight"):
        found.give("weight", next(filter(None, weights), None))
    for fact in schema.facts:
        given = {found.columns[h].name or words_of(h) for h in found.having("fact")}
        if fact.name not in given and (header := find_column(fact.name, found.free)):
            found.columns[header] = Column(role="fact", name=fact.name)
    found.unmarked = survey.unmarked
    return found


def draft_roles(sheet: Sheet, reading: ReadOptions) -> Findings | None:
    """The reading of a table of choices with a role for every column. None for any other table."""
    found = Findings(sheet, reading, None)
    tasks = _find_structure(found)
    if tasks is None:
        return None
    long = not any(column.option for column in found.columns.values())
    sizes = Counter(tasks)
    parsed = not {"mask", "mentions"}.isdisjoint(sheet.headers)
    ours = set(RECORD_FIELDS) if parsed else set(RECORD_FIELDS) - {"status"}
    for header in (header for header in found.free if header not in ours):
        texts = sheet.texts(header)
        if (
            not found.having("reason")
            and sheet.is_prose(header)
            and sheet.is_constant(header, tasks)
        ):
            found.give("reason", header)
            found.notes.append(f"{shown(header)} is taken for the reason (see --text-column)")
        elif _counts_rows(texts) or (long and texts == [str(sizes[task]) for task in tasks]):
            found.give("ignored", header)
        elif long and not sheet.is_constant(header, tasks):
            found.give("ignored" if hints_at(header, "alternative") else "feature", header)
    # A list of options may be sorted into runs too.
    asked = found.having("answer", "rank", "reason") or any(
        map(is_identifier, found.having("task"))
    )
    if not found.having("feature") or (long and not asked):
        return None
    _sort_out_the_rest(found, [header for header in found.free if header not in ours], tasks)
    _settle_unmarked(found, tasks)
    return found


def _follow(found: Findings, survey: Survey) -> bool:
    """Take the roles from the schema, if this is the table that they describe."""
    headers = found.sheet.headers
    spelled = {words_of(header): header for header in reversed(headers)}
    present = {
        name: header
        for name in survey.columns
        if (header := name if name in headers else spelled.get(words_of(name)))
    }
    long = not any(column.option for column in survey.columns.values())
    needed = survey.having("feature", "task") if long else survey.having("feature")
    if long and not survey.having("task"):
        needed += survey.having("person", "alternative")
    if not survey.having("feature") or not set(needed) <= present.keys():
        return False
    found.columns = {header: survey.columns[name] for name, header in present.items()}
    # A file that we wrote from that table may have the same features, but its own ids.
    others = [header for header in headers if header not in found.columns]
    if ("person" in others and survey.having("person")) or _has_more_options(found, others):
        return False
    labels = {column.option for column in survey.columns.values()}
    for part, role in FIELD_ROLES.items():
        if header := found.flagged(part):
            found.give("ignored", *(h for h in found.having(role) if not found.columns[h].task))
        if header or not found.having(role, *(["rank", "ranking"] if role == "answer" else [])):
            header = header or (None if long and role == "task" else found.usual(part))
            if header and not (header in found.columns and found.columns[header].task):
                found.give(role, header)
    base = found.reading.chosen_base
    first = min((c for c, means in survey.answers.items() if means in labels), default=None)
    recounted = base is not None and first not in (None, str(base))
    found.answers = {} if recounted else dict(survey.answers)
    return True


def _has_more_options(found: Findings, others: list[str]) -> bool:
    """Whether some columns that the schema doesn't list are a further option's, or task's."""
    if not others or not any(column.option for column in found.columns.values()):
        return False
    fresh = Findings(found.sheet, found.reading, found.feature_of)
    with suppress(ValueError):
        _find_structure(fresh)
    return any(
        header in others for header in fresh.having("feature") if fresh.columns[header].option
    )


def _find_structure(found: Findings) -> Groups | None:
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


def _counts_rows(texts: list[str]) -> bool:
    first = bare_number(texts[0])
    if first is None or first > 1 or len(texts) < 10:
        return False
    return all(text == str(number) for number, text in enumerate(texts, first))


def _sort_out_the_rest(found: Findings, headers: list[str], tasks: Groups) -> None:
    """What stays the same for a person is a fact about them, or their weight."""
    sheet, people = found.sheet, found.having("person")
    groups = sheet.groups(people) if people else tasks
    changing = []
    for header in headers:
        found.give("ignored", header)
        if hints_at(header, "id", "task", "design", "bookkeeping", "paradata"):
            continue
        if not sheet.is_constant(header, groups):
            changing.append(header)
        elif _is_weight(sheet, header) and not found.having("weight"):
            found.give("weight", header)
        elif len(sheet.counts(header)) > 1:
            found.give("fact", header)
    if changing:
        found.notes.append(f"ignored, as neither an option's nor a person's: {listed(changing)}")


def _is_weight(sheet: Sheet, header: str) -> bool:
    if not hints_at(header, "weight") or unit_of(header):
        return False
    quantities = list(map(as_quantity, sheet.counts(header)))
    values = [min(each.readings.values()) for each in quantities if each and not each.unit]
    if not values or len(values) < len(quantities) or min(values) < 0:
        return False
    return words_of(header) != "weight" or not 30 < fmean(values) < 300  # Or else a body's.


def _settle_unmarked(found: Findings, tasks: Groups) -> None:
    """Many tasks with 0 for every option mean that "none of these" was on offer."""
    sheet = found.sheet
    answers = found.having("answer")
    columns = [marks_in(sheet, header) for header in answers]
    per_option = any(found.columns[h].option or not sheet.is_constant(h, tasks) for h in answers)
    if not (answers and per_option and all(columns)):
        return
    marked = {task for marks in columns for task, on in zip(tasks, marks or [], strict=True) if on}
    written = {task for task, text in zip(tasks, sheet.texts(answers[0]), strict=True) if text}
    if unmarked := len(written - marked):
        found.unmarked = "none" if unmarked >= max(2, RARE * len(written)) else "unanswered"
        found.notes.append(
            f"{unmarked:,} of the tasks mark no option, which is read as {found.unmarked} "
            "(see `survey.unmarked`)"
        )
