"""A first schema, from the columns of a file."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, explain, listed, shown
from pragpref.core.garbage import without_gc
from pragpref.core.schema import Feature, Schema
from pragpref.core.survey import Column
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.answers import AnswerReader, mark_of
from pragpref.files.surveys.attributes import OptionReader, numbers_of
from pragpref.files.surveys.checks import without_repeats
from pragpref.files.surveys.choices import checked_choices
from pragpref.files.surveys.drafter.assignment import FAULTS, Roles
from pragpref.files.surveys.drafter.codes import settle_counting
from pragpref.files.surveys.drafter.fact_columns import find_facts
from pragpref.files.surveys.drafter.features import Cells, as_category, draft_facts, draft_features
from pragpref.files.surveys.drafter.hints import hints_at, is_identifier
from pragpref.files.surveys.drafter.layouts import assign_roles
from pragpref.files.surveys.drafter.leaks import Pick, find_leaks
from pragpref.files.surveys.exports import cleaned_sheet
from pragpref.files.surveys.long_table import LongTable
from pragpref.files.surveys.reader import TableReader
from pragpref.files.surveys.records import Record, options_of, split_nested
from pragpref.files.surveys.sheet import Sheet
from pragpref.files.tables.columns import (
    find_roles,
    is_name,
    label_of,
    split_label,
    unit_of,
    words_of,
)
from pragpref.files.tables.rows import Source, open_table
from pragpref.files.tables.table import Table

_MOST_ANSWERS = 12
_NO_OPTIONS = (
    "no columns show which options were offered together; if your survey tool keeps the design in "
    "another file, give that with --design, or else see --id-column and --rename"
)


@without_gc()
def draft(source: Source, reading: ReadOptions | None = None) -> tuple[Schema, list[Choice]]:
    """The schema that a source's columns suggest, and the choices that it reads.

    A list of options has no choices. An InputError names what to decide.
    """
    reading = reading or ReadOptions()
    table = open_table(source, reading, otherwise="csv", repeats=True)
    records, flat = split_nested(table, reading, None)
    if not any(record.fields["options"] for record in records) and not flat:
        raise InputError("found no options, and so no features", source=table.name)
    try:
        if any(record.fields["options"] for record in records):
            records = without_repeats(records, table)
            schema = _schema(table, _nested_content(records, reading, table))
            values = OptionReader(schema)
            values.numbers = numbers_of(options_of(records), values, table, reading)
        else:
            roles = Roles(sheet := cleaned_sheet(flat, table, reading), reading)
            if not (long_table := _find_all_roles(roles)):
                return _list_schema(sheet, table, reading), []
            schema = _schema(table, _table_content(roles, long_table, table))
            values = OptionReader(schema)
            records = TableReader(sheet, roles.survey(), table, values).records(reading)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(explain(error), source=table.name) from None
    lenient = reading.model_copy(update={"skip_invalid": True})
    choices, faults = checked_choices(records, values, table, lenient)
    _check_losses(choices, faults, table)
    return schema, choices


def _schema(table: Table, content: dict[str, Any]) -> Schema:
    if not content["features"]:
        raise ValueError("found no features: the options have only ids, dates or free text")
    named = table.name and table.name != "standard input"
    return Schema(name=Path(str(table.name)).stem if named else "options", **content)


def _check_losses(choices: Sequence[Choice], faults: Sequence[InputError], table: Table) -> None:
    tasks = [choice for choice in choices if choice.options]
    fault = str(faults[0]).removeprefix(f"{table.name}, ") if faults else None
    if len(faults) > len(tasks):
        total = len(faults) + len(tasks)
        cause = f"{len(faults):,} of the {total:,} choices can't be read, such as {fault}"
        raise InputError(cause, source=table.name)
    if not tasks or not any(choice.is_answered for choice in choices):
        cause = "no row says what was chosen; if a column does, name it with --chosen-column"
        raise InputError(cause, source=table.name)
    if fault:
        table.warn(f"some values don't fit the draft (see --skip-invalid), such as: {fault}")


def _by_column(objects: Sequence[Mapping[str, Any]]) -> Cells:
    keys = dict.fromkeys(chain.from_iterable(objects))
    return {key: [each.get(key) for each in objects] for key in keys}


def _offered(records: Sequence[Record], base: int, table: Table) -> Cells:
    """The cells of every option that was on offer, but for columns that give the answer away."""
    picks: list[Pick] = []
    for record in records:
        options = list(options_of([record]))
        with suppress(ValueError):
            chosen = AnswerReader(base).pick("", record.fields.get("chosen"), [""] * len(options))
            picks += [(options, chosen)] if isinstance(chosen, int) else []
    cells = _by_column(list(options_of(records)))
    leaks = find_leaks(list(cells), picks, table)
    return {name: own for name, own in cells.items() if name not in leaks}


def _nested_content(
    records: Sequence[Record], reading: ReadOptions, table: Table
) -> dict[str, Any]:
    cells = _offered(records, reading.chosen_base or 0, table)
    features, exclusive = draft_features(cells, {}, table)
    given = [each for r in records if isinstance(each := r.fields.get("facts"), Mapping)]
    facts = list(draft_facts(_by_column(given)).values())
    return {"features": features, "exclusive": exclusive, "facts": facts}


def _list_schema(sheet: Sheet, table: Table, reading: ReadOptions) -> Schema:
    """The features of a list of options, unless the table is rather one of answers."""
    usual = find_roles(sheet.headers, reading)
    # Unlike a `purchase_price` or a TV's `panel`, answers recur and people's ids have digits.
    asked = [usual.get("chosen"), reading.design]
    for header, counts in zip(sheet.headers, map(sheet.counts, sheet.headers), strict=True):
        recurs = len(counts) <= min(_MOST_ANSWERS, counts.total() / 2)
        numbered = all(any(map(str.isdecimal, text)) for text in counts)
        if (recurs and hints_at(header, "answer")) or (numbered and hints_at(header, "person")):
            asked.append(header)
    if table.repeated:
        raise ValueError(
            f"more than one column is named {listed(table.repeated)}, and {_NO_OPTIONS}"
        )
    if sign := next(filter(None, asked), None):
        raise ValueError(f"{shown(sign)} suggests answers, but {_NO_OPTIONS}")
    cells = {h: list(own) for h, own in sheet.cells.items() if h not in usual.values()}
    features, exclusive = draft_features(cells, {}, table)
    if not features:
        raise ValueError(f"found no features among the columns {listed(sheet.headers)}")
    schema = _schema(table, {"features": features, "exclusive": exclusive})
    values = OptionReader(schema)
    try:
        for row in zip(*cells.values(), strict=True):
            values.read(dict(zip(cells, row, strict=True)))
    except ValueError as error:
        table.warn(f"some values don't fit the draft (see --skip-invalid), such as: {error}")
    return schema


def _find_all_roles(roles: Roles) -> LongTable | None:
    """Give every column a role. None if the table isn't one of choices."""
    table = assign_roles(roles)
    if not table or not roles.having("feature"):
        return None
    picked = roles.having("answer", "rank", "ranking") or "rejected" in table.names
    spoken = roles.having("reason", "statement", "comparison")
    # A list of options may be sorted into runs too.
    if table.is_long and not (picked or spoken or any(map(is_identifier, roles.having("task")))):
        return None
    settle_counting(roles, table)
    unread = [header for header in roles.free if hints_at(header, "answer")]
    changing = find_facts(roles, table)
    if not picked and (unread or changing or not spoken):
        likely = f", such as {listed(unread or changing)}," if unread or changing else ""
        raise ValueError(
            f"found no column that says what was chosen; name it{likely} with --chosen-column"
        )
    if changing:
        roles.notes.append(f"ignored, as neither an option's nor a person's: {listed(changing)}")
    lost = {code for code, means in roles.answers.items() if means == "unanswered"} - {"0"}
    for answer in roles.variables("answer"):
        if 2 * sum(answer.counts[code] for code in lost) > answer.counts.total():
            cause = f"most answers are {listed(lost)}; say what that means with --answer-codes"
            if not lost <= roles.reading.meanings.keys():
                raise ValueError(cause)
    return table


