"""Which columns hold what is known of people: their facts and their survey weights."""

from statistics import fmean

from pragpref.core.errors import listed, shown
from pragpref.core.survey import Column
from pragpref.files.surveys.answers import bare_number
from pragpref.files.surveys.drafter.assignment import FAULTS, Roles
from pragpref.files.surveys.drafter.feature_columns import counts_rows, is_far_code
from pragpref.files.surveys.drafter.hints import hints_at
from pragpref.files.surveys.drafter.picks import is_on_offer
from pragpref.files.surveys.drafter.text_columns import is_prose, take_statement
from pragpref.files.surveys.long_table import LongTable, Variable
from pragpref.files.surveys.sheet import mapped, share_varying
from pragpref.files.tables.cells import is_no_answer, value_key
from pragpref.files.tables.columns import find_column, unit_of, words_of
from pragpref.files.tables.numbers import numbers_in

_MANY_VALUES = 12


def fact_column(roles: Roles, header: str, name: str | None = None) -> Column:
    """The role of a fact, with its codes for a missing value."""
    counts = roles.sheet.counts(header)
    missing = [
        text for text in counts if is_no_answer(text) or is_far_code(text, counts, times=1.8)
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
    sizes = [str(table.sizes[task]) for task in table.tasks]
    for header in roles.free:
        roles.give("ignored", header)
        variable = table.variable(header)
        # A statement may stand in the rows that have no task, which the long table lacks.
        unseen = people is not None and not (variable.counts or roles.having("statement"))
        if unseen and not hints_at(header, "paradata") and is_prose(sheet.counts(header)):
            take_statement(roles, variable)
            continue
        if hints_at(header, "id", "task", "design", "bookkeeping", "paradata", "answer"):
            continue
        if counts_rows(sheet.texts(header)) or (table.is_long and variable.texts == sizes):
            continue
        spelled = mapped(sheet.texts(header), value_key)
        constant = (
            not variable.varies if people is None else share_varying(spelled, people) <= FAULTS
        )
        if not roles.having("weight") and _is_weight(roles, header, constant=constant):
            roles.give("weight", header)
        elif not constant:
            changing.append(header)
        elif len(set(spelled) - {None}) > 1 and not _copies_an_option(roles, variable):
            roles.columns[header] = fact_column(roles, header)
    return changing


def _copies_an_option(roles: Roles, variable: Variable) -> bool:
    """Whether a column repeats one option's value, as one with the price that was paid does."""
    features = roles.variables("feature") if len(variable.counts) > _MANY_VALUES else []
    return any(is_on_offer(variable, each.texts) for each in features)


def _is_weight(roles: Roles, header: str, *, constant: bool) -> bool:
    """Whether a column is named like survey weights or, as normalised ones do, averages 1."""
    counts = roles.sheet.counts(header)
    values = numbers_in(counts, units=False).values()
    if not values or len(values) < len(counts) or min(values) < 0 or unit_of(header):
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
