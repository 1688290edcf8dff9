"""`pragpref validate`."""

from pathlib import Path
from typing import Annotated

import typer

from pragpref import pipeline
from pragpref.cli.analysis_flags import ReportFlag, TableFlag
from pragpref.cli.analysis_output import check_tables, deliver
from pragpref.cli.console import err
from pragpref.cli.flags import ChoicesArgument, SchemaFlag
from pragpref.cli.parser_flags import ParserFlags
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import load_schema
from pragpref.files.tables.output import write_rows
from pragpref.files.writing import check_outputs
from pragpref.rewards.analysis.holdout import Holdout
from pragpref.rewards.settings import FitSettings


def validate(
    choices: ChoicesArgument,
    schema: SchemaFlag,
    held: Holdout,
    training: FitSettings,
    flags: ParserFlags,
    reading: ReadOptions,
    output: TableFlag = None,
    calibration: Annotated[
        Path | None, typer.Option(help="Also write each model's calibration table.")
    ] = None,
    report: ReportFlag = None,
) -> None:
    """Score a fit on held-out choices, beside guessing, a pooled logit and one without reasons."""
    from pragpref.rewards.analysis.frames import frame_like
    from pragpref.rewards.analysis.terminal import validation_tables

    check_tables(output, calibration)
    check_outputs(output, calibration, report, inputs=[choices, schema, reading.design])
    with flags.open(load_schema(schema)) as parser, watching(parser):
        result = pipeline.run_validation(
            choices, parser.schema, training, held, parser, reading, report
        )
    scores, bins = frame_like(None, result.scores), frame_like(None, result.calibration)
    err.print(f"{scores['choices'][0]:,} held-out choices: {held}.")
    deliver(scores, output, lambda: validation_tables(scores, bins))
    err.print(result.check.headline if result.check else "There are no reasons to test.")
    if calibration:
        write_rows(bins.iter_rows(named=True), calibration)
    for path in filter(None, [calibration, report]):
        err.print(f"Wrote {path}")
    exit_if_any_failed(parser)
