"""A table's rows as answers: each nested row by its keys, and the other rows by their structure."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.survey import Survey
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.layouts import (
    Answer,
    Layout,
    fill_gaps,
    is_partly_parsed,
    layouts_of,
    long_answers,
    wide_answers,
)
from pragpref.files.surveys.reshaping import with_joined_answers, with_named_slots, without_sums
from pragpref.files.surveys.roles.declared import roles_under
from pragpref.files.surveys.roles.findings import FeatureOf
from pragpref.files.surveys.sheet import Sheet
from pragpref.files.tables.cells import is_blank
from pragpref.files.tables.columns import (
    find_column,
    find_comparisons,
    find_roles,
    is_name,
    listed,
    words_of,
)
from pragpref.files.tables.table import Row, Table

_PARSED = ("status", "backend", "confidence", "error")


class Gathered(NamedTuple):
    """A table's answers, with the reading and the headers of the rows that aren't nested."""

    answers: list[Answer]
    survey: Survey
    headers: list[str]


def split_nested(
    rows: Iterable[Row], reading: ReadOptions, feature_of: FeatureOf, facts: Iterable[str] = ()
) -> tuple[list[Answer], list[Row]]:
    """The answers of the rows that hold their options as objects, and the other rows."""

    @lru_cache(maxsize=256)
    def layout_of(keys: tuple[str, ...]) -> Layout:
        comparisons = find_comparisons(keys, feature_of)
        roles = find_roles([key for key in keys if key not in comparisons.values()], reading)
        roles |= {part: part for part in ("ranking", "worst", "weight", "facts") if part in keys}
        roles |= {"weight": "survey_weight"} if "survey_weight" in keys else {}
        own = {name: key for name in facts if (key := find_column(name, keys))}
        objects = {"feature_choices": comparisons, "facts": own}
        return Layout(
            {part: [key] for part, key in roles.items()},
            objects={part: keys for part, keys in objects.items() if keys},
        )

    answers, flat = [], []
    for row in rows:
        layout = layout_of(tuple(row.values))
        if row.values.get("options") in (None, []) and "reason" in layout.parts:
            said = {key for key, cell in row.values.items() if cell is not None}
            if said <= {*Choice.model_fields, *_PARSED} - {"chosen"}:
                answers.append(Answer(row.number, layout.parts_of(row.values), []))
                continue
        nests = "options" in layout.parts or "rejected" in layout.parts
        if nests and (answer := _nested(row.number, layout.parts_of(row.values))):
            answers.append(answer)
        else:
            flat.append(row)
    return answers, flat


def _nested(number: int, parts: dict[str, Any]) -> Answer | None:
    if not is_blank(parts.get("options")):
        return Answer(number, parts, parts["options"])
    if isinstance(parts.get("chosen"), Mapping):
        rejected = parts.get("rejected")
        others = rejected if isinstance(rejected, list) else [rejected]
        return Answer(number, parts | {"chosen": "a"}, [parts["chosen"], *others])
    return None


def sheet_of(rows: list[Row], table: Table) -> Sheet:
    kept = without_sums(rows)
    if len(kept) < len(rows):
        table.warn(f"row {rows[-1].number} holds the columns' sums, and is left out")
    return with_joined_answers(Sheet(with_named_slots(kept)))


def flat_answers(sheet: Sheet, layouts: Mapping[str, Layout], survey: Survey) -> list[Answer]:
    first = next(iter(layouts.values()))
    if not all(layout.features for layout in layouts.values()):
        raise ValueError(
            "found no options: give an `options` list, columns such as a_FEATURE and b_FEATURE, "
            "or a row per option with the schema's features as columns (see --rename); "
            f"it has {listed(sheet.headers)}"
        )
    if "" not in first.features:
        return list(wide_answers(sheet, layouts))
    if len(first.features) > 1:
        lacking = listed(first.features[""].values())
        raise ValueError(f"in a wide table, each feature's column needs its `option`: {lacking}")
    if first.parts.keys().isdisjoint({"id", "person", "option"}) and not survey.rows_per_task:
        raise ValueError("with a row per option, each row needs its choice's id (see --id-column)")
    return list(long_answers(sheet, first, survey))


def gather(
    table: Table, reader: OptionReader, reading: ReadOptions, survey: Survey | None = None
) -> Gathered:
    """Find a table's answers. `survey` is its reading, where that is already known."""
    schema = reader.schema
    facts = [fact.name for fact in schema.facts]
    nested, flat = split_nested(table.rows, reading, reader.name_of, facts)
    if not flat:
        return Gathered(nested, Survey(), [])
    sheet = sheet_of(flat, table)
    try:
        if survey is None or not survey.columns or not survey.columns.keys() <= {*sheet.headers}:
            found = roles_under(schema, sheet, reading, reader.name_of)
            survey = found.survey()
            for note in found.notes:
                table.warn(note)
        layouts = layouts_of(survey, sheet.headers, reader.name_of)
        check_repeats(table, survey)
        answers = flat_answers(sheet, layouts, survey)
    except ValueError as error:
        raise InputError(str(error), source=table.name, row=flat[0].number) from None
    if is_partly_parsed(survey, sheet.headers):
        table.warn(
            "`mask` and `mentions` cover only one of a row's reasons, and are not read: "
            "every reason is parsed again, with this command's --backend"
        )
    layout = next(iter(layouts.values()))
    declared = {words_of(header) for header in (schema.survey or Survey()).having("feature")}
    followed = declared == set(map(words_of, survey.having("feature")))
    zeros = fill_gaps(answers, layout, schema, zeros=followed or any(map(is_name, layout.features)))
    if not followed:
        _warn_of_unread(table, layout, [h for h in sheet.headers if h not in survey.columns], zeros)
    named = {survey.columns[h].name or h for h in survey.having("feature")}
    if strays := sorted(name for name in named if not reader.name_of(name)):
        table.warn(f"not read, since the schema's `features` lack them: {listed(strays)}")
    if "facts" in layout.objects and "person" not in layout.parts and "" in layouts:
        _name_people(answers)
    return Gathered(sorted(nested + answers, key=lambda a: a.number), survey, sheet.headers)


