"""Where the tables of `weights`, `validate` and `simulate` go."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import RenderableType

from pragpref.cli.console import err, out
from pragpref.core.errors import InputError
from pragpref.files.tables.output import protect_inputs, write_rows
from pragpref.files.tables.rows import FORMATS

if TYPE_CHECKING:
    import polars as pl


def check_outputs(
    tables: Iterable[Path | None], others: Iterable[Path | None], *inputs: str | Path
) -> None:
    """Refuse before the work what couldn't be written after it."""
    files = [path for path in tables if path and str(path) != "-"]
    for path in files:
        if path.suffix.lower() not in ("", ".txt", *FORMATS):
            raise InputError(f"a table's name ends in one of {', '.join(FORMATS)}", source=path)
    files += filter(None, others)
    for number, path in enumerate(files):
        if not path.parent.is_dir():
            raise InputError("cannot be written: its folder doesn't exist", source=path)
        if path.resolve() in (other.resolve() for other in files[:number]):
            raise InputError("two outputs can't share this file", source=path)
        protect_inputs(path, *inputs)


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
