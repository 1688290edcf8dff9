"""`pragpref prompt`."""

from pathlib import Path
from typing import Annotated

import typer

from pragpref.cli.flags import SchemaFlag
from pragpref.core.errors import InputError
from pragpref.core.query import Query
from pragpref.files.schemas import load_schema
from pragpref.files.texts import read_texts
from pragpref.parsing.llm.parse_task import PARSE_TEMPLATE, ParseTask
from pragpref.parsing.llm.settings import StubSettings


def prompt(
    schema: SchemaFlag,
    text: Annotated[str, typer.Argument(help="The text to ask about.")] = "(the person's words)",
    own: Annotated[
        Path | None,
        typer.Option("--prompt", envvar="PRAGPREF_PROMPT", help="Your own Jinja prompt template."),
    ] = None,
    choices: Annotated[
        str | None,
        typer.Option(
            "--input", help="Ask about this file's first text, with its options and pick."
        ),
    ] = None,
    context: Annotated[
        bool,
        typer.Option(envvar="PRAGPREF_CONTEXT", help="Show the options and the pick of --input."),
    ] = True,
    template: Annotated[
        bool, typer.Option("--template", help="Print the built-in template, to start your own.")
    ] = False,
) -> None:
    """Print the messages that an LLM is sent."""
    if template:
        typer.echo(PARSE_TEMPLATE.read_text(encoding="utf-8"), nl=False)
        return
    loaded, query = load_schema(schema), Query(text)
    if choices:
        rows = read_texts(choices, schema=loaded if context else None)
        if (row := next((each for each in rows if each.text.strip()), None)) is None:
            raise InputError("no row has a text", source=choices)
        query = row.query
    task = ParseTask(loaded, StubSettings(prompt=own))
    for message in task.prompt.messages(task.question(query)):
        typer.echo(f"[{message['role']}]\n{message['content']}\n")
