from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from pragpref.core.limits import MAX_FEATURES, MAX_TEXT_CHARACTERS
from pragpref.core.parse import stances_of
from pragpref.core.query import Query
from pragpref.datasets.flightpref import load_games
from pragpref.datasets.study import load_study
from pragpref.files.resources import DATA
from pragpref.files.schemas import load_schema
from pragpref.files.tables.rows import read_rows
from pragpref.parsing.lexicon import Lexicon
from pragpref.parsing.lexicon.english import CUES
from pragpref.parsing.parser import Parser
from pragpref.parsing.tools.scoring import evaluate

DOMAINS = yaml.safe_load(Path(__file__).with_name("domains.yaml").read_bytes())
READINGS = [
    pytest.param(domain, text, reading, id=f"{domain}: {topic}: {text}")
    for domain, entry in DOMAINS.items()
    for topic, readings in entry["readings"].items()
    for text, reading in readings.items()
]
STANCES = {"more": "+", "less": "-", "matters": "?", "indifferent": "0"}
STRENGTHS = {"weak": "~", "normal": "", "strong": "!"}


def schema_of(domain):
    fields = {key: value for key, value in DOMAINS[domain].items() if key != "readings"}
    return load_schema({"name": domain, **fields} if fields else domain)


@cache
def lexicon_of(domain):
    return Lexicon(schema_of(domain))


def written(mention, with_strength):
    value = f"={mention.value}" if mention.value else ""
    amount = "" if mention.amount is None else f"@{mention.amount:g}"
    strength = STRENGTHS[mention.strength] if with_strength else ""
    return f"{STANCES[mention.stance]}{mention.feature}{value}{amount}{strength}"


@pytest.mark.parametrize(("domain", "text", "reading"), READINGS)
def test_reading(domain, text, reading):
    with_strength = "!" in reading or "~" in reading
    mentions = lexicon_of(domain).mentions(text)
    assert " ".join(written(mention, with_strength) for mention in mentions) == reading


def test_the_documented_example():
    [parse] = lexicon_of("flights").read(["cheap, and not delta"])
    assert parse.to_record() == {
        "status": "ok",
        "backend": "lexicon",
        "mask": [0, 0, 1, 0, 0, 0, 0, 1],
        "mentions": [
            {"feature": "price", "stance": "less", "strength": "normal", "quote": "cheap"},
            {"feature": "delta", "stance": "less", "strength": "normal", "quote": "not delta"},
        ],
    }


def test_a_quote_keeps_the_writers_own_characters():
    mentions = lexicon_of("laptops").mentions("İß ﬁne… I DON’T want Dell; très CHEAP")
    assert [mention.quote for mention in mentions] == ["DON’T want Dell", "CHEAP"]


PIECES = st.sampled_from([*CUES]) | st.text(max_size=4)
PIECES |= st.sampled_from(
    [
        "price",
        "cheap",
        "dell",
        "brand",
        "black",
        "battery",
        "ram",
        "$",
        "5",
        "1,5",
        "²",
        "GB",
        "k",
        "an",
        "-",
        ",",
    ]
)


@given(st.lists(st.lists(PIECES, max_size=15).map(" ".join), min_size=10, max_size=10))
def test_any_text_gives_valid_mentions_that_quote_it(texts):
    schema = schema_of("laptops")
    for text in texts:
        for mention in lexicon_of("laptops").mentions(text):
            assert mention.quote.strip()
            assert mention.quote in text
            assert mention.checked(schema) == mention


def test_the_largest_schema_and_text():
    names = [f"option_{number}" for number in range(MAX_FEATURES)]
    schema = load_schema({"features": [{"name": name, "type": "boolean"} for name in names]})
    text = " and ".join(f"no {name}" for name in names).ljust(MAX_TEXT_CHARACTERS, "!")
    mentions = Lexicon(schema).mentions(text)
    assert [(each.feature, each.stance) for each in mentions] == [(name, "less") for name in names]


def test_threads_share_one_lexicon():
    texts = [case.values[1] for case in READINGS]
    with ThreadPoolExecutor(8) as pool:
        shared = list(pool.map(Lexicon(schema_of("laptops")).mentions, texts))
    assert shared == [lexicon_of("laptops").mentions(text) for text in texts]


@pytest.mark.parametrize(
    ("half", "cautious", "least_f1", "most_unfounded"),
    [
        ("development", False, 0.85, 6),
        ("held_out", False, 0.85, 8),
        # These rows don't say which option was chosen, so "B has a sunroof" gets no direction.
        ("development", True, 0.82, 3),
        ("held_out", True, 0.84, 5),
    ],
)
def test_survey_scores(half, cautious, least_f1, most_unfounded):
    labelled, parsed = set(), set()
    surveys = yaml.safe_load(Path(__file__).with_name("surveys.yaml").read_bytes())
    for name, survey in surveys.items():
        lexicon = Lexicon(load_schema({"name": name, "features": survey["features"]}))
        for text, label in survey[half].items():
            labelled |= {(text, mark[0], mark[1:]) for mark in label.split()}
            mentions = lexicon.read_query(Query(text)) if cautious else lexicon.mentions(text)
            stances = stances_of(mentions)
            parsed |= {(text, STANCES[stance], feature) for feature, stance in stances.items()}
    f1 = 2 * len(labelled & parsed) / (len(labelled) + len(parsed))
    directions = {each for each in parsed if each[1] in "+-"}
    unfounded = len(directions - labelled)
    print(f"\n{half}, {cautious=}: stance F1 {f1:.3f}; {unfounded} of {len(directions)} unfounded")
    assert f1 >= least_f1
    assert unfounded <= most_unfounded


def scored(name, rows_by_id, caplog):
    """Join the shipped labels with their texts, and print the figures of docs/lexicon.md."""
    labels = (row.values for row in read_rows(DATA / "labels" / f"{name}.jsonl"))
    rows = [label | rows_by_id[label["id"]] for label in labels]
    scores = evaluate(rows, Parser(name.split("-")[0]))
    print(f"\n{name}: {scores.rows} rows; mask {scores.mask}; stance {scores.stance}")
    assert not caplog.messages
    return scores


@pytest.mark.parametrize("context", [False, True])
@pytest.mark.parametrize(("split", "rows"), [("train", 600), ("dev", 455)])
def test_flights_scores(data_dir, split, rows, context, caplog):
    games = load_games(split, data_dir)
    texts = {
        each.id: {"text": each.utterance}
        | ({"options": each.options, "chosen": each.chosen} if context else {})
        for game in games
        for each in game.rounds
    }
    scores = scored(f"flights-{split}", texts, caplog)
    assert scores.rows == rows
    assert scores.mask.f1 >= 0.97
    assert scores.stance.f1 >= 0.92


def test_mushrooms_scores(data_dir, caplog):
    roles = load_study(data_dir)["reasons"].answers
    texts = {each.id: {"text": each.reason} for role in roles for each in role}
    scores = scored("mushrooms-dev", texts, caplog)
    assert scores.mask.f1 >= 0.97
