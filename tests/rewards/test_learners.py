"""What must hold of every learner. Each test runs on every method in `Method`."""

import json
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

from benchmarks.simulated import numeric_schema, pair_accuracy, simulate
from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.model import RewardModel
from pragpref.rewards.settings import FitSettings, Method

SCHEMA = numeric_schema(3)
TRUTH = np.array([[5.0, -3, 0], [4, 3, 0]])
CHOICES = simulate(TRUTH, 12, reasons=2)
OPTIONS = [{"f0": 0.0, "f1": 1.0, "f2": 0.0}, {"f0": 1.0, "f1": 0.0, "f2": 0.0}]


@pytest.fixture(scope="module", params=get_args(Method))
def model(request):
    return fit_model(CHOICES, SCHEMA, FitSettings(method=request.param))


def test_it_learns_each_persons_taste_and_converges(model):
    assert pair_accuracy(np.array(list(model.vectors.values())), TRUTH).min() > 0.75
    assert model.converged


def test_the_same_answers_give_the_same_model(model):
    assert fit_model(CHOICES, SCHEMA, model.settings).rank(CHOICES) == model.rank(CHOICES)


def test_a_person_is_fitted_the_same_alone_as_among_others(model):
    alone = model.learner.fit_people([model.answers["1"]])
    assert alone.weights[0] == pytest.approx(model.vectors["1"], abs=1e-3)
    assert 0 <= alone.careless[0] < 0.5


def test_scores_are_linear_rewards_and_strangers_get_the_average(model):
    asked = [Choice(person=person, options=OPTIONS) for person in ("0", "1", "stranger", None)]
    first, second, stranger, nobody = model.rank(asked)
    assert first.scores == pytest.approx(model.vectors["0"][[1, 0]])
    assert first.best == 1
    assert sum(first.probabilities) == pytest.approx(1)
    shares = [model.population_weight(person) for person in model.people]
    assert stranger.scores == pytest.approx(np.average([first.scores, second.scores], 0, shares))
    assert nobody == stranger.model_copy(update={"person": None})


@pytest.mark.parametrize("person", ["0", "stranger", None])
def test_it_gives_intervals_exactly_if_it_says_so(model, person):
    assert model.posterior(person).is_point != model.learner.has_intervals
    for each in model.weights(person):
        assert (each.low is not None) == model.learner.has_intervals
        assert each.low is None or each.low < each.weight < each.high


def test_the_average_is_the_same_whether_or_not_it_came_with_the_fit(model):
    assert replace(model).weights() == model.weights()
    updated = model.update(CHOICES[0])
    assert replace(updated).weights() == updated.weights()


def test_a_loaded_model_ranks_and_updates_as_the_original(model, tmp_path):
    model.save(tmp_path / "model.json")
    loaded = RewardModel.load(tmp_path / "model.json")
    assert loaded.learner.state() == json.loads(json.dumps(model.learner.state()))
    assert loaded.rank(CHOICES) == model.rank(CHOICES)
    assert loaded.weights() == model.weights()

    surprise = Choice(person="0", options=OPTIONS, chosen=0)
    updated = loaded.update(surprise)
    assert updated.vectors["0"] == pytest.approx(model.update(surprise).vectors["0"])
    assert updated.vectors["0"][1] > model.vectors["0"][1]
    assert list(updated.vectors["1"]) == list(model.vectors["1"])
    assert len(loaded.answers["0"]) == 12


def test_who_did_not_converge_is_stored_until_they_are_fitted_again(model, tmp_path):
    replace(model, unconverged=frozenset({"0"})).save(tmp_path / "model.json")
    loaded = RewardModel.load(tmp_path / "model.json")
    assert not loaded.converged
    assert loaded.only("1").converged
    assert loaded.update(CHOICES[0]).converged


def test_it_starts_from_no_answers(model):
    empty = fit_model([], SCHEMA, model.settings)
    assert empty.rank([Choice(options=OPTIONS)])[0].probabilities == pytest.approx([0.5, 0.5], 0.05)
    assert empty.update(*CHOICES[:12]).vectors["0"][0] > 0


def test_a_number_absurdly_far_from_its_range_is_refused(model):
    far = Choice(options=[OPTIONS[0], OPTIONS[1] | {"f0": 1e300}], chosen=0)
    with pytest.raises(InputError, match=r"f0 is 1e\+300, too far outside its range"):
        fit_model([far], SCHEMA, model.settings)
