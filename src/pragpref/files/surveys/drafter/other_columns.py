"""Which variables hold people's words, the options' features, and what is known of people."""

import re
from collections import Counter
from collections.abc import Collection
from statistics import fmean

import polars as pl

from pragpref.core.errors import shown
from pragpref.core.survey import Column
from pragpref.files.surveys.answers import bare_number, is_none, is_nothing
from pragpref.files.surveys.drafter.assignment import FAULTS, Roles
from pragpref.files.surveys.drafter.hints import hints_at
from pragpref.files.surveys.drafter.picks import is_on_offer
from pragpref.files.surveys.long_table import LongTable, Variable
from pragpref.files.surveys.sheet import counts_of, frame, group_ids, mapped, only, share_varying
from pragpref.files.surveys.statements import are_statements
from pragpref.files.tables.cells import is_no_answer, value_key
from pragpref.files.tables.columns import find_column, is_name, listed, unit_of, words_of
from pragpref.files.tables.numbers import as_quantity

_MANY_VALUES = 12
_FEWEST_TASKS = 5
_MISSING_CODE = re.compile(r"-?(9+[789]?|88+|77+|66+)|-[1278]")
_NOT_SHOWN = re.compile(r"0|not[ _](shown|displayed|applicable)|hidden|omitted", re.IGNORECASE)


def is_prose(counts: Counter[str]) -> bool:
    """Whether a column holds what people typed, and not levels that they were shown."""
    phrases = sum(text.count(" ") > 1 and text[0].isalpha() for text in counts)
    return len(counts) > min(25, counts.total() / 2) and phrases >= max(3, len(counts) / 3)


def find_texts(roles: Roles, table: LongTable) -> None:
    """A text is the `reason` for a task's answer, or a person's one `statement` about them all."""
    usual = roles.usual("reason")
    people = roles.sheet.groups(roles.having("person")).gather(table.rows)
    free = [each for each in roles.open if each.header in roles.free and not each.varies]
    found = [each for each in free if roles.says(each.header, "reason")]
    found += [each for each in free if roles.drafting and _is_typed(each, people)]
    # What differs among a task's options describes them, even if it is called a reason.
    if usual and (roles.flagged("reason") or not roles.drafting or not _describes(table, usual)):
        found.insert(0, table.variable(usual))
    for variable in (each for each in found if each.header not in roles.columns):
        tasks = frame(table.first(people), table.first(variable.texts)).iter_rows()
        general = table.has_several_tasks or variable.name == "statement" or are_statements(tasks)
        remark = roles.having("reason") and hints_at(variable.header, "remark")
        if general and not (roles.having("statement") or remark):
            _take_statement(roles, variable)
        elif not (general or roles.having("reason")):
            roles.assign("reason", variable)
            note = f"{shown(variable.header)} is taken for the reason (see --text-column)"
            roles.notes += [note] * (variable.header != usual)


def _take_statement(roles: Roles, variable: Variable) -> None:
    roles.assign("statement", variable)
    roles.notes.append(f"{shown(variable.header)} is read as each person's one statement")


def _is_typed(variable: Variable, people: pl.Series) -> bool:
    """Whether a variable is prose, once a text that a person's rows repeat is counted once."""
    if hints_at(variable.header, "paradata") or not any(" " in text for text in variable.counts):
        return False
    own = variable.texts.filter(group_ids(people, variable.texts).is_first_distinct())
    return is_prose(counts_of(own if people.n_unique() > 1 else variable.texts))


def _describes(table: LongTable, header: str) -> bool:
    return share_varying(table.variable(header).texts, table.tasks) > 2 * FAULTS


def find_features(roles: Roles, table: LongTable) -> None:
    """Features describe an option: they have a column for each, or differ within a task."""
    features = {}
    for variable in roles.open:
        name = roles.values.name_of(variable.name) if roles.values else words_of(variable.name)
        own = variable.has_options and not table.is_long
        if roles.drafting and not (own or (variable.varies and not _names_rows(variable))):
            continue
        if name and variable.has_options:
            features[variable] = name if own else None
        elif own:
            roles.assign("ignored", variable, name=variable.name)
    labels = table.keys
    opt_out = _opt_out(features, labels) if roles.drafting else None
    if opt_out:
        roles.answers[opt_out] = "none"
        roles.notes.append(f"alternative {opt_out} is read as none of these (see `survey.answers`)")
    for variable, name in features.items():
        missing = _missing_levels(roles, variable, labels.ne_missing(opt_out))
        roles.assign("feature", variable, name=name, missing=missing)


def _names_rows(variable: Variable) -> bool:
    """Whether a column counts the rows, or tells apart a task's, as a profile's number does."""
    if _counts_rows(variable.table.sheet.texts(variable.header)):
        return True
    distinct = frame(variable.table.tasks, variable.texts).n_unique() / len(variable.table.tasks)
    return hints_at(variable.name, "alternative", "row number") and distinct >= 1 - FAULTS


def _counts_rows(texts: pl.Series) -> bool:
    numbers = texts.cast(pl.Int64, strict=False)
    steps = numbers.diff().slice(1).fill_null(0)
    return len(texts) >= 10 and numbers[0] in (0, 1) and steps.eq(1).all()


def _opt_out(features: Collection[Variable], labels: pl.Series) -> str | None:
    """The label that says "none", or the place at which no task has a value of any feature."""
    described = set()
    for variable in features:
        count = len(variable.table.sizes)
        if count < _FEWEST_TASKS or labels.n_unique() < 3:
            return None
        given = labels.filter(~mapped(variable.texts, is_nothing, pl.Boolean).fill_null(True))
        # A dummy that only sets one alternative apart is its constant, and no value.
        if not (given.n_unique() == 1 and len(given) == count and len(variable.counts) < 3):
            described |= set(given.unique())
    empty = [k for k in labels.unique() if is_none(k) or not (is_name(k) or k in described)]
    return empty[0] if len(empty) == 1 else None


