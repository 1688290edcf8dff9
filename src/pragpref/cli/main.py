"""The `pragpref` command: its subcommands, and how errors reach the user."""

import io
import logging
import sys
from importlib import import_module
from typing import Annotated

import typer

from pragpref.cli.console import err
from pragpref.cli.flags import with_flag_groups
from pragpref.cli.help import PlainHelp
from pragpref.core.errors import PragprefError
from pragpref.core.garbage import without_gc

# Each is a module of `commands`: with a function of its own name, or with subcommands in `app`.
_COMMANDS = (
    *("demo", "parse", "evaluate", "rate", "augment", "fit", "rank"),
    *("weights", "validate", "simulate", "segment", "prompt", "serve"),
    *("schema", "cache", "feedback", "maps", "experiment", "data"),
)
# By extra, the modules that it installs.
_EXTRAS = {
    "learned": ("huggingface_hub", "onnx", "onnxruntime", "tokenizers"),
    "maps": ("lark", "osmium", "sacrebleu", "safetensors", "shapely"),
    "translation": ("transformers",),
}


@without_gc()
def build_app(asked: str | None = None) -> typer.Typer:
    """The command line. If `asked` is a command, only that one is imported, for a quick start."""
    app = typer.Typer(
        cls=PlainHelp,
        help="Learn what a person wants from a few choices and the reasons they give.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    app.callback()(_root)
    for name in [asked] if asked in _COMMANDS else _COMMANDS:
        module = import_module(f"pragpref.cli.commands.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            app.command()(with_flag_groups(getattr(module, name)))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"pragpref {version('pragpref')}")
        raise typer.Exit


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
        build_app(next(iter(sys.argv[1:]), None))(prog_name="pragpref")
    except PragprefError as error:
        err.print(f"Error: {error}")
        sys.exit(2)
    except ModuleNotFoundError as error:
        if not (extra := next((k for k, names in _EXTRAS.items() if error.name in names), None)):
            raise
        err.print(f"Error: this needs {error.name}: run `pip install 'pragpref[{extra}]'`")
        sys.exit(2)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        err.print(f"Error: {place}{error.strerror or error}")
        sys.exit(2)
    finally:
        logger.removeHandler(handler)
