"""`pragpref experiment`: rerun the papers' experiments."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.console import Console

from pragpref.cli.console import err, out
from pragpref.cli.flags import with_flag_groups
from pragpref.cli.parser_flags import ParserFlags
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.core.errors import InputError, shown
from pragpref.core.schema import Schema
from pragpref.parsing.parser import Parser

if TYPE_CHECKING:
    from pragpref.experiments.report import Report

app = typer.Typer(
    help="Rerun an experiment. Each prints tables, and writes JSON and plots.", no_args_is_help=True
)

_MAX_BUDGET = 1000
_PIPED_WIDTH = 170
RESULTS = Path("results")
ResultsFlag = Annotated[
    Path,
    typer.Option("--output", "-o", file_okay=False, help="The folder for the JSON and the plots."),
]
SeedsFlag = Annotated[int, typer.Option(min=1, max=1000, help="Independent draws for each reward.")]
BudgetsFlag = Annotated[str, typer.Option(help="Numbers of comparisons to learn from.")]
RunsFlag = Annotated[int, typer.Option(min=1, max=100, help="Independent runs.")]
EpochsFlag = Annotated[int, typer.Option(min=1, help="The parser's passes over its pairs.")]
StepsFlag = Annotated[int, typer.Option(min=1, help="Minibatches in each run.")]
SampleFlag = Annotated[
    int | None, typer.Option(min=40, help="Use only this many rows of each file, for a quick run.")
]
ScoredFlag = Annotated[
    Literal["dev", "validation"],
    typer.Option(help="Score on dev to report, or on a part of train to tune."),
]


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
    run = partial(run_flights, played, seeds=seeds, budgets=sizes)
    _with_parser(parser, flights_schema(), run, folder)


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

    _publish(run_mushrooms(seeds=seeds, budgets=sizes, noise=noise), folder)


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

    _with_parser(parser, mushrooms_schema(), partial(run_study, seeds=seeds, budgets=sizes), folder)


@app.command()
@with_flag_groups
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

    _with_parser(parser, flights_schema(), partial(run_language, split=split), folder)


@app.command()
@with_flag_groups
def reasons(parser: ParserFlags, folder: ResultsFlag = RESULTS) -> None:
    """Whether real reasons help, and misleading ones do harm: homes, events, camping, lotteries."""
    from pragpref.experiments.reasons import run_reasons

    _publish(run_reasons(partial(parser.open, corrected=False)), folder)


@app.command()
def feedback(
    seeds: RunsFlag = 5,
    steps: StepsFlag = 100,
    game_count: Annotated[
        int | None, typer.Option(min=80, help="Use only each split's first games.")
    ] = None,
    split: ScoredFlag = "dev",
    folder: ResultsFlag = RESULTS,
) -> None:
    """Lawrence's objectives: a weak parser learns from simulated ticks and from real choices."""
    from pragpref.experiments.feedback import run_feedback

    report = run_feedback(seeds=seeds, steps=steps, games=game_count, on_dev=split == "dev")
    _publish(report, folder)


@app.command()
def maps_supervised(
    seeds: RunsFlag = 3,
    epochs: EpochsFlag = 4,
    sample: SampleFlag = None,
    split: ScoredFlag = "dev",
    folder: ResultsFlag = RESULTS,
) -> None:
    """Map questions: exact match on NLmaps, with and without placeholders for names."""
    from pragpref.experiments.maps.corpus import split_pairs
    from pragpref.experiments.maps.supervised import run_supervised

    _publish(run_supervised(*split_pairs(split, sample), seeds, epochs), folder)


@app.command()
def maps_feedback(
    seeds: RunsFlag = 3,
    pairs: Annotated[int, typer.Option(min=1, help="The pairs that the start learns from.")] = 2000,
    steps: StepsFlag = 400,
    sample: SampleFlag = None,
    split: ScoredFlag = "dev",
    folder: ResultsFlag = RESULTS,
) -> None:
    """Map questions: a weak parser learns from gold answers, and from simulated ticks."""
    from pragpref.experiments.maps.corpus import TargetMap, split_pairs
    from pragpref.experiments.maps.feedback import run_feedback

    _publish(run_feedback(*split_pairs(split, sample), TargetMap(), seeds, pairs, steps), folder)


@app.command()
def maps_german(
    seeds: RunsFlag = 5,
    epochs: EpochsFlag = 4,
    steps: StepsFlag = 50,
    sample: SampleFlag = None,
    folder: ResultsFlag = RESULTS,
) -> None:
    """Map questions: German through a translation model, which is tuned on the answers."""
    from pragpref.experiments.maps.corpus import TargetMap, split_pairs
    from pragpref.experiments.maps.translation import run_german

    target, english = TargetMap(), split_pairs("dev", sample)[0]
    _publish(run_german(target.bilingual(sample), english, target, seeds, epochs, steps), folder)


@app.command()
def maps_translation(
    seeds: RunsFlag = 5,
    steps: StepsFlag = 50,
    sample: SampleFlag = None,
    folder: ResultsFlag = RESULTS,
) -> None:
    """Map questions: translation learns from stochastic and from deterministic logs."""
    from pragpref.experiments.maps.corpus import TargetMap
    from pragpref.experiments.maps.translation import run_logs

    _publish(run_logs(TargetMap().bilingual(sample), seeds, steps), folder)


@app.command()
@with_flag_groups
def texts(
    parser: ParserFlags,
    votes: Annotated[
        str, typer.Option(help="Numbers of votes to learn from.")
    ] = "50,200,1000,5000",
    seeds: RunsFlag = 3,
    folder: ResultsFlag = RESULTS,
) -> None:
    """Options that are texts: which argument convinces, with no schema given."""
    sizes = sorted(set(_numbers(votes, "--votes")))
    if sizes[0] < 1:
        raise InputError("--votes must each be at least 1")
    from pragpref.datasets.arguments import load_arguments
    from pragpref.experiments.texts import run_texts

    opened = partial(parser.open, corrected=False)
    _publish(run_texts(load_arguments(), opened, sizes, seeds), folder)


def _with_parser(
    flags: ParserFlags, schema: Schema, run: Callable[[Parser], "Report"], folder: Path
) -> None:
    with flags.open(schema, corrected=False) as parser, watching(parser, bar=False):
        report = run(parser)
    _publish(report, folder)
    exit_if_any_failed(parser)


def _publish(report: "Report", folder: Path) -> None:
    (out if out.is_terminal else Console(width=_PIPED_WIDTH)).print(report)
    err.print(f"Wrote {', '.join(map(str, report.write(folder)))}")


def _numbers(text: str, flag: str) -> list[int]:
    if not re.fullmatch(r"[0-9]{1,9}(,[0-9]{1,9})*", text.replace(", ", ",")):
        raise InputError(f"{flag} takes whole numbers with commas between, not {shown(text)}")
    return [int(number) for number in text.split(",")]


def _budgets(text: str) -> list[int]:
    budgets = sorted(set(_numbers(text, "--budgets")))
    if budgets[0] < 1 or budgets[-1] > _MAX_BUDGET:
        raise InputError(f"--budgets must each be from 1 to {_MAX_BUDGET}")
    return budgets
