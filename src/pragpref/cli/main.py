"""The `pragpref` command: its subcommands, and how errors reach the user."""

import io
import logging
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from pragpref.cli.commands import cache, data, experiment, feedback, maps, schema
from pragpref.cli.commands.augment import augment
from pragpref.cli.commands.demo import demo
from pragpref.cli.commands.evaluate import evaluate
from pragpref.cli.commands.fit import fit
from pragpref.cli.commands.parse import parse
from pragpref.cli.commands.prompt import prompt
from pragpref.cli.commands.rank import rank
from pragpref.cli.commands.segment import segment
from pragpref.cli.commands.serve import serve
from pragpref.cli.commands.simulate import simulate
from pragpref.cli.commands.validate import validate
from pragpref.cli.commands.weights import weights
from pragpref.cli.console import err
from pragpref.cli.flags import with_flag_groups
from pragpref.cli.help import PlainHelp
from pragpref.core.errors import PragprefError

app = typer.Typer(
    cls=PlainHelp,
    help="Learn what a person wants from a few choices and the reasons they give.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    demo,
    parse,
    evaluate,
    augment,
    fit,
    rank,
    weights,
    validate,
    simulate,
    segment,
    prompt,
    serve,
):
    app.command()(with_flag_groups(command))
app.add_typer(schema.app, name="schema")
app.add_typer(cache.app, name="cache")
app.add_typer(feedback.app, name="feedback")
app.add_typer(maps.app, name="maps")
app.add_typer(experiment.app, name="experiment")
app.add_typer(data.app, name="data")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"pragpref {version('pragpref')}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


class _Warnings(logging.Handler):
    """Prints each of the library's warnings once, even if a file is read twice."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._printed: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._printed:
            self._printed.add(message)
            err.print(f"Warning: {message}")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal has every letter.
    logger, handler = logging.getLogger("pragpref"), _Warnings()
    logger.addHandler(handler)
    try:
        app(prog_name="pragpref")
    except PragprefError as error:
        err.print(f"Error: {error}")
        sys.exit(2)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        err.print(f"Error: {place}{error.strerror or error}")
        sys.exit(2)
    finally:
        logger.removeHandler(handler)
