"""Where the tables of `weights`, `validate` and `simulate` go."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import RenderableType

from pragpref.cli.console import err, out
from pragpref.files.tables.output import format_of, write_rows

if TYPE_CHECKING:
    import polars as pl


def check_tables(*tables: Path | None) -> None:
    """Refuse before the work a table whose format couldn't be written after it."""
    for path in filter(None, tables):
        format_of(path)


def deliver(
    frame: "pl.DataFrame", output: Path | None, readable: Callable[[], RenderableType]
) -> None:
    """Write the rows to a file or a pipe, and show a person the rounded table."""
    if output is None and sys.stdout.isatty():
        out.print(readable())
        return
    write_rows(frame.iter_rows(named=True), output, frame.columns)
    if output and str(output) not in ("-", "/dev/stdout"):
        err.print(readable(), soft_wrap=False)
        err.print(f"Wrote {output}")
