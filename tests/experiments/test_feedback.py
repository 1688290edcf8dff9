import json
from pathlib import Path
from typing import get_args

from pragpref.feedback.settings import ChoiceObjective, LogObjective


def test_a_tiny_run_compares_every_objective(cli, data_dir, monkeypatch):
    monkeypatch.setenv("PRAGPREF_DATA_DIR", str(data_dir))
    sizes = ("--seeds", 1, "--steps", 2, "--game-count", 80, "--split", "validation")
    result = cli("experiment", "feedback", *sizes)
    assert result.returncode == 0
    assert "Ticks are simulated" in result.stdout
    assert Path("results/feedback.png").is_file()
    *starts, chosen = json.loads(Path("results/feedback.json").read_text())["tables"]
    assert len(chosen["rows"]) == 2 * len(starts) == 4
    objectives = {label.split(",")[0] for label in starts[0]["rows"]}
    assert objectives > {*get_args(LogObjective), *get_args(ChoiceObjective)}
    assert starts[0]["rows"]["the log's full labels"][2]["mean"] > 0
