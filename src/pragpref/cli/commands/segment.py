"""`pragpref segment`."""

from pathlib import Path
from typing import Annotated

import typer

from pragpref.cli.analysis_flags import ModelArgument
from pragpref.cli.analysis_output import deliver
from pragpref.cli.console import err
from pragpref.files.writing import check_outputs


def segment(
    model: ModelArgument,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write the model with the groups, as a fact."),
    ] = None,
    groups: Annotated[
        int | None,
        typer.Option(help="Make this many, whatever the answers support."),
    ] = None,
) -> None:
    """Find groups of people who want different things, and describe each."""
    from pragpref.rewards.analysis import grouping
    from pragpref.rewards.analysis.profiles import profiles
    from pragpref.rewards.analysis.terminal import profiles_table

    check_outputs(output)  # It may be the model itself, which only gains a fact.
    grouped = grouping.segment(model, groups)
    fact = grouped.schema.facts[-1]
    if len(fact.values) > 1:
        frame = profiles(grouped, fact.name)
        deliver(frame, None, lambda: profiles_table(frame))
    if output:
        grouped.save(output)
        err.print(f"Wrote {output}" + f", which takes `--by {fact.name}`" * (len(fact.values) > 1))
