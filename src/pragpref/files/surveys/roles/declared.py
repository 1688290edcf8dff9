"""The roles in a table whose features a schema gives, and perhaps its columns too."""

from contextlib import suppress

from pragpref.core.schema import Schema
from pragpref.core.survey import Column, Survey
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.roles.findings import FIELD_ROLES, FeatureOf, Findings
from pragpref.files.surveys.roles.structure import find_structure
from pragpref.files.surveys.sheet import Sheet
from pragpref.files.tables.columns import (
    find_column,
    words_of,
)


def roles_under(
    schema: Schema, sheet: Sheet, reading: ReadOptions, feature_of: FeatureOf
) -> Findings:
    """The reading of a table whose features are known."""
    found = Findings(sheet, reading, feature_of)
    survey = schema.survey or Survey()
    if not _follow(found, survey):
        found = Findings(sheet, reading, feature_of)
        found.give("feature", *filter(feature_of, found.free))
        find_structure(found)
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
        needed += survey.having("person", "answer" if survey.rows_per_task else "alternative")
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
        ranked = role == "answer" and found.having("rank", "ranking")
        if header or not (found.having(role) or ranked):
            header = header or (None if long and role == "task" else found.usual(part))
            if header and not (header in found.columns and found.columns[header].task):
                found.give(role, header)
    base = found.reading.chosen_base
    first = min((c for c, means in survey.answers.items() if means in labels), default=None)
    recounted = base is not None and first not in (None, str(base))
    found.rows_per_task = survey.rows_per_task
    found.answers = {} if recounted else dict(survey.answers)
    return True


def _has_more_options(found: Findings, others: list[str]) -> bool:
    """Whether some columns that the schema doesn't list are a further option's, or task's."""
    if not others or not any(column.option for column in found.columns.values()):
        return False
    fresh = Findings(found.sheet, found.reading, found.feature_of)
    with suppress(ValueError):
        find_structure(fresh)
    return any(
        header in others for header in fresh.having("feature") if fresh.columns[header].option
    )
