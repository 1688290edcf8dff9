"""`pragpref rate`."""

from functools import partial
from typing import TYPE_CHECKING, Any

import typer

from pragpref import pipeline
from pragpref.cli.analysis_output import check_tables
from pragpref.cli.batch_flags import BatchFlags
from pragpref.cli.flags import ChoicesArgument, OutputFlag, SchemaFlag
from pragpref.cli.parser_flags import ParserFlags
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.core.errors import InputError
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import load_schema
from pragpref.files.tables.output import write_choices
from pragpref.files.writing import check_outputs

if TYPE_CHECKING:
    from pragpref.parsing.llm.call import Llm
    from pragpref.parsing.llm.prompt import Question


def rate(
    choices: ChoicesArgument,
    schema: SchemaFlag,
    flags: ParserFlags,
    reading: ReadOptions,
    batches: BatchFlags,
    output: OutputFlag = None,
) -> None:
    """Give each option that is a text a value on each feature. `fit` and `rank` do this too."""
    check_tables(output)
    check_outputs(output, inputs=[choices, schema])
    with flags.open(load_schema(schema)) as parser, watching(parser):
        if batches.used and not parser.backend.metered:
            raise InputError("the batch API needs an LLM: give --backend and --model")
        ask = partial(_through_batches, batches) if batches.used else None
        rated = pipeline.rate(choices, parser.schema, parser=parser, reading=reading, ask=ask)
    write_choices(rated, parser.schema, output)
    exit_if_any_failed(parser)


def _through_batches(
    batches: BatchFlags, llm: "Llm[Any]", questions: list["Question"]
) -> list[Any]:
    from pragpref.parsing.llm.batches.run import BatchRun

    with BatchRun(llm, questions, batch_size=batches.batch_size) as run:
        if not batches.carry_out(run):
            raise typer.Exit
        return list(run.answers(questions))
