"""People's own reasons, from the folder that PRAGPREF_DATA_DIR names. None may be trained on."""

import csv
import json
import re
from collections.abc import Iterator

from pragpref import Schema, load_schema, read_labelled
from pragpref.files.resources import DATA, Folders
from pragpref.parsing.tools.scoring import Labelled

Case = tuple[Schema, list[Labelled]]

# The survey has no schema. This one has only its columns' names, as a user's first draft does.
_EVENTS = (
    "amount_of_alcohol_present amount_of_food_present amount_of_music amount_of_physical_activity "
    "distance_from_home duration indoors_vs_outdoors number_of_other_people_present "
    "opportunity_to_socialize"
)


def reviews(name: str) -> Case:
    """`dining` or `eateries`, which people labelled."""
    schema = _schema(name)
    return schema, read_labelled(Folders().data_dir / "reasons" / f"{name}.jsonl", schema)


def arguments() -> Case:
    """The model-labelled argument reasons that are reported on."""
    schema = _schema("arguments")
    return schema, read_labelled(Folders().data_dir / "labels" / "arguments-dev.jsonl", schema)


def design_sets(split: str) -> Iterator[Case]:
    """The model-labelled reasons that designs are compared on. `split` is `choose` or `check`."""
    lines = (DATA / "labels" / "reasons-design.jsonl").read_text().splitlines()
    labels = [each for each in map(json.loads, lines) if each["split"] == split]
    for name in dict.fromkeys(each["set"] for each in labels):
        texts = _texts(name)
        rows = [Labelled(e["id"], texts[e["id"]], e["stances"]) for e in labels if e["set"] == name]
        yield _schema(name), rows


def _schema(name: str) -> Schema:
    if name == "events":
        return Schema(name=name, features=[{"name": n, "type": "number"} for n in _EVENTS.split()])
    folder = "arguments" if name == "arguments" else "reasons"
    return load_schema(Folders().data_dir / folder / f"{name}.yaml")


def _texts(name: str) -> dict[str, str]:
    """By id, each vote's reason, or each sentence of an account: the account's id, then its own."""
    if name == "arguments":
        return {row["id"]: row["reason"] for row in _rows("arguments/votes.csv")}
    if name == "camping":
        lines = (Folders().data_dir / "reasons" / "camping.jsonl").read_text().splitlines()
        accounts = {row["id"]: row.get("reason") for row in map(json.loads, lines)}
    else:
        accounts = {row["person"]: row["why"] for row in _rows(f"reasons/{name}.csv") if row["why"]}
    return {
        f"{key}.{number}": sentence
        for key, account in accounts.items()
        for number, sentence in enumerate(re.split(r"(?<=[.!?])\s+", (account or "").strip()))
    }


def _rows(path: str) -> Iterator[dict[str, str]]:
    with (Folders().data_dir / path).open(encoding="utf-8", newline="") as file:
        yield from csv.DictReader(file)
