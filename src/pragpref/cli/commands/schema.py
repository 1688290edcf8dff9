"""`pragpref schema`."""

from pathlib import Path
from typing import Annotated, get_args

import typer
from rich.table import Table

from pragpref.cli.console import err, out
from pragpref.cli.discovery_output import show_discovery
from pragpref.cli.flags import SchemaFlag, with_flag_groups
from pragpref.cli.parser_flags import ParserFlags, spending_line
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.core.errors import shown
from pragpref.core.schema import Schema
from pragpref.core.survey import Role
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import dump_schema, load_schema
from pragpref.files.surveys.choices import count_line
from pragpref.files.tables.output import write_rows
from pragpref.files.writing import check_outputs, writing
from pragpref.parsing.tools.enrich import enrich_schema

app = typer.Typer(
    help="Draft or discover a schema, enrich it, and find what it lacks.", no_args_is_help=True
)

ReasonsArgument = Annotated[
    str, typer.Argument(metavar="INPUT", help="Texts, or choices with reasons.")
]
SchemaOutput = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="The schema file to write. Without it, stdout."),
]


@app.command()
@with_flag_groups
def init(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Choices, or a list of options.")],
    reading: ReadOptions,
    output: SchemaOutput = None,
) -> None:
    """Draft a schema from a table, and say which column holds what."""
    from pragpref.discovery.draft import draft  # It loads polars, which is slow to start.

    check_outputs(output, inputs=[file, reading.design])
    schema, choices, discovery = draft(file, reading)
    _write(schema, output)
    if discovery:
        err.print("The options are texts, so their features come from the reasons.")
        show_discovery(discovery)
        return
    for role, columns in _columns_by_role(schema).items():
        err.print(f"{role:<12} {', '.join(columns)}")
    err.print(count_line(choices) if choices else "Read as a list of options, with no choices.")
    if schema.survey:
        err.print(f"To correct this reading, edit `survey` in {output or 'the schema'}.")


def _columns_by_role(schema: Schema) -> dict[str, list[str]]:
    """The columns of each role. A wide table's features and options stand for their columns."""
    columns = schema.survey.columns if schema.survey else {}
    roles: dict[str, list[str]] = {role: [] for role in get_args(Role)}
    for header, column in columns.items():
        roles[column.role].append(header)
    features = [column for column in columns.values() if column.role == "feature"]
    labels = dict.fromkeys(each.option for each in features if each.option)
    roles["alternative"] += labels if len(labels) > 1 else []
    roles["task"] += dict.fromkeys(each.task for each in columns.values() if each.task)
    roles["feature"] = [f"{feature.name} ({feature.type})" for feature in schema.features]
    return {role: headers for role, headers in roles.items() if headers}


@app.command()
@with_flag_groups
def enrich(
    schema: Annotated[str, typer.Argument(metavar="SCHEMA", help="The schema to add to.")],
    flags: ParserFlags,
    output: SchemaOutput = None,
) -> None:
    """Have an LLM add descriptions and synonyms, so that the offline parser serves a new domain."""
    check_outputs(output)
    result = enrich_schema(schema, **flags.settings)
    _write(result.schema, output)
    for name, cause in result.failures.items():
        err.print(f"{name} is left as it was: {cause}")
    err.print(f"{result.backend}: {spending_line(result.usage)}")
    if result.failures:
        raise typer.Exit(1)


@app.command()
@with_flag_groups
def discover(
    texts: ReasonsArgument,
    flags: ParserFlags,
    reading: ReadOptions,
    schema: Annotated[
        str | None, typer.Option(help="A schema to add to. Only what it lacks is looked for.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, max=100, help="The most features to find.")] = 15,
    output: SchemaOutput = None,
) -> None:
    """Find the features that the reasons cite, most cited first: offline, or with an LLM."""
    from pragpref.discovery.discover import discover_schema

    check_outputs(output, inputs=[texts])
    discovery = discover_schema(texts, schema, reading=reading, top=top, **flags.settings)
    _write(discovery.schema, output)
    show_discovery(discovery)


@app.command()
@with_flag_groups
def gaps(
    texts: ReasonsArgument,
    schema: SchemaFlag,
    flags: ParserFlags,
    reading: ReadOptions,
    top: Annotated[int, typer.Option(min=1, help="How many to list.")] = 20,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the list to this file instead.")
    ] = None,
) -> None:
    """List the features that reasons often cite and the schema lacks."""
    from pragpref.discovery.gaps import find_gaps
    from pragpref.discovery.reasons import read_reasons

    check_outputs(output, inputs=[texts, schema])
    with flags.open(load_schema(schema)) as parser, watching(parser):
        found = find_gaps(read_reasons(texts, reading).texts, parser, top)
    if output:
        write_rows((gap._asdict() for gap in found), output)
    elif found:
        table = Table("Words", "Texts", "Example")
        for gap in found:
            table.add_row(", ".join(gap.words[:6]), f"{gap.texts:,}", shown(gap.example))
        out.print(table)
    else:
        out.print("The schema explains every phrase.")
    exit_if_any_failed(parser)


def _write(schema: Schema, output: Path | None) -> None:
    if output is None:
        typer.echo(dump_schema(schema), nl=False)
        return
    as_json = output.suffix.lower() == ".json"
    text = (
        schema.model_dump_json(indent=2, exclude_defaults=True) if as_json else dump_schema(schema)
    )
    with writing(output) as path:
        path.write_text(text, encoding="utf-8")
