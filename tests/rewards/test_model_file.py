"""Model files. Earlier releases wrote the fixtures and their results: never regenerate them."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.simulated import numeric_schema, simulate
from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.ratings import Rater, RatingCheck, TextFindings
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.model import RewardModel

HERE = Path(__file__).parent
RELEASED = ["1", "1-reasons", "2-bayes", "2-wording", "2-prag-fp"]


def stored(name):
    return json.loads((HERE / f"model-format-{name}.json").read_text())


def load(name):
    return RewardModel.load(HERE / f"model-format-{name}.json")


def asked(number):
    return [Choice(**record) for record in stored(f"{number}-results")["asked"]]


@pytest.mark.parametrize("name", RELEASED)
def test_every_weight_and_answer_survives_loading_and_saving(name, tmp_path):
    load(name).save(tmp_path / "model.json")
    then, now = stored(name), json.loads((tmp_path / "model.json").read_text())
    assert now["format"] == 3
    assert now["weights"] == then["weights"]
    assert now["answers"] == then["answers"]
    assert RewardModel.load(tmp_path / "model.json").weights() == load(name).weights()


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_model_can_be_updated(name):
    model = load(name)
    person, options = model.people[0], model.answers[model.people[0]][0].options[:2]
    [before] = model.rank([Choice(person=person, options=options)])
    surprises = [Choice(id=n, person=person, options=options, chosen=1 - before.best) for n in "ab"]
    [after] = model.update(*surprises).rank([Choice(person=person, options=options)])
    assert after.probabilities[before.best] < before.probabilities[before.best]


@pytest.mark.parametrize("name", ["bayes", "wording", "prag-fp"])
def test_format_2_keeps_its_scores_and_average(name):
    model, then = load(f"2-{name}"), stored("2-results")[name]
    rankings = model.rank(asked(2))
    assert np.array([each.scores for each in rankings]) == pytest.approx(np.array(then["scores"]))
    assert [each.weight for each in model.weights()] == pytest.approx(then["weights"])


def test_format_1_ranks_much_as_it_did_and_has_intervals():
    model = load("1-reasons")
    for ranking, then in zip(
        model.rank(asked(1)), stored("1-results")["probabilities"], strict=True
    ):
        assert ranking.probabilities == pytest.approx(then, abs=0.2)
    for person in (None, "stated", "stranger"):
        assert all(each.low < each.weight < each.high for each in model.weights(person))


def test_a_model_is_private_and_replaces_only_a_model(tmp_path):
    path = tmp_path / "out.json"
    path.write_text("person,chosen\n1,a\n")
    load("1").save(path)
    assert path.stat().st_mode & 0o077 == 0
    for name in RELEASED:
        path.write_bytes((HERE / f"model-format-{name}.json").read_bytes())
        load("1").save(path)
    assert [each.read_text() for each in tmp_path.glob("*.bak*")] == ["person,chosen\n1,a\n"]


def test_a_rater_is_kept_and_its_untrusted_features_are_marked(cli):
    checks = [RatingCheck(feature=f"f{n}", cited=0.5, trusted=n > 0) for n in range(3)]
    found = TextFindings(checks=checks, length_share=0.3, length_cited=None)
    rater = Rater(measured=["f2"], rated=["f0", "f1"], findings=found)
    replace(load("1"), rater=rater).only("0").update().save("model.json")
    assert RewardModel.load("model.json").rater == rater
    shown = cli("weights", "model.json", "--importance", "-o", "w.csv", "--report", "r.html").stderr
    page = Path("r.html").read_text()
    for text in (shown, page.partition("What matters most")[2]):
        assert ("f0 †" in text, "f1 †" in text) == (True, False)
    assert "30.0% of the reward is length" in page
    assert "Willingness to pay" not in page


def test_a_wide_schema_keeps_the_file_small(tmp_path):
    choices = simulate(np.random.default_rng(0).normal(size=(10, 300)), 3)
    fit_model(choices, numeric_schema(300)).save(tmp_path / "model.json")
    given = sum(len(choice.model_dump_json()) for choice in choices)
    assert (tmp_path / "model.json").stat().st_size < 1.5 * given


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 4}, "needs a newer pragpref"),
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
    (tmp_path / "bad.json").write_text(json.dumps(stored("1") | change))
    with pytest.raises(InputError, match=f"bad.json: not a usable model.*{message}"):
        RewardModel.load(tmp_path / "bad.json")
