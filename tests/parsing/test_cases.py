"""Kinds of fault that both offline parsers must avoid. The texts are model-written."""

import json
from functools import cache
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from pragpref import Parser
from pragpref.core.parse import stances_of
from pragpref.core.query import Query
from pragpref.parsing.cleaning import clean, is_no_answer

CASES = Path(__file__).with_name("cases")
RESPONSES = [{"accuracy": 4, "length": 200}, {"accuracy": 1, "length": 40}]


@pytest.fixture(params=["lexicon", "learned"])
def parser(request):
    return lambda schema, ordered=False: parser_of(request.param, schema, ordered)


@cache
def parser_of(backend, name, ordered):
    schema = yaml.safe_load((CASES / f"{name}.yaml").read_bytes())
    if ordered:
        schema["features"] = [each | {"ordered": True} for each in schema["features"]]
    return Parser(schema, backend)


def rows(name):
    return list(map(json.loads, (CASES / f"{name}.jsonl").read_text("utf-8").splitlines()))


def test_a_mangled_apostrophe_hides_no_negation(parser):
    texts = [row["text"] for row in rows("escaped-apostrophes")]
    texts += ["I donâ€™t want a Sony", "I don\\'t want a Sony", "I don&amp;#39;t want a So\u00adny"]
    for text, parse in zip(texts, parser("phones").parse_many(texts), strict=True):
        [mention] = parse.mentions
        assert (mention.stance, mention.value) == ("less", "Sony"), text
        assert mention.quote == text[mention.start : mention.end]
        assert mention.quote.endswith("ny")


def test_a_bare_value_beside_something_unreadable_is_not_wanted(parser):
    texts = [row["text"] for row in rows("emoji-dislike")]
    texts += ["🙄 Apple", "Apple... 💩", "Apple 0/10", "Apple :-/", "Apple ???", "Apple -1"]
    for text, parse in zip(texts, parser("phones").parse_many(texts), strict=True):
        assert stances_of(parse.mentions)["brand"] in ("less", "matters"), text
    for text in ("Apple", "Apple!", "I love Apple 🍏"):
        assert stances_of(parser("phones").parse(text).mentions) == {"brand": "more"}


def test_an_option_goes_by_many_names(parser):
    queries = [Query(row["reason"], row["options"], row["chosen"]) for row in rows("option-names")]
    named = [option | {"name": name} for option, name in zip(RESPONSES, ("Ada", "Bo"), strict=True)]
    queries += [Query("Right is shorter", RESPONSES, 0, ("Left", "Right"))]
    queries += [Query("Bo is shorter", named, 0)]
    for query, parse in zip(queries, parser("responses").parse_many(queries), strict=True):
        assert stances_of(parse.mentions) == {"length": "more"}, query.text


@pytest.mark.parametrize("context", [(), (RESPONSES, 0)])
def test_praise_of_one_text_and_blame_of_the_other_ask_for_the_quality(parser, context):
    for text in ("A2 is wrong", "A1 is accurate", "A1 provides accuracy, A2 does not"):
        parse = parser("responses").parse(Query(text, *context))
        assert stances_of(parse.mentions) == {"accuracy": "more"}, text


@pytest.mark.parametrize("ordered", [False, True])
def test_a_shared_level_goes_to_the_feature_being_spoken_of(parser, ordered):
    texts = (CASES / "levels.txt").read_text().splitlines()
    food, noise, *schools = parser("levels", ordered).parse_many(texts)
    assert [parse.mask for parse in schools] == [[0, 0, 1]] * 2
    if ordered:
        read = [(each.feature, each.stance, each.value) for each in food.mentions + noise.mentions]
        assert read == [("food", "more", None), ("noise", "less", None)]


def test_no_answer_has_no_mention_and_is_no_cause_for_advice(parser, caplog):
    texts = ["N/A", "n.a.", "idk", "I don’t know", "-", "...", "No reason, really", "nan"] * 3
    assert not any(parse.mentions for parse in parser("phones").parse_many(texts))
    assert not any(map(parser("phones").backend.caveat, texts))
    assert not caplog.messages


@pytest.mark.parametrize("text", ["no Sony", "nothing heavy", "not sure, cheap", "🤮", "5"])
def test_a_short_answer_is_still_an_answer(text):
    assert not is_no_answer(text)


def test_labels_must_fit_the_options():
    parse = parser_of("lexicon", "responses", False).parse(Query("short", RESPONSES, 0, ["x"]))
    assert parse.error == "there are 1 labels for 2 options"


PIECES = st.sampled_from(["&amp;", "&quot;", "don t", "â€™", "e\u0301", "\u200b", "ﬁ", " ", "\r\n"])


@given(st.lists(PIECES | st.text(max_size=4), max_size=12).map("".join))
def test_each_cleaned_character_comes_from_its_place_in_the_text(text):
    cleaned = clean(text)
    assert len(cleaned.origins) == len(cleaned.text) or cleaned.text == text
    assert list(cleaned.origins) == sorted(cleaned.origins)
    assert all(0 <= start <= end <= len(text) for start, end in cleaned.origins)
