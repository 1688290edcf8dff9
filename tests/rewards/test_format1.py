"""Models of format 1. Version 0.1.0 wrote the fixture and the results: never regenerate them."""

import json
from pathlib import Path

import pytest

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.rewards.model import RewardModel

FIXTURE = Path(__file__).with_name("model-format-1-reasons.json")
THEN = json.loads(FIXTURE.with_name("model-format-1-results.json").read_text())
ASKED = [Choice(**record) for record in THEN["asked"]]


def test_it_ranks_as_it_did():
    rankings = RewardModel.load(FIXTURE).rank(ASKED)
    for ranking, expected in zip(rankings, THEN["probabilities"], strict=True):
        assert ranking.probabilities == pytest.approx(expected, abs=1e-10)


def test_it_updates_as_it_did_and_is_saved_whole(tmp_path):
    updated = RewardModel.load(FIXTURE).update(Choice(**THEN["added"]))
    assert updated.vectors["masked"] == pytest.approx(THEN["updated"], abs=1e-10)
    updated.save(tmp_path / "model.json")
    assert RewardModel.load(tmp_path / "model.json").rank(ASKED) == updated.rank(ASKED)


def test_it_has_intervals_and_tradeoffs():
    model = RewardModel.load(FIXTURE)
    for person in (None, "stated", "stranger"):
        assert all(each.low < each.weight < each.high for each in model.weights(person))
        assert len(model.tradeoffs(person)) == 4


def test_it_refuses_an_answer_that_it_cannot_hold():
    with pytest.raises(InputError, match=r"format 1.*fit it again"):
        RewardModel.load(FIXTURE).update(Choice(options=ASKED[0].options, chosen="none"))
