"""Model-written reasons for invented schemas. The learned parser never trains on `test/`.

A file maps each text to its labels: a feature, then + more, - less, ? matters or 0 indifferent.
"""

from collections.abc import Iterator
from pathlib import Path

import yaml

from pragpref.core.schema import Schema
from pragpref.parsing.tools.scoring import Labelled

_STANCES = {"+": "more", "-": "less", "?": "matters", "0": "indifferent"}


def load_reasons(split: str) -> Iterator[tuple[Schema, list[Labelled]]]:
    for path in sorted((Path(__file__).parent / split).glob("*.yaml")):
        stored = yaml.safe_load(path.read_bytes())
        rows = [
            Labelled(str(number), text, {mark[:-1]: _STANCES[mark[-1]] for mark in marks.split()})
            for number, (text, marks) in enumerate(stored["reasons"].items(), start=1)
        ]
        yield Schema.model_validate(stored["schema"]), rows
