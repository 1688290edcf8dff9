import json
from pathlib import Path

import numpy as np
import pytest

from benchmarks.simulated import numeric_schema, simulate
from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.model import RewardModel
from pragpref.rewards.settings import FitSettings

SCHEMA = numeric_schema(3)
TRUTH = np.array([[5.0, -3, 0], [4, 3, 0]])
CHOICES = simulate(TRUTH, 12, reasons=1)
FIXTURE = Path(__file__).with_name("model-format-1.json")
OPTIONS = [{"f0": 0.0, "f1": 1.0, "f2": 0.0}, {"f0": 1.0, "f1": 0.0, "f2": 0.0}]


@pytest.fixture(scope="module", params=["bayes", "rlhf", "fp", "prag-rlhf", "prag-fp"])
def model(request):
    return fit_model(CHOICES, SCHEMA, FitSettings(method=request.param))


def test_scores_are_linear_rewards_and_strangers_get_the_average(model):
    asked = [Choice(person=person, options=OPTIONS) for person in ("0", "1", "stranger", None)]
    first, second, stranger, nobody = model.rank(asked)
    assert first.scores == pytest.approx(model.vectors["0"][[1, 0]])
    assert first.best == 1
    assert sum(first.probabilities) == pytest.approx(1)
    assert stranger.scores == pytest.approx(np.mean([first.scores, second.scores], axis=0))
    assert nobody == stranger.model_copy(update={"person": None})


def test_a_loaded_model_ranks_and_updates_as_the_original(model, tmp_path):
    model.save(tmp_path / "model.json")
    loaded = RewardModel.load(tmp_path / "model.json")
    assert loaded.rank(CHOICES) == model.rank(CHOICES)
    assert loaded.weights() == model.weights()

    surprise = Choice(person="0", options=OPTIONS, chosen=0)
    updated = loaded.update(surprise)
    assert updated.vectors["0"] == pytest.approx(model.update(surprise).vectors["0"])
    assert updated.vectors["0"][1] > model.vectors["0"][1]
    assert list(updated.vectors["1"]) == list(model.vectors["1"])
    assert len(loaded.answers["0"]) == 12


def test_probabilities_are_calibrated():
    truth = 3 * np.random.default_rng(0).normal(size=(200, 3))
    later = simulate(truth, 10, options=3, seed=1)
    rankings = fit_model(simulate(truth, 8), SCHEMA).rank(later)
    right = np.mean([r.best == choice.chosen for r, choice in zip(rankings, later, strict=True)])
    assert np.mean([max(r.probabilities) for r in rankings]) == pytest.approx(right, abs=0.04)


def test_a_wide_schema_keeps_the_file_small(tmp_path):
    choices = simulate(np.random.default_rng(0).normal(size=(10, 300)), 3)
    fit_model(choices, numeric_schema(300)).save(tmp_path / "model.json")
    given = sum(len(choice.model_dump_json()) for choice in choices)
    assert (tmp_path / "model.json").stat().st_size < 1.5 * given


def test_a_number_absurdly_far_from_its_range_is_refused():
    with pytest.raises(InputError, match=r"f0 is 1e\+300, too far outside its range"):
        fit_model([Choice(options=[OPTIONS[0], OPTIONS[1] | {"f0": 1e300}], chosen=0)], SCHEMA)


def test_format_1_still_opens():
    model = RewardModel.load(FIXTURE)
    [ranking] = model.rank([Choice(person="0", options=OPTIONS)])
    assert ranking.scores == json.loads(FIXTURE.read_text())["weights"]["0"][1::-1]
    assert model.weights("0")[0].high > model.weights("0")[0].low


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "needs a newer pragpref"),
        ({"format": None}, "no `format`"),
        ({"weights": {"0": [1.0]}}, "needs 3 numbers"),
        ({"scaling": {}}, "`scaling` needs a range"),
        ({"population": None}, "has a `population`"),
        ({"answers": {}}, "the same people"),
        ({"answers": {"0": [{"chosen": 0}]}}, "do not fit the schema"),
        ({"answers": {"0": [{"options": [[0, 0, 0]] * 2, "mask": [1]}]}}, "the schema lacks"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(change, message, tmp_path):
    (tmp_path / "bad.json").write_text(json.dumps(json.loads(FIXTURE.read_text()) | change))
    with pytest.raises(InputError, match=f"bad.json: not a usable model.*{message}"):
        RewardModel.load(tmp_path / "bad.json")
