"""`pragpref feedback`: review parses, train the learned parser, and judge a candidate."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich import box
from rich.table import Table

from pragpref.cli.commands.feedback_review import review
from pragpref.cli.console import err, out
from pragpref.cli.flags import SchemaFlag, with_flag_groups
from pragpref.cli.parser_flags import DEFAULT_LOG, ParserFlags
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.core.errors import InputError, counted
from pragpref.feedback.log import FeedbackLog
from pragpref.feedback.settings import TrainSettings
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import load_schema
from pragpref.files.surveys.choices import read_choices
from pragpref.files.tables.output import write_rows
from pragpref.parsing.tools.scoring import read_labelled

if TYPE_CHECKING:
    from pragpref.feedback.estimators import Estimate
    from pragpref.feedback.training import Feedback, Training

app = typer.Typer(help="Improve the parser from ticks, labels and choices.", no_args_is_help=True)
app.command()(with_flag_groups(review))


@app.command()
@with_flag_groups
def train(
    schema: SchemaFlag,
    folder: Annotated[
        Path, typer.Option("--output", "-o", help="The parser's folder, to use as --model.")
    ],
    settings: TrainSettings,
    reading: ReadOptions,
    labels: Annotated[
        str | None, typer.Option(help="Learn from labelled rows, or from the output of `parse`.")
    ] = None,
    choices: Annotated[
        str | None, typer.Option(help="Learn from choices with reasons, and no labels.")
    ] = None,
    from_cache: Annotated[
        bool, typer.Option("--from-cache", help="Learn from an LLM's cached parses.")
    ] = False,
    teacher: Annotated[
        str | None, typer.Option(help="With --from-cache, take only this model's parses.")
    ] = None,
    cache_dir: Annotated[Path | None, typer.Option(help="Where LLM answers are kept.")] = None,
    feedback_log: Annotated[
        Path,
        typer.Option(envvar="PRAGPREF_FEEDBACK_LOG", help="The log to learn from otherwise."),
    ] = DEFAULT_LOG,
    start: Annotated[
        Path | None, typer.Option(help="Go on from this parser, not from the one in --output.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Save the result even if it is worse, or unchecked.")
    ] = False,
) -> None:
    """Train the learned parser on the feedback log, or on labels, cached parses or choices.

    One text in five is held out. A parser that is worse on them is not saved: the exit status is 1.
    """
    from pragpref.feedback.supervised import cached_labels
    from pragpref.feedback.training import train_parser

    if bool(labels) + bool(choices) + from_cache > 1:
        raise InputError("give one of --labels, --choices and --from-cache at a time")
    domain = load_schema(schema)
    feedback: Feedback
    if labels:
        feedback = read_labelled(labels, domain, reading)
    elif choices:
        feedback = read_choices(choices, domain, reading)
    elif from_cache:
        feedback = cached_labels(domain, cache_dir, teacher)
    else:
        feedback = FeedbackLog(feedback_log)
    training = train_parser(domain, feedback, folder, settings, start=start, force=force)
    _print_training(training, folder)
    if not training.saved:
        raise typer.Exit(1)


@app.command()
@with_flag_groups
def estimate(
    schema: SchemaFlag,
    flags: ParserFlags,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines, not a table.")] = False,
) -> None:
    """Judge from the log how often the parser that the flags describe would be wholly right.

    The log's corrections are not applied, and texts that the parser was trained on are left out.
    """
    from pragpref.feedback.estimators import estimate_parser

    with flags.open(load_schema(schema), corrected=False) as parser, watching(parser):
        estimates = estimate_parser(parser, FeedbackLog(flags.feedback_log))
    if as_json:
        write_rows(asdict(each) | {"can_tell": each.can_tell} for each in estimates)
    else:
        _print_estimates(estimates)
    exit_if_any_failed(parser)


def _print_training(training: "Training", folder: Path) -> None:
    out.print(f"Trained by {training.objective} on {counted(training.examples, 'example')}.")
    if training.held_out:
        out.print(
            f"On {training.held_out:,} held out, {training.measure}: "
            f"{training.before:.3f} before, {training.after:.3f} after."
        )
    else:
        out.print("There were too few texts to hold any out, so the result is unchecked.")
    if training.saved:
        err.print(f"Saved. Use it with --backend learned --model {folder}")
    else:
        cause = "is worse" if training.held_out else "would replace a parser unchecked"
        err.print(f"Not saved, as it {cause}. --force saves it anyway.")


def _print_estimates(estimates: Sequence["Estimate"]) -> None:
    table = Table(
        "estimator",
        "parses right",
        "95% interval",
        "effective sample size",
        "",
        box=box.SIMPLE_HEAD,
    )
    for each in estimates:
        table.add_row(
            each.estimator,
            "unknown" if each.value is None else f"{each.value:.3f}",
            f"{each.low:.3f} to {each.high:.3f}",
            f"{each.effective_sample_size:,.1f}",
            "" if each.can_tell else "too little evidence",
        )
    out.print(table)
    if not any(each.can_tell for each in estimates):
        out.print(
            "The log can't tell: too few of this parser's own parses were judged. Review more "
            "texts, with this parser or with --sample."
        )
