"""Caches that earlier releases wrote, with the answers that they gave. Never regenerate them."""

import json
from pathlib import Path

import httpx
import pytest
import respx

from benchmarks.llm_server import completion
from pragpref import ParseCache, Parser, Query, load_schema
from pragpref.files.texts import read_texts
from pragpref.maps.parser.llm import LlmReader

OLD = Path(__file__).parent / "cache-0.1"
RUNS = [json.loads(line) for line in (OLD / "runs.jsonl").read_text().splitlines()]
RUNS = [run for run in RUNS if run["settings"]["backend"] != "stub"]  # Its replies cost nothing.


@pytest.fixture(autouse=True)
def old_cache(isolated, monkeypatch):
    ParseCache().import_from(OLD / "export.jsonl")
    monkeypatch.chdir(OLD)


def replay(run, schema=None, **more):
    with Parser(schema or run["schema"], **run["settings"] | more) as parser:
        rows = list(read_texts(f"{run['schema']}.jsonl", schema=parser.schema))
        assert all(row.options for row in rows)
        parses = parser.parse_many(row.query for row in rows)
    said = [parse.to_record()["mentions"] for parse in parses]
    for row, mentions in zip(rows, said, strict=True):
        assert all(row.text[m.pop("start") : m.pop("end")] == m["quote"] for m in mentions)
    return said, parser.usage


@pytest.mark.parametrize("run", RUNS)
def test_the_same_choices_replay_with_no_request(run):
    mentions, usage = replay(run, cache_only=True)
    assert (mentions, usage.requests, usage.failures) == (run["mentions"], 0, 0)


def test_a_higher_token_limit_or_a_field_for_the_learner_changes_nothing():
    schema = load_schema("flights").model_dump(mode="json")
    schema["facts"] = [{"name": "age", "type": "number"}]
    schema["interactions"] = [["price", "delta"]]
    schema["features"][-1] |= {"sign": "negative", "shape": "diminishing"}
    assert replay(RUNS[0], schema, cache_only=True, max_tokens=9000)[0] == RUNS[0]["mentions"]


def test_old_answers_can_be_read_again_once_and_the_new_ones_then_win():
    def run(**more):
        with respx.mock as router:
            route = router.post(host="127.0.0.1").respond(json=completion('{"mentions": []}'))
            said, _ = replay(RUNS[0], http_client=httpx.AsyncClient(), **more)
            return said, route.call_count

    assert run() == (RUNS[0]["mentions"], 0)
    assert run(old_answers=False) == ([[]] * 4, 4)
    assert run() == run(old_answers=False) == ([[]] * 4, 0)


def test_an_answer_needs_its_old_key_only_once(monkeypatch):
    replay(RUNS[0], cache_only=True)
    monkeypatch.setattr("pragpref.parsing.llm.answers.rekey", None)
    assert replay(RUNS[0], cache_only=True)[0] == RUNS[0]["mentions"]


def test_a_users_template_keeps_its_keys():
    assert replay(RUNS[-1], cache_only=True, old_answers=False)[0] == RUNS[-1]["mentions"]


def test_the_second_releases_parses_and_map_queries_replay():
    ParseCache().import_from(OLD.with_name("cache-second-release") / "export.jsonl")
    settings = {"backend": "openai", "model": "test", "base_url": "http://127.0.0.1:9/v1"}
    schema = {"name": "shop", "features": [{"name": "price", "type": "number"}]}
    labelled = Query("A is cheap", [{"price": 1}, {"price": 2}], 0, ["Left", "Right"])
    for _ in "re-keyed", "as it then is":
        parses = Parser(schema, cache_only=True, **settings).parse_many(["so cheap", labelled])
        assert [parse.mentions[0].start for parse in parses] == [3, 5]
        pubs, joke = LlmReader(settings | {"cache_only": True}).read(["boozers?", "a joke"])
        assert ("'pub'" in str(pubs.query), "can answer" in str(joke)) == (True, True)
