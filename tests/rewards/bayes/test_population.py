"""What is learned across people."""

import random
from functools import partial

import numpy as np
import pytest

from benchmarks.coverage import SIMULATORS, measure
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
    assert model.learner.model.population.scale == pytest.approx(4 * scale, rel=0.15)


def test_true_reasons_help_and_shuffled_ones_cost_under_a_point():
    choices = simulate(DENSE, 5, reasons=2)
    alone = accuracy(changed(choices, "mentions", [None] * len(choices)), DENSE)
    others = random.Random(0).sample([choice.mentions for choice in choices], len(choices))
    assert accuracy(choices, DENSE) > alone + 0.1
    assert accuracy(changed(choices, "mentions", others), DENSE) > alone - 0.01


SHORT = pytest.mark.xfail(reason="500 picks do not show that the masks are complete: 1.6 points")


@pytest.mark.parametrize("silence_trust", [1, pytest.param(None, marks=SHORT)])
def test_sparse_rewards_get_the_papers_gain(silence_trust):
    choices = simulate(SPARSE, 5)
    masked = changed(choices, "mask", np.repeat((SPARSE != 0).astype(int), 5, axis=0).tolist())
    ours = accuracies(masked, SPARSE, silence_trust=silence_trust)
    gain = ours - accuracies(masked, SPARSE, method="prag-rlhf")
    assert ours.mean() > accuracy(choices, SPARSE) + 0.1
    assert gain.mean() > -2 * gain.std() / len(gain) ** 0.5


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


# Known misses of the bounds below.
MISSES = {
    "some choose with more care": "intervals can be too narrow if people differ much in care",
    "200 features": "intervals are too wide with over three times as many weights as people",
}


@pytest.mark.parametrize(
    "simulator",
    [
        pytest.param(
            each, id=name, marks=[pytest.mark.xfail(reason=MISSES[name])] if name in MISSES else []
        )
        for name, each in SIMULATORS.items()
    ],
)
def test_intervals_hold_and_weights_are_not_inflated_where_the_model_is_wrong(simulator):
    """One seed, so the bounds are wider than those of the mean in `benchmarks.coverage`."""
    covered, inflation = measure(*simulator(np.random.default_rng(0), 180))
    assert 0.83 < covered < 0.97
    assert 0.7 < inflation < 1.4


def test_similar_people_are_not_made_to_differ_by_having_several_options():
    truth = np.random.default_rng(1).normal([2, -2, 1, 3, 0], 0.5, size=(600, 5))
    model = fit_model(simulate(truth, 10, options=3, seed=3), numeric_schema(5))
    assert model.learner.model.population.variances.mean() ** 0.5 < 0.75


TASTES = np.random.default_rng(0).normal([-5, 3, 2], 0.7, size=(150, 3))


def careless(choices, pick):
    """The choices, with those of the first 45 people replaced."""
    return [c.model_copy(update={"chosen": pick()}) if int(c.person) < 45 else c for c in choices]


@pytest.mark.parametrize("pick", [lambda: 0, partial(random.Random(0).randrange, 3)])
def test_careless_people_are_found_and_left_out(pick):
    choices = simulate(TASTES, 12, options=3)
    model = fit_model(careless(choices, pick), numeric_schema(3))
    chances = np.array([model.careless.get(person, 0) for person in model.people])
    assert chances.sum() == pytest.approx(45, abs=8)
    assert chances[:45].mean() > 0.8
    careful = fit_model(choices[45 * 12 :], numeric_schema(3))
    assert model.posterior().mean == pytest.approx(careful.posterior().mean, rel=0.1)
    [guess] = model.rank([choices[12 * chances.argmax()]])
    assert guess.probabilities == pytest.approx([1 / 3] * 3, abs=0.02)


def test_no_one_is_careless_in_clean_data_even_if_the_pick_is_always_listed_first():
    choices = simulate(TASTES, 8)
    listed = [
        Choice(person=c.person, options=c.options[:: 1 - 2 * c.chosen], chosen=0) for c in choices
    ]
    assert not fit_model(choices, numeric_schema(3)).careless
    assert not fit_model(listed, numeric_schema(3)).careless


def with_idle_category(choices, count):
    """The schema and choices with a further category, whose values were dealt out afterwards."""
    values, rng = [f"v{number}" for number in range(count)], random.Random(0)
    idle = {"name": "idle", "type": "category", "values": values}
    options = ([each | {"idle": rng.choice(values)} for each in c.options] for c in choices)
    return changed(choices, "options", options), Schema(
        features=[*numeric_schema(3).features, idle]
    )


def test_a_feature_with_no_effect_has_none_for_anyone():
    model = fit_model(*with_idle_category(simulate(TASTES, 12, options=3), 6))
    samples = model.posterior("0").samples
    assert np.ptp(samples[:, 3:], axis=1).mean() < 0.06 * abs(samples[:, :3]).sum(axis=1).mean()


def test_a_large_category_leaves_the_other_weights_alone():
    choices = simulate(TASTES[:100], 10, options=3)
    plain, wide = (
        fit_model(choices, numeric_schema(3)),
        fit_model(*with_idle_category(choices, 150)),
    )
    sizes = [np.linalg.norm(each.posterior().mean[:3]) for each in (wide, plain)]
    assert sizes[0] == pytest.approx(sizes[1], rel=0.1)


def test_update_renews_the_population_once_it_has_grown():
    choices = simulate(TASTES, 6, options=3)
    pilot, whole = (fit_model(each, numeric_schema(3)) for each in (choices[:30], choices))
    assert pilot.update(*choices[30:36]).learner is pilot.learner
    assert pilot.update(*choices[30:]).posterior().mean == pytest.approx(
        whole.posterior().mean, rel=0.02
    )


@pytest.mark.parametrize("seed", range(4))
def test_one_pick_each_on_features_that_go_together_predicts_others(seed):
    rng = np.random.default_rng(seed)
    schema = Schema(features=[{"name": n, "type": "number", "better": "more"} for n in range(15)])
    tasks = rng.normal(size=(250, 2, 1)) + 0.3 * rng.normal(size=(250, 2, 15))
    picks = (tasks.mean(axis=2) + rng.gumbel(size=(250, 2))).argmax(axis=1)
    options = [[dict(zip(schema.names, row, strict=True)) for row in task] for task in tasks]
    choices = [Choice(person=n, options=options[n], chosen=int(picks[n])) for n in range(250)]
    model = fit_model(choices[:50], schema)
    chances = [each.probabilities for each in model.rank(choices[50:])]
    assert model.converged
    assert -np.log(np.array(chances)[range(200), picks[50:]]).mean() < np.log(2)
