"""Trained parsers and the stub's cache keys take `Lexicon.mentions` as input, so it can't change.

The digests come from the released code. If the texts change, compute them again with that code.
"""

import hashlib
import json
from pathlib import Path

import pytest
import yaml
from spellchecker import SpellChecker

from pragpref.files.schemas import load_schema
from pragpref.parsing.lexicon import Lexicon
from pragpref.parsing.lexicon.words import dictionary

HERE = Path(__file__).parent
REASONS = HERE.parents[2] / "benchmarks" / "reasons"


def read(path):
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


def texts_of(source):
    if source == "domains":
        for name, entry in read(HERE / "domains.yaml").items():
            texts = [text for readings in entry.pop("readings").values() for text in readings]
            yield ({"name": name, **entry} if entry else name), texts
    elif source == "surveys":
        for name, entry in read(HERE / "surveys.yaml").items():
            schema = {"name": name, "features": entry["features"]}
            yield schema, [*entry["development"], *entry["held_out"]]
    else:
        for stored in map(read, sorted((REASONS / source).glob("*.yaml"))):
            yield stored["schema"], list(stored["reasons"])


def digest(source):
    records = []
    for schema, texts in texts_of(source):
        lexicon = Lexicon(load_schema(schema))
        records += [[mention.model_dump() for mention in lexicon.mentions(text)] for text in texts]
    return hashlib.sha256(json.dumps(records).encode()).hexdigest()[:16]


@pytest.mark.parametrize(
    ("source", "released"),
    [
        ("domains", "18513e132383c480"),
        ("surveys", "dd83975b80f61a4b"),
        ("development", "75a5fee12ac76158"),
        ("test", "92b1eb45f91b8918"),
    ],
)
def test_mentions_are_those_of_the_release(source, released):
    assert digest(source) == released


def test_the_dictionary_is_the_spellcheckers_own():
    counts = SpellChecker().word_frequency.dictionary
    assert dictionary() == {word for word, count in counts.items() if count >= 250}
