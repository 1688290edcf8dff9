import json

import pytest

from benchmarks.llm_server import mentions
from pragpref import InputError, Parser, RunStopped


@pytest.fixture
def scripted(tmp_path):
    def make(*replies, **settings):
        script = tmp_path / "script.jsonl"
        script.write_text(json.dumps({"text": "cheap", "replies": replies}))
        return Parser("flights", "stub", script=script, **settings)

    return make


def test_an_unscripted_text_gets_the_lexicons_answer_and_says_it_is_the_stubs():
    parse = Parser("flights", backend="stub").parse("cheap, and not delta")
    assert (parse.backend, parse.mask) == ("stub", [0, 0, 1, 0, 0, 0, 0, 1])
    assert [(m.quote, m.stance) for m in parse.mentions] == [
        ("cheap", "less"),
        ("not delta", "less"),
    ]


def test_replies_come_in_turn_and_the_last_repeats(scripted):
    parser = scripted("nonsense", {"fault": "rate-limit"}, mentions("cheap", "delta"))
    assert parser.parse("cheap").mask == [0, 0, 1, 0, 0, 0, 0, 0]
    assert parser.usage.requests == 3
    parser = scripted("nonsense")
    assert parser.parse("cheap").status == "failed"
    assert parser.usage.requests == 3


@pytest.mark.parametrize(("fault", "cause"), [("refusal", "refused"), ("truncation", "truncated")])
def test_scripted_faults_fail_the_row(scripted, fault, cause):
    assert cause in scripted({"fault": fault}).parse("cheap").error


def test_a_scripted_wrong_key_stops_the_run(scripted):
    with pytest.raises(RunStopped):
        scripted({"fault": "wrong-key"}).parse("cheap")


def test_a_changed_script_is_not_answered_from_the_cache(scripted):
    assert scripted(mentions("cheap")).parse("cheap").mentions[0].feature == "price"
    assert scripted(mentions("cheap", "delta")).parse("cheap").mentions[0].feature == "delta"


def test_a_bad_script_names_its_row(scripted):
    with pytest.raises(InputError, match=r"script\.jsonl, row 1: replies"):
        scripted()


def test_a_tidied_quote_gets_the_texts_own_spelling(tmp_path):
    text = "I  DON’T like Delta"
    script = tmp_path / "script.jsonl"
    script.write_text(json.dumps({"text": text, "replies": [mentions("i don't like", "Delta")]}))
    [mention] = Parser("flights", "stub", script=script).parse(text).mentions
    assert (mention.feature, mention.quote) == ("delta", "I  DON’T like")


def test_votes_give_a_confidence_per_feature(scripted):
    price, delta = mentions("cheap"), mentions("cheap", "delta")
    parse = scripted(price, delta, price, mentions("cheap", stance="more"), price, samples=5).parse(
        "cheap"
    )
    assert [(each.feature, each.stance) for each in parse.mentions] == [("price", "less")]
    assert [parse.confidence[name] for name in ("price", "delta", "jetblue")] == [0.6, 0.8, 1.0]
