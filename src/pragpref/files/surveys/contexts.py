"""The options and the pick that each row's text is about, found while the rows stream."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from pragpref.core.choice import Option
from pragpref.core.errors import InputError
from pragpref.core.schema import Schema
from pragpref.core.survey import Survey
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.choices import fault_in, settle
from pragpref.files.surveys.gathering import Gathered, gather
from pragpref.files.surveys.layouts import Answer
from pragpref.files.surveys.records import NoChoiceError, read_offer
from pragpref.files.surveys.roles.hints import hints_at
from pragpref.files.tables.columns import find_roles, words_of
from pragpref.files.tables.table import Row, Table

Context = tuple[Sequence[Option], int | None]
NO_CONTEXT: Context = ((), None)

# Rows are read as choices in blocks, since a table's other rows show its structure.
_BLOCK_ROWS = 10_000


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
        self._reader = OptionReader(schema)
        self._survey: Survey | None = None
        self._warned = False
        self._kind_of = lru_cache(maxsize=256)(self._find_kind)
        declared = schema.survey.having("feature") if schema.survey else []
        names = [*schema.names, *schema.exclusive, *declared]
        self._stems = {words_of(name).replace("_", "") for name in names}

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
        squashed = [words_of(header).replace("_", "") for header in headers if header != self._text]
        return "flat" if any(stem in name for stem in self._stems for name in squashed) else None

    def _read(self, block: list[Row], *, whole: bool) -> list[tuple[Row, Context]]:
        """The block's rows, but for those of a choice that may go on in the next block."""
        rows = (row for row in block if self._kind_of(tuple(row.values)))
        table = _Block(None, rows, self._table.semicolons)
        gathered = Gathered([], Survey(), [])
        with suppress(InputError):  # Columns that are named after features may be labels.
            gathered = gather(table, self._reader, self._reading, self._survey)
        answers = self._answers_about_text(gathered)
        if not whole and answers and answers[-1].numbers:
            order = [number for answer in answers for number in answer.numbers or ()]
            if order != sorted(order) or 2 * len(answers) > len(order):
                return []  # The rows of a choice are scattered, so all of them must be seen.
            block = block[: -len(answers.pop().numbers or ())]
        self._survey = gathered.survey
        picks_for = settle(gathered, table, self._reader, self._reading)
        contexts: dict[int, Context] = {}
        for answer in answers:
            try:
                offer = read_offer(answer, self._reader, picks_for(answer))
            except ValueError as error:
                self._warn(answer, error)
                continue
            context = offer.options, offer.chosen if isinstance(offer.chosen, int) else None
            contexts |= dict.fromkeys(answer.numbers or [answer.number], context)
        return [(row, contexts.get(row.number, NO_CONTEXT)) for row in block]

    def _answers_about_text(self, gathered: Gathered) -> list[Answer]:
        answers, survey, headers = gathered
        columns = survey.columns
        if any(column.task for column in columns.values()):
            task = columns[self._text].task if self._text in columns else None
            return [answer for answer in answers if answer.text("id") == task]
        asked = survey.having("answer", "rank") or any(hints_at(h, "alternative") for h in headers)
        joined = any(answer.numbers and not answer.fault for answer in answers)
        return [answer for answer in answers if asked or joined or not answer.numbers]

    def _warn(self, answer: Answer, error: ValueError) -> None:
        if not (self._warned or isinstance(error, NoChoiceError)):
            self._warned = True
            fault = fault_in(answer, error, None)
            self._table.warn(
                f"a text is read without options that don't fit the schema, as in {fault}"
            )
