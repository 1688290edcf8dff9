import json
from collections import Counter

import numpy as np
import pytest

from pragpref.core.errors import InputError
from pragpref.datasets.flightpref import load_eval_sets, load_games

FLIGHTS = [[0.5, 1, 0, 0, 0, 0.2, 0.25, price] for price in (0.9, 0.1, 0.5)]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "flightpref").mkdir()
    return tmp_path / "flightpref"


def test_eval_rounds_count_only_with_an_utterance_and_a_correct_listener(folder):
    rounds = [
        {
            "type": "any",
            "options": FLIGHTS,
            "optimal_index": 1,
            "utterance": text,
            "final_correct": ok,
        }
        for text, ok in [("low fares please", True), (None, True), ("low fares please", False)]
    ]
    games = [{"reward_function": [0] * 7 + [-1], "rounds": rounds}]
    (folder / "eval.json").write_text(json.dumps(games))
    (game,) = load_games("eval", folder.parent)
    assert [(r.id, r.counts) for r in game.rounds] == [
        ("0.0", True),
        ("0.1", False),
        ("0.2", False),
    ]
    assert {round_.options[round_.chosen]["price"] for round_ in game.rounds} == {0.1}
    assert game.rounds[0].options[0]["american"] is True


def test_missing_data_says_what_to_do(tmp_path):
    with pytest.raises(InputError, match=r"eval\.json.*pragpref data fetch.*PRAGPREF_DATA_DIR"):
        load_games("eval", tmp_path)


@pytest.mark.parametrize("content", ["", "{}", '[{"reward_function": [1], "rounds": []}]'])
def test_damaged_files_are_named(folder, content):
    (folder / "train.json").write_text(content)
    (folder / "eval_sets.npy").write_text(content)
    with pytest.raises(InputError, match=r"train\.json"):
        load_games("dev", folder.parent)
    with pytest.raises(InputError, match=r"eval_sets\.npy"):
        load_eval_sets(folder.parent)


def test_a_pickled_array_is_refused(folder):
    np.save(folder / "eval_sets.npy", np.zeros((1, 3, 8), dtype=object))
    with pytest.raises(InputError, match="not an array of flights"):
        load_eval_sets(folder.parent)


def test_the_real_splits_are_disjoint_and_shuffled(data_dir):
    train, dev = load_games("train", data_dir), load_games("dev", data_dir)
    assert [game.index for game in dev] == list(range(0, 722, 5))
    assert [game.index for game in train] == [index for index in range(722) if index % 5]
    assert dev == load_games("dev", data_dir)
    assert min(Counter(r.chosen for game in train for r in game.rounds).values()) > 550
    for game in train:
        for round_ in game.rounds:
            worth = [np.dot(list(option.values()), game.weights) for option in round_.options]
            assert worth[round_.chosen] == pytest.approx(max(worth))
