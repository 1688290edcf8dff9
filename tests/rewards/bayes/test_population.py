"""What is learned across people."""

import random

import numpy as np
import pytest

from benchmarks.coverage import correlated, many_features, measure, rationalising, two_segments
from benchmarks.simulated import numeric_schema, pair_accuracy, simulate
from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.schema import Schema
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.settings import FitSettings

SCHEMA = numeric_schema(6)
DENSE = 4 * np.random.default_rng(0).normal(size=(100, 6))
SPARSE = 2 * DENSE * (np.random.default_rng(1).random(DENSE.shape).argsort(axis=1) < 2)


def accuracies(choices, truth, **settings):
    model = fit_model(choices, SCHEMA, FitSettings(**settings))
    return pair_accuracy(np.array(list(model.vectors.values())), truth)


def accuracy(choices, truth, **settings):
    return accuracies(choices, truth, **settings).mean()


def changed(choices, field, values):
    return [c.model_copy(update={field: value}) for c, value in zip(choices, values, strict=True)]


def test_three_answers_each_are_enough_when_tastes_are_shared():
    truth = DENSE / 3 + [-6, 4, 2, 0, 0, 1]
    choices = simulate(truth, 3)
    assert accuracy(choices, truth) > accuracy(choices, truth, independent=True) + 0.1


def test_pooling_unrelated_people_costs_nothing():
    choices = simulate(DENSE[:20], 2)
    assert accuracy(choices, DENSE[:20]) > accuracy(choices, DENSE[:20], independent=True) - 0.005


def test_overall_intervals_hold_the_population_mean_of_a_large_survey():
    shared = np.array([-3, 2, 1, 0, 0, 1])
    truth = np.random.default_rng(2).normal(size=(1500, 6)) + shared
    for weight, true in zip(fit_model(simulate(truth, 3), SCHEMA).weights(), shared, strict=True):
        assert abs(weight.weight - true) < weight.high - weight.low < 1.2


@pytest.mark.parametrize("scale", [0.3, 1])
def test_the_scale_follows_the_noise(scale):
    model = fit_model(simulate(scale * DENSE, 30), SCHEMA)
    assert model.learner.population.scale == pytest.approx(4 * scale, rel=0.15)


def test_true_reasons_help_and_shuffled_ones_cost_under_a_point():
    choices = simulate(DENSE, 5, reasons=2)
    alone = accuracy(changed(choices, "mentions", [None] * len(choices)), DENSE)
    others = random.Random(0).sample([choice.mentions for choice in choices], len(choices))
    assert accuracy(choices, DENSE) > alone + 0.1
    assert accuracy(changed(choices, "mentions", others), DENSE) > alone - 0.01


def test_sparse_rewards_get_the_papers_gain():
    choices = simulate(SPARSE, 5)
    masked = changed(choices, "mask", np.repeat((SPARSE != 0).astype(int), 5, axis=0).tolist())
    gain = accuracies(masked, SPARSE) - accuracies(masked, SPARSE, method="prag-rlhf")
    assert gain.mean() > -2 * gain.std() / len(gain) ** 0.5
    assert accuracy(masked, SPARSE) > accuracy(choices, SPARSE) + 0.1


def test_partial_masks_do_dense_rewards_no_harm():
    choices = simulate(DENSE, 10)
    masked = changed(choices, "mask", np.repeat((SPARSE != 0).astype(int), 10, axis=0).tolist())
    assert accuracy(masked, DENSE) > accuracy(choices, DENSE) - 0.01


def test_too_many_columns_are_refused():
    values = [str(number) for number in range(500)]
    wide = Schema(features=[{"name": n, "type": "category", "values": values} for n in range(11)])
    with pytest.raises(InputError, match="at most 5,000"):
        fit_model([], wide)


def test_one_person_with_too_many_choices_among_many_columns_is_refused():
    values = [str(number) for number in range(500)]
    wide = Schema(features=[{"name": n, "type": "category", "values": values} for n in range(6)])
    choice = Choice(options=[dict.fromkeys(wide.names, value) for value in values[:300]], chosen=0)
    with pytest.raises(InputError, match=r"at most 2,500 .* someone has 2,700"):
        fit_model([choice] * 9, wide)


def test_correlated_tastes_carry_one_weight_over_to_another():
    shared, own = np.random.default_rng(3).normal(size=(2, 150, 1))
    model = fit_model(simulate(3 * shared + 0.5 * own * [1, -1], 10), numeric_schema(2))
    liked = Choice(person="new", options=[{"f0": 1, "f1": 0}, {"f0": 0, "f1": 0}], chosen=0)
    first, second = model.update(*[liked] * 5).vectors["new"]
    assert second > 0.7 * first > 1.5


@pytest.mark.parametrize("simulator", [correlated, two_segments, many_features, rationalising])
def test_intervals_hold_and_weights_are_not_inflated_where_the_model_is_wrong(simulator):
    """One seed, so the bounds are wider than those of the mean in `benchmarks.coverage`."""
    covered, inflation = measure(*simulator(np.random.default_rng(0), 180))
    assert 0.83 < covered < 0.97
    assert 0.7 < inflation < 1.4


def test_similar_people_are_not_made_to_differ_by_having_several_options():
    truth = np.random.default_rng(1).normal([2, -2, 1, 3, 0], 0.5, size=(600, 5))
    model = fit_model(simulate(truth, 10, options=3, seed=3), numeric_schema(5))
    assert model.learner.population.covariance.variances.mean() ** 0.5 < 0.75
