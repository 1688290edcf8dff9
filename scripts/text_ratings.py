"""Schemas and reasons for comparing two texts, put together from `text_qualities.yaml`."""

import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from benchmarks import reasons
from benchmarks.reasons.marked import Marked, load_marked, read_marked
from pragpref.core.schema import Feature, Schema
from pragpref.parsing.learned.tagger_inputs import domain_of

_ROWS = 26
_OPTION = re.compile(r"\b[AB]\b|\bother\b")
_JOINTS = (" and ", ", ", " while ", " but ", ", whereas ", " because ")
_EITHER = ("Both", "Both A and B", "Each", "Neither", "It", "One of them")


def text_ratings(count: int, seed: int) -> Iterator[tuple[Schema, list[Marked]]]:
    """Each schema has some of the qualities. Remarks on the others are its hard negatives."""
    parts = yaml.safe_load(Path(reasons.__file__).with_name("text_qualities.yaml").read_bytes())
    rng = random.Random(seed)
    # What a text says is no remark on its quality, whatever it is about.
    written = list(load_marked())
    said = [row.text for _, rows in written for row in rows if row.language == "en"]
    claims = [text.rstrip(".") for text in said if len(text) < 70 and not _OPTION.search(text)]
    parts["claims"] += rng.sample(claims, 600)
    parts["subjects"] += [domain_of(schema) for schema, _ in rng.sample(written, 150)]
    for _ in range(count):
        features = {}
        for key in rng.sample(list(parts["qualities"]), rng.randint(8, 12)):
            names = parts["qualities"][key]["names"]
            name, description = rng.choice(list(names)), rng.choice(list(names.values()))
            better = None if key == "length" else "more"
            features[key] = Feature(
                name=name, type="number", description=description, better=better
            )
        schema = Schema(name=rng.choice(parts["kinds"]), features=list(features.values()))
        texts = (_reason(parts, features, rng) for _ in range(_ROWS))
        yield schema, [read_marked(f"en {text}", schema) for text in texts]


def _reason(parts: dict[str, Any], features: dict[str, Feature], rng: random.Random) -> str:
    subject = rng.choice(_EITHER) if rng.random() < 0.25 else rng.choice("AB")
    text = f"{subject} {_remark(parts, features, subject, rng)}"
    while rng.random() < 0.4:
        if subject in "AB" and rng.random() < 0.6:
            subject = "AB"[subject == "A"]
            text += f"{rng.choice(_JOINTS)}{subject} "
        else:
            text += " and "
        text += _remark(parts, features, subject, rng)
    return text + rng.choice(["", "."])


def _remark(
    parts: dict[str, Any], features: dict[str, Feature], subject: str, rng: random.Random
) -> str:
    chance = rng.random()
    if chance < 0.13:
        return rng.choice(parts["nothing"])
    if chance < 0.4:
        frames, fillers = rng.choice([("reports", "claims"), ("discusses", "subjects")])
        return rng.choice(parts[frames]).format(rng.choice(parts[fillers]))
    remarks = [
        (key, side, remark)
        for key, quality in parts["qualities"].items()
        for side in quality
        if side != "names"
        for remark in quality[side]
    ]
    key, side, remark = rng.choice(remarks)
    if key not in features:
        return remark
    if side in ("more", "less"):
        stance = "+" if side == "more" else "-"
    elif key != "length":
        stance = "+*"
    elif subject in "AB":  # The speaker wants what A has, and not what B has.
        stance = "+" if (side == "has") == (subject == "A") else "-"
    else:
        stance = "?"
    verb, _, rest = remark.partition(" ")
    mark = f"|{features[key].name}{stance}]"
    marked = f"is [{rest}{mark}" if verb == "is" else f"[{remark}{mark}"
    extra = rng.random()
    if extra < 0.12:
        return f"{marked} about {rng.choice(parts['subjects'])}"
    return f"{marked} in its argument" if extra < 0.2 else marked
