import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pragpref import InputError
from pragpref.datasets.nlmaps import version_1, version_2
from pragpref.maps.language.terms import Term, keyval, normalised, parse_query, term
from pragpref.maps.language.tokens import END, START, is_valid, query_of, tokens_of, transitions
from pragpref.maps.statements import statements
from tests.maps.queries import random_query

TAGS = [("amenity", "pub"), ("name", "Hob's (old), 'new')"), ("shop", "*"), ("a", "b=c")]
VALUES = {"tag": "tag:a=b", "key": "key:k", "topx": "topx:2", "maxdist": "maxdist:90"}
VALUES |= {"half": "east", "unit": "unit:mi", "for": "for:car"}


def test_any_query_prints_parses_and_tokenises_back():
    rng = random.Random(0)
    for _ in range(200):
        query = random_query(rng, TAGS, ["X"], with_and=True)
        assert parse_query(str(query)) == query
        tokens = tokens_of(query)
        assert is_valid(tokens)
        assert query_of(tokens) == query


def test_every_path_of_the_automaton_is_a_query_and_its_statements_cover_it():
    rng = random.Random(0)
    for _ in range(300):
        state, tokens = START, []
        while state != END:
            step, state = rng.choice(list(transitions()[state].items()))
            tokens.append(VALUES.get(step, step))
        if query := query_of(tokens):
            assert tokens_of(parse_query(str(query))) == tokens
        assert [at for each in statements(tokens) for at in each.positions] == list(
            range(len(tokens))
        )


@given(st.text(max_size=20) | st.text("',)\\ a", max_size=8))
def test_any_value_stays_a_value(value):
    query = term("query", term("nwr", keyval("name", value)), term("qtype", Term("count")))
    assert parse_query(str(query)) == query


def test_spellings_of_one_meaning_normalise_alike():
    short = "query(nwr(keyval('cuisine',or('a','b'))),qtype(count))"
    long = "query( nwr(or(keyval('cuisine','a'), keyval('cuisine','b'))), qtype(count) )"
    assert normalised(parse_query(short)) == parse_query(long)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "ends too soon"),
        ("query(nwr(keyval('a','b')),qtype(sum))", "look at 'sum"),
        ("query(nwr(),qtype(count))", "look at"),
        ("dist(query(nwr(keyval('a','b')),qtype(count)))", "two queries"),
        ("query(" * 4000, "at most 20,000"),
    ],
)
def test_a_bad_query_says_where(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_query(text)


def test_every_gold_query_parses_and_prints_back(data_dir):
    rows = version_1("train", data_dir) + version_2("train", data_dir) + version_2("dev", data_dir)
    assert len(rows) == 1_500 + 19_747 + 2_841
    for text in {row.query for row in rows}:
        query = parse_query(text)
        assert str(query) == text
        assert query_of(tokens_of(query)) == normalised(query)
