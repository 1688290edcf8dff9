import json
import re
from pathlib import Path

import pytest

from pragpref.core.parse import Mention
from pragpref.feedback.log import FeedbackLog, feedback_entry
from pragpref.files.schemas import load_schema
from pragpref.files.tables.output import write_rows
from pragpref.parsing.parser import Parser


@pytest.fixture
def labels():
    rows = [
        {"id": "a", "text": "cheap, not delta", "stances": {"price": "less", "delta": "less"}},
        {"id": "b", "text": "I'm [bold]retired\x1b[2J", "stances": {"price": "less"}},
    ]
    write_rows(rows, "labels.jsonl")
    return "labels.jsonl"


def test_it_prints_scores_and_wrong_rows_and_writes_json(cli, labels):
    run = cli("evaluate", labels, "--schema", "flights", "-o", "scores.json")
    assert run.returncode == 0
    assert "Backend lexicon: 2 rows, 0 failed" in run.stdout
    assert re.search(r"all +3 +1.000 +0.667 +0.800 +1.000 +0.667 +0.800", run.stdout)
    assert "[bold]retired" in run.stdout
    assert "\x1b" not in run.stdout
    report = json.loads(Path("scores.json").read_text())
    assert (report["mask"]["f1"], report["exact_masks"]) == (0.8, 1)
    assert report["features"]["price"]["stance"]["recall"] == 0.5
    assert [row["id"] for row in report["wrong"]] == ["b"]


def test_a_failed_parse_counts_against_the_backend_and_exits_1(cli, labels):
    write_rows([{"text": "cheap, not delta", "replies": ["nonsense"]}], "script.jsonl")
    flags = ["--backend", "stub", "--script", "script.jsonl", "-o", "scores.json"]
    run = cli("evaluate", labels, "--schema", "flights", *flags)
    assert run.returncode == 1
    assert "Backend stub: 2 rows, 1 failed" in run.stdout
    assert json.loads(Path("scores.json").read_text())["mask"]["recall"] == 0


def test_corrections_do_not_flatter_the_backend(cli, labels):
    schema, text = load_schema("flights"), "I'm [bold]retired\x1b[2J"
    right = {"price": [Mention(feature="price", stance="less")]}
    entry = feedback_entry(schema, text, Parser(schema).parse(text), {}, right)
    FeedbackLog(Path("pragpref-feedback.jsonl")).append(entry)
    assert '"correction"' in cli("parse", labels, "--schema", "flights").stdout
    assert "Wrong rows: 1" in cli("evaluate", labels, "--schema", "flights").stdout


def test_the_output_of_parse_is_a_labelled_file(cli):
    write_rows([{"text": "cheap"}, {"text": "hello"}], "texts.jsonl")
    cli("parse", "texts.jsonl", "--schema", "flights", "-o", "parses.csv")
    assert "masks 2 of 2, stances 2" in cli("evaluate", "parses.csv", "--schema", "flights").stdout


def test_bad_usage_exits_2(cli, labels):
    assert cli("evaluate", labels, "--schema", "mushrooms").returncode == 2
    run = cli("evaluate", labels, "--schema", "flights", "-o", "scores.csv")
    assert (run.returncode, run.stdout) == (2, "")
