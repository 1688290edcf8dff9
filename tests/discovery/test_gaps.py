import json

from pragpref.discovery.gaps import Gap, find_gaps
from pragpref.parsing.parser import Parser


def test_unexplained_phrases_come_commonest_first():
    texts = [
        "cheap, with good customer service",
        "I like the Customer Services on that flight",
        "I like the Customer Services on that flight",
        "more legroom and it's delta, always delta",
        "generous legroom is the reason",
        "I would really prefer the cheapest flight, on any airline",
        "",
    ]
    assert find_gaps(texts, Parser("flights")) == [
        Gap("customer services", 3, texts[0], ("customer services",)),
        Gap("legroom", 2, texts[3], ("legroom",)),
    ]
    assert len(find_gaps(iter(texts), Parser("flights"), top=1)) == 1


def test_a_word_stands_for_the_phrases_that_vary_around_it():
    texts = ["comfy seats", "leather seats", "seats, seats, seats"]
    assert find_gaps(texts, Parser("flights"))[0] == Gap("seats", 3, "comfy seats", ("seats",))


def test_a_word_inside_a_lexicon_quote_is_still_unexplained():
    assert [gap.phrase for gap in find_gaps(["I want wifi on delta"], Parser("flights"))] == [
        "wifi"
    ]


def test_what_another_backend_quotes_is_explained(tmp_path):
    reply = '{"mentions": [{"feature": "price", "stance": "less", "quote": "skint"}]}'
    script = tmp_path / "script.jsonl"
    script.write_text(json.dumps({"text": "skint, hungry", "replies": [reply]}))
    with Parser("flights", "stub", script=script) as parser:
        assert [gap.phrase for gap in find_gaps(["skint, hungry"], parser)] == ["hungry"]
