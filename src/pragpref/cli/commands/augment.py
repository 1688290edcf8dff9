"""`pragpref augment`."""

from typing import Annotated

import typer

from pragpref.cli.console import err
from pragpref.cli.flags import ChoicesArgument, OutputFlag, SchemaFlag
from pragpref.cli.parser_flags import ParserFlags
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import load_schema
from pragpref.files.tables.output import write_choices
from pragpref.files.writing import check_outputs
from pragpref.pipeline import prepared
from pragpref.rewards.paper.augmentation import DEFAULT_CAP, Mode, augment_choices


def augment(
    choices: ChoicesArgument,
    schema: SchemaFlag,
    flags: ParserFlags,
    reading: ReadOptions,
    output: OutputFlag = None,
    mode: Annotated[
        Mode,
        typer.Option(
            help="Every swap of unmentioned features, any of their values, or one swap at a time."
        ),
    ] = "swaps",
    cap: Annotated[
        int, typer.Option(min=0, help="The most rows to add per choice. Past it they are sampled.")
    ] = DEFAULT_CAP,
    seed: Annotated[int, typer.Option(help="The seed of that sample.")] = 0,
    possible_only: Annotated[
        bool, typer.Option("--possible-only", help="Skip options that break an exclusive group.")
    ] = False,
) -> None:
    """Add the comparisons that each reason implies. Each added row names its source."""
    check_outputs(output, inputs=[choices, schema])
    domain = load_schema(schema)
    with flags.open(domain) as parser, watching(parser):
        parsed, _ = prepared(choices, domain, parser, reading, keep_extra=True)
    rows = augment_choices(
        parsed, domain, mode=mode, cap=cap, seed=seed, possible_only=possible_only
    )
    written = write_choices(rows, domain, output)
    err.print(f"{len(parsed):,} choices, and {written - len(parsed):,} added")
    exit_if_any_failed(parser)
