"""UKPConvArg1 (Habernal and Gurevych 2016, CC BY 4.0): votes on arguments, with reasons."""

from pathlib import Path
from typing import Any, NamedTuple

from pragpref.core.errors import InputError
from pragpref.files.resources import Folders
from pragpref.files.tables.rows import read_rows

Pair = dict[str, Any]


class Arguments(NamedTuple):
    """Rows of `prompt`, `response_a`, `response_b`, `winner` and `topic`, a number from 0.

    Attributes:
        votes: One worker's each, with their `person` and `reason`.
        agreed: The pairs whose winner the authors derived from the votes.
    """

    votes: list[Pair]
    agreed: list[Pair]


def load_arguments(data_dir: Path | None = None) -> Arguments:
    """Read the tables in `arguments/`, or raise an InputError that says what they must hold."""
    folder = (data_dir or Folders().data_dir) / "arguments"
    if not folder.is_dir():
        raise InputError("not found; docs/texts.md says which tables it needs", source=folder)
    texts = {row.values["id"]: row.values for row in read_rows(folder / "texts.csv")}
    # A debate has two prompts, one for each side, and both start with its title.
    prompts = sorted({text["prompt"] for text in texts.values()})
    topics = {prompt: number // 2 for number, prompt in enumerate(prompts)}

    def pairs(name: str) -> list[Pair]:
        return [
            {key: values[key] for key in ("id", "person", "reason") if key in values}
            | {
                "topic": topics[texts[values["a"]]["prompt"]],
                "prompt": texts[values["a"]]["prompt"],
                "response_a": texts[values["a"]]["text"],
                "response_b": texts[values["b"]]["text"],
                "winner": values["chosen"],
            }
            for _, values in read_rows(folder / name)
        ]

    return Arguments(pairs("votes.csv"), pairs("agreed.csv"))
