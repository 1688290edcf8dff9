"""`pragpref parse`."""

import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from pragpref.cli.batch_flags import BatchFlags
from pragpref.cli.console import err, out
from pragpref.cli.engine_flags import EngineFlags
from pragpref.cli.flags import OutputFlag, SchemaFlag
from pragpref.cli.parser_flags import ParserFlags, spending_line
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.core.errors import InputError
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import load_schema
from pragpref.files.tables.output import write_rows
from pragpref.files.texts import TextRow, read_texts
from pragpref.files.writing import check_outputs
from pragpref.parsing.llm.prices import BATCH_PRICE_SHARE
from pragpref.parsing.parser import Parser
from pragpref.parsing.tools.tables import parse_rows

Records = Generator[dict[str, Any], None, None]

_FAILURES_SHOWN = 5


def parse(
    texts: Annotated[
        str, typer.Argument(metavar="INPUT", help="Texts or choices, or - for standard input.")
    ],
    schema: SchemaFlag,
    flags: ParserFlags,
    reading: ReadOptions,
    engines: EngineFlags,
    batches: BatchFlags,
    output: OutputFlag = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only estimate the calls, tokens and cost.")
    ] = False,
) -> None:
    """Turn each text into a feature mask and mentions.

    LLM answers are cached: after any interruption, the same command finishes the job.
    """
    if batches.used and engines.engine == "ray":
        raise InputError("with the batch API the provider does the work: leave out --engine ray")
    # The input itself may be the output: its columns are kept, and so is a backup of it.
    check_outputs(output, inputs=[schema])
    engine = engines.open()
    with flags.open(load_schema(schema)) as parser:
        rows = partial(read_texts, texts, reading, parser.schema)
        write = partial(_write, output=None if batches.only_asks else output, source=texts)
        if dry_run:
            _estimate(rows(), parser, halved=batches.used)
        elif batches.used:
            _through_batches(rows, parser, batches, write, once=not Path(texts).is_file())
        else:
            total = None
            if Path(texts).is_file() and (parser.backend.metered or err.is_terminal):
                # Reading it through first finds a broken row before anything is paid.
                total = sum(1 for _ in read_texts(texts, reading))
            shares_terminal = output is None and sys.stdout.isatty()
            with watching(parser, total, bar=not shares_terminal):
                write(parse_rows(rows(), parser, engine))
    exit_if_any_failed(parser)


def _estimate(rows: Iterable[TextRow], parser: Parser, *, halved: bool) -> None:
    usage = parser.estimate(row.query for row in rows)
    if halved and usage.cost:
        usage.cost *= BATCH_PRICE_SHARE
    out.print(
        f"Estimate for {usage.rows:,} rows, {usage.cache_hits:,} cached or repeated, "
        f"before any retries: {spending_line(usage)}",
        soft_wrap=True,
    )


def _through_batches(
    rows: Callable[[], Iterator[TextRow]],
    parser: Parser,
    batches: BatchFlags,
    write: Callable[[Records], None],
    *,
    once: bool,
) -> None:
    """The rows are needed before and after the wait, so those that come only `once` are kept."""
    from pragpref.parsing.engines.batch import BatchJob

    if once:
        rows = partial(iter, list(rows()))

    def records() -> Records:
        if not batches.carry_out(job):
            raise typer.Exit
        yield from parse_rows(rows(), parser, job)

    with (
        BatchJob(parser, (row.query for row in rows()), batch_size=batches.batch_size) as job,
        watching(parser, bar=False),
    ):
        # The writer checks the destination before it asks for a row, and so before any is paid for.
        write(records())


def _write(records: Records, output: Path | None, source: str) -> None:
    with closing(records):
        write_rows(_showing_failures(records), output, like=source)


def _showing_failures(records: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    failures = 0
    for record in records:
        if record["status"] == "failed" and (failures := failures + 1) <= _FAILURES_SHOWN:
            err.print(f"id {record['id']} failed: {record['error']}")
        yield record
