import json
import shutil
from pathlib import Path

import pytest

from pragpref.files.resources import DATA

SCHEMA = ["--schema", "laptops.yaml"]


@pytest.fixture(autouse=True)
def examples(isolated):
    shutil.copytree(DATA / "examples", ".", dirs_exist_ok=True)


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_the_demo_runs_every_step_and_names_the_stub(cli):
    result = cli("demo")
    assert (result.returncode, result.stderr) == (0, "")
    for words in ["stub backend", "18 choices became", "90% interval", "Rank three"]:
        assert words in result.stdout


@pytest.mark.parametrize("method", ["bayes", "prag-fp"])
@pytest.mark.parametrize("suffix", ["jsonl", "xlsx"])
def test_each_commands_output_feeds_the_next(cli, method, suffix):
    steps = [
        ["parse", "laptop-choices.jsonl", *SCHEMA, "-o", f"parsed.{suffix}"],
        ["augment", f"parsed.{suffix}", *SCHEMA, "-o", f"augmented.{suffix}"],
        ["fit", f"augmented.{suffix}", *SCHEMA, "--method", method, "-o", "model.json"],
    ]
    assert [cli(*step).returncode for step in steps] == [0, 0, 0]
    rankings = lines(cli("rank", "model.json", "laptop-shortlist.jsonl").stdout)
    assert [(row["id"], row["best"]) for row in rankings[1:]] == [
        ("for-traveller", 1),
        ("for-designer", 2),
    ]


def test_a_failed_parse_augments_nothing_and_exits_with_1(cli):
    Path("script.jsonl").write_text('{"text": "price", "replies": ["nonsense"]}')
    stub = ["--backend", "stub", "--script", "script.jsonl"]
    result = cli("augment", "laptop-choices.jsonl", *SCHEMA, *stub)
    rows = lines(result.stdout)
    assert (result.returncode, "choice 4 failed" in result.stderr) == (1, True)
    assert {"3", "4"} & {row.get("source") for row in rows} == {"3"}
    assert sum("source" not in row for row in rows) == 18
    assert cli("fit", "laptop-choices.jsonl", *SCHEMA, *stub, "-o", "model.json").returncode == 1
    assert Path("model.json").exists()


def test_fit_will_not_overwrite_its_input(cli):
    result = cli("fit", "laptop-choices.jsonl", *SCHEMA, "-o", "laptop-choices.jsonl")
    assert (result.returncode, "destroy" in result.stderr) == (2, True)


def test_a_drafted_and_enriched_schema_serves_the_offline_parser(cli):
    assert cli("schema", "init", "laptop-choices.jsonl", "-o", "draft.yaml").returncode == 0
    Path("texts.txt").write_text("lots of headroom\nheadroom\nonyx\n")
    assert "headroom" in cli("schema", "gaps", "texts.txt", "--schema", "draft.yaml").stdout

    words = {
        "memory": {"description": "RAM", "synonyms": ["headroom", "price"]},
        "finish": {
            "description": "colour",
            "synonyms": [],
            "values": [{"value": "Black", "synonyms": ["onyx"]}],
        },
    }
    script = [{"text": name, "replies": [json.dumps(reply)]} for name, reply in words.items()]
    Path("script.json").write_text(json.dumps(script))
    stub = ["--backend", "stub", "--script", "script.json"]
    result = cli("schema", "enrich", "draft.yaml", *stub, "-o", "rich.json")
    assert (result.returncode, "price is left as it was" in result.stderr) == (1, True)

    assert json.loads(Path("rich.json").read_text())["features"][3]["synonyms"] == ["headroom"]
    parses = lines(cli("parse", "texts.txt", "--schema", "rich.json").stdout)
    assert [parse["mentions"][0]["feature"] for parse in parses] == ["memory", "memory", "finish"]


def test_the_printed_template_is_the_one_in_use(cli):
    Path("own.j2").write_text(cli("prompt", *SCHEMA, "--template").stdout)
    built_in = cli("prompt", "cheap", *SCHEMA).stdout
    assert "- price (number, 400 to 2400 USD)" in built_in
    assert cli("prompt", "cheap", *SCHEMA, "--prompt", "own.j2").stdout == built_in


@pytest.mark.parametrize(
    "command",
    [
        ["fit", *SCHEMA],
        ["augment", *SCHEMA],
        ["evaluate", *SCHEMA],
        ["rank", "model.json"],
        ["schema", "init"],
        ["schema", "gaps", *SCHEMA],
    ],
)
def test_no_output_replaces_its_input(cli, command):
    survey = Path("laptop-choices.jsonl")
    before = survey.read_bytes()
    result = cli(*command, survey, "-o", survey.resolve())
    assert (result.returncode, survey.read_bytes()) == (2, before)
    assert "would destroy the input" in result.stderr


def test_a_ranking_names_its_person_and_a_stranger_gets_a_warning(cli):
    cli("fit", "laptop-choices.jsonl", *SCHEMA, "-o", "model.json")
    shortlist = Path("laptop-shortlist.jsonl")
    shortlist.write_text(shortlist.read_text().replace('"student"', '"studnet"'))
    result = cli("rank", "model.json", shortlist)
    assert [row["person"] for row in lines(result.stdout)] == ["studnet", "traveller", "designer"]
    assert result.stderr.strip().endswith("given the average weights: 'studnet'")


def test_a_feedback_log_that_is_missing_gets_a_warning(cli):
    result = cli("parse", "laptop-choices.jsonl", *SCHEMA, "--feedback-log", "typo.jsonl")
    assert "typo.jsonl does not exist" in result.stderr


def test_the_stub_says_that_it_cannot_enrich_unscripted(cli):
    result = cli("schema", "enrich", "laptops.yaml", "--backend", "stub")
    assert (result.returncode, result.stdout) == (2, "")
    assert "--script" in result.stderr
