"""The options and the pick that each row's text is about, found while the rows stream."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from pragpref.core.choice import Option
from pragpref.core.errors import InputError
from pragpref.core.schema import Schema
from pragpref.core.survey import Survey
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.attributes import OptionReader, numbers_of
from pragpref.files.surveys.choice_maker import ChoiceMaker
from pragpref.files.surveys.records import PARSE_FIELDS, Record, options_of, split_nested
from pragpref.files.tables.columns import find_roles
from pragpref.files.tables.table import Row, Table

# Rows are read as choices in blocks, since a table's other rows show its structure.
_BLOCK_ROWS = 10_000


class Context(NamedTuple):
    options: Sequence[Option] = ()
    chosen: int | None = None
    labels: Sequence[str] = ()


NO_CONTEXT = Context()


class _Block(Table):
    """Some rows of a table. What a fit would be warned of doesn't concern a parse."""

    def warn(self, cause: str) -> None:
        pass


class ContextReader:
    """Finds the contexts of one table's rows. `text` is its column of texts, if that is known."""

    def __init__(
        self, table: Table, schema: Schema, reading: ReadOptions, text: str | None
    ) -> None:
        self._table, self._reading, self._text = table, reading, text
        self._quiet = _Block(None, iter(()), table.semicolons, wording=table.wording)
        self._values = OptionReader(schema)
        self._survey = Survey()
        self._warned = False
        self._kind_of = lru_cache(maxsize=256)(self._find_kind)

    def rows(self, *, live: bool) -> Iterator[tuple[Row, Context]]:
        """Each row with its context. From a `live` source, a nested row doesn't wait."""
        block: list[Row] = []
        size = _BLOCK_ROWS
        for row in self._table.rows:
            kind = self._kind_of(tuple(row.values))
            if not (kind or block):
                yield row, NO_CONTEXT
                continue
            block.append(row)
            if len(block) >= size or (live and kind != "flat"):
                done = self._read(block, whole=kind != "flat")
                yield from done
                block = block[len(done) :]
                size = max(_BLOCK_ROWS, 4 * len(block))
        yield from self._read(block, whole=True)

    def _find_kind(self, headers: tuple[str, ...]) -> str | None:
        if not {"options", "rejected"}.isdisjoint(find_roles(headers, self._reading)):
            return "nested"
        described = any(self._values.may_describe(h) for h in headers if h != self._text)
        return "flat" if described or self._reading.design else None

    def _read(self, block: list[Row], *, whole: bool) -> list[tuple[Row, Context]]:
        """The block's rows, but for those of a choice that may go on in the next block."""
        values, reading = self._values, self._reading
        rows = (row for row in block if self._kind_of(tuple(row.values)))
        records, flat = split_nested(Table(None, rows), reading, values)
        values.numbers = numbers_of(options_of(records), values, self._quiet, reading)
        survey = self._survey
        with suppress(InputError):  # Columns that are named after features may be labels.
            survey, records = self._table_records(flat, records) if flat else (survey, records)
        if not whole and any(len(set(record.rows)) > 1 for record in records):
            starts = [record.rows[0] for record in records]
            if any(r.rows[-1] > start for r, start in zip(records, starts[1:], strict=False)):
                return []  # The rows of a choice are scattered, so all of them must be seen.
            last = records.pop().rows[0]
            block = [row for row in block if row.number < last]
        elif not whole and records and records[-1].fault and survey.having("task", "alternative"):
            return []
        self._survey = survey
        for record in records:  # An earlier parse is about to be replaced.
            for name in () if record.choice else PARSE_FIELDS:
                record.fields.pop(name, None)
        contexts: dict[int, Context] = {}
        for record, made in ChoiceMaker(values, records, reading.chosen_base).each(None):
            if not isinstance(made, InputError):
                chosen = made.chosen if isinstance(made.chosen, int) else None
                contexts |= dict.fromkeys(
                    record.rows, Context(made.options, chosen, made.labels or ())
                )
            elif not self._warned:
                self._warned = True
                self._table.warn(
                    f"a text is read without options that don't fit the schema, as in {made}"
                )
        return [(row, contexts.get(row.number, NO_CONTEXT)) for row in block]

    def _table_records(self, rows: list[Row], nested: list[Record]) -> tuple[Survey, list[Record]]:
        """The roles, and the records that the column of texts is about."""
        from pragpref.files.surveys.tables import read_table  # The drafter is slow to import.

        survey, records = read_table(
            rows, self._quiet, self._values, self._reading, self._survey, every_row=True
        )
        text = survey.columns.get(self._text or "")
        if text and text.role == "statement":
            return survey, nested
        records = [record for record in records if record.labels is not None]
        if any(column.task for column in survey.columns.values()):
            records = [record for record in records if text and record.text("id") == text.task]
        # Texts whose columns are named after features may be labelled ones, and no long table.
        long = not any(column.option for column in survey.columns.values())
        asked = survey.having("answer", "rank", "alternative")
        if long and not asked and all(record.fault for record in records):
            records = []
        return survey, nested + records