def _table_content(roles: Roles, long_table: LongTable, table: Table) -> dict[str, Any]:
    """The fields of a schema for a table whose columns have their roles."""
    records = TableReader(roles.sheet, roles.survey(), table).records(roles.reading)
    tasks = [record for record in records if record.fields["options"] and not record.fault]
    if faults := [] if tasks else [r.error(r.fault, table.name) for r in records if r.fault]:
        raise faults[0]
    features, exclusive = _features(roles, long_table, tasks, table)
    cells = {header: _fact_cells(roles, header) for header in roles.having("fact")}
    names = {feature.name for feature in features}
    facts = {header: fact for header, fact in draft_facts(cells).items() if fact.name not in names}
    roles.give("ignored", *(cells.keys() - facts.keys()))
    if not (roles.having("person") or long_table.has_several_tasks):
        whose = "each choice counts as another" if facts else "all count as one"
        roles.notes.append(f"found no column of people, so {whose} person's (see --person-column)")
        # Where facts come with each task and nothing joins the tasks, the task's id is a person's.
        ids = roles.having("task")
        if facts and len(ids) == 1 and len(roles.sheet.counts(ids[0])) == len(long_table.sizes):
            roles.columns[ids[0]] = Column(role="person")
    for note in roles.notes:
        table.warn(note)
    content = {"features": features, "exclusive": exclusive, "facts": list(facts.values())}
    return content | {"survey": roles.survey()}


