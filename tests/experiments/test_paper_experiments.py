"""The flights, mushrooms and study commands, at a tiny size."""

import json
from pathlib import Path

import numpy as np
import pytest

TINY = ("--seeds", 1, "--budgets", 6)


def results(name):
    """The JSON, and each table's first column by the table's title."""
    record = json.loads(Path(f"results/{name}.json").read_text())
    assert Path(f"results/{name}.png").stat().st_size > 1000
    return record, {
        table["title"]: {
            label: cell["mean"] if isinstance(cell, dict) else cell
            for label, (cell, *_) in table["rows"].items()
        }
        for table in record["tables"]
    }


@pytest.fixture
def three_games(tmp_path, monkeypatch):
    """Speakers who each care for one feature, and say so."""
    rng = np.random.default_rng(0)
    sets = rng.random((200, 3, 8))
    sets[:, :, 1:5] = np.eye(4)[rng.integers(4, size=(200, 3))]
    games = [
        {
            "reward_function": (-np.eye(8)[feature]).tolist(),
            "rounds": [
                {
                    "utterance": text,
                    "options": flights.tolist(),
                    "optimal_index": int(flights[:, feature].argmin()),
                }
                for flights in sets[:2]
            ],
        }
        for feature, text in [
            (7, "keep the price low"),
            (6, "I hate having many stops"),
            (5, "short layovers please"),
        ]
    ]
    (tmp_path / "flightpref").mkdir()
    (tmp_path / "flightpref/train.json").write_text(json.dumps(games))
    np.save(tmp_path / "flightpref/eval_sets.npy", sets[2:])
    monkeypatch.setenv("PRAGPREF_DATA_DIR", str(tmp_path))


@pytest.mark.usefixtures("three_games")
def test_flights_gains_from_right_masks_and_loses_from_shuffled_ones(cli):
    result = cli("experiment", "flights", "--games", "0,1,2", *TINY)
    assert result.returncode == 0
    assert "The 12 fits of the paper's four methods took" in result.stdout
    record, tables = results("flights")
    accuracy = tables["Held-out accuracy on untied pairs"]
    assert record["games"] == [0, 1, 2]
    assert accuracy["prag-rlhf"] == accuracy["prag-rlhf, true masks"] > 0.99
    assert accuracy["prag-rlhf, shuffled masks"] < accuracy["rlhf"] < accuracy["bayes, reasons"]


@pytest.mark.usefixtures("three_games")
def test_failed_parses_augment_nothing_and_set_the_exit_status(cli):
    script = {"text": "keep the price low", "replies": ["no JSON here"]}
    Path("script.jsonl").write_text(json.dumps(script))
    stub = ("--backend", "stub", "--script", "script.jsonl")
    assert cli("experiment", "flights", "--games", "0,1", *stub, *TINY).returncode == 1
    record, tables = results("flights")
    accuracy = tables["Held-out accuracy on untied pairs"]
    assert record["unparsed"] == 1
    assert accuracy["rlhf"] < accuracy["prag-rlhf"] < accuracy["prag-rlhf, true masks"]


@pytest.mark.usefixtures("three_games")
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["flights", "--games", "0,9"], "no game 9"),
        (["flights", "--games", "0,0"], "two games or more"),
        (["flights", "--games", "first"], "whole numbers"),
        (["flights"], "the dev split has 1"),
        (["mushrooms", "--budgets", "0,5"], "from 1 to"),
        (["mushrooms", "--noise", "nan"], "noise"),
        (["study"], "pragpref data fetch"),
    ],
)
def test_bad_usage_is_explained(cli, arguments, message):
    result = cli("experiment", *arguments)
    assert result.returncode == 2
    assert message in result.stderr


def test_mushroom_masks_help_sparse_rewards_and_leave_dense_ones_alone(cli):
    assert cli("experiment", "mushrooms", "--noise", 0.05, *TINY).returncode == 0
    record, tables = results("mushrooms")
    sparse, dense = (tables[f"Held-out accuracy: {n} of 6 features matter"] for n in (3, 6))
    assert record["noise"] == 0.05
    assert sparse["prag-rlhf"] > sparse["rlhf"]
    assert dense["prag-rlhf"] == dense["rlhf"] < dense["fp"]
    sweep = tables["prag-fp's held-out accuracy, averaged over budgets up to 6"]
    assert sweep["6 of 6"] == dense["prag-rlhf"], "at β = 0, feature comparisons count for nothing"


def test_the_study_tests_the_survey_and_counts_the_answers(cli, data_dir, monkeypatch):
    monkeypatch.setenv("PRAGPREF_DATA_DIR", str(data_dir))
    assert cli("experiment", "study", *TINY).returncode == 0
    _, tables = results("study")
    survey = tables["The survey, from 1 (strongly disagree) to 7 (strongly agree)"]
    assert survey["choices − features: t"] == pytest.approx(-1.179, abs=1e-3)
    answers = tables["The participants' answers"]
    assert answers["choices"] + answers["no choice"] == 14 * 30
    assert answers["agreement with the reward, on untied pairs"] == pytest.approx(0.73, abs=0.01)
