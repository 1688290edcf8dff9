"""Opt-in: both LLM backends against a real model. docs/development.md has the set-up."""

import os

import pytest

from pragpref import Parser
from pragpref.datasets.flightpref import load_games

URL = os.environ.get("LLAMA_SERVER_URL")


@pytest.mark.skipif(not URL, reason="needs a llama.cpp server: set LLAMA_SERVER_URL")
@pytest.mark.parametrize("backend", ["openai", "litellm"])
def test_twenty_real_utterances_parse_and_a_rerun_makes_no_request(backend, data_dir):
    said = (each.utterance for game in load_games("train", data_dir) for each in game.rounds)
    texts = list(dict.fromkeys(said))[:20]
    settings = {"model": "local", "base_url": URL, "concurrency": 1, "timeout": 300}
    with Parser("flights", backend, temperature=0, **settings) as parser:
        parses = parser.parse_many(texts)
    assert [parse.error for parse in parses] == [None] * 20
    assert parser.usage.requests >= 20
    assert any(parse.mentions for parse in parses)

    with Parser("flights", backend, temperature=0, **settings) as rerun:
        assert rerun.parse_many(texts) == parses
    assert (rerun.usage.requests, rerun.usage.cache_hits) == (0, 20)
