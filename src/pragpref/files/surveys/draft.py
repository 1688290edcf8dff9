"""A first schema, from the columns of a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, explain, shown
from pragpref.core.schema import Feature, Schema
from pragpref.core.survey import Column
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.answers import is_none, mark_of
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.choices import choices_in, without_gc
from pragpref.files.surveys.features import as_category, draft_feature, level_codes, one_hot_groups
from pragpref.files.surveys.gathering import check_repeats, flat_answers, sheet_of, split_nested
from pragpref.files.surveys.layouts import Answer, layouts_of
from pragpref.files.surveys.records import is_empty
from pragpref.files.surveys.roles.drafted import draft_roles
from pragpref.files.surveys.roles.findings import Findings
from pragpref.files.surveys.roles.hints import hints_at
from pragpref.files.surveys.sheet import Sheet
from pragpref.files.tables.cells import is_missing
from pragpref.files.tables.columns import find_roles, is_name, label_of, listed, unit_of, words_of
from pragpref.files.tables.rows import Source, open_table
from pragpref.files.tables.table import Table

Cells = dict[str, list[Any]]
_MOST_SEGMENTS = 60


class Draft(NamedTuple):
    """A drafted schema, and the choices that it reads. A list of options has none."""

    schema: Schema
    choices: list[Choice]


def draft_schema(source: Source, reading: ReadOptions | None = None) -> Schema:
    """Draft a schema from a table's structure, and warn of what it had to guess.

    Args:
        source: Choices in any format and layout, or a list of options with a row each.
        reading: How to read the source, where the defaults don't fit.

    Returns:
        The features and facts and, for a wide or a long table, each column's role in `survey`.

    Raises:
        InputError: The source can't be read, has no features, or can be read in several ways.
            The message then names the flag that decides.
    """
    return draft(source, reading).schema


@without_gc()
def draft(source: Source, reading: ReadOptions | None = None) -> Draft:
    """As `draft_schema`, with the choices."""
    reading = reading or ReadOptions()
    table = open_table(source, reading, otherwise="csv", repeats=True)
    rows = list(table.rows)
    nested, flat = split_nested(rows, reading, lambda _: None)
    sheet = sheet_of(flat, table) if flat and not nested else Sheet([])
    options: list[Mapping[str, Any]] = []
    try:
        if found := draft_roles(sheet, reading) if sheet.rows else None:
            content = _from_survey(found, table)
        else:
            options = _nested_options(nested) if nested else _listed_options(sheet, table, reading)
            content = _described(_by_column(options), {}, table)
            facts = [each for a in nested if isinstance(each := a.parts.get("facts"), Mapping)]
            content["facts"] = list(_facts(_by_column(facts)).values())
        if not content["features"]:
            headers = dict.fromkeys(chain.from_iterable(row.values for row in rows))
            raise ValueError(f"found no features among the columns {listed(headers) or '(none)'}")
        name = Path(table.name).stem if table.name and source != "-" else "options"
        schema = Schema(name=name, **content)
    except ValueError as error:
        raise InputError(explain(error), source=table.name) from None
    choices: list[Choice] = []
    if found or nested:
        lenient = reading.model_copy(update={"skip_invalid": True})
        choices, faults = choices_in(replace(table, rows=iter(rows)), schema, lenient)
        fault = str(faults[0]).removeprefix(f"{table.name}, ") if faults else None
    else:
        fault = _first_fault(options, schema)
    if fault:
        table.warn(f"some values don't fit the draft (see --skip-invalid), such as: {fault}")
    return Draft(schema, choices)


def _nested_options(answers: Iterable[Answer]) -> list[Mapping[str, Any]]:
    lists = (answer.options for answer in answers if isinstance(answer.options, list))
    return [option for option in chain.from_iterable(lists) if isinstance(option, Mapping)]


def _listed_options(sheet: Sheet, table: Table, reading: ReadOptions) -> list[Mapping[str, Any]]:
    if table.repeated:
        raise ValueError(f"more than one column is named {listed(table.repeated)}")
    roles = find_roles(sheet.headers, reading)
    if "chosen" in roles:
        table.warn(
            f"{shown(roles['chosen'])} looks like an answer, but no columns show which options "
            "were offered together (see --id-column and --rename)"
        )
    headers = [header for header in sheet.headers if header not in roles.values()]
    return [{header: row.values[header] for header in headers} for row in sheet.rows]


def _by_column(objects: Sequence[Mapping[str, Any]]) -> Cells:
    keys = dict.fromkeys(chain.from_iterable(objects))
    return {key: [each.get(key) for each in objects] for key in keys}


def _first_fault(options: Iterable[Mapping[str, Any]], schema: Schema) -> str | None:
    reader = OptionReader(schema)
    try:
        for option in options:
            reader.read(option)
    except ValueError as error:
        return str(error)
    return None


def _described(cells: Cells, units: Mapping[str, str | None], table: Table) -> dict[str, Any]:
    """The features of these columns, and their exclusive groups."""
    features = {
        key: feature
        for key in cells
        if (feature := draft_feature(words_of(key), cells[key], units.get(key) or unit_of(key)))
    }
    if left_out := [key for key in cells if key not in features]:
        table.warn(f"left out as ids, dates or free text: {listed(left_out)}")
    numbers = [key for key, each in features.items() if each.type == "number" and not each.unit]
    coded = {key: codes for key in numbers if (codes := level_codes(cells[key]))}
    if len(coded) == len(features) > 1:
        table.warn("every feature has the values 1, 2, …, so they are drafted as codes of levels")
        features = {
            key: Feature(name=features[key].name, type="category", values=tuple(codes))
            for key, codes in coded.items()
        }
    elif doubtful := [key for key, codes in coded.items() if len(codes) > 2]:
        table.warn(
            f"drafted as numbers, but may be codes of levels: {listed(doubtful)}; if so, give each "
            f"`type: category` and its values, as `values: [{', '.join(coded[doubtful[0]])}]`"
        )
    booleans = {f.name: cells[key] for key, f in features.items() if f.type == "boolean"}
    return {"features": list(features.values()), "exclusive": dict(one_hot_groups(booleans))}


def _facts(cells: Cells) -> dict[str, Feature]:
    facts = {key: draft_feature(words_of(key), cells[key], unit_of(key)) for key in cells}
    return {key: fact for key, fact in facts.items() if fact and len(fact.values) <= _MOST_SEGMENTS}


def _from_survey(found: Findings, table: Table) -> dict[str, Any]:
    """The features, facts and roles of a wide or a long table."""
    sheet = found.sheet
    check_repeats(table, found.survey())
    names = {h: found.columns[h].name or words_of(h) for h in found.having("feature")}
    answers = flat_answers(sheet, layouts_of(found.survey(), sheet.headers, words_of))
    cells, labels = _offered(found, answers)
    units = {
        name: unit for h, name in names.items() if words_of(unit := unit_of(h) or name) != name
    }
    content = _described(cells, units, table)
    features: list[Feature] = content["features"]
    for at, feature in enumerate(features):
        if len(cells[feature.name]) < len(labels):
            found.notes.append(f"some options have no column for {feature.name}, and get 0 or none")
            if feature.values and not feature.find_value("none"):
                features[at] = feature.model_copy(update={"values": (*feature.values, "none")})
    kept = {feature.name for feature in features}
    found.give("ignored", *(header for header, name in names.items() if name not in kept))
    if constant := _constant(found, labels, kept):
        features.insert(0, constant)
    people = sheet.groups(found.having("person")) if found.having("person") else range(len(sheet))
    firsts = {
        h: dict(p for p in zip(people, sheet.texts(h), strict=True) if p[1])
        for h in found.having("fact")
    }
    facts = _facts({header: list(values.values()) for header, values in firsts.items()})
    taken = {feature.name for feature in features}
    facts = {header: fact for header, fact in facts.items() if fact.name not in taken}
    found.give("ignored", *(header for header in firsts if header not in facts))
    _one_choice_each(found, answers)
    if not found.having("answer", "rank", "ranking") and "rejected" not in labels:
        found.notes.append("found no column that says what was chosen (see --chosen-column)")
    for note in found.notes:
        table.warn(note)
    return content | {"facts": list(facts.values()), "survey": found.survey()}


def _offered(found: Findings, answers: Sequence[Answer]) -> tuple[Cells, list[str]]:
    """Each feature's cells, and the name, of every option that was on offer."""
    opt_out = _opt_out(answers)
    if opt_out:
        found.answers[opt_out] = "none"
        found.notes.append(f"alternative {opt_out} is read as none of these (see `survey.answers`)")
    cells: Cells = {}
    names = []
    for answer in answers:
        labels, available = answer.labels or [], answer.parts.get("available")
        for at, (label, option) in enumerate(zip(labels, answer.options, strict=True)):
            blank = len(labels) > 2 and all(map(is_missing, option.values()))
            if (
                blank
                or (label or str(at + 1)) == opt_out
                or (available and not mark_of(available[at]))
            ):
                continue
            names.append(answer.parts.get("names", labels)[at])
            for name, cell in option.items():
                cells.setdefault(name, []).append(cell)
    # A dummy that only set the opt-out apart has nothing left to say.
    return {k: v for k, v in cells.items() if not opt_out or any(c != v[0] for c in v)}, names


