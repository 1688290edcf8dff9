"""`pragpref maps`: questions to OpenStreetMap."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from pydantic import create_model
from pydantic.fields import FieldInfo
from rich.progress import BarColumn, Progress, TimeElapsedColumn

from pragpref.cli.console import err, out
from pragpref.cli.flags import FlagGroup, OutputFlag, with_flag_groups
from pragpref.cli.parser_flags import spending_line
from pragpref.core.errors import InputError, counted
from pragpref.feedback.review import printable
from pragpref.files.options import ReadOptions
from pragpref.files.tables.output import write_rows
from pragpref.files.texts import read_texts
from pragpref.files.writing import check_outputs
from pragpref.maps.settings import DEFAULT_LOG, GENERATED_QUESTIONS, MapTrainSettings
from pragpref.parsing.llm.settings import LlmSettings, StubSettings
from pragpref.service.settings import ServerSettings

if TYPE_CHECKING:
    from pragpref.maps.answers import Answer
    from pragpref.maps.asking import Map

app = typer.Typer(
    help="Ask OpenStreetMap in words, and learn from the answers.", no_args_is_help=True
)

MapFlag = Annotated[
    str,
    typer.Option(
        "--map", metavar="FILE", help="An .osm.pbf or .osm extract, or demo for a made-up town."
    ),
]
ParserFlag = Annotated[
    Path | None, typer.Option("--parser", help="A parser from `maps train`, for the packaged one.")
]
ParserOutput = Annotated[
    Path, typer.Option("--output", "-o", dir_okay=False, help="The parser's file.")
]
_LLM_FLAGS = (
    "model", "base_url", "reply_mode", "temperature", "retries", "timeout", "concurrency",
    "requests_per_minute", "tokens_per_minute", "max_cost", "input_price", "output_price",
    "max_tokens", "cache_only", "cache_dir",
)  # fmt: skip


class LlmFlags(FlagGroup):
    """The commonest settings of `parse`. The others are read from their variables."""

    title = "An LLM as the parser"

    def __init__(self, **given: Any) -> None:
        self.settings = given

    @classmethod
    def fields(cls) -> dict[str, FieldInfo]:
        backend = FieldInfo(default=None, description="Have an LLM parse: openai, litellm or stub.")
        own = create_model("Backend", backend=(str, backend)).model_fields
        shared = {name: LlmSettings.model_fields[name] for name in _LLM_FLAGS}
        return own | shared | {"script": StubSettings.model_fields["script"]}


@app.command()
@with_flag_groups
def ask(
    extract: MapFlag,
    reading: ReadOptions,
    llm: LlmFlags,
    question: Annotated[str | None, typer.Argument(help="In English or German.")] = None,
    source: Annotated[
        str | None,
        typer.Option("--input", metavar="FILE", help="Rows of `text`, or - for standard input."),
    ] = None,
    parser: ParserFlag = None,
    output: OutputFlag = None,
) -> None:
    """Answer a question about a map, such as "nearest pub to the station"."""
    if (question is None) == (source is None):
        raise InputError("give either a question or --input")
    check_outputs(output, inputs=[extract, source, parser])
    rows = [("1", question or "")]
    if source:
        rows = [(row.id, row.text) for row in read_texts(source, reading)]
    failed = 0

    def records(answers: Iterator["Answer"]) -> Iterator[dict[str, Any]]:
        nonlocal failed
        for (name, _), answer in zip(rows, answers, strict=True):
            failed += answer.status == "failed"
            if not source:
                _say(answer)
            yield {"id": name} | answer.record()

    with _opened(extract, parser, llm.settings) as atlas:
        write_rows(records(atlas.ask_many(text for _, text in rows)), output)
    if source:
        err.print(f"{counted(len(rows), 'question')}, {failed:,} failed")
    raise typer.Exit(1 if failed else 0)


@app.command()
@with_flag_groups
def serve(
    extract: MapFlag,
    server: ServerSettings,
    llm: LlmFlags,
    parser: ParserFlag = None,
    log: Annotated[Path, typer.Option(dir_okay=False, help="Where ticks are kept.")] = DEFAULT_LOG,
) -> None:
    """Serve a page that answers on a drawn map, and collects ticks on each parse."""
    from pragpref.maps.page.app import serve_map

    with _opened(extract, parser, llm.settings) as atlas, suppress(KeyboardInterrupt):
        serve_map(atlas, log, **server.model_dump())


@app.command()
@with_flag_groups
def train(
    extract: MapFlag,
    output: ParserOutput,
    settings: MapTrainSettings,
    reading: ReadOptions,
    pairs: Annotated[
        str | None, typer.Option(metavar="FILE", help="Rows of `text` and `query`.")
    ] = None,
    answers: Annotated[
        str | None, typer.Option(metavar="FILE", help="Rows of `text` and `answer`.")
    ] = None,
    log: Annotated[
        str | None, typer.Option(metavar="FILE", help="Ticks from `maps serve`.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Save it whatever the evidence.")] = False,
) -> None:
    """Train the parser further. It is saved if it is surely better, and has forgotten nothing."""
    sources: dict[Literal["pairs", "answers", "log"], str | None]
    sources = {"pairs": pairs, "answers": answers, "log": log}
    given = [(kind, source) for kind, source in sources.items() if source]
    if len(given) != 1:
        raise InputError("give one of --pairs, --answers and --log")
    from pragpref.maps.learning.training import train_map_parser

    [(kind, source)] = given
    check_outputs(output, inputs=[extract, source])
    with _opened(extract, None, {}) as atlas, err.status("Training"):
        done = train_map_parser(atlas, source, kind, output, settings, force=force, options=reading)
    out.print(
        f"{done.objective} on {counted(done.examples, 'question')}. Right, of {done.held_out:,} "
        f"held out: {done.before:.0%} before, {done.after:.0%} after "
        f"({done.estimate.low:.0%} to {done.estimate.high:.0%} with 95% confidence).",
        soft_wrap=True,
    )
    if done.objection:
        err.print(done.objection)
    err.print(f"Saved {output}" if done.saved else "So the old parser stays.")


@app.command()
def rebuild(
    output: ParserOutput,
    questions: Annotated[
        int, typer.Option(min=100, help="How many to generate.")
    ] = GENERATED_QUESTIONS,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Seeds questions and weights.")] = 0,
) -> None:
    """Train the packaged parser afresh, on generated questions alone. It takes ten minutes."""
    from pragpref.maps.learning.supervised import build_packaged
    from pragpref.maps.parser.storage import save_model

    check_outputs(output)
    with err.status("Training"):
        save_model(build_packaged(questions, seed), output)
    err.print(f"Saved {output}")


@contextmanager
def _opened(extract: str, parser: Path | None, settings: dict[str, Any]) -> Iterator["Map"]:
    from pragpref.maps.asking import Map

    columns = ("Indexing the map, once", BarColumn(), "{task.completed:,} objects")
    progress = Progress(*columns, TimeElapsedColumn(), console=err, redirect_stdout=False)
    task = progress.add_task("", total=None)

    def show(done: int) -> None:
        progress.start()
        progress.update(task, completed=done)

    try:
        atlas = Map(extract, parser, show, **settings)
    finally:
        if progress.live.is_started:
            progress.stop()
    with atlas:
        try:
            yield atlas
        finally:
            if usage := getattr(atlas.reader, "usage", None):
                err.print(f"{counted(usage.cache_hits, 'cache hit')}, {spending_line(usage)}")


def _say(answer: "Answer") -> None:
    err.print(printable(answer.summary))
    for statement in answer.understood:
        err.print(f"  {printable(statement)}", style="dim")
    if answer.ignored:
        err.print(f"  Left out: {', '.join(answer.ignored)}", style="dim")