def _fact_cells(roles: Roles, header: str) -> list[str]:
    """A fact's value for each person that has one."""
    sheet, people = roles.sheet, roles.having("person")
    rows = dict.fromkeys(sheet.groups([*people, header])) if people else sheet.groups([header])
    return [text for *_, text in rows if text and text not in roles.columns[header].missing]


def _features(
    roles: Roles, long_table: LongTable, tasks: Sequence[Record], table: Table
) -> tuple[list[Feature], dict[str, tuple[str, ...]]]:
    variables = {words_of(each.name): each for each in roles.variables("feature")}
    cells = _offered(tasks, 0, table)
    if "none" in roles.answers.values():  # A dummy that set the opt-out apart has no use left.
        cells = {name: own for name, own in cells.items() if len(set(own)) > 1}
    # Brackets hold a unit unless they hold the feature's name, or each option's.
    brackets = {n: {*map(unit_of, v.headers.values())} - {None} for n, v in variables.items()}
    units = {
        n: u for n, own in brackets.items() for u in own if len(own) == 1 and words_of(u or n) != n
    }
    # Numbers stand for items where answers name them, or are all there is to a best-worst task.
    items = {name for h in roles.having("answer", "worst") if (name := roles.columns[h].name)}
    marks = {mark_of(text) for each in roles.variables("answer") for text in each.counts}
    if len(cells) == 1 and (roles.having("worst") or marks == {-1, 0, 1}):
        items |= cells.keys()
    features, exclusive = draft_features(cells, units, table, items)
    partial = [f.name for f in features if variables[f.name].lacking]
    if partial and len(partial) < len(features):
        roles.notes.append(f"an option with no column for it gets 0 or none: {listed(partial)}")
    for at, feature in enumerate(features):
        if feature.name in partial and feature.values and not feature.find_value("none"):
            values = ("none", *feature.values) if feature.ordered else (*feature.values, "none")
            features[at] = feature.model_copy(update={"values": values})
    kept = {feature.name for feature in features}
    for name in variables.keys() - kept:
        roles.assign("ignored", variables[name], name=None if long_table.is_long else name)
    constant = _constant(roles, tasks)
    return [constant, *features] if constant and constant.name not in kept else features, exclusive


def _constant(roles: Roles, tasks: Sequence[Record]) -> Feature | None:
    """A category of the alternatives' names, which gives each a constant."""
    header = next(iter(roles.having("alternative")), None)
    offers = Counter(tuple(task.labels or ()) for task in tasks)
    values = list(filter(None, dict.fromkeys(chain.from_iterable(offers))))
    count = sum(len(offer) * times for offer, times in offers.items())
    nouns, ends = zip(*map(split_label, values or [""]), strict=True)
    named = any(map(is_name, ends)) or len(set(nouns)) > 1  # As in `heinz32` and `hunts32`.
    if header and not named and (_numbers_have_gaps(offers) or not hints_at(header, "alternative")):
        roles.notes.append(f"{shown(header)} numbers the options, so it is drafted as a category")
    elif not named or count < 3 * len(values):
        return None
    return as_category(words_of(header) if header else "alternative", values, count)


def _numbers_have_gaps(offers: Counter[tuple[str, ...]]) -> bool:
    """Whether tasks skip numbers, as in 1, 2, 5. Then they name alternatives, and aren't places."""
    sets = [(frozenset(map(label_of, offer)), times) for offer, times in offers.items()]
    every = max((offer for offer, _ in sets), key=len)
    if not all(map(str.isdecimal, every)) or not all(offer <= every for offer, _ in sets):
        return False
    order = sorted(every, key=int)
    skipping = sum(times for offer, times in sets if offer != {*order[: len(offer)]})
    return skipping > 2 * FAULTS * offers.total()
