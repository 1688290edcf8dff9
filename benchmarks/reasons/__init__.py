"""Model-written and model-labelled reasons for invented schemas.

The learned parser is fitted to `training/` and `development/`, and never to `hints/` or `context/`.
A file of `development/` or `hints/` maps each text to its labels: a feature, then + more, - less,
? matters or 0 indifferent. `marked` describes `training/`. Designs are compared on `hints/`,
and `context/` is only reported on.
"""

from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks.reasons.marked import STANCES
from pragpref.core.schema import Schema
from pragpref.parsing.tools.scoring import Labelled

LANGUAGES = ("en", "de", "es", "zh", "fr")


def load_reasons(split: str) -> Iterator[tuple[Schema, list[Labelled]]]:
    for path in sorted((Path(__file__).parent / split).glob("*.yaml")):
        stored = yaml.safe_load(path.read_bytes())
        rows = [
            Labelled(str(number), text, {mark[:-1]: STANCES[mark[-1]] for mark in marks.split()})
            for number, (text, marks) in enumerate(stored["reasons"].items(), start=1)
        ]
        yield Schema.model_validate(stored["schema"]), rows


def load_in_context(language: str) -> Iterator[tuple[Schema, list[Labelled]]]:
    """Reasons with their options and choice. Each row's id is its kind of reason."""
    for path in sorted((Path(__file__).parent / "context").glob("*.yaml")):
        stored = yaml.safe_load(path.read_bytes())
        pairs = stored["pairs"]
        rows = [
            Labelled(
                row["kind"], row[language], row["stances"], False, pairs[row["pair"]], row["chosen"]
            )
            for row in stored["reasons"]
        ]
        yield Schema.model_validate(stored["schema"]), rows
