"""The roles in a table whose features a schema gives, and perhaps its columns too."""

from contextlib import suppress

from pragpref.core.errors import listed
from pragpref.core.survey import Role, Survey
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.drafter.assignment import Roles
from pragpref.files.surveys.drafter.codes import settle_counting
from pragpref.files.surveys.drafter.fact_columns import fact_column
from pragpref.files.surveys.drafter.layouts import assign_roles
from pragpref.files.surveys.long_table import reshape
from pragpref.files.surveys.sheet import Sheet
from pragpref.files.tables.columns import find_column, is_name, words_of
from pragpref.files.tables.table import Table

# The roles that a flag may give, by the name of a record's field.
_FLAGGED: dict[str, Role] = {
    "id": "task",
    "person": "person",
    "chosen": "answer",
    "reason": "reason",
}


def survey_under(values: OptionReader, sheet: Sheet, table: Table, reading: ReadOptions) -> Survey:
    """The schema's roles with what they leave open filled in, or else a draft for its features."""
    schema = values.schema
    survey = schema.survey or Survey()
    roles = Roles(sheet, reading, values)
    if not (followed := _follow(roles, survey)):
        roles = _drafted(Roles(sheet, reading, values))
        roles.answers |= {} if survey.columns else survey.answers
    weights = (
        find_column(name, roles.free) for name in ["survey_weight", *survey.having("weight")]
    )
    if not roles.having("weight"):
        roles.give("weight", next(filter(None, weights), None))
    given = {words_of(roles.columns[h].name or h) for h in roles.having("fact")}
    for fact in schema.facts:
        if words_of(fact.name) not in given and (header := find_column(fact.name, roles.free)):
            roles.columns[header] = fact_column(roles, header, fact.name)
    roles.unmarked = survey.unmarked or roles.unmarked
    settle_counting(roles, reshape(sheet, roles.survey()))
    if not followed:
        _note_unread(roles)
    for note in roles.notes:
        table.warn(note)
    return roles.survey()


def _drafted(roles: Roles) -> Roles:
    assert roles.values
    roles.give("feature", *filter(roles.values.name_of, roles.free))
    table = assign_roles(roles)
    if not roles.having("feature"):
        raise ValueError(
            "found no options: give an `options` list, columns such as a_FEATURE and b_FEATURE, "
            "or a row per option with the schema's features as columns (see --rename and "
            f"--design); it has {listed(roles.sheet.headers)}"
        )
    if not table:
        roles.give("person", roles.usual("person"))
        roles.give("task", roles.usual("id"))
        return roles
    labels = {label for _, label in table.places}
    features = roles.variables("feature")
    if partial := [v.name for v in features if v.lacking]:
        if not any(map(is_name, labels)):
            raise ValueError(f"some option has no column for {listed(partial)} (see --rename)")
        roles.notes.append(
            f"an option with no column for a feature gets 0 for it: {listed(partial)}"
        )
    return roles


def _follow(roles: Roles, survey: Survey) -> bool:
    """Take the roles from the schema, if this is the table that they describe."""
    headers = roles.sheet.headers
    spelled = {words_of(header): header for header in reversed(headers)}
    present = {
        name: header
        for name in survey.columns
        if (header := name if name in roles.sheet.cells else spelled.get(words_of(name)))
    }
    long = not any(column.option for column in survey.columns.values())
    needed = survey.having("feature", "task") if long else survey.having("feature")
    if long and not survey.having("task"):
        needed += survey.having("person", "answer" if survey.rows_per_task else "alternative")
    if not survey.having("feature") or not set(needed) <= present.keys():
        return False
    roles.columns = {header: survey.columns[name] for name, header in present.items()}
    # A file that we wrote from that table may have the same features, but its own ids.
    others = [header for header in headers if header not in roles.columns]
    if ("person" in others and survey.having("person")) or (
        not long and _has_more_options(roles, others)
    ):
        return False
    for part, role in _FLAGGED.items():
        header = roles.flagged(part)
        known = roles.columns.get(header or "")
        if known and (
            known.task or known.role == role or (known.role, role) == ("statement", "reason")
        ):
            continue
        if header:
            roles.give("ignored", *(h for h in roles.having(role) if not roles.columns[h].task))
        ranked = role == "answer" and roles.having("rank", "ranking")
        if header or not (roles.having(role) or ranked or (long and role == "task")):
            roles.give(role, header or roles.usual(part))
    labels = {column.option for column in survey.columns.values()}
    first = min((code for code, means in survey.answers.items() if means in labels), default=None)
    recounted = roles.reading.chosen_base is not None and first not in (
        None,
        str(roles.reading.chosen_base),
    )
    roles.answers = {} if recounted else dict(survey.answers)
    roles.rows_per_task, roles.chosen_base = survey.rows_per_task, survey.chosen_base
    return True


def _has_more_options(roles: Roles, others: list[str]) -> bool:
    """Whether some columns that the schema doesn't list are a further option's, or task's."""
    if not (roles.values and any(map(roles.values.may_describe, others))):
        return False
    fresh = Roles(roles.sheet, roles.reading, roles.values)
    with suppress(ValueError):
        assign_roles(fresh)
    return any(h in others and fresh.columns[h].option for h in fresh.having("feature"))


def _note_unread(roles: Roles) -> None:
    """A survey's own headers may hide its people or reasons, and a fit would run without them."""
    missing = {} if roles.having("person") else {"person": "--person-column"}
    missing |= {} if roles.having("reason", "statement") else {"reason": "--text-column"}
    if missing and roles.free and roles.having("answer"):
        roles.notes.append(
            f"found no {' and no '.join(missing)} (see {' and '.join(missing.values())}); "
            f"these columns are not read: {listed(roles.free)}"
        )
