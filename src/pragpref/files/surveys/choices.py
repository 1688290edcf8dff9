"""Reading choices, and checking them against a schema."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, explain, shown
from pragpref.core.garbage import without_gc
from pragpref.core.schema import Schema
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import SchemaSource, load_schema
from pragpref.files.surveys.ambiguities import (
    counting_base,
    settle_sources,
    settle_weights,
    warn_of_far_values,
    warn_of_unmarked,
)
from pragpref.files.surveys.answers import PickReader, code_of, option_nouns
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.gathering import Gathered, gather
from pragpref.files.surveys.layouts import Answer, label_of_option
from pragpref.files.surveys.records import NoChoiceError, RowError, to_choice
from pragpref.files.surveys.statements import with_statements
from pragpref.files.tables.rows import Source, open_table
from pragpref.files.tables.table import Table

_SHOWN_SKIPS = 5


@without_gc()
def read_choices(
    source: Source, schema: SchemaSource, reading: ReadOptions | None = None
) -> list[Choice]:
    """Read choices in any format and layout.

    Args:
        source: A path, "-" for standard input, a DataFrame, or `Choice`s or mappings.
        schema: The features. Its `survey` gives the roles, if the source has those columns.
        reading: How to read the source, where the defaults don't fit.

    Returns:
        The choices, in order. One without an id gets its position, from 1.

    Raises:
        InputError: The source can't be read, or a choice doesn't fit the schema and
            `reading.skip_invalid` is off. The message names the row.
    """
    schema, reading = load_schema(schema), reading or ReadOptions()
    table = open_table(source, reading, otherwise="csv", repeats=True)
    choices, faults = choices_in(table, schema, reading)
    if faults:
        if not (choices and reading.skip_invalid):
            raise faults[0]
        causes = "".join(f"\n  {error}" for error in faults[:_SHOWN_SKIPS])
        total = len(faults) + len(choices)
        table.warn(f"left out {len(faults):,} of {total:,} choices, such as:{causes}")
    warn_of_far_values(choices, schema, table)
    return choices


def choices_in(
    table: Table, schema: Schema, reading: ReadOptions
) -> tuple[list[Choice], list[InputError]]:
    """A table's choices and, for those that can't be read, why: just the first, unless skipping."""
    reader = OptionReader(schema)
    gathered = gather(table, reader, reading)
    picks_for = settle(gathered, table, reader, reading)
    choices, faults, forced = [], [], 0
    for position, answer in enumerate(gathered.answers, 1):
        try:
            choices.append(to_choice(answer, reader, picks_for(answer), str(position)))
        except NoChoiceError:
            forced += 1
        except ValueError as error:
            faults.append(fault_in(answer, error, table.name))
            if not reading.skip_invalid:
                return choices, faults
    if forced:
        table.warn(f"left out {forced:,} of the tasks, in which only one option was available")
    for name, cause in reader.unread_facts.items():
        table.warn(f"{name} is taken as unknown where it can't be read, as where it is {cause}")
    if gathered.survey.unmarked is None:
        warn_of_unmarked(gathered.answers, table)
    if gathered.survey.having("statement"):
        choices = with_statements(choices)
    return settle_weights(choices, table), faults


def fault_in(answer: Answer, error: ValueError, name: str | None) -> InputError:
    number = error.number if isinstance(error, RowError) else answer.number
    return InputError(explain(error), source=name, row=number)


def settle(
    gathered: Gathered, table: Table, reader: OptionReader, reading: ReadOptions
) -> Callable[[Answer], PickReader]:
    """Decide what only the whole file shows: its decimal mark, and how it names its options."""
    answers, survey, headers = gathered
    settle_sources(answers, table)
    lists = (answer.options for answer in answers if isinstance(answer.options, list))
    weights = (answer.parts.get("weight") for answer in answers)
    reader.settle_numbers(chain.from_iterable(lists), table, reading, weights)
    cells = (answer.parts.get(part) for answer in answers for part in ("chosen", "worst"))
    nouns = option_nouns({c for c in cells if isinstance(c, str)}, [reader.schema.name, *headers])
    codes = {code_of(code): label_of_option(means) for code, means in survey.answers.items()}
    base = reading.chosen_base
    listed = PickReader(base or 0, nouns=nouns)
    if base is None:
        base = counting_base(answers, codes, table)
    unmarked = survey.unmarked if survey.unmarked == "none" else None
    labelled = replace(listed, base=base, codes=codes, unmarked=unmarked)
    return lambda answer: labelled if answer.labels else listed


def check_choice(record: Mapping[str, Any], schema: Schema) -> Choice:
    """Check one record in the documented form.

    Args:
        record: The choice, with its `options` as a list.
        schema: The features.

    Returns:
        The choice, in the schema's spelling.

    Raises:
        InputError: It doesn't fit. The message says what is wrong.
    """
    answer = Answer(1, dict(record), record.get("options"))
    reader = OptionReader(schema)
    picks = PickReader(nouns=option_nouns([answer.text("chosen")], [schema.name]))
    try:
        choice = to_choice(answer, reader, picks, None)
    except ValueError as error:
        raise InputError(explain(error)) from None
    for name, cause in reader.unread_facts.items():
        raise InputError(f"the fact {shown(name)} is {cause}")
    return choice


def count_line(choices: Sequence[Choice]) -> str:
    """The people and choices, as in "332 people, 5,312 choices (1,343 none of these)"."""
    people = len({choice.person for choice in choices if choice.is_answered})
    choices = [choice for choice in choices if not choice.is_statement]
    silent = sum(c.chosen is None and c.worst is None and not c.ranking for c in choices)
    kinds = {
        "none of these": sum(choice.chosen == "none" for choice in choices),
        "tied": sum(choice.chosen == "tie" for choice in choices),
        "ranked": sum(bool(choice.ranking) for choice in choices),
        "with a worst": sum(choice.worst is not None for choice in choices),
        "unanswered": silent,
    }
    details = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count)
    return (
        f"{people:,} {'person' if people == 1 else 'people'}, "
        f"{len(choices):,} choice{'s' * (len(choices) != 1)}" + (f" ({details})" if details else "")
    )
