"""Showing a parser at work: a bar while it runs, and a summary however it ends."""

from collections.abc import Iterator
from contextlib import contextmanager

import typer
from rich.console import RenderableType
from rich.live import Live
from rich.progress import MofNCompleteColumn, Progress

from pragpref.cli.console import err
from pragpref.cli.parser_flags import usage_line
from pragpref.parsing.parser import Parser


@contextmanager
def watching(parser: Parser, total: int | None = None, *, bar: bool = True) -> Iterator[None]:
    """Show the parser's progress during the block, if it has any work."""
    progress = Progress(*Progress.get_default_columns(), MofNCompleteColumn())
    task = progress.add_task("Parsing", total=total)

    def render() -> RenderableType:
        progress.update(task, completed=parser.usage.rows)
        return progress if total or parser.usage.rows or parser.usage.requests else ""

    live = Live(console=err, get_renderable=render, transient=True, redirect_stdout=False)
    try:
        if bar and err.is_terminal:
            live.start()
        yield
    finally:
        live.stop()
        if parser.usage.rows or parser.usage.requests:
            err.print(usage_line(parser))


def exit_if_any_failed(parser: Parser) -> None:
    if parser.usage.failures:
        raise typer.Exit(1)
