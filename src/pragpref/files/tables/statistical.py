"""SPSS and Stata files, with their value labels and declared missing values."""

import io
from collections.abc import Iterator
from typing import Any

from pragpref.core.errors import InputError
from pragpref.core.limits import MAX_SHEET_CELLS
from pragpref.files.tables.cells import is_no_answer
from pragpref.files.tables.table import Table


def statistical_rows(content: bytes, kind: str, table: Table) -> Iterator[dict[str, Any]]:
    """Each case, with a blank for a missing value. The variables' labels become `table.wording`."""
    import pyreadstat

    read = pyreadstat.read_sav if kind == "spss" else pyreadstat.read_dta
    try:
        _, about = read(io.BytesIO(content), metadataonly=True, output_format="dict")
        most = MAX_SHEET_CELLS // max(1, about.number_columns or 1)
        # A file need not say how many cases it has.
        too_many = (about.number_rows or 0) > most
        columns, about = read(
            io.BytesIO(content), row_limit=1 if too_many else most + 1, output_format="dict"
        )
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        cause = f"this is not a readable {'SPSS' if kind == 'spss' else 'Stata'} file: {error}"
        raise InputError(cause, source=table.name) from None
    if too_many or any(len(cells) > most for cells in columns.values()):
        cause = f"it has more than the limit of {MAX_SHEET_CELLS:,} cells; save it as CSV"
        raise InputError(cause, source=table.name)
    table.wording = {name: label for name, label in about.column_names_to_labels.items() if label}
    labels = about.variable_value_labels
    cells = [_labelled(list(own), labels.get(name, {})) for name, own in columns.items()]
    return (dict(zip(columns, row, strict=True)) for row in zip(*cells, strict=True))


def _labelled(cells: list[Any], labels: dict[Any, Any]) -> list[Any]:
    """Labels replace codes, unless only some have one, as the ends of a scale do."""
    cells = [None if cell != cell or cell == "" else cell for cell in cells]
    if not labels.keys() >= set(cells) - {None}:
        # Among plain numbers, a label such as `Refused` marks a code that nobody declared.
        labels = {code: None for code, label in labels.items() if is_no_answer(label)}
    whole = (labels.get(cell, cell) for cell in cells)
    return [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in whole]
