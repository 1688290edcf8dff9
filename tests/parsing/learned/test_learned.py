import json
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest

from benchmarks.reasons import load_reasons
from pragpref import Parser
from pragpref.core.errors import InputError, PragprefError
from pragpref.core.parse import stances_of
from pragpref.core.schema import Schema
from pragpref.parsing.learned import storage
from pragpref.parsing.learned.reader import Learned
from pragpref.parsing.lexicon import Lexicon
from pragpref.parsing.tools.scoring import score

FORMAT_1 = Path(__file__).parent / "parser-format-1"
FLATS = Schema.model_validate(
    {
        "name": "flats",
        "features": [
            {"name": "rent", "type": "number", "description": "monthly cost"},
            {"name": "pets", "type": "boolean", "description": "animals are allowed"},
            {"name": "floor", "type": "category", "values": ["wood", "carpet"]},
        ],
    }
)
ODD = [
    "",
    "!!!",
    "  and  ",
    "猫が好き",
    "a, " * 500,
    "word " * 2000,
    "{label} \x00\x1b",
    "dog\nrent",
]


@pytest.fixture(scope="module")
def learned():
    return Learned(FLATS)


def test_it_reads_a_new_schema_untrained():
    texts = ["I have a dog", "No idea.", "A low rent, and I love oak floorboards"]
    dog, nothing, both = Parser(FLATS, backend="learned").parse_many(texts)
    assert (dog.mask, dog.mentions[0].quote, dog.backend) == ([0, 1, 0], texts[0], "learned")
    assert nothing.mask == [0, 0, 0]
    assert [(each.stance, each.value) for each in both.mentions] == [
        ("less", None),
        ("more", "wood"),
    ]


def test_it_finds_indirect_reasons_in_schemas_that_it_never_saw():
    """A floor against regressions. The target, 0.80 on each schema, is in benchmarks/learned.py."""
    for schema, rows in load_reasons("test"):
        learned, lexicon = (
            score(rows, kind(schema).read([row.text for row in rows]), schema).mask.f1
            for kind in (Learned, Lexicon)
        )
        assert learned > max(0.75, 2 * lexicon)


def test_any_text_has_quotes_and_confidences_whatever_its_batch(learned):
    alone = Learned(FLATS)
    for text, parse in zip(ODD, learned.read(ODD), strict=True):
        assert all(mention.quote in text for mention in parse.mentions)
        assert tuple(parse.confidence) == FLATS.names
        assert all(0 < each <= 1 for each in parse.confidence.values())
        assert alone.read([text]) == [parse]
    assert learned.read([]) == []


def test_one_feature_is_enough():
    parses = Learned(Schema(features=FLATS.features[1:2])).read(["I have a dog", "I don't know"])
    assert [parse.mask for parse in parses] == [[1], [0]]


def test_samples_come_as_often_as_their_propensities_say(learned):
    parses = learned.sample(["somewhere to put the hamster"] * 1500, seed=0)
    stances = [stances_of(parse.mentions).get("pets") for parse in parses]
    drawn = Counter(stances)
    assert len(drawn) > 2
    for stance, parse in zip(stances, parses, strict=True):
        assert drawn[stance] / len(parses) == pytest.approx(parse.confidence["pets"], abs=0.04)


def test_format_1_still_opens_and_saves_the_same(tmp_path):
    trained = Learned(FLATS, FORMAT_1)
    assert stances_of(trained.read(["tangerine"])[0].mentions) == {"rent": "less"}
    trained.save(tmp_path / "copy")
    assert Learned(FLATS, tmp_path / "copy").read(ODD[:4]) == trained.read(ODD[:4])


def test_format_1_reads_as_it_did_whatever_weights_are_packaged(monkeypatch, tmp_path):
    """If this fails, a signal has changed its meaning: add a format, and keep the fixture."""
    monkeypatch.setattr(storage, "UNTRAINED", tmp_path / "gone")
    monkeypatch.setattr(storage, "VOCABULARY", tmp_path / "gone")
    (parse,) = Learned(FLATS, FORMAT_1).read(["I'm a student, and my feet get cold"])
    expected = {"rent": 0.797, "pets": 0.922, "floor": 0.951}
    assert parse.confidence == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "needs a newer pragpref"),
        ({"features": ["rent (number)"]}, "trained for the schema flats"),
        ({"encoder": "other"}, "trained over other"),
        ({"weights": "../parser.json"}, "weights"),
        ({"weights": f"weights-{'0' * 16}.safetensors"}, "cannot read"),
        ({}, "is damaged"),
    ],
)
def test_a_parser_that_does_not_fit_is_refused(tmp_path, change, cause):
    folder = shutil.copytree(FORMAT_1, tmp_path / "parser")
    manifest = json.loads((folder / "parser.json").read_text())
    (folder / manifest["weights"]).write_bytes(b"cut")
    (folder / "parser.json").write_text(json.dumps(manifest | change))
    with pytest.raises(InputError, match=cause):
        Learned(FLATS, folder)


def test_a_missing_extra_is_named(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("pragpref.parsing.learned.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(PragprefError, match=r"pip install 'pragpref\[learned\]'"):
        Parser(FLATS, backend="learned")
