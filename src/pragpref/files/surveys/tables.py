"""The three steps from a table's rows to records: clean it, find its roles, and read it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pragpref.core.errors import InputError, listed
from pragpref.core.survey import Survey
from pragpref.files.options import ReadOptions
from pragpref.files.surveys import exports
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.designs import with_design
from pragpref.files.surveys.drafter.declared import roles_under
from pragpref.files.surveys.reader import TableReader, is_partly_parsed
from pragpref.files.surveys.records import Record
from pragpref.files.surveys.sheet import Sheet
from pragpref.files.tables.numbers import NumberReader
from pragpref.files.tables.table import Row, Table


@contextmanager
def faults_of(table: Table, sheet: Sheet) -> Iterator[None]:
    """Name the file in a ValueError about the table as a whole."""
    try:
        yield
    except InputError:
        raise
    except ValueError as error:
        raise InputError(str(error), source=table.name, row=sheet.numbers[0]) from None


def sheet_of(
    rows: Sequence[Row], table: Table, reading: ReadOptions, *, every_row: bool = False
) -> Sheet:
    sheet = exports.without_sums(Sheet.of(rows, table.wording), table)
    if not every_row:
        sheet = exports.without_repeats(exports.without_tests(sheet, table), table)
    sheet = exports.with_joined_answers(exports.with_named_slots(sheet))
    with faults_of(table, sheet):
        return with_design(sheet, reading) if reading.design else sheet


def survey_of(sheet: Sheet, table: Table, values: OptionReader, reading: ReadOptions) -> Survey:
    """The schema's `survey` if it describes this table, and otherwise a draft for its features."""
    with faults_of(table, sheet):
        roles = roles_under(values, sheet, reading)
    for note in roles.notes:
        table.warn(note)
    return roles.survey()


def records_of(
    sheet: Sheet,
    survey: Survey,
    table: Table,
    values: OptionReader | None,
    reading: ReadOptions,
    *,
    keep_extra: bool = False,
) -> list[Record]:
    """The table's records. Without `values`, the options stay as they were written."""
    if values:
        numbers = {each.name for each in values.schema.features if each.type == "number"}
        names = {h: values.name_of(survey.columns[h].name or h) for h in survey.having("feature")}
        headers = [header for header in names if names[header] in numbers] + survey.having("weight")
        cells = (cell for header in headers for cell in sheet.cells[header])
        values.numbers = NumberReader(reading.decimal, cells, semicolons=table.semicolons)
        if strays := dict.fromkeys(survey.columns[h].name or h for h in names if not names[h]):
            table.warn(f"not read, since the schema's `features` lack them: {listed(strays)}")
    if values and is_partly_parsed(survey, sheet.headers):
        table.warn(
            "`mask` and `mentions` cover only one of a row's reasons, and are not read: "
            "every reason is parsed again, with this command's --backend"
        )
    with faults_of(table, sheet):
        # A header may come again for each task of a row, or where its columns aren't read.
        for header in filter(survey.columns.__contains__, table.repeated):
            column = survey.columns[header]
            if column.role not in ("ignored", "fact") and not column.task:
                cause = f"more than one column is named {listed([header])}; give each its own name"
                raise ValueError(cause)
        return TableReader(sheet, survey, values).records(keep_extra=keep_extra)
