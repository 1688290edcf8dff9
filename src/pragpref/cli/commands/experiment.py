"""`pragpref experiment`: rerun the papers' experiments."""

import re
from functools import partial
from typing import Annotated, Literal

import typer

from pragpref.cli.commands import experiment_maps
from pragpref.cli.commands.experiment_feedback import feedback
from pragpref.cli.commands.experiment_language import language
from pragpref.cli.commands.experiment_reasons import reasons
from pragpref.cli.experiment_output import RESULTS, ResultsFlag, publish
from pragpref.cli.flags import with_flag_groups
from pragpref.cli.parser_flags import ParserFlags
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.core.errors import InputError, shown

app = typer.Typer(
    help="Rerun an experiment. Each prints tables, and writes JSON and plots.", no_args_is_help=True
)

_MAX_BUDGET = 1000
SeedsFlag = Annotated[int, typer.Option(min=1, max=1000, help="Independent draws for each reward.")]
BudgetsFlag = Annotated[str, typer.Option(help="Numbers of comparisons to learn from.")]


@app.command()
@with_flag_groups
def flights(
    parser: ParserFlags,
    games: Annotated[
        str | None,
        typer.Option(help="Positions in train.json, such as 0,1,23, in place of a draw."),
    ] = None,
    game_count: Annotated[int, typer.Option(min=2, help="How many games to draw.")] = 20,
    split: Annotated[
        Literal["dev", "train"], typer.Option(help="Draw from dev to report, from train to tune.")
    ] = "dev",
    seeds: SeedsFlag = 5,
    budgets: BudgetsFlag = "1,3,5,10",
    folder: ResultsFlag = RESULTS,
) -> None:
    """Peng et al.'s Figure 3: FlightPref rewards, with masks parsed from real utterances."""
    sizes = _budgets(budgets)
    from pragpref.datasets.flightpref import flights_schema
    from pragpref.experiments.flights import drawn_games, numbered_games, run_flights

    played = numbered_games(_numbers(games, "--games")) if games else drawn_games(split, game_count)
    with parser.open(flights_schema(), corrected=False) as reader, watching(reader, bar=False):
        report = run_flights(played, reader, seeds=seeds, budgets=sizes)
    publish(report, folder)
    exit_if_any_failed(reader)


@app.command()
def mushrooms(
    seeds: SeedsFlag = 5,
    budgets: BudgetsFlag = "1,3,5,10,15,20,30,50,100",
    noise: Annotated[
        float, typer.Option(help="The chance that an answer is flipped, up to 0.5.")
    ] = 0,
    folder: ResultsFlag = RESULTS,
) -> None:
    """Peng et al.'s Figure 2: simulated foragers with dense and sparse rewards, and a β sweep."""
    sizes = _budgets(budgets)
    from pragpref.experiments.mushrooms import run_mushrooms

    publish(run_mushrooms(seeds=seeds, budgets=sizes, noise=noise), folder)


@app.command()
@with_flag_groups
def study(
    parser: ParserFlags,
    seeds: SeedsFlag = 5,
    budgets: BudgetsFlag = "1,3,5,10,20,50",
    folder: ResultsFlag = RESULTS,
) -> None:
    """Peng et al.'s Figure 4 and survey, from the participants' own choices and reasons."""
    sizes = _budgets(budgets)
    from pragpref.datasets.mushrooms import mushrooms_schema
    from pragpref.experiments.study import run_study

    with parser.open(mushrooms_schema(), corrected=False) as reader, watching(reader, bar=False):
        report = run_study(reader, seeds=seeds, budgets=sizes)
    publish(report, folder)
    exit_if_any_failed(reader)


app.command()(with_flag_groups(language))
app.command()(with_flag_groups(reasons))
app.command()(with_flag_groups(feedback))
for command in experiment_maps.COMMANDS:
    app.command()(command)


@app.command()
@with_flag_groups
def texts(
    parser: ParserFlags,
    votes: Annotated[
        str, typer.Option(help="Numbers of votes to learn from.")
    ] = "50,200,1000,5000",
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Independent draws of the votes.")] = 3,
    folder: ResultsFlag = RESULTS,
) -> None:
    """Options that are texts: which argument convinces, with no schema given."""
    sizes = sorted(set(_numbers(votes, "--votes")))
    if sizes[0] < 1:
        raise InputError("--votes must each be at least 1")
    from pragpref.datasets.arguments import load_arguments
    from pragpref.experiments.texts import run_texts

    opened = partial(parser.open, corrected=False)
    publish(run_texts(load_arguments(), opened, sizes, seeds), folder)


def _numbers(text: str, flag: str) -> list[int]:
    if not re.fullmatch(r"[0-9]{1,9}(,[0-9]{1,9})*", text.replace(", ", ",")):
        raise InputError(f"{flag} takes whole numbers with commas between, not {shown(text)}")
    return [int(number) for number in text.split(",")]


def _budgets(text: str) -> list[int]:
    budgets = sorted(set(_numbers(text, "--budgets")))
    if budgets[0] < 1 or budgets[-1] > _MAX_BUDGET:
        raise InputError(f"--budgets must each be from 1 to {_MAX_BUDGET}")
    return budgets