def _name_people(answers: list[Answer]) -> None:
    """With no column of people, facts that differ are other people's.

    An id stands for a person unless its facts differ. Then it is a task's number, and the next
    person begins where a number comes again or the facts change.
    """
    facts = {
        answer.text("id"): answer.parts.get("facts") for answer in answers if answer.text("id")
    }
    if all(facts.get(a.text("id"), a.parts.get("facts")) == a.parts.get("facts") for a in answers):
        for position, answer in enumerate(answers, 1):
            answer.parts["person"] = answer.text("id") or position
        return
    person, last = 0, None
    seen: set[str] = set()
    for answer in answers:
        if answer.text("id") in seen or answer.parts.get("facts") != last:
            person, last, seen = person + 1, answer.parts.get("facts"), set()
        seen.add(answer.text("id"))
        answer.parts["person"] = person


def check_repeats(table: Table, survey: Survey) -> None:
    """A header may come again for each task of a row, or where its columns aren't read."""
    for header in table.repeated:
        column = survey.columns.get(header)
        if column and column.role not in ("ignored", "fact") and not column.task:
            raise ValueError(
                f"more than one column is named {listed([header])}; give each its own name"
            )


def _warn_of_unread(table: Table, layout: Layout, others: list[str], zeros: list[str]) -> None:
    """A survey's own headers may hide its people or reasons, and a fit would run without them."""
    if zeros:
        table.warn(f"an option with no column for a feature gets 0 for it: {listed(zeros)}")
    unread = [header for header in others if [header] not in layout.parts.values()]
    flags = {"person": "--person-column", "reason": "--text-column"}
    missing = {role: flag for role, flag in flags.items() if role not in layout.parts}
    if missing and unread and "chosen" in layout.parts:
        table.warn(
            f"found no {' and no '.join(missing)} (see {' and '.join(missing.values())}); "
            f"these columns are not read: {listed(unread)}"
        )
