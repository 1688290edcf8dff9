"""A cache that version 0.1 wrote, with the answers that it gave. Never regenerate these files."""

import json
from pathlib import Path

import pytest

from pragpref import ParseCache, Parser, load_schema
from pragpref.files.texts import read_texts

OLD = Path(__file__).parent / "cache-0.1"
RUNS = [json.loads(line) for line in (OLD / "runs.jsonl").read_text().splitlines()]


@pytest.fixture(autouse=True)
def old_cache(isolated, monkeypatch):
    ParseCache().import_from(OLD / "export.jsonl")
    monkeypatch.chdir(OLD)


def replay(run, schema=None, **more):
    with Parser(schema or run["schema"], **run["settings"] | more) as parser:
        rows = list(read_texts(f"{run['schema']}.jsonl", schema=parser.schema))
        assert all(row.options for row in rows)
        parses = parser.parse_many(row.query for row in rows)
    return [parse.to_record()["mentions"] for parse in parses], parser.usage


@pytest.mark.parametrize("run", RUNS)
def test_the_same_choices_replay_with_no_request(run):
    mentions, usage = replay(run, cache_only=run["settings"]["backend"] != "stub")
    assert (mentions, usage.requests, usage.failures) == (run["mentions"], 0, 0)


def test_a_higher_token_limit_or_a_field_for_the_learner_changes_nothing():
    schema = load_schema("flights").model_dump(mode="json")
    schema["facts"] = [{"name": "age", "type": "number"}]
    schema["interactions"] = [["price", "delta"]]
    schema["features"][-1] |= {"sign": "negative", "shape": "diminishing"}
    assert replay(RUNS[0], schema, cache_only=True, max_tokens=9000)[0] == RUNS[0]["mentions"]


def test_old_answers_can_be_read_again_once_and_the_new_ones_then_win():
    run = next(run for run in RUNS if run["settings"]["backend"] == "stub")
    fresh, usage = replay(run, old_answers=False)
    assert (usage.requests, fresh != run["mentions"]) == (4, True)
    again, usage = replay(run)
    assert (usage.requests, again) == (0, fresh)


def test_a_users_template_keeps_its_keys():
    assert replay(RUNS[-1], cache_only=True, old_answers=False)[0] == RUNS[-1]["mentions"]
