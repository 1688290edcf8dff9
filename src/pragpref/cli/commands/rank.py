"""`pragpref rank`."""

from pathlib import Path
from typing import Annotated

import typer

from pragpref import pipeline
from pragpref.cli.flags import ChoicesArgument, OutputFlag
from pragpref.files.options import ReadOptions
from pragpref.files.tables.output import write_rows
from pragpref.files.writing import check_outputs


def rank(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `pragpref fit`.")],
    choices: ChoicesArgument,
    reading: ReadOptions,
    output: OutputFlag = None,
) -> None:
    """Score each row's options for its person, with the probability that each is preferred."""
    check_outputs(output, inputs=[model, choices])
    rankings = pipeline.rank(model, choices, reading=reading)
    write_rows((ranking.to_record() for ranking in rankings), output)
