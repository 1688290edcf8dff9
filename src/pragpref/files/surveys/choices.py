"""Reading choices, and checking them against a schema."""

from collections.abc import Mapping, Sequence
from typing import Any

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, counted, explain, shown
from pragpref.core.garbage import without_gc
from pragpref.core.schema import Schema
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import SchemaSource, load_schema
from pragpref.files.surveys.attributes import OptionReader, numbers_of
from pragpref.files.surveys.checks import (
    drop_foreign_sources,
    warn_of_far_values,
    with_facts_shared,
    without_repeats,
)
from pragpref.files.surveys.choice_maker import ChoiceMaker
from pragpref.files.surveys.records import Record, options_of, split_nested
from pragpref.files.surveys.statements import as_statements
from pragpref.files.tables.rows import Source, open_table
from pragpref.files.tables.table import Table

_SHOWN_SKIPS = 5


@without_gc()
def read_choices(
    source: Source,
    schema: SchemaSource,
    reading: ReadOptions | None = None,
    *,
    keep_extra: bool = False,
    every_row: bool = False,
) -> list[Choice]:
    """Read choices in any format and layout.

    Args:
        source: A path, "-" for standard input, a DataFrame, or `Choice`s or mappings.
        schema: The features. Its `survey` gives the roles, if the source has those columns.
        reading: How to read the source, where the defaults don't fit.
        keep_extra: Whether to keep the fields that nothing reads, as `extra` and `option_extra`.
        every_row: Whether to keep repeated rows, and those that a survey tool marks as tests.

    Returns:
        The choices, in order, and then a table's statements. A choice without an id gets its
        position, from 1.

    Raises:
        InputError: The source can't be read, or a choice doesn't fit the schema and
            `reading.skip_invalid` is off. The message names the row.
    """
    schema, reading = load_schema(schema), reading or ReadOptions()
    table = open_table(source, reading, otherwise="csv", repeats=True)
    values = OptionReader(schema)
    records, flat = split_nested(table, reading, values, keep_extra)
    records = records if every_row else without_repeats(records, table)
    values.numbers = numbers_of(options_of(records), values, table, reading)
    if flat:
        from pragpref.files.surveys.tables import read_table  # The drafter is slow to import.

        _, found = read_table(
            flat, table, values, reading, keep_extra=keep_extra, every_row=every_row
        )
        records = sorted(records + found, key=lambda r: r.rows[0]) if records else found
    choices, faults = checked_choices(records, values, table, reading, keep_extra=keep_extra)
    if faults:
        if not (choices and reading.skip_invalid):
            raise faults[0]
        causes = "".join(f"\n  {error}" for error in faults[:_SHOWN_SKIPS])
        total = len(faults) + len(choices)
        table.warn(f"left out {len(faults):,} of {total:,} choices, such as:{causes}")
    warn_of_far_values(choices, schema, table)
    if not (flat or every_row or table.holds_choices) and (split := as_statements(choices)):
        table.warn("each person has one reason, which is read as their statement about all choices")
        return split
    return choices


def checked_choices(
    records: Sequence[Record],
    values: OptionReader,
    table: Table,
    reading: ReadOptions,
    *,
    keep_extra: bool = False,
) -> tuple[list[Choice], list[InputError]]:
    """The choices and, for records that make none, why: just the first, unless skipping."""
    drop_foreign_sources(records, table)
    choices, faults = [], []
    maker = ChoiceMaker(values, records, reading.chosen_base, keep_extra=keep_extra)
    for _, made in maker.each(table.name):
        if not isinstance(made, InputError):
            choices.append(made)
            continue
        faults.append(made)
        if not reading.skip_invalid:
            return choices, faults
    if forced := len(records) - len(choices) - len(faults):
        table.warn(f"left out {forced:,} of the tasks, in which only one option was available")
    for name, cause in values.unread_facts.items():
        table.warn(f"{name} is taken as unknown where it can't be read, as where it is {cause}")
    return with_facts_shared(choices, table), faults


def check_choice(record: Mapping[str, Any], schema: Schema) -> Choice:
    """Check one record in the documented form.

    Args:
        record: The choice, with its `options` as a list, or a statement.
        schema: The features.

    Returns:
        The choice, in the schema's spelling.

    Raises:
        InputError: It doesn't fit. The message says what is wrong.
    """
    values = OptionReader(schema)
    written = Record([1], {**record, "options": record.get("options") or []})
    try:
        choice = ChoiceMaker(values, [written]).choice(written)
    except ValueError as error:
        raise InputError(explain(error)) from None
    for name, cause in values.unread_facts.items():
        raise InputError(f"the fact {shown(name)} is {cause}")
    return choice


def count_line(choices: Sequence[Choice]) -> str:
    """The people and choices, as in "332 people, 5,312 choices (1,343 none of these)".

    People who answered nothing aren't counted, and nor are their tasks.
    """
    people = {choice.person for choice in choices if choice.is_answered}
    tasks = [choice for choice in choices if choice.options and choice.person in people]
    # Most tasks have just a pick, and are of none of these kinds.
    others = [t for t in tasks if type(t.chosen) is not int or t.ranking or t.worst is not None]
    kinds = {
        "none of these": sum(task.chosen == "none" for task in others),
        "tied": sum(task.chosen == "tie" for task in others),
        "ranked": sum(len(task.ranking or ()) > (task.chosen == "none") for task in others),
        "with a worst": sum(task.worst is not None for task in others),
        "unanswered": sum(t.chosen is None and t.worst is None and not t.ranking for t in others),
    }
    details = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count)
    line = f"{counted(len(people), 'person', 'people')}, {counted(len(tasks), 'choice')}"
    line += f" ({details})" if details else ""
    if len(tasks) == len(choices):
        return line
    if statements := sum(choice.is_statement for choice in choices):
        line += f", {counted(statements, 'statement')}"
    if silent := len({choice.person for choice in choices} - people):
        line += f"; {silent:,} more answered nothing"
    return line
