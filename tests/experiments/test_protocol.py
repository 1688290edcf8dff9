import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from pragpref.core.choice import Choice
from pragpref.core.schema import Schema
from pragpref.experiments.protocol import Scores, Task, differences, only_evidence, shuffled
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.paper.methods import PENALTY

SCHEMA = Schema(features=[{"name": name, "type": "number", "range": [0, 1]} for name in "xyz"])
TASK = Task(
    Encoding.of(SCHEMA, []),
    truths=np.array([[1.0, -1.0, 0.0], [0.0, 0.0, 1.0]]),
    held_out=np.eye(3),
    candidates=np.array([[1.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 1.0, 0.0]]),
    budgets=[1, 4],
)


def pair(first, second):
    return [dict(zip("xyz", map(float, values), strict=True)) for values in (first, second)]


def draws(seeds):
    return [
        [
            [
                TASK.oracle(reward, pair(*rows))
                for rows in np.random.default_rng(seed).random((4, 2, 3))
            ]
            for seed in seeds
        ]
        for reward in range(2)
    ]


def test_the_oracle_calls_a_tie_a_tie():
    options = pair([0.3, 0.2, 1], [0.2, 0.1, 0])
    assert TASK.oracle(0, options) == Choice(
        options=options, chosen="tie", feature_choices={"x": 0, "y": 1, "z": "tie"}, mask=[1, 1, 0]
    )


def test_true_ties_are_left_out_and_a_predicted_tie_earns_half():
    scores = TASK.score(np.array([[[[2.0, 0.0, -3.0]]], [[[2.0, 0.0, -3.0]]]]))
    assert scores.accuracy.ravel().tolist() == [0.75, 0.0]
    assert scores.paper_metric.ravel() == pytest.approx([(expit(2) + expit(-1)) / 2, expit(-1)])


@pytest.mark.parametrize("method", ["bayes", "prag-fp", "ridge"])
def test_no_run_learns_from_another_seed_or_a_larger_budget(method):
    alone = [[drawn[:1]] for (drawn,) in draws([1])]
    expected = TASK.run(method, alone).paper_metric[:, 0, 0]
    assert TASK.run(method, draws([0, 1])).paper_metric[:, 1, 0] == pytest.approx(
        expected, abs=1e-5
    )


def test_the_baseline_is_logistic_regression_with_feature_rows():
    options = pair([0.9, 0.5, 0.2], [0.1, 0.7, 0.2])
    rows = np.array([[0.8, -0.2, 0], [0.8, 0, 0], [0, -0.2, 0]])
    # Each row is given in both directions, which doubles the loss.
    reference = LogisticRegression(C=0.5 / PENALTY, fit_intercept=False, tol=1e-10)
    reference.fit([*rows, *-rows], [1, 1, 1, 0, 0, 0])
    scores = TASK.run("ridge", [[[TASK.oracle(0, options)]]] * 2)
    assert scores.paper_metric[0, 0, 0] == pytest.approx(expit(reference.coef_[0, 0]), abs=1e-4)


def test_the_controls_change_only_the_evidence_that_they_name():
    given = draws([0, 1])
    first = given[0][1][0]
    assert shuffled(given)[0][1][0] == first.model_copy(update={"mask": [0, 0, 1]})
    assert only_evidence(given, "mask")[0][1][0] == first.model_copy(
        update={"feature_choices": None}
    )


def test_differences_are_paired():
    base = np.random.default_rng(0).random((2, 1, 3))
    lead = np.array([0.1, 0.3])[:, None, None]
    results = {"new": Scores(base + lead, base, 0), "old": Scores(base, base, 0)}
    table = differences(results, [("new", "old")], {"all": lambda scores: scores[:, 0]})
    (estimate,) = table.rows["new − old"]
    assert (estimate.mean, estimate.se) == pytest.approx((0.2, 0.1))
