"""`pragpref cache`."""

from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from pragpref.cli.console import err, out
from pragpref.cli.flags import OutputFlag
from pragpref.parsing.llm.cache import ParseCache

app = typer.Typer(help="Show, clear, export and import the cache of LLM answers.")

CacheFlag = Annotated[Path | None, typer.Option("--cache-dir", help="Where LLM answers are kept.")]


@app.callback(invoke_without_command=True)
def _default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        show()


@app.command()
def show(cache_dir: CacheFlag = None) -> None:
    """Count the cached answers by schema, backend and model."""
    with closing(ParseCache(cache_dir)) as cache:
        counts = Counter((e.schema_name, e.backend, e.model or "") for e in cache.entries())
    out.print(f"{counts.total():,} answers in {cache.folder}", soft_wrap=True)
    if counts:
        table = Table("schema", "backend", "model", "answers")
        for group, count in counts.most_common():
            table.add_row(*group, f"{count:,}")
        out.print(table)


@app.command()
def clear(cache_dir: CacheFlag = None) -> None:
    """Delete every cached answer. Parsing those texts again will cost again."""
    with closing(ParseCache(cache_dir)) as cache:
        cache.clear()
    err.print(f"Cleared the cache in {cache.folder}")


@app.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="The same as --output.")] = None,
    cache_dir: CacheFlag = None,
    output: OutputFlag = None,
) -> None:
    """Write the cache to a file. It holds the texts and their answers, and no key."""
    with closing(ParseCache(cache_dir)) as cache:
        err.print(f"Exported {cache.export_to(file or output):,} answers")


@app.command("import")
def import_(
    file: Annotated[str, typer.Argument(help="A file from `pragpref cache export`.")],
    cache_dir: CacheFlag = None,
) -> None:
    """Add an export to the cache, so that `--cache-only` can repeat its run."""
    with closing(ParseCache(cache_dir)) as cache:
        err.print(f"Imported {cache.import_from(file):,} answers into {cache.folder}")