def _missing_levels(roles: Roles, variable: Variable, offered: pl.Series) -> list[str]:
    """A feature's codes for no value, and for not being shown, which hold for a whole task."""
    counts, values = variable.counts, roles.values
    codes = [t for t in counts if _NOT_SHOWN.fullmatch(t) or _missing_code(t)]
    if values:  # A schema says which levels there are, and 0 is a number like any other.
        feature = values.schema.find(variable.name)
        known = feature.values if feature and feature.values else ("0",)
        codes = [code for code in codes if code not in known]
    if not codes or not variable.varies:
        return []
    cells = variable.table.by_task(only(variable.texts, offered))
    tasks = Counter(frozenset(filter(None, own)) for own in cells)

    def hides(code: str) -> bool:
        whole = all(len(own) == 1 for own in tasks if code in own)
        return whole and tasks[frozenset([code])] >= _FEWEST_TASKS

    # A price of 999 is a price, unless the others are many times smaller.
    found = [c for c in codes if hides(c) or (len(c) > 2 and _is_far_code(c, counts, times=20))]
    if found:
        note = f"in {shown(variable.name)}, {listed(found)} is read as no value (see `missing`)"
        roles.notes.append(note)
    return found


def _missing_code(text: str) -> int | None:
    """The number in a cell such as -99 or 999, which surveys write for no value."""
    quantity = as_quantity(text) if len(text) < 12 and not text[0].isalpha() else None
    number = f"{min(quantity.readings.values()):g}" if quantity and not quantity.unit else ""
    return int(number) if _MISSING_CODE.fullmatch(number) else None


def _is_far_code(text: str, counts: Counter[str], times: float) -> bool:
    """Whether a code is negative unlike a column's other values, or so many `times` the largest."""
    if (code := _missing_code(text)) is None:
        return False
    others = [as_quantity(other) for other in counts if _missing_code(other) is None]
    numbers = [min(each.readings.values()) for each in others if each] or [9]
    if code < 0:  # With just 0 and 1, a -1 may be a third level.
        return bool(others) and min(numbers) >= 0 and (code != -1 or max(numbers) > 1)
    return len(others) > 1 and code >= times * max(numbers)


def fact_column(roles: Roles, header: str, name: str | None = None) -> Column:
    """The role of a fact, with its codes for a missing value."""
    counts = roles.sheet.counts(header)
    missing = [
        text for text in counts if is_no_answer(text) or _is_far_code(text, counts, times=1.8)
    ]
    fact = roles.values.fact_of(name or header) if roles.values else None
    missing = [text for text in missing if not (fact and fact.find_value(text))]
    if missing:
        roles.notes.append(
            f"in {shown(header)}, {listed(missing)} is read as unknown (see `missing`)"
        )
    return Column(role="fact", name=name, missing=tuple(missing))


def find_facts(roles: Roles, table: LongTable) -> list[str]:
    """What stays the same for a person is a fact or their weight. Returns the columns that vary."""
    sheet, changing = roles.sheet, []
    people = sheet.groups(roles.having("person")) if roles.having("person") else None
    sizes = pl.Series(table.sizes).gather(table.tasks).cast(pl.String)
    for header in roles.free:
        roles.give("ignored", header)
        variable = table.variable(header)
        if hints_at(header, "id", "task", "design", "bookkeeping", "paradata", "answer"):
            continue
        if _counts_rows(sheet.texts(header)) or (table.is_long and variable.texts.equals(sizes)):
            continue
        spelled = mapped(sheet.texts(header), value_key)
        constant = (
            not variable.varies if people is None else share_varying(spelled, people) <= FAULTS
        )
        if not roles.having("weight") and _is_weight(roles, header, constant=constant):
            roles.give("weight", header)
        elif not constant:
            changing.append(header)
        elif not (variable.counts or roles.having("statement")) and is_prose(sheet.counts(header)):
            _take_statement(roles, variable)  # It stands in the rows that have no task.
        elif spelled.drop_nulls().n_unique() > 1 and not _copies_an_option(roles, variable):
            roles.columns[header] = fact_column(roles, header)
    return changing


def _copies_an_option(roles: Roles, variable: Variable) -> bool:
    """Whether a column repeats a value on offer, as `price` beside `price_a` has the pick's."""
    features = roles.variables("feature") if len(variable.counts) > _MANY_VALUES else []
    return any(is_on_offer(variable, each.texts) for each in features)


def _is_weight(roles: Roles, header: str, *, constant: bool) -> bool:
    """Whether a column is named like survey weights or, as normalised ones do, averages 1."""
    counts = roles.sheet.counts(header)
    quantities = list(map(as_quantity, counts))
    values = [min(each.readings.values()) for each in quantities if each and not each.unit]
    if not values or len(values) < len(quantities) or min(values) < 0 or unit_of(header):
        return False
    if words_of(header) == "weight":  # Beside a height, it is a body's.
        if found := constant and not find_column("height", roles.sheet.headers):
            roles.notes.append(f"{shown(header)} is taken for the survey weight, and not a fact")
        return found
    if hints_at(header, "weight"):
        return True
    varied = sum(bare_number(text) is None for text in counts) > 5 and min(values) > 0
    if found := constant and varied and abs(fmean(values, list(counts.values())) - 1) < 0.005:
        roles.notes.append(f"{shown(header)} averages 1, so it is taken for the survey weight")
    return found
