"""Reading in context. The texts are model-written."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pragpref.core.parse import Mention
from pragpref.core.query import Query
from pragpref.files.schemas import load_schema
from pragpref.parsing.lexicon.english import CUES
from pragpref.parsing.lexicon.reader import Lexicon
from pragpref.parsing.parser import Parser

CASES = Path(__file__).parents[1]
MARKS = {"more": "+", "less": "-", "matters": "?", "indifferent": "0"}
SCHEMA = load_schema(
    {
        "name": "phones",
        "features": [
            {"name": "price", "type": "number"},
            {"name": "battery", "type": "number"},
            {"name": "weight", "type": "number"},
            {"name": "size", "type": "number"},
            {"name": "lag", "type": "number", "better": "less"},
            {"name": "grip", "type": "number", "description": "the feeling of its surface"},
            {"name": "noise_reduction", "type": "number"},
            {"name": "waterproof", "type": "boolean"},
            {"name": "warranty", "type": "boolean", "better": "more"},
            {"name": "maker", "type": "category", "values": ["Nokia", "Sony"]},
        ],
    }
)
GOOD = {"price": 300, "battery": 30, "size": 5, "waterproof": True, "maker": "Nokia"}
POOR = {"price": 800, "battery": 9, "size": 7, "waterproof": False, "maker": "Sony"}
LEXICON = Lexicon(SCHEMA)


def reading(*query):
    return " ".join(
        MARKS[each.stance] + each.feature + (f"={each.value}" if each.value else "")
        for each in LEXICON.read_query(Query(*query))
    )


IN_CONTEXT = {
    # A lack is a wish.
    "I never have enough battery": "+battery",
    "I keep running out of battery": "+battery",
    "we have no battery": "+battery",
    "we have enough battery": "?battery",
    # A complaint about every option is no tie.
    "both cost too much": "-price",
    "both cost and weight matter": "?price ?weight",
    "both cost the same": "",
    "both cost 500": "",
    # Refusing a brand, and faulting one.
    "I would never buy Sony": "-maker=Sony",
    "I won't buy Sony": "-maker=Sony",
    "I wouldn't buy a Sony": "-maker=Sony",
    "why would I not buy Sony": "?maker=Sony",
    "I wouldn't buy anything but Sony": "+maker=Sony",
    "I never had a Sony": "?maker=Sony",
    "Sony is heavy": "?maker=Sony -weight",
    "Sony is too heavy": "?maker=Sony -weight",
    "Sony is heavy but I love it": "?maker=Sony ?weight",
    "Nokia. Not too heavy": "+maker=Nokia -weight",
    "Sony isn't cheap": "?maker=Sony ?price",
    # Talk of the other option.
    "B isn't waterproof": "+waterproof",
    "B is heavy and has no warranty": "-weight +warranty",
    "the second one is pricey and not waterproof": "-price +waterproof",
    "I don't like B, it's expensive": "-price",
    "the other one is a Sony": "-maker=Sony",
    "can't afford the other one": "-price",
    "I can't afford an expensive one": "-price",
    "I can't afford a Sony": "-price ?maker=Sony",
    "B is lighter but A is waterproof": "?weight +waterproof",
    "A is heavier but cheaper": "?weight -price",
    "B is heavier than A": "-weight",
    "cheaper than B and lighter": "-price -weight",
    "B only has 9 hours of battery": "+battery",
    "A is $500 less": "-price",
    "not waterproof": "?waterproof",
    # Words that prefer one option's value.
    "I like A's size": "-size",
    "B's size is wrong": "-size",
    "I prefer A's maker": "+maker=Nokia",
    # Praise and complaint.
    "my last Sony broke in a month": "-maker=Sony",
    "Nokia never let me down": "+maker=Nokia",
    "the lag is excellent": "-lag",
    "the lag is awful": "-lag",
    "the warranty is a joke": "+warranty",
    "the grip is awful": "?grip",
    "my old phone was so heavy": "?weight",
    "the Sony handles like a brick": "?maker=Sony",
    "so light that it blows away": "?weight",
    "I have my own warranty": "?warranty",
    "Sony? no thanks": "?maker=Sony",
    "Sony phones overheat constantly": "?maker=Sony",
    # No direction, or none that is sure.
    "I looked at the price": "?price",
    "I chose A for the battery": "?battery",
    "I want a heavy one that won't slide": "?weight",
    "a lag is good": "?lag",
    "a heavy one doesn't slide": "?weight",
    "less noise": "?noise_reduction",
    # A wish stands, whatever was chosen.
    "I want an expensive one": "+price",
    "I love Sony": "+maker=Sony",
    # Nothing relevant.
    "no idea, just a feeling": "",
    "a scratch surfaced yesterday": "",
    "A is better": "",
    # Another language.
    "billig, und nicht Sony": "?maker=Sony",
    "kein Sony": "?maker=Sony",
    "no me gusta Sony": "?maker=Sony",
    "surtout pas Sony": "?maker=Sony",
    "Sony kaputt": "?maker=Sony",
    "不要Sony": "?maker=Sony",
    "только не Sony": "?maker=Sony",
    "chaep, with a good batery": "-price +battery",
}


@pytest.mark.parametrize(("text", "expected"), IN_CONTEXT.items())
def test_reading_in_context(text, expected):
    assert reading(text, [GOOD, POOR], 0) == expected


def test_a_letter_means_what_the_choice_makes_it():
    text = "B isn't waterproof"
    assert reading(text, [GOOD, POOR], 0) == "+waterproof"
    assert reading("A isn't waterproof", [POOR, GOOD], 1) == "+waterproof"
    assert reading(text) == reading(text, [GOOD, POOR]) == "?waterproof"
    assert reading("the other one isn't waterproof") == "+waterproof"


def test_an_option_may_be_called_by_part_of_a_features_name():
    lexicon = Lexicon(load_schema({"features": [{"name": "response_length", "type": "number"}]}))
    [mention] = lexicon.read_query(Query("Response 2 is shorter", [{}, {}], 0))
    assert (mention.stance, mention.quote) == ("more", "shorter")


def test_another_parsers_mentions_get_their_rank():
    text = "mostly how it feels, then the look of it"
    found = [Mention(feature="grip", stance="matters", start=at, end=at + 4) for at in (14, 30)]
    assert [each.strength for each in LEXICON.with_ranks(text, found)] == ["strong", "weak"]


def test_no_phone_is_read_backwards():
    lexicon = Lexicon(load_schema(CASES / "phones.yaml"))
    right = 0
    for row in map(json.loads, (CASES / "phones.jsonl").read_text("utf-8").splitlines()):
        mentions = lexicon.read_query(Query(row["reason"], row["options"], row["chosen"]))
        for mention in mentions:
            assert mention.stance in (row["stances"][mention.feature], "matters")
        right += {each.feature: each.stance for each in mentions} == row["stances"]
    assert right == 8  # All but the two that are not in English.


PIECES = st.sampled_from([*CUES]) | st.text(max_size=3)
PIECES |= st.sampled_from(["A", "B", "C", "the other one", "this one", "option 2", "B's"])
PIECES |= st.sampled_from([*SCHEMA.names, "Sony", "cheap", "heavy", "$5", "surface", ","])
TEXTS = st.lists(PIECES, max_size=10).map(" ".join)


@given(st.lists(TEXTS, min_size=5, max_size=5), st.sampled_from([None, 0, 1, 2]))
def test_context_gives_valid_mentions_and_adds_none(texts, chosen):
    for text in texts:
        mentions = LEXICON.read_query(Query(text, [GOOD, POOR, GOOD], chosen))
        alone = LEXICON.read_query(Query(text))
        assert {each.feature for each in mentions} <= {each.feature for each in alone}
        for mention in mentions:
            assert mention.quote.strip()
            assert mention.quote in text
            assert mention.checked(SCHEMA) == mention


def test_a_batch_reads_each_text_in_its_own_context():
    queries = [Query(text, [GOOD, POOR], chosen) for text in IN_CONTEXT for chosen in (0, 1, None)]
    batch = [each.mentions for each in LEXICON.read_queries(queries)]
    assert batch == [LEXICON.read_query(query) for query in queries]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (
            ["cheap", "das andere ist zu teuer", "el otro pesa demasiado"],
            "2 of 3 texts seem to be in",
        ),
        ([f"I am {age} and a student" for age in range(18, 30)], "no feature in 12 of 12"),
    ],
)
def test_it_warns_once_of_a_file_that_it_cannot_read(texts, cause, caplog):
    parser = Parser(SCHEMA, backend="lexicon")
    parser.parse_many(texts)
    parser.parse_many(texts)
    [warning] = caplog.messages
    assert cause in warning
    assert "--backend learned" in warning


def test_it_does_not_warn_of_a_few_texts_that_say_nothing(caplog):
    parser = Parser(SCHEMA, backend="lexicon")
    parser.parse("just a feeling")
    parser.parse_many([f"under ${dollars}" for dollars in range(20)] + ["dunno lol", "xqzv"])
    assert not caplog.messages


def test_a_fault_of_the_chosen_brand_is_put_up_with():
    assert reading("Sony is expensive", [GOOD, POOR], 0) == "?maker=Sony -price"
    assert reading("Sony is expensive", [GOOD, POOR], 1) == "?maker=Sony ?price"


def test_the_warning_counts_the_foreign_texts_among_all(caplog):
    Parser(SCHEMA).parse_many(["cheap", "Die andere ist mir zu teuer"])
    assert "1 of 2 texts seems to be in another language." in caplog.text


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("it had a touchbar!!", False),
        ("I compared the thinkpad, the zenbook and the ideapad", False),
        ("They have an API and hundreds of plugins", False),
        ("Der Laptop ist mir zu schwer, not my thing", True),
        ("billiger", True),
    ],
)
def test_names_and_jargon_in_an_english_sentence_are_no_other_language(text, foreign):
    assert LEXICON.is_foreign(text) == foreign
