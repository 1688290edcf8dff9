"""The three steps from a table's rows to records: clean it, find its roles, and read it."""

from collections.abc import Sequence

from pragpref.core.errors import InputError
from pragpref.core.survey import Survey
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.drafter.declared import survey_under
from pragpref.files.surveys.exports import cleaned_sheet
from pragpref.files.surveys.reader import TableReader
from pragpref.files.surveys.records import Record
from pragpref.files.tables.table import Row, Table


def read_table(
    rows: Sequence[Row],
    table: Table,
    values: OptionReader,
    reading: ReadOptions,
    survey: Survey | None = None,
    *,
    keep_extra: bool = False,
    every_row: bool = False,
) -> tuple[Survey, list[Record]]:
    """The roles and the records, or an InputError. `survey` has the roles of earlier rows."""
    try:
        sheet = cleaned_sheet(rows, table, reading, every_row=every_row)
        if not (survey and survey.columns and survey.columns.keys() <= sheet.cells.keys()):
            survey = survey_under(values, sheet, table, reading)
        reader = TableReader(sheet, survey, table, values)
        return survey, reader.records(reading, keep_extra=keep_extra)
    except InputError:
        raise
    except ValueError as error:
        raise InputError(str(error), source=table.name, row=rows[0].number) from None
