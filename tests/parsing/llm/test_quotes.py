import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pragpref import Mention
from pragpref.parsing.llm.quotes import find_quote, placed

CASES = Path(__file__).parent / "quotes"


def test_tidied_quotes_are_found_at_the_first_request_and_given_as_the_text_has_them(cli):
    Path("schema.yaml").write_text("features: [{name: weight, type: number}]")
    stub = ["--backend", "stub", "--script", CASES / "quotes-script.jsonl"]
    done = cli("parse", CASES / "quotes.jsonl", "--schema", "schema.yaml", *stub)
    assert "14 rows, 0 failed, 0 cache hits, 14 requests" in done.stderr
    quotes = []
    for row in map(json.loads, done.stdout.splitlines()):
        [mention] = row["mentions"]
        assert row["text"][mention["start"] : mention["end"]] == mention["quote"]
        quotes.append(mention["quote"])
    assert quotes[3] == "ｗｅｉｇｈｔ　１５０ｇ"
    assert quotes[9:11] == ["LIGHT – really light…", "ﬂimsy but light"]
    assert quotes[13] == "so li\u00adght\u200b indeed"


@pytest.mark.parametrize(
    ("quote", "text", "found"),
    [
        ("don't want", "I don&#39;t want it", ["don&#39;t want"]),
        ("light - cheap", "light—cheap", ["light—cheap"]),
        ("STRASSE", "die Straße", ["Straße"]),
        ("café", "a cafe\u0301 here", ["cafe\u0301"]),
        ("cafe", "a cafe\u0301 here", ["cafe\u0301"]),
        ("heavy", "light", []),
        ("不轻", "很轻", []),
        (" ", "a b", []),
        ("\u200b", "ab", []),
    ],
)
def test_what_counts_as_the_same_words(quote, text, found):
    assert [text[start:end] for start, end in find_quote(quote, text)] == found


@given(
    st.text("aé한ﬁＡ ß-…", min_size=1, max_size=12), st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"])
)
def test_any_unicode_form_is_found(words, form):
    text = f"x {words}! x"
    [(start, end)] = find_quote(unicodedata.normalize(form, f"x {words}!"), text)
    assert text[start:end] == f"x {words}!"


def test_repeats_take_their_own_places_in_the_order_of_the_text():
    text = "Price first. The flight: light, and price again"
    said = [("price", "price"), ("price", "price"), ("price", "price"), ("weight", "light")]
    mentions = placed((Mention(feature=f, stance="less", quote=q) for f, q in said), text)
    assert [(m.quote, m.start) for m in mentions] == [("Price", 0), ("light", 25), ("price", 36)]
