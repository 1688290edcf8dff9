"""`pragpref evaluate`."""

from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.table import Column, Table

from pragpref.cli.console import out
from pragpref.cli.flags import SchemaFlag
from pragpref.cli.parser_flags import ParserFlags
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.core.errors import InputError
from pragpref.core.parse import Stances
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import load_schema
from pragpref.files.writing import check_outputs, marked, writing
from pragpref.parsing.tools.scoring import Evaluation, Scores, read_labelled, score

_TEXT_SHOWN = 200
_EVALUATION = marked(rb'"exact_masks": ?\d')


def evaluate(
    labelled: Annotated[
        str,
        typer.Argument(metavar="LABELLED", help="Texts with `stances`, `mentions` or a `mask`."),
    ],
    schema: SchemaFlag,
    flags: ParserFlags,
    reading: ReadOptions,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Write the scores and every wrong row here, as JSON."),
    ] = None,
    show: Annotated[int, typer.Option(min=0, help="How many wrong rows to print.")] = 20,
) -> None:
    """Score a backend on labelled texts, and show the rows that it got wrong.

    Corrections in the feedback log are not applied, so that the backend itself is measured.
    """
    if output and output.suffix.lower() not in (".json", ".jsonl"):
        raise InputError(
            "an evaluation is written as JSON, so end the name in .json", source=output
        )
    check_outputs(output, inputs=[labelled, schema])
    with flags.open(load_schema(schema), corrected=False) as parser:
        rows = read_labelled(labelled, parser.schema, reading)
        with watching(parser, len(rows)):
            parses = parser.parse_many(row.query for row in rows)
    evaluation = score(rows, parses, parser.schema)
    _print_scores(evaluation)
    _print_wrong(evaluation, show)
    if output:
        with writing(output, _EVALUATION) as path:
            report = evaluation.model_dump_json(indent=2 if output.suffix == ".json" else None)
            path.write_text(f"{report}\n", encoding="utf-8")
    exit_if_any_failed(parser)


def _print_scores(evaluation: Evaluation) -> None:
    headers = [
        f"{part}\n{name}" for part in ("mask", "stance") for name in ("prec.", "recall", "F1")
    ]
    numbers = [Column(header, justify="right", min_width=6) for header in ("labels", *headers)]
    table = Table(
        Column("feature", overflow="fold"),
        *numbers,
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    for name, scores in evaluation.features.items():
        table.add_row(name, *_cells(scores.mask, scores.stance))
    table.add_section()
    table.add_row("all", *_cells(evaluation.mask, evaluation.stance), style="bold")
    backends = ", ".join(evaluation.backends)
    out.print(f"Backend {backends}: {evaluation.rows:,} rows, {evaluation.failed:,} failed")
    out.print(table)
    exact = "n/a, as no label has a direction"
    if evaluation.exact_stances is not None:
        exact = f"{evaluation.exact_stances:,}"
    out.print(
        f"Exact matches: masks {evaluation.exact_masks:,} of {evaluation.rows:,}, stances {exact}"
    )
    if evaluation.stance:
        out.print(f"Backwards: {evaluation.backwards:,} of {evaluation.directions:,} directions")


def _cells(mask: Scores, stance: Scores | None) -> list[str]:
    ratios = [mask.precision, mask.recall, mask.f1]
    ratios += [stance.precision, stance.recall, stance.f1] if stance else [None] * 3
    return [f"{mask.support:,}", *("n/a" if ratio is None else f"{ratio:.3f}" for ratio in ratios)]


def _print_wrong(evaluation: Evaluation, limit: int) -> None:
    wrong = evaluation.wrong
    rest = f", of which --show prints {limit:,} and -o writes all" if len(wrong) > limit else ""
    out.print(f"Wrong rows: {len(wrong):,}{rest}")
    for row in wrong[:limit]:
        # repr keeps a text's control characters away from the terminal.
        out.print(f"\n{repr(row.id)[1:-1]}: {row.text[:_TEXT_SHOWN]!r}", soft_wrap=True)
        out.print(f"  labelled  {_listed(row.labelled)}", soft_wrap=True)
        answer = (
            f"failed    {row.error!r}" if row.parsed is None else f"parsed    {_listed(row.parsed)}"
        )
        out.print(f"  {answer}", soft_wrap=True)


def _listed(stances: Stances) -> str:
    return ", ".join(f"{name}: {stance}" for name, stance in sorted(stances.items())) or "nothing"
