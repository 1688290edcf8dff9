import json
from pathlib import Path
from typing import get_args

import pytest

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
    # A log of 29 texts, scored on 28, cannot show a gain: only that gains are counted rightly.
    for start in starts:
        weak = start["rows"].pop("weak parser")
        assert weak[0]["mean"] > 0.5
        for cells in start["rows"].values():
            gains = [cells[each]["mean"] - weak[each]["mean"] for each in (0, 1)]
            assert [cell["mean"] for cell in cells[2:4]] == pytest.approx(gains)
        assert any(cells[2]["mean"] for cells in start["rows"].values())
