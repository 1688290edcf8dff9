"""Where an experiment's report goes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from pragpref.cli.console import err, out

if TYPE_CHECKING:
    from pragpref.experiments.report import Report

RESULTS = Path("results")
ResultsFlag = Annotated[
    Path,
    typer.Option("--output", "-o", file_okay=False, help="The folder for the JSON and the plots."),
]
_PIPED_WIDTH = 170


def publish(report: "Report", folder: Path) -> None:
    """Print the tables, and write the files."""
    (out if out.is_terminal else Console(width=_PIPED_WIDTH)).print(report)
    err.print(f"Wrote {', '.join(map(str, report.write(folder)))}")
