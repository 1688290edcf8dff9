import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pragpref
from benchmarks.shares import SCHEMA as KETTLES
from benchmarks.simulated import numeric_schema, simulate
from pragpref import Choice, InputError, Mention
from pragpref.rewards.analysis.holdout import Holdout
from pragpref.rewards.analysis.scores import Predictor, outcomes_of, score_rows

SCHEMA = numeric_schema(4)
TRUTH = 5 * np.random.default_rng(0).normal(size=(60, 4))
CHOICES = simulate(TRUTH, 5, reasons=2)


def test_true_reasons_helped_and_augmented_rows_change_nothing():
    scores = pragpref.validate(CHOICES, SCHEMA, folds=3)
    assert scores["model"].to_list() == [
        "bayes",
        "bayes without reasons",
        "pooled logit",
        "guessing",
    ]
    assert scores["choices"][0] == 300
    assert scores["log_loss_gap_low"][1] > 0
    assert scores["worth_choices"][0] > 1
    assert pragpref.validate(pragpref.augment(CHOICES, SCHEMA), SCHEMA, folds=3).equals(scores)


def test_a_reason_cannot_give_away_its_own_pick():
    def giveaway(choice):
        higher = choice.options[choice.chosen]["f0"] > choice.options[1 - choice.chosen]["f0"]
        mention = Mention(feature="f0", stance="more" if higher else "less")
        return choice.model_copy(update={"mentions": [mention]})

    coin_flips = list(map(giveaway, simulate(np.zeros((150, 4)), 2)))
    scores = pragpref.validate(coin_flips, SCHEMA, folds=2)
    assert scores["log_loss_gap_low"][1] < 0
    assert scores["worth_choices"][0] is None
    assert scores["hit_rate"][0] == pytest.approx(0.5, abs=0.1)


def test_knowing_a_person_beats_the_pooled_logit_unless_they_are_held_out():
    choices = simulate(TRUTH[:30], 12)
    known, strangers = (
        pragpref.validate(choices, SCHEMA, holdout=kind, folds=2) for kind in ("tasks", "people")
    )
    assert known["hit_rate"][0] > 0.65
    assert known["log_loss_gap_low"][1] > 0
    assert strangers["hit_rate"][0] < 0.6


def test_none_is_an_alternative_and_the_chances_are_calibrated(kettles):
    scores, bins = pragpref.validate(kettles.choices[:1400], KETTLES, last=4, calibration=True)
    guessing = scores.row(-1, named=True)
    assert (guessing["choices"], guessing["hit_rate"]) == (400, 0.25)
    assert guessing["log_loss"] == pytest.approx(math.log(4))
    assert scores["calibration_error"][0] < 0.08
    assert bins.filter(model="bayes")["choices"].sum() == 400


def test_a_papers_method_stands_beside_its_twin_and_is_not_tested_on_none():
    declined = [choice.model_copy(update={"chosen": "none"}) for choice in CHOICES[20:25]]
    scores = pragpref.validate(CHOICES[:20] + declined, SCHEMA, method="rlhf", folds=2)
    assert scores["model", "reasons", "choices"][:2].rows() == [
        ("rlhf", False, 20),
        ("prag-rlhf", True, 20),
    ]


def test_scores_of_known_predictions():
    outcomes = outcomes_of([[0.8, 0.2]] * 10, [0] * 6 + [-1] * 4)
    sure = outcomes_of([[1.0, 0.0, 0.0]] * 10, [0] * 10)
    first, second = score_rows({Predictor("a"): outcomes, Predictor("b"): sure}, [""] * 10)
    assert (first["hit_rate"], first["calibration_error"]) == pytest.approx((0.6, 0.2))
    assert first["rlh"] == pytest.approx(0.8**0.6 * 0.2**0.4)
    assert second["hit_rate_gap"] == pytest.approx(0.4)
    assert second["hit_rate_low"] < 0.8, "ten hits don't prove a perfect model"


@given(
    st.lists(st.integers(1, 9), min_size=10, max_size=20),
    st.sampled_from(["tasks", "people"]),
    st.integers(2, 12),
)
def test_each_pick_is_held_out_once(counts, kind, folds):
    people = [[Choice(options=[{}, {}], chosen=0)] * count for count in counts]
    held = Holdout(holdout=kind, folds=folds).split(people, seed=0)
    assert sorted(n for fold in held for n in fold) == list(range(sum(counts)))
    for start, count in zip(np.cumsum([0, *counts]), counts, strict=False):
        touched = sum(bool(fold & set(range(start, start + count))) for fold in held)
        assert touched == (1 if kind == "people" else min(count, len(held)))


@pytest.mark.parametrize(
    ("choices", "settings", "cause"),
    [
        (CHOICES[:9], {}, "at least 10 choices"),
        (CHOICES, {"last": 5}, "nobody has more than 5 tasks"),
        (simulate(TRUTH[:1], 20), {"holdout": "people"}, "all one person's"),
        (CHOICES, {"holdout": "people", "last": 1}, "not people"),
    ],
)
def test_too_little_to_hold_out_is_refused(choices, settings, cause):
    with pytest.raises(InputError, match=cause):
        pragpref.validate(choices, SCHEMA, **settings)
