"""The `pragpref` command: its subcommands, and how errors reach the user."""

import importlib
import io
import logging
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from pragpref.cli.console import err
from pragpref.cli.flags import with_flag_groups
from pragpref.core.errors import PragprefError

_COMMANDS = (
    "demo parse evaluate augment fit rank prompt schema cache feedback experiment data serve"
)

app = typer.Typer(
    help="Learn what a person wants from a few choices and the reasons they give.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for name in _COMMANDS.split():
    try:
        module = importlib.import_module(f"pragpref.cli.{name}")
    except Exception as error:
        if f"pragpref.cli.{name}'" not in str(error) and name in sys.argv[1:2]:
            raise
        continue
    if hasattr(module, "app"):
        app.add_typer(module.app, name=name)
    else:
        app.command(name)(with_flag_groups(getattr(module, name)))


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
