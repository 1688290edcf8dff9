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
    # A tiny model now and then repeats itself until it is cut off, so there are a few spares.
    texts = list(dict.fromkeys(said))[:23]
    settings = {"model": "local", "base_url": URL, "concurrency": 1, "timeout": 300}
    settings |= {"temperature": 0, "max_tokens": 200}
    with Parser("flights", backend, **settings) as parser:
        parses = dict(zip(texts, parser.parse_many(texts), strict=True))
    parsed = {text: parse for text, parse in parses.items() if parse.status == "ok"}
    print(f"{backend}: {len(parsed)} of {len(texts)} parsed in {parser.usage.requests} requests")
    assert len(parsed) >= 20
    assert all("truncated" in parse.error for parse in parses.values() if parse.error)
    assert parser.usage.requests >= len(texts)
    assert any(parse.mentions for parse in parsed.values())

    with Parser("flights", backend, **settings) as rerun:
        assert rerun.parse_many(parsed) == list(parsed.values())
    assert (rerun.usage.requests, rerun.usage.cache_hits) == (0, len(parsed))
