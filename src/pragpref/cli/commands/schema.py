"""`pragpref schema`."""

from pathlib import Path
from typing import Annotated, get_args

import typer
from rich.table import Table

from pragpref.cli.console import err, out
from pragpref.cli.flags import SchemaFlag, with_flag_groups
from pragpref.cli.parser_flags import ParserFlags, spending_line
from pragpref.cli.progress import exit_if_any_failed, watching
from pragpref.core.choice import Choice
from pragpref.core.errors import shown
from pragpref.core.schema import Feature, Schema
from pragpref.core.survey import Role
from pragpref.core.units import with_unit
from pragpref.files.options import ReadOptions
from pragpref.files.schemas import dump_schema, load_schema
from pragpref.files.surveys.choices import count_line
from pragpref.files.tables.cells import as_text
from pragpref.files.tables.output import write_rows
from pragpref.files.texts import read_texts
from pragpref.files.writing import check_outputs, writing
from pragpref.parsing.tools.enrich import enrich_schema
from pragpref.parsing.tools.gaps import find_gaps

app = typer.Typer(help="Draft a schema, enrich it, and find what it lacks.", no_args_is_help=True)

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
    from pragpref.files.surveys.draft import draft  # It loads polars, which is slow to start.

    check_outputs(output, inputs=[file, reading.design])
    schema, choices = draft(file, reading)
    schema = _with_shapes(schema, choices)
    _write(schema, output)
    for role, columns in _columns_by_role(schema).items():
        err.print(f"{role:<12} {', '.join(columns)}")
    err.print(count_line(choices) if choices else "Read as a list of options, with no choices.")
    if schema.survey:
        err.print(f"To correct this reading, edit `survey` in {output or 'the schema'}.")


def _with_shapes(schema: Schema, choices: list[Choice]) -> Schema:
    """The schema, with a curve or levels for each number that the answers clearly call for."""
    from pragpref.rewards.analysis.shapes import better_shapes

    features = dict(schema.by_name)
    for name, shape, _ in better_shapes(choices, schema) if choices else ():
        if shape == "levels":
            numbers = sorted({option[name] for choice in choices for option in choice.options})
            values = tuple(with_unit(as_text(number), features[name].unit) for number in numbers)
            features[name] = Feature(name=name, type="category", values=values, ordered=True)
        else:
            features[name] = features[name].model_copy(update={"shape": shape})
        err.print(f"{name} is drafted as {shape}, which predicts clearly better than a line.")
    return schema.model_copy(update={"features": tuple(features.values())})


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
def gaps(
    texts: Annotated[str, typer.Argument(metavar="INPUT", help="Texts, or choices with reasons.")],
    schema: SchemaFlag,
    flags: ParserFlags,
    reading: ReadOptions,
    top: Annotated[int, typer.Option(min=1, help="How many phrases to list.")] = 20,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the list to this file instead.")
    ] = None,
) -> None:
    """List the common phrases in reasons that no feature explains."""
    check_outputs(output, inputs=[texts, schema])
    with flags.open(load_schema(schema)) as parser, watching(parser):
        found = find_gaps((row.text for row in read_texts(texts, reading)), parser, top)
    if output:
        write_rows((gap._asdict() for gap in found), output)
    elif found:
        table = Table("Phrase", "Texts", "Example")
        for gap in found:
            table.add_row(gap.phrase, f"{gap.texts:,}", shown(gap.example))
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
