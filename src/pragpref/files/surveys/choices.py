"""Reading choices, and checking them against a schema."""

import gc
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from itertools import chain
from typing import Any

from pydantic import TypeAdapter

from pragpref.core.choice import Choice, Option, Pick
from pragpref.core.errors import InputError, explain, shown
from pragpref.core.limits import MAX_OPTIONS
from pragpref.core.parse import Mention
from pragpref.core.schema import Schema
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import SchemaSource, load_schema
from pragpref.files.surveys.ambiguities import settle_sources, warn_of_far_values
from pragpref.files.surveys.answers import bare_number, read_pick
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.layouts import Answer, read_answers
from pragpref.files.tables.cells import as_mask, as_text, is_blank, is_missing
from pragpref.files.tables.numbers import NumberReader
from pragpref.files.tables.rows import Source, Table, open_table

_MENTIONS = TypeAdapter(list[Mention])
_SHOWN_SKIPS = 5


class _OptionError(ValueError):
    """A fault in one option, which in a long table has a row of its own."""

    def __init__(self, cause: str, number: int) -> None:
        super().__init__(cause)
        self.number = number


@contextmanager
def _without_gc() -> Iterator[None]:
    """Choices form no cycles, and the collector would spend a third of the time on finding that."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_gc()
def read_choices(
    source: Source, schema: SchemaSource, reading: ReadOptions | None = None
) -> list[Choice]:
    """Read choices in any format and layout. One without an id gets its position, from 1."""
    schema, reading = load_schema(schema), reading or ReadOptions()
    table = open_table(source, reading, otherwise="csv")
    reader = OptionReader(schema)
    answers = read_answers(table, reader.name_of, reading)
    settle_sources(answers, table)
    lists = (answer.options for answer in answers if isinstance(answer.options, list))
    reader.numbers = _number_reader(chain.from_iterable(lists), reader, table, reading)
    base = _base(answers, table) if reading.chosen_base is None else reading.chosen_base
    choices, skipped = [], []
    for position, answer in enumerate(answers, 1):
        counted_from = base if answer.labels else reading.chosen_base or 0
        try:
            choices.append(_choice(answer, reader, counted_from, str(position)))
        except ValueError as error:
            number = error.number if isinstance(error, _OptionError) else answer.number
            skipped.append(InputError(explain(error), source=table.name, row=number))
            if not reading.skip_invalid:
                raise skipped[0] from None
    if skipped:
        if not choices:
            raise skipped[0]
        causes = "".join(f"\n  {error}" for error in skipped[:_SHOWN_SKIPS])
        table.warn(f"left out {len(skipped):,} of {len(answers):,} choices, such as:{causes}")
    warn_of_far_values(choices, schema, table)
    return choices


def read_contexts(
    table: Table, reader: OptionReader, reading: ReadOptions
) -> Iterator[tuple[list[int], list[Option], int | None] | InputError]:
    """For each choice, its rows, its options and its pick's position; or why it can't be read."""
    answers = read_answers(table, reader.name_of, reading)
    settle_sources(answers, table)
    lists = (answer.options for answer in answers if isinstance(answer.options, list))
    reader.numbers = _number_reader(chain.from_iterable(lists), reader, table, reading)
    base = _base(answers, table) if reading.chosen_base is None else reading.chosen_base
    for answer in answers:
        counted_from = base if answer.labels else reading.chosen_base or 0
        try:
            options = _options(answer, reader, exclusive=not answer.text("source"))
            pick = _pick("chosen", answer.parts.get("chosen"), answer, counted_from)
        except ValueError as error:
            yield InputError(explain(error), row=answer.number)
        else:
            yield answer.numbers or [answer.number], options, pick if type(pick) is int else None


def read_options(
    source: Source, schema: Schema, options: ReadOptions | None = None
) -> list[Option]:
    """Read a list of options, one per row. Columns that are not features are left out."""
    options = options or ReadOptions()
    table = open_table(source, options, otherwise="csv")
    rows = list(table.rows)
    reader = OptionReader(schema)
    reader.numbers = _number_reader((row.values for row in rows), reader, table, options)
    found = []
    for row in rows:
        try:
            found.append(reader.read(row.values))
        except ValueError as error:
            raise InputError(str(error), source=table.name, row=row.number) from None
    return found


def check_choice(record: Mapping[str, Any], schema: Schema) -> Choice:
    """One record in the documented form as a choice, or a ValueError that says what is wrong."""
    answer = Answer(1, dict(record), record.get("options"))
    try:
        return _choice(answer, OptionReader(schema), 0, None)
    except ValueError as error:
        raise InputError(explain(error)) from None


def _number_reader(
    written: Iterable[Any], reader: OptionReader, table: Table, options: ReadOptions
) -> NumberReader:
    numbers = {feature.name for feature in reader.schema.features if feature.type == "number"}
    is_number = cache(lambda key: reader.name_of(str(key)) in numbers)
    pairs = (pair for option in written if isinstance(option, dict) for pair in option.items())
    cells = (cell for key, cell in pairs if is_number(key))
    return NumberReader(options.decimal, cells, semicolons=table.semicolons)


def _numbered_picks(answers: list[Answer]) -> Iterator[tuple[int, list[str]]]:
    for answer in answers:
        if answer.labels:
            comparisons = answer.parts.get("feature_choices")
            others = comparisons.values() if isinstance(comparisons, Mapping) else ()
            for number in map(bare_number, (answer.parts.get("chosen"), *others)):
                if number is not None:
                    yield number, answer.labels


def _base(answers: list[Answer], table: Table) -> int | None:
    """What a table counts its options from. None when its numbers are the options' labels."""
    picks = list(_numbered_picks(answers))
    if all(str(number) in labels for number, labels in picks):
        return None
    has_zero = any(number == 0 for number, _ in picks)
    base = int(not has_zero and any(number == len(labels) for number, labels in picks))
    if not has_zero or any("1" in labels and "0" not in labels for _, labels in picks):
        table.warn(f"the options are taken to be counted from {base} (see --chosen-base)")
    return base


