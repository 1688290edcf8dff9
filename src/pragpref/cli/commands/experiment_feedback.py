"""`pragpref experiment feedback`."""

from typing import Annotated, Literal

import typer

from pragpref.cli.experiment_output import RESULTS, ResultsFlag, publish


def feedback(
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Draws of the labels and logs.")] = 5,
    steps: Annotated[int, typer.Option(min=1, help="Minibatches in each run.")] = 100,
    game_count: Annotated[
        int | None, typer.Option(min=80, help="Use only each split's first games.")
    ] = None,
    split: Annotated[
        Literal["dev", "validation"], typer.Option(help="Score on dev to report, else to tune.")
    ] = "dev",
    folder: ResultsFlag = RESULTS,
) -> None:
    """Lawrence's objectives: a weak parser learns from simulated ticks and from real choices."""
    from pragpref.experiments.feedback import run_feedback

    publish(run_feedback(seeds=seeds, steps=steps, games=game_count, on_dev=split == "dev"), folder)