def _opt_out(answers: Sequence[Answer]) -> str | None:
    """The label that says "none", or the place at which every task has nothing but zeros."""
    empty: dict[str, bool] = {}
    for answer in answers:
        for at, label in enumerate(answer.labels or []):
            if empty.get(key := label or str(at + 1), True):
                rest = {
                    name: cell for name, cell in answer.options[at].items() if not is_none(name)
                }
                empty[key] = is_none(key) or (not is_name(key) and is_empty(rest))
    keys = [key for key, always in empty.items() if always]
    telling = len(answers) >= 5 and len(empty) > 2
    return keys[0] if len(keys) == 1 and telling else None


def _constant(found: Findings, labels: Sequence[str], features: set[str]) -> Feature | None:
    """A category of the alternatives' names, which gives each a constant."""
    header = next(iter(found.having("alternative")), None)
    name = words_of(header) if header else "alternative"
    values = list(filter(None, dict.fromkeys(labels)))
    named = any(is_name(label_of(value)) for value in values)
    if header and not named and not hints_at(header, "alternative"):
        found.notes.append(f"{shown(header)} numbers the options, so it is drafted as a category")
    elif not named or len(labels) < 3 * len(values):
        return None
    return as_category(name, values, len(labels)) if name not in features else None


def _one_choice_each(found: Findings, answers: Sequence[Answer]) -> None:
    """Where facts come with each task and nothing joins the tasks, the task's id is a person's."""
    tasks = found.having("task")
    if found.having("fact") and not found.having("person"):
        found.notes.append(
            "found no column of people, so each choice counts as another person's "
            "(see --person-column)"
        )
        if len(tasks) == 1 and len(found.sheet.counts(tasks[0])) == len(answers):
            found.columns[tasks[0]] = Column(role="person")