def _choice(answer: Answer, reader: OptionReader, base: int | None, name: str | None) -> Choice:
    parts = answer.parts
    source = answer.text("source") or None
    options = _options(answer, reader, exclusive=source is None)
    reason = as_text(parts.get("reason")).replace("\r\n", "\n")

    comparisons = {
        feature: pick
        for feature, cell in _comparisons(parts.get("feature_choices"), reader)
        if (pick := _pick(feature, cell, answer, base)) is not None
    }
    mask, mentions = _parse(parts, reason, reader.schema)
    return Choice(
        id=answer.text("id") or name,
        person=answer.text("person") or None,
        options=options,
        chosen=_pick("chosen", parts.get("chosen"), answer, base),
        reason=reason if reason.strip() else None,
        feature_choices=comparisons or None,
        mask=mask,
        mentions=mentions,
        source=source,
    )


def _pick(what: str, cell: Any, answer: Answer, base: int | None) -> Pick | None:
    try:
        return read_pick(cell, len(answer.options), answer.labels or (), base)
    except ValueError as error:
        raise ValueError(f"{what}: {error}") from None


def _options(answer: Answer, reader: OptionReader, *, exclusive: bool) -> list[Option]:
    if not isinstance(answer.options, list | tuple):
        raise ValueError(f"`options` must be a list of objects, not {shown(answer.options)}")
    if not 2 <= len(answer.options) <= MAX_OPTIONS:
        raise ValueError(f"a choice has 2 to {MAX_OPTIONS:,} options, not {len(answer.options):,}")
    options: list[Option] = []
    try:
        for written in answer.options:
            options.append(reader.read(written, exclusive=exclusive))
    except ValueError as error:
        at = len(options)
        if answer.numbers:
            raise _OptionError(str(error), answer.numbers[at]) from None
        place = f"option {answer.labels[at].upper()}" if answer.labels else f"options[{at}]"
        raise ValueError(f"{place}: {error}") from None
    return options


def _comparisons(cell: Any, reader: OptionReader) -> Iterator[tuple[str, Any]]:
    if is_missing(cell):
        return
    if not isinstance(cell, Mapping):
        raise ValueError(f"`feature_choices` must be an object, not {shown(cell)}")
    for key, pick in cell.items():
        name = reader.name_of(str(key))
        if name is None or name not in reader.schema.by_name:
            raise ValueError(f"`feature_choices` names {shown(key)}, which is not a feature")
        yield name, pick


def _parse(
    parts: Mapping[str, Any], reason: str, schema: Schema
) -> tuple[Any, list[Mention] | None]:
    """The given mask and mentions. A parse that failed, or had no text to read, gives neither."""
    mask, mentions = parts.get("mask"), parts.get("mentions")
    mask = None if is_blank(mask) else as_mask(mask, schema)
    status = parts.get("status")
    if (status == "failed" and mask is None) or (
        status == "ok" and not (reason.strip() or mentions or any(mask or ()))
    ):
        return None, None
    if is_blank(mentions):
        return mask, None
    try:
        return mask, [mention.checked(schema) for mention in _MENTIONS.validate_python(mentions)]
    except ValueError as error:
        raise ValueError(f"mentions: {explain(error)}") from None
