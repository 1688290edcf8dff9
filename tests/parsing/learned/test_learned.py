import filecmp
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
from pragpref.feedback.training import train_parser
from pragpref.parsing.learned import storage
from pragpref.parsing.learned.reader import Learned
from pragpref.parsing.learned.tagger_file import load_tagger
from pragpref.parsing.tools.scoring import Labelled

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


def test_an_account_has_a_mention_each_time_with_its_place_and_strength(learned):
    text = (
        "Mostly it was the rent, then the floor. I went through every flat twice. "
        "Pets didn&#39;t matter, ours died years ago. In the end I can't afford much."
    )
    [parse] = learned.read([text])
    mentions = parse.mentions
    assert parse.confidence["rent"] > 0.5
    assert [(each.feature, each.stance, each.strength) for each in mentions] == [
        ("rent", "matters", "strong"),
        ("floor", "matters", "weak"),
        ("pets", "indifferent", "normal"),
        ("rent", "less", "normal"),
    ]
    assert all(text[each.start : each.end] == each.quote for each in mentions)


@pytest.mark.parametrize(
    "text",
    [
        "I went back and forth, and took the flat that felt right.",
        "It is a rather ordinary flat.",
        "The other things hardly counted.",
        "The landlord seemed nice.",
        "Ich habe lange überlegt.",
    ],
)
def test_it_says_nothing_of_a_text_about_no_feature(learned, text):
    assert learned.read([text])[0].mentions == []


def test_a_fault_of_either_option_is_a_wish_for_the_quality():
    features = [
        {"name": n, "type": "number", "better": "more", "description": d}
        for n, d in [("clarity", "easy to understand"), ("accuracy", "true")]
    ]
    texts = [f"{who} hard to follow" for who in ("A is", "B is", "Both are")]
    parses = Learned(Schema(features=features)).read([Query(text, chosen=0) for text in texts])
    assert [stances_of(each.mentions) for each in parses] == [{"clarity": "more"}] * 3


def test_an_ordered_category_has_a_direction_and_keeps_its_own_levels():
    scales = {"noise": ["Low", "Moderate", "High"], "school": ["Bad", "Moderate", "Good"]}
    features = [
        {"name": n, "type": "category", "values": v, "ordered": True} for n, v in scales.items()
    ]
    options = [{"noise": "Low", "school": "Good"}, {"noise": "High", "school": "Bad"}]
    texts = [
        "I hate noise",
        "I need peace and quiet",
        "The school had to be good. I needed at least moderate.",
    ]
    parses = Learned(Schema(features=features)).read([Query(text, options, 0) for text in texts])
    assert [stances_of(each.mentions) for each in parses] == [
        {"noise": "less"},
        {"noise": "less"},
        {"school": "more"},
    ]
    assert parses[0].mentions[0].value is None


def test_english_never_loads_the_multilingual_encoder(monkeypatch):
    loaded = []
    monkeypatch.setattr(
        "pragpref.parsing.learned.tagger.load_tagger",
        lambda file, language: loaded.append(language) or load_tagger(file, language),
    )
    parser = Learned(FLATS)
    parser.read(["I have a dog", "somewhere to put the hamster"])
    assert loaded == ["english"]
    parser.read(["Ich habe einen Hund"])
    assert loaded == ["english", "multilingual"]


def test_the_packaged_weights_are_under_20_megabytes():
    assert sum(path.stat().st_size for path in storage.TAGGERS.parent.iterdir()) < 20e6


def test_any_text_has_quotes_and_confidences_whatever_its_batch(learned):
    alone = Learned(FLATS)
    for text, parse in zip(ODD, learned.read(ODD), strict=True):
        assert all(text[each.start : each.end] == each.quote for each in parse.mentions)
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


