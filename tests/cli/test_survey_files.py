"""From a survey's export to its people, reasons and schema."""

import random
from pathlib import Path

import polars as pl
import pytest

from pragpref import RewardModel, load_schema
from pragpref.files.surveys.choices import read_choices

REASONS = {1: ("cheaper", "price"), 2: ("longer battery", "battery"), 3: ("lower price", "price")}


@pytest.fixture(autouse=True)
def survey(isolated):
    """A row for each of 20 people, with a fact, three tasks and no id."""
    rng, rows = random.Random(0), []
    for person in range(20):
        rows.append({"Region": ["North", "South"][person % 2]})
        for task, (reason, _) in REASONS.items():
            for side in "ab":
                rows[-1][f"task{task}_{side}_price"] = rng.choice([600, 800, 1000])
                rows[-1][f"task{task}_{side}_battery"] = rng.choice([6, 9, 12])
            rows[-1] |= {f"task{task}_choice": rng.choice("AB"), f"task{task}_why": reason}
    pl.DataFrame(rows).write_csv("survey.csv")


def test_each_row_of_several_tasks_is_a_person(cli):
    assert "20 people, 60 choices" in cli("schema", "init", "survey.csv", "-o", "s.yaml").stderr
    choices = read_choices("survey.csv", load_schema("s.yaml"))
    assert [(each.person, each.facts) for each in choices[2:4]] == [
        ("1", {"region": "North"}),
        ("2", {"region": "South"}),
    ]


def test_task_numbers_that_restart_are_not_people():
    schema = {
        "features": [{"name": "price", "type": "number"}],
        "facts": [{"name": "region", "type": "category", "values": ["North", "South"]}],
        "survey": {
            "columns": {
                "task": "task",
                "region": "fact",
                "a_price": {"role": "feature", "name": "price", "option": "a"},
                "b_price": {"role": "feature", "name": "price", "option": "b"},
                "choice": "answer",
            }
        },
    }
    rows = [
        {"task": task, "region": region, "a_price": 1, "b_price": 2, "choice": "a"}
        for region in ("North", "North", "South")
        for task in (1, 2)
    ]
    assert [each.person for each in read_choices(rows, load_schema(schema))] == list("112233")


@pytest.mark.parametrize("flags", [[], ["--text-column", "task2_why"]])
def test_fit_after_parse_has_each_tasks_own_reason(cli, flags):
    cli("schema", "init", "survey.csv", "-o", "s.yaml")
    cli("parse", "survey.csv", "--schema", "s.yaml", *flags, "-o", "parsed.csv")
    result = cli("fit", "parsed.csv", "--schema", "s.yaml", "-o", "model.json")
    assert "every reason is parsed again" in " ".join(result.stderr.split())
    answers = RewardModel.load("model.json").answers.values()
    named = [[each.mentions[0].feature for each in own] for own in answers]
    assert named == [[feature for _, feature in REASONS.values()]] * 20


def test_drafting_again_keeps_every_edited_schema(cli):
    def init():
        result = cli("schema", "init", "survey.csv", "-o", "s.yaml")
        assert result.returncode == 0
        return result.stderr

    assert "kept as" not in init() + init()
    drafted = Path("s.yaml").read_text()
    for edit, backup in [("# one", "bak"), ("# two", "bak2"), ("# one", "bak")]:
        Path("s.yaml").write_text(drafted + edit)
        assert f"kept as s.yaml.{backup}." in init()
        assert Path(f"s.yaml.{backup}").read_text() == drafted + edit
        assert Path("s.yaml").read_text() == drafted
