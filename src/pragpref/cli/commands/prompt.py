"""`pragpref prompt`."""

from pathlib import Path
from typing import Annotated

import typer

from pragpref.cli.flags import SchemaFlag
from pragpref.files.schemas import load_schema
from pragpref.parsing.llm.prompt import PARSE_TEMPLATE, Prompt


def prompt(
    schema: SchemaFlag,
    text: Annotated[str, typer.Argument(help="The text to ask about.")] = "(the person's words)",
    own: Annotated[
        Path | None,
        typer.Option("--prompt", envvar="PRAGPREF_PROMPT", help="Your own Jinja prompt template."),
    ] = None,
    template: Annotated[
        bool, typer.Option("--template", help="Print the built-in template, to start your own.")
    ] = False,
) -> None:
    """Print the messages that an LLM is sent."""
    if template:
        typer.echo(PARSE_TEMPLATE.read_text(encoding="utf-8"), nl=False)
        return
    rendered = Prompt(load_schema(schema), own)
    for message in [*rendered.opening, rendered.question(text)]:
        typer.echo(f"[{message['role']}]\n{message['content']}\n")
