"""What `fit` says of a survey that would mislead, and that it says nothing of a clean one."""

from dataclasses import replace

import numpy as np
import pytest

import pragpref
from benchmarks import analysis_surveys as surveys
from benchmarks.analysis_surveys import FEATURES, SCHEMA
from pragpref import Choice, Schema
from pragpref.rewards.analysis.diagnostics import careless_note, cautions
from pragpref.rewards.analysis.shapes import better_shapes
from pragpref.rewards.fitting import fit_model

RNG = np.random.default_rng(0)
ROWS = surveys.draw_tasks(80, 10, RNG)
REWARDS = surveys.rewards_of(ROWS, surveys.skewed_tastes(80, RNG))
PICKS = surveys.pick(REWARDS, RNG)
CHOICES = surveys.as_choices(ROWS, PICKS)
BATTERY = ROWS[..., 1]


def with_number(values):
    schema = Schema(features=[*FEATURES, {"name": "ram", "type": "number"}])
    return pragpref.fit(surveys.as_choices(ROWS, PICKS, ram=values), schema)


@pytest.fixture(scope="module")
def clean():
    return fit_model(CHOICES, SCHEMA)


def test_a_clean_survey_sets_off_nothing(clean):
    assert cautions(clean) == []
    assert careless_note(clean) is None


def test_a_feature_that_never_differs_within_a_task_gets_no_figure(caplog):
    model = with_number(np.repeat(np.random.default_rng(1).choice([8, 16], (80, 10, 1)), 3, axis=2))
    assert "no figure for 'ram'" in caplog.text
    importances = pragpref.importance(model)["importance"]
    assert importances[-1] is None
    assert importances.sum() == pytest.approx(1)
    assert pragpref.weights(model)["weight"][-1] is None
    assert pragpref.willingness_to_pay(model)["wtp"][-1] is None
    assert pragpref.weights(model, by="person")["ram"].count() == 0


def test_a_feature_with_no_effect_has_little_importance_and_may_have_none():
    model = with_number(np.random.default_rng(1).choice([8, 16, 32], REWARDS.shape))
    table = pragpref.importance(model)
    assert table["importance"][-1] < 0.08
    assert table["low"][-1] == 0 < table["low"][:-1].min()


def test_collinear_features_are_named_and_no_others(caplog):
    with_number(20 * BATTERY + 4 * ROWS[..., 3])
    assert "'battery', 'brand', 'ram' move together" in caplog.text


def test_weights_under_which_a_few_people_decide_are_named(clean):
    heavy = [choice.model_copy(update={"weight": 500.0}) for choice in clean.answers["0"]]
    [note] = cautions(replace(clean, answers=clean.answers | {"0": heavy}))
    assert note.startswith("Half of the survey weight is on 1 of 80 people")


@pytest.mark.parametrize(
    ("shape", "bend"),
    [
        ("ideal-point", -15 * (BATTERY - 1) ** 2),
        ("levels", 1.5 * np.isin(BATTERY, [0.8, 1.4])),
    ],
)
def test_a_wrong_line_is_found_with_the_simplest_shape_that_is_right(shape, bend):
    choices = surveys.as_choices(ROWS, surveys.pick(REWARDS + bend, np.random.default_rng(1)))
    assert [each[:2] for each in better_shapes(choices, SCHEMA)] == [("battery", shape)]


def test_fit_names_diminishing_returns_unless_they_are_declared(caplog):
    rng = np.random.default_rng(1)
    ram = rng.choice([2, 4, 8, 16, 32, 64], REWARDS.shape)
    choices = surveys.as_choices(ROWS, surveys.pick(REWARDS + np.log(ram), rng), ram=ram)
    for shape in ("linear", "diminishing"):
        caplog.clear()
        feature = {"name": "ram", "type": "number", "shape": shape}
        pragpref.fit(choices, Schema(features=[*FEATURES, feature]))
        assert ("`shape: diminishing`" in caplog.text) == (shape == "linear")


def test_people_who_never_answered_are_not_counted():
    blank = [Choice(person="absent", options=choice.options) for choice in CHOICES[:5]]
    assert "absent" not in pragpref.fit(CHOICES[:20] + blank, SCHEMA).update(*blank).people


def test_careless_people_are_counted_listed_and_left_out(clean):
    first = [choice.model_copy(update={"chosen": 0}) for choice in clean.answers["0"]]
    answers, careless = clean.answers | {"0": first}, {"0": 1.0, "1": 1.0}
    model = replace(clean, answers=answers, careless=careless)
    assert "2 of 80 people" in careless_note(model)
    assert "1 by position and 1 at random" in careless_note(model)
    others = replace(model.only(*model.people[2:]), careless={})
    assert model.average == pytest.approx(others.average)
    table = pragpref.weights(model, by="person")
    assert table["careless"].to_list() == [1, 1] + [0] * 78
    assert table["rlh"][0] < 0.4 < table["rlh"].mean()
