"""`pragpref rank`."""

from pathlib import Path
from typing import Annotated

import typer

from pragpref import pipeline
from pragpref.cli.flags import ChoicesArgument, OutputFlag
from pragpref.cli.parser_flags import ParserFlags
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.files.options import ReadOptions
from pragpref.files.tables.output import write_rows
from pragpref.files.writing import check_outputs


def rank(
    model_file: Annotated[
        Path, typer.Argument(metavar="MODEL", help="A file from `pragpref fit`.")
    ],
    choices: ChoicesArgument,
    flags: ParserFlags,
    reading: ReadOptions,
    output: OutputFlag = None,
) -> None:
    """Score each row's options for its person, with the probability that each is preferred."""
    check_outputs(output, inputs=[model_file, choices, reading.design])
    from pragpref.rewards.model import RewardModel

    fitted = RewardModel.load(model_file)
    # Only texts that an LLM rated need the parser flags.
    if fitted.rater and fitted.rater.llm:
        with flags.open(fitted.schema, corrected=False) as parser, watching(parser):
            rankings = pipeline.rank(fitted, choices, parser=parser, reading=reading)
    else:
        parser, rankings = None, pipeline.rank(fitted, choices, reading=reading)
    write_rows((ranking.to_record() for ranking in rankings), output)
    if parser:
        exit_if_any_failed(parser)
