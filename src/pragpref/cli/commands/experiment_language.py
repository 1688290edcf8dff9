"""`pragpref experiment language`."""

from typing import Annotated, Literal

import typer

from pragpref.cli.experiment_output import RESULTS, ResultsFlag, publish
from pragpref.cli.parser_flags import ParserFlags


def language(
    parser: ParserFlags,
    split: Annotated[
        Literal["dev", "eval"], typer.Option(help="Which FlightPref games to score.")
    ] = "dev",
    folder: ResultsFlag = RESULTS,
) -> None:
    """Lin et al.'s protocol on FlightPref: rewards from words, from choices and from both."""
    from pragpref.datasets.flightpref import flights_schema
    from pragpref.experiments.language import run_language

    with parser.open(flights_schema(), corrected=False) as opened:
        report = run_language(opened, split)
    publish(report, folder)
