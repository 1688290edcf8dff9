"""The open ends, what the reasons were worth, and what a report gives away."""

import re
from pathlib import Path

import numpy as np
import pytest

import pragpref
from benchmarks.analysis_surveys import FEATURES
from benchmarks.simulated import numeric_schema, simulate
from pragpref import Choice, Mention, Schema
from pragpref.rewards.fitting import fit_model

SCHEMA = Schema(features=FEATURES, facts=[{"name": "student", "type": "boolean"}])
OPTIONS = [
    {"price": 600.0, "battery": 8.0, "touch": False, "brand": "acme"},
    {"price": 900.0, "battery": 12.0, "touch": True, "brand": "bolt"},
]
CHEAP = Mention(feature="price", stance="less", quote="Cheap")
SAID = [
    [CHEAP, CHEAP, Mention(feature="brand", value="bolt", stance="less", quote="my ex had a Bolt")],
    [CHEAP, Mention(feature="touch", stance="indifferent", quote="never touch it")],
    [CHEAP, Mention(feature="brand", stance="matters", quote="a name I know")],
    [],
    *[None] * 4,
]


@pytest.fixture(scope="module")
def model():
    rows = []
    for number, mentions in enumerate(SAID):
        who = {"person": f"id{number}x", "facts": {"student": number < 2}}
        rows.append(Choice(options=OPTIONS, chosen=number % 2, **who))
        rows += [Choice(reason="Why", mentions=mentions, **who)] if mentions is not None else []
    return fit_model(rows, SCHEMA)


def test_each_writer_counts_once_and_a_value_has_its_own_row(model):
    table = pragpref.open_ends(model)
    assert table["feature", "value"].rows() == [(f["name"], None) for f in FEATURES] + [
        ("brand", "bolt")
    ]
    expected = [[0.75, 0, 0.75, 0], [0] * 4, [0, 0, 0, 0.25], [0.5, 0, 0, 0], [0.25, 0, 0.25, 0]]
    shares = table["cited", "more", "less", "dismissed"].to_numpy()
    assert shares == pytest.approx(np.array(expected), abs=0.05)
    assert table["importance"][:4].equals(pragpref.importance(model)["importance"])
    students = pragpref.open_ends(model, by="student").filter(segment="yes", feature="price")
    assert students["cited", "writers"].row(0) == (1, 2)


def test_a_quote_goes_only_under_the_level_that_it_is_about(model):
    quotes = {each.value: each.quotes for each in model.weights() if each.value and each.quotes}
    assert quotes == {"bolt": ["my ex had a Bolt"]}


def test_a_report_shows_no_individual_unless_asked(cli, model):
    model.save("model.json")
    private = ["id0x", "my ex", "never touch it", "a name I know", "yes (2)"]
    for flags in ([], ["--individuals"]):
        assert cli("weights", "model.json", "--report", "r.html", *flags).returncode == 0
        page = Path("r.html").read_text()
        assert [text for text in private if text in page] == (private if flags else [])
        assert "<q>Cheap</q>" in page
        assert "no (6)" in page
    assert not list(Path().glob("*.bak*"))


def test_fit_quotes_no_individual_unless_asked_and_counts_statements_apart(cli, model):
    pragpref.write_choices(model.choices, SCHEMA, "c.jsonl")
    Path("s.yaml").write_text(pragpref.dump_schema(SCHEMA))
    for flags in ([], ["--individuals"]):
        said = cli("fit", "c.jsonl", "--schema", "s.yaml", "-o", "m.json", *flags).stdout
        assert ("my ex" in said) == bool(flags)
        assert "Cheap" in said
        assert "8 answers and 4 statements from 8 people" in said


@pytest.mark.parametrize("name", ["r.html", "p.png", "p.svg", "p.pdf"])
def test_a_report_or_plot_replaces_only_its_own_kind(model, name):
    Path(name).write_text("my own work")
    for _ in range(2):
        if name == "r.html":
            pragpref.write_report(model, name)
        else:
            pragpref.simulate(model, OPTIONS, sweep="price", plot=name)
    assert [each.read_text() for each in Path().glob("*.bak*")] == ["my own work"]


def test_statements_alone_give_tables_a_report_and_no_ranking():
    statements = [Choice(person=name, reason="Cheap", mentions=[CHEAP]) for name in "abc"]
    model = pragpref.fit(statements, SCHEMA, report="r.html")
    assert pragpref.importance(model)["importance"].sum() == pytest.approx(1)
    assert len(pragpref.weights(model, by="person")) == 3
    assert len(pragpref.rank(model, [*statements, Choice(options=OPTIONS)])) == 1


def test_fit_and_its_report_give_one_worth_of_the_reasons(cli):
    truth = 5 * np.random.default_rng(0).normal(size=(60, 4))
    pragpref.write_choices(simulate(truth, 6, reasons=2), numeric_schema(4), "c.jsonl")
    Path("s.yaml").write_text(pragpref.dump_schema(numeric_schema(4)))
    said = cli("fit", "c.jsonl", "--schema", "s.yaml", "-o", "m.json").stdout
    check = pragpref.RewardModel.load("m.json").check
    assert re.search(r"as much as \d+ more choices a person", check.headline)
    assert str(check) in said
    cli("weights", "m.json", "--report", "r.html")
    page = Path("r.html").read_text()
    assert check.headline in page
    assert page.count(f"{check.hit_rate[1]:.1%}") >= 2
    assert check.headline in cli("validate", "c.jsonl", "--schema", "s.yaml").stderr
