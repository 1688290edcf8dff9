"""`pragpref fit`."""

from pathlib import Path
from typing import Annotated

import typer

from pragpref import pipeline
from pragpref.cli.analysis_flags import IndividualsFlag
from pragpref.cli.console import err, out
from pragpref.cli.flags import ChoicesArgument, SchemaFlag
from pragpref.cli.parser_flags import ParserFlags
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import load_schema
from pragpref.files.surveys.choices import count_line
from pragpref.files.writing import check_outputs
from pragpref.rewards.settings import FitSettings


def fit(
    choices: ChoicesArgument,
    schema: SchemaFlag,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write (JSON).")],
    training: FitSettings,
    flags: ParserFlags,
    reading: ReadOptions,
    report: Annotated[
        Path | None, typer.Option(help="Also write an HTML page: plots, and did the reasons help?")
    ] = None,
    individuals: IndividualsFlag = False,
) -> None:
    """Learn each person's weights from their choices and reasons."""
    check_outputs(output, report, inputs=[choices, schema, reading.design])
    with flags.open(load_schema(schema)) as parser, watching(parser):
        model = pipeline.fit(
            choices,
            parser.schema,
            parser=parser,
            reading=reading,
            report=report,
            individuals=individuals,
            **training.model_dump(),
        )
    from pragpref.rewards.analysis.summary import summary

    model.save(output)
    err.print(count_line(model.choices))
    out.print(summary(model, individuals))
    if model.check:
        out.print(str(model.check), soft_wrap=True)
    elif training.method.startswith("prag-"):
        err.print("This method takes reasons at their word: `pragpref validate` says if they help.")
    err.print(f"Wrote {output}" + (f" and {report}" if report else ""))
    exit_if_any_failed(parser)
