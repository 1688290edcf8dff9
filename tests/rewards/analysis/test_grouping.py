"""`segment`, and how segments are described."""

import json

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import pragpref
from benchmarks.analysis_surveys import SCHEMA
from benchmarks.segments import answers_of, normal_tastes, planted
from pragpref import InputError, Mention
from pragpref.rewards.fitting import fit_model

FACTS = [{"name": "student", "type": "boolean"}, {"name": "segment", "type": "number"}]


def groups_of(model, fact="segment"):
    return [model.facts(person).get(fact, "") for person in model.people]


@pytest.fixture(scope="module")
def two():
    """Two groups. Those in the second are students, and say that they want it cheap."""
    choices, truth, _ = planted(2, 0.5, np.random.default_rng(0), people=120)
    said = [[], [Mention(feature="price", stance="less", quote="on a budget")]]
    groups = [int(truth[int(choice.person)]) for choice in choices]
    choices = [
        choice.model_copy(
            update={"facts": {"student": bool(n), "segment": 7.0}, "mentions": said[n]}
        )
        for choice, n in zip(choices, groups, strict=True)
    ]
    return fit_model(choices, pragpref.Schema(features=SCHEMA.features, facts=FACTS)), truth


def test_three_planted_groups_are_found_and_work_with_by():
    choices, truth, _ = planted(3, 0.5, np.random.default_rng(1), people=200)
    model = pragpref.segment(fit_model(choices, SCHEMA))
    assert adjusted_rand_score(truth, groups_of(model)) > 0.8
    table = pragpref.importance(model, by="segment").unique("segment", maintain_order=True)
    assert table["segment"].to_list()[:4] == ["everyone", "group 1", "group 2", "group 3"]
    assert table["people"].is_sorted(descending=True)


def test_normal_tastes_have_no_groups_unless_a_number_is_asked_for(caplog):
    rng = np.random.default_rng(0)
    model = fit_model(answers_of(normal_tastes(rng, 120), rng), SCHEMA)
    undivided = pragpref.segment(model)
    assert set(groups_of(undivided)) - {""} == {"all"}
    assert "There are no real groups" in caplog.text
    assert set(groups_of(pragpref.segment(undivided, 2))) - {""} == {"group 1", "group 2"}
    assert "show no real groups, and not 2" in caplog.text


def test_the_command_describes_each_group_and_keeps_the_surveys_own_fact(cli, two):
    model, truth = two
    model.save("model.json")
    result = cli("segment", "model.json", "-o", "grouped.json")
    assert "--by found_segment" in result.stderr
    _, students = map(json.loads, result.stdout.splitlines())
    assert "student yes" in students["facts"]
    assert "cite price" in students["words"]
    assert "“on a budget”" in students["words"]
    grouped = pragpref.RewardModel.load("grouped.json")
    assert adjusted_rand_score(truth, groups_of(grouped, "found_segment")) > 0.8
    assert set(groups_of(grouped)) == {7.0}
    assert grouped.weights() == model.weights()


def test_too_few_people_are_refused(two):
    with pytest.raises(InputError, match="takes 20 people with picks, not 5"):
        pragpref.segment(two[0].only(*two[0].people[:5]))
