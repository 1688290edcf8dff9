"""The flags that the commands on a model share."""

from pathlib import Path
from typing import Annotated

import typer

ModelArgument = Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `pragpref fit`.")]
ByFlag = Annotated[
    str | None,
    typer.Option(
        metavar="FACT", help="Split by a fact about people, or by `person` for a row each."
    ),
]
TableFlag = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        help="Where to write the table, in the format of the extension. Without it, a terminal "
        "shows it and a pipe gets JSON Lines.",
    ),
]
IndividualsFlag = Annotated[
    bool,
    typer.Option(
        "--individuals", help="Let the page name people, and show their own weights and words."
    ),
]
ReportFlag = Annotated[
    Path | None, typer.Option(help="Also write the model's HTML page, with these results in it.")
]
