import json

import numpy as np
import pytest

from pragpref.datasets.flightpref import load_eval_sets
from pragpref.experiments.language import (
    EVIDENCE,
    Speaker,
    load_speakers,
    over_rounds,
    score_rounds,
)
from pragpref.parsing.parser import Parser


def test_the_mean_is_over_rounds_and_the_error_by_game():
    estimate = over_rounds(np.array([[1, 1, 1], [0, np.nan, np.nan]]))
    assert (estimate.mean, estimate.se) == pytest.approx((0.75, 0.375))


def test_no_later_round_reaches_an_earlier_score(data_dir, monkeypatch):
    monkeypatch.setenv("PRAGPREF_DATA_DIR", str(data_dir))
    speakers, sets = load_speakers(Parser("flights"), "train")[:20], load_eval_sets()
    cut = [Speaker(speaker.weights, speaker.answers[:1]) for speaker in speakers]
    assert list(score_rounds(speakers, sets)[:, 0]) == list(score_rounds(cut, sets)[:, 0])


def test_the_eval_split_scores_only_the_rounds_that_count(cli, tmp_path, monkeypatch, data_dir):
    flights = [[0.5, 1, 0, 0, 0, 0.5, 0.5, price] for price in (0.9, 0.1, 0.5)]
    rounds = [
        {"utterance": text, "final_correct": right, "options": flights, "optimal_index": 1}
        for text, right in (("cheap", True), (None, True), ("expensive", False))
    ]
    (folder := tmp_path / "flightpref").mkdir()
    (folder / "eval.json").write_text(
        json.dumps([{"reward_function": [0] * 7 + [-1], "rounds": rounds}] * 2)
    )
    (folder / "eval_sets.npy").symlink_to(data_dir / "flightpref/eval_sets.npy")
    monkeypatch.setenv("PRAGPREF_DATA_DIR", str(tmp_path))
    assert "2 rounds of 2 games" in cli("experiment", "language", "--split", "eval").stdout
    rows = json.loads((tmp_path / "results/language.json").read_text())["tables"][0]["rows"]
    assert rows["words only"][0]["mean"] == 1
    assert (tmp_path / "results/language.png").stat().st_size > 10_000


def test_words_help_on_games_outside_the_reported_split(data_dir, monkeypatch):
    monkeypatch.setenv("PRAGPREF_DATA_DIR", str(data_dir))
    games, sets = load_speakers(Parser("flights"), "train")[:120], load_eval_sets()
    speakers = [Speaker(weights, answers[:3]) for weights, answers in games]
    scores = {name: np.nanmean(score_rounds(speakers, sets, EVIDENCE[name])) for name in EVIDENCE}
    assert scores["words and options"] > scores["words only"] > scores["choices only"]
    assert scores["words and choices"] > scores["choices only"] + 0.05
