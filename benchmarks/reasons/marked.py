"""The model-written training reasons, whose mentions are marked in the text.

    ## dishwashers | choosing a dishwasher
    @ price | number | what it costs | less
    @ brand | category | who makes it | | Bosch, Miele
    en went with A [even tho its pricier|price?] cos [my last Bosch leaked|brand=Bosch-]

A feature's fourth field is its `better`. A mark is + more, - less, ? matters or 0 indifferent. A
further * means bare praise or complaint, and @ a direction that only the options can tell. A last
! or ~ makes it strong or weak. Option A is always the chosen one.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pragpref.core.parse import Stance, Strength
from pragpref.core.schema import Schema

STANCES: dict[str, Stance] = {"+": "more", "-": "less", "?": "matters", "0": "indifferent"}
_STRENGTHS: dict[str, Strength] = {"": "normal", "!": "strong", "~": "weak"}
_SPAN = re.compile(r"\[([^\[\]|]+)\|([^\[\]|]+)\]")
_MARK = re.compile(
    r"(?P<name>[^=]+?)(?:=(?P<value>.+?))?(?P<stance>[-+?0])(?P<source>[*@]?)(?P<strength>[!~]?)"
)


class Mark(NamedTuple):
    start: int
    end: int
    feature: str
    value: str | None
    stance: Stance
    source: str = ""
    strength: Strength = "normal"


class Marked(NamedTuple):
    language: str
    text: str
    marks: list[Mark]


def load_marked() -> Iterator[tuple[Schema, list[Marked]]]:
    for path in sorted((Path(__file__).parent / "training").glob("*.txt")):
        for block in re.split(r"^## ", path.read_text(encoding="utf-8"), flags=re.M)[1:]:
            title, *lines = filter(str.strip, block.splitlines())
            name, description = _fields(title, 2)
            features = [_feature(line[2:]) for line in lines if line.startswith("@ ")]
            schema = Schema(name=name, description=description, features=features)
            yield schema, [read_marked(line, schema) for line in lines if not line.startswith("@ ")]


def _fields(line: str, count: int) -> list[str | None]:
    return [*(each.strip() or None for each in line.split("|")), *[None] * count][:count]


def _feature(line: str) -> dict:
    keys = ("name", "type", "description", "better", "values")
    feature = dict(zip(keys, _fields(line, len(keys)), strict=True))
    return feature | {"values": feature["values"].split(",") if feature["values"] else ()}


def read_marked(line: str, schema: Schema) -> Marked:
    language, _, rest = line.partition(" ")
    pieces = _SPAN.split(rest)
    text, marks = pieces[0], []
    for words, labels, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        for label in labels.split(","):
            mark = _MARK.fullmatch(label.strip())
            feature = mark and schema.by_name.get(mark["name"])
            if not feature or (mark["value"] and mark["value"] not in feature.values):
                raise ValueError(f"{schema.name}: the mark {label!r} does not fit the schema")
            found = (feature.name, mark["value"], STANCES[mark["stance"]], mark["source"])
            marks.append(
                Mark(len(text), len(text) + len(words), *found, _STRENGTHS[mark["strength"]])
            )
        text += words + after
    return Marked(language, text, marks)
