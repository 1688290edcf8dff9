"""`pragpref parse`."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

from pragpref.cli.console import err, out
from pragpref.cli.flags import OutputFlag, SchemaFlag
from pragpref.cli.parser_flags import ParserFlags, spending_line
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import load_schema
from pragpref.files.tables.output import write_rows
from pragpref.files.texts import read_texts
from pragpref.parsing.tools.tables import parse_rows

_FAILURES_SHOWN = 5


def parse(
    texts: Annotated[
        str, typer.Argument(metavar="INPUT", help="Texts or choices, or - for standard input.")
    ],
    schema: SchemaFlag,
    flags: ParserFlags,
    reading: ReadOptions,
    output: OutputFlag = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only estimate the calls, tokens and cost.")
    ] = False,
) -> None:
    """Turn each text into a feature mask and mentions.

    LLM answers are cached: after any interruption, the same command finishes the job.
    """
    with flags.open(load_schema(schema)) as parser:
        if dry_run:
            usage = parser.estimate(row.query for row in read_texts(texts, reading, parser.schema))
            out.print(
                f"Estimate for {usage.rows:,} rows, {usage.cache_hits:,} cached or repeated, "
                f"before any retries: {spending_line(usage)}",
                soft_wrap=True,
            )
            return
        total = None
        if Path(texts).is_file() and (parser.backend.metered or err.is_terminal):
            # Reading it through first finds a broken row before anything is paid.
            total = sum(1 for _ in read_texts(texts, reading))
        shares_terminal = output is None and sys.stdout.isatty()
        with (
            watching(parser, total, bar=not shares_terminal),
            closing(parse_rows(read_texts(texts, reading, parser.schema), parser)) as records,
        ):
            write_rows(_showing_failures(records), output)
    exit_if_any_failed(parser)


def _showing_failures(records: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    failures = 0
    for record in records:
        if record["status"] == "failed" and (failures := failures + 1) <= _FAILURES_SHOWN:
            err.print(f"id {record['id']} failed: {record['error']}")
        yield record