def test_format_1_reads_as_it_did_whatever_weights_are_packaged(monkeypatch, tmp_path):
    monkeypatch.setattr(storage, "TAGGERS", tmp_path / "gone")
    monkeypatch.setattr(storage, "CALIBRATION", tmp_path / "gone")
    texts = ["tangerine", "I'm a student, and my feet get cold", *ODD[:4]]
    slang, student, *_ = Learned(FLATS, FORMAT_1).read(texts)
    assert stances_of(slang.mentions) == {"rent": "less"}
    expected = {"rent": 0.797, "pets": 0.922, "floor": 0.951}
    assert student.confidence == pytest.approx(expected, abs=0.002)


def test_format_1_is_not_trained_further(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "parser")
    with pytest.raises(InputError, match="train into a new folder"):
        train_parser(FLATS, [Labelled("", "cheap", {"rent": "less"})], folder, force=True)
    assert not filecmp.dircmp(folder, FORMAT_1).diff_files


def test_format_2_keeps_what_it_learned_and_is_saved_as_todays(tmp_path):
    old = Learned(FLATS, HERE / "parser-format-2")
    old.save(tmp_path)
    assert json.loads((tmp_path / "parser.json").read_text())["format"] == storage.FORMAT
    texts = ["tangerine", "I have a dog", "Die Miete ist mir zu hoch"]
    assert not Learned(FLATS).read(texts)[0].mentions
    parses = Learned(FLATS, tmp_path).read(texts)
    assert parses == old.read(texts)
    # These are the answers of the release that saved it.
    assert [parse.mask for parse in parses] == [[1, 0, 0], [1, 1, 0], [1, 0, 0]]
    expected = {"rent": 0.732, "pets": 0.875, "floor": 0.873}
    assert parses[0].confidence == pytest.approx(expected, abs=0.02)
    assert parses[0].mentions[0].stance == "less"


def test_another_programs_parser_json_is_left_alone(tmp_path):
    (tmp_path / "parser.json").write_text('{"grammar": "mine"}')
    with pytest.raises(InputError, match="cannot use this parser"):
        train_parser(FLATS, [Labelled("", "cheap", {"rent": "less"})], tmp_path, force=True)
    assert [each.read_text() for each in tmp_path.iterdir()] == ['{"grammar": "mine"}']


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 4}, "needs a newer pragpref"),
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


def test_a_value_counts_in_any_language_but_not_in_another_sense():
    colour = {"name": "colour", "type": "category", "values": ["green", "red", "white"]}
    brand = {"name": "brand", "type": "category", "values": ["Ford", "Kia", "Smart"]}
    reader = Learned(Schema(name="cars", features=[colour, brand]))
    other_senses = ["The dealer is on Green Street", "My brother is smart about these things"]
    assert not any(each.mentions for each in reader.read(other_senses))
    for parse in reader.read(["bloß nicht Kia", "que no sea Kia", "我不要Kia"]):
        assert [(each.value, each.stance) for each in parse.mentions] == [("Kia", "less")]


@pytest.fixture(scope="module")
def tents():
    features = [
        {
            "name": "waterproof",
            "type": "boolean",
            "better": "more",
            "description": "whether it keeps the rain out",
        },
        {"name": "brand", "type": "category", "values": ["Coleman", "Kelty", "Vango"]},
        {"name": "noise", "type": "category", "values": ["Low", "Moderate", "High"]},
    ]
    return Learned(Schema(name="tents", features=features))


@pytest.mark.parametrize("brand", ["Coleman", "Kelty", "Vango"])
def test_a_plain_wish_for_a_value_that_no_encoder_knows(tents, brand):
    parses = tents.read([brand, f"I want a {brand}", f"I don't want a {brand}"])
    said = [[(each.value, each.stance) for each in parse.mentions] for parse in parses]
    assert said == [[(brand, "more")], [(brand, "more")], [(brand, "less")]]


@pytest.mark.parametrize("text", ["I hate getting wet", "I don't like getting wet", "I hate rain"])
def test_disliking_a_problem_is_no_wish_against_the_quality(tents, text):
    assert stances_of(tents.read([text])[0].mentions)["waterproof"] in ("more", "matters")


def test_a_value_that_no_word_hints_at_is_not_guessed(tents):
    [mention] = tents.read(["I hate noise"])[0].mentions
    assert (mention.feature, mention.value) == ("noise", None)
