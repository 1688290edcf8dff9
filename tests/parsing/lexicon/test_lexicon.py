from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from spellchecker import SpellChecker

from pragpref.core.limits import MAX_FEATURES, MAX_TEXT_CHARACTERS
from pragpref.core.parse import stances_of
from pragpref.core.query import Query
from pragpref.datasets.flightpref import load_games
from pragpref.files.resources import DATA
from pragpref.files.schemas import load_schema
from pragpref.files.tables.rows import read_rows
from pragpref.parsing.lexicon.english import CUES
from pragpref.parsing.lexicon.reader import Lexicon
from pragpref.parsing.lexicon.vocabulary import Vocabulary
from pragpref.parsing.lexicon.words import dictionary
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
    mentions = lexicon_of(domain).read_query(Query(text))
    assert " ".join(written(mention, with_strength) for mention in mentions) == reading


def test_the_documented_example():
    parse = Parser("flights").parse("cheap, and not delta")
    assert parse.to_record() == {
        "status": "ok",
        "backend": "lexicon",
        "mask": [0, 0, 1, 0, 0, 0, 0, 1],
        "mentions": [
            {"feature": "price", "stance": "less", "strength": "normal", "quote": "cheap"}
            | {"start": 0, "end": 5},
            {"feature": "delta", "stance": "less", "strength": "normal", "quote": "not delta"}
            | {"start": 11, "end": 20},
        ],
    }


def test_a_quote_keeps_the_writers_own_characters():
    mentions = lexicon_of("laptops").read_query(
        Query("İ ﬁne… I DON’T want the Dell; it has to be CHEAP")
    )
    assert [mention.quote for mention in mentions] == ["DON’T want the Dell", "has to be CHEAP"]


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
        "&amp;",
        "don&#39;t",
        "🤮",
        "A2",
    ]
)


@given(st.lists(st.lists(PIECES, max_size=15).map(" ".join), min_size=10, max_size=10))
def test_any_text_gives_valid_mentions_that_quote_it(texts):
    schema = schema_of("laptops")
    for text in texts:
        mentions = lexicon_of("laptops").read_query(Query(text))
        assert mentions == sorted(mentions, key=lambda each: each.start)
        for mention in mentions:
            assert mention.quote.strip()
            assert mention.quote == text[mention.start : mention.end]
            assert mention.checked(schema) == mention


def test_the_largest_schema_and_text():
    names = [f"option_{number}" for number in range(MAX_FEATURES)]
    schema = load_schema({"features": [{"name": name, "type": "boolean"} for name in names]})
    text = " and ".join(f"no {name}" for name in names).ljust(MAX_TEXT_CHARACTERS, "!")
    mentions = Lexicon(schema).read_query(Query(text))
    assert [(each.feature, each.stance) for each in mentions] == [(name, "less") for name in names]


def test_threads_share_one_lexicon():
    queries = [Query(case.values[1]) for case in READINGS]
    with ThreadPoolExecutor(8) as pool:
        shared = list(pool.map(Lexicon(schema_of("laptops")).read_query, queries))
    assert shared == list(map(lexicon_of("laptops").read_query, queries))


def test_the_dictionary_is_the_spellcheckers_own():
    counts = SpellChecker().word_frequency.dictionary
    assert dictionary() == {word for word, count in counts.items() if count >= 250}


def test_survey_scores():
    labelled, parsed = set(), set()
    surveys = yaml.safe_load(Path(__file__).with_name("surveys.yaml").read_bytes())
    for name, survey in surveys.items():
        lexicon = Lexicon(load_schema({"name": name, "features": survey["features"]}))
        for text, label in survey["reasons"].items():
            labelled |= {(text, mark[0], mark[1:]) for mark in label.split()}
            stances = stances_of(lexicon.read_query(Query(text)))
            parsed |= {(text, STANCES[stance], feature) for feature, stance in stances.items()}
    # These rows don't say which option was chosen, so "B has a sunroof" gets no direction.
    assert 2 * len(labelled & parsed) / (len(labelled) + len(parsed)) >= 0.83
    assert sum(each[1] in "+-" for each in parsed - labelled) <= 8


@pytest.mark.parametrize("context", [False, True])
def test_scores_on_the_flights_that_it_was_developed_on(data_dir, context, caplog):
    texts = {
        each.id: {"text": each.utterance}
        | ({"options": each.options, "chosen": each.chosen} if context else {})
        for game in load_games("train", data_dir)
        for each in game.rounds
    }
    labels = (row.values for row in read_rows(DATA / "labels" / "flights-train.jsonl"))
    scores = evaluate([label | texts[label["id"]] for label in labels], Parser("flights"))
    assert not caplog.messages
    assert scores.rows == 600
    assert scores.mask.f1 >= 0.97
    assert scores.stance.f1 >= 0.92


def test_many_questions_about_a_text_take_one_scan_and_change_no_answer(monkeypatch):
    texts = list(dict.fromkeys(case.values[1] for case in READINGS if case.values[0] == "laptops"))
    texts = [text for text in texts if text.isascii() and "&" not in text]
    expected = [lexicon_of("laptops").read_query(Query(text)) for text in texts]
    scanned, scan = [], Vocabulary.scan
    monkeypatch.setattr(Vocabulary, "scan", lambda *args: scanned.append(args[1]) or scan(*args))
    lexicon = Lexicon(schema_of("laptops"))
    for text, mentions in zip(texts, expected, strict=True):
        lexicon.is_foreign(text)
        spans = lexicon.spans(text)
        assert lexicon.read_query(Query(text)) == mentions
        lexicon.without_guesses(text, lexicon.with_ranks(text, mentions))
        assert (lexicon.read_query(Query(text)), lexicon.spans(text)) == (mentions, spans)
    assert scanned == texts


def test_the_kept_scans_are_bounded():
    lexicon = Lexicon(schema_of("laptops"))
    for number in range(30):
        lexicon.is_foreign(str(number).ljust(MAX_TEXT_CHARACTERS))
    assert len(lexicon._scans) < 15
