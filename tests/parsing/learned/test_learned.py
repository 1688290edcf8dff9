import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from pragpref import Parser, Query, load_schema, read_labelled
from pragpref.core.errors import InputError
from pragpref.core.parse import stances_of
from pragpref.core.schema import Schema
from pragpref.parsing.learned import storage
from pragpref.parsing.learned.reader import Learned

HERE = Path(__file__).parent
FORMAT_1 = HERE / "parser-format-1"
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


@pytest.fixture(scope="module")
def phones():
    schema = load_schema(HERE.parent / "phones.yaml")
    return Learned(schema), read_labelled(HERE.parent / "phones.jsonl", schema)


def test_it_reads_every_kind_of_reason_in_context(phones):
    reader, rows = phones
    parses = reader.read([row.query for row in rows])
    assert [stances_of(parse.mentions) for parse in parses] == [row.stances for row in rows]


def test_the_choice_never_changes_what_is_mentioned(phones):
    reader, rows = phones
    options = rows[0].options
    for text in ["just a feeling", "I looked at the weight", "my last Sony broke", "zu schwer"]:
        parses = reader.read([Query(text), Query(text, options, 0), Query(text, options, 1)])
        assert parses[0].mask == parses[1].mask == parses[2].mask
        assert any(parses[0].mask) == (text != "just a feeling")


def test_a_schema_says_which_way_praise_points():
    def stance(better):
        feature = {"name": "firmness", "type": "number", "better": better}
        [parse] = Learned(Schema(features=[feature])).read(["the firmness is excellent"])
        return parse.mentions[0].stance

    assert [stance("more"), stance("less")] == ["more", "less"]


@pytest.mark.parametrize(
    "text", ["Ich habe einen Hund", "Tengo dos gatos", "我养了一只狗", "J'ai un chien"]
)
def test_it_reads_other_languages_against_an_english_schema(learned, text):
    [parse] = learned.read([text])
    assert parse.mask == [0, 1, 0]
    assert parse.mentions[0].stance in ("more", "matters")  # None of these says what is wanted.


@pytest.mark.parametrize(
    "text",
    ["Die Miete ist mir zu hoch", "Quiero un alquiler más bajo", "房租太贵了", "Loyer trop cher"],
)
def test_it_reads_directions_in_other_languages(learned, text):
    assert stances_of(learned.read([text])[0].mentions) == {"rent": "less"}


def test_the_end_of_a_long_text_is_read(learned):
    text = "We talked it over for a while. " * 40 + "In the end my dog has to come too."
    [mention] = learned.read([text])[0].mentions
    assert (mention.feature, mention.quote) == ("pets", "In the end my dog has to come too")


def test_the_packaged_weights_are_under_20_megabytes():
    assert sum(path.stat().st_size for path in storage.TAGGERS.parent.iterdir()) < 20e6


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
    monkeypatch.setattr(storage, "TAGGERS", tmp_path / "gone")
    monkeypatch.setattr(storage, "CALIBRATION", tmp_path / "gone")
    (parse,) = Learned(FLATS, FORMAT_1).read(["I'm a student, and my feet get cold"])
    expected = {"rent": 0.797, "pets": 0.922, "floor": 0.951}
    assert parse.confidence == pytest.approx(expected, abs=0.002)


def test_format_2_reads_as_it_did(tmp_path):
    """The fixture's taggers are the packaged ones. Move them into it before replacing those."""
    folder = shutil.copytree(HERE / "parser-format-2", tmp_path / "parser")
    taggers = json.loads((folder / "parser.json").read_text())["taggers"]
    shutil.copy(storage.TAGGERS, folder / taggers)
    parses = Learned(FLATS, folder).read(["tangerine", "I'm a student, and my feet get cold"])
    assert stances_of(parses[0].mentions) == {"rent": "less"}
    expected = {"rent": 0.805, "pets": 0.854, "floor": 0.028}
    assert parses[1].confidence == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "needs a newer pragpref"),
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


def test_a_missing_extra_is_named():
    hide = (
        "import sys; sys.modules['tokenizers'] = None; from pragpref.cli.main import main; main()"
    )
    command = [sys.executable, "-c", hide, "parse", "-", "--schema=flights", "--backend=learned"]
    result = subprocess.run(command, input="cheap", capture_output=True, text=True)
    assert result.returncode == 2
    assert "pip install 'pragpref[learned]'" in result.stderr
