import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegression

from benchmarks.simulated import numeric_schema, simulate
from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.schema import Schema
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.paper.augmentation import augment_choices
from pragpref.rewards.paper.methods import PAPER_METHODS, PENALTY, fit_paper
from pragpref.rewards.settings import FitSettings

SCHEMA = Schema(
    features=[
        {"name": "price", "type": "number", "range": [300, 3000]},
        {"name": "kilograms", "type": "number", "range": [1, 3]},
        {"name": "touchscreen", "type": "boolean"},
        {"name": "finish", "type": "category", "values": ["silver", "black", "red"]},
    ]
)
ENCODING = Encoding.of(SCHEMA, [])
TRUTH = np.array([-3.0, 0.0, 0.4, 0.5, 0.2, -0.7])


def laptops(count, rng):
    return [
        {
            "price": rng.uniform(300, 3000),
            "kilograms": rng.uniform(1, 3),
            "touchscreen": bool(rng.integers(2)),
            "finish": str(rng.choice(["silver", "black", "red"])),
        }
        for _ in range(count)
    ]


def answers(count, seed=0, options=2, **fields):
    rng = np.random.default_rng(seed)
    choices = []
    for _ in range(count):
        shown = laptops(options, rng)
        worth = ENCODING.encode(shown) * TRUTH
        truthful = {
            "chosen": int(worth.sum(axis=1).argmax()),
            "feature_choices": {
                "price": int(worth[:, 0].argmax()),
                "finish": int(worth[:, 3:].sum(axis=1).argmax()),
            },
            "mask": [1, 0, 1, 1],
        }
        choices.append(Choice(options=shown, **truthful | fields))
    return choices


def fit(choices, method, **settings):
    return fit_paper([choices], ENCODING, method, **settings).weights[0]


def test_rlhf_is_ridge_logistic_regression():
    choices = answers(40)
    leads = np.array([np.subtract(*ENCODING.encode(choice.options)) for choice in choices])
    reference = LogisticRegression(C=1 / PENALTY, fit_intercept=False, tol=1e-10)
    reference.fit(leads, [choice.chosen == 0 for choice in choices])
    assert fit(choices, "rlhf") == pytest.approx(reference.coef_[0], abs=1e-4)


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_many_clean_choices_give_the_right_ranking_and_finite_weights(method, caplog):
    weights = fit(answers(1000, options=3), method)
    pairs = np.diff(ENCODING.encode(laptops(2000, np.random.default_rng(1))), axis=0)
    assert np.mean(np.sign(pairs @ weights) == np.sign(pairs @ TRUTH)) > 0.99
    assert abs(weights).max() < 1000
    assert not caplog.records


@pytest.mark.parametrize(
    ("general", "simple", "fields", "settings"),
    [
        ("fp", "rlhf", {}, {"beta": 0}),
        ("fp", "rlhf", {"feature_choices": None}, {}),
        ("prag-rlhf", "rlhf", {"mask": [1, 1, 1, 1]}, {}),
        ("prag-fp", "fp", {"mask": None}, {}),
        ("prag-fp", "prag-rlhf", {}, {"beta": 0}),
    ],
)
def test_general_methods_reduce_to_simple_ones(general, simple, fields, settings):
    choices = answers(6, **fields)
    assert fit(choices, general, **settings) == pytest.approx(fit(choices, simple), abs=1e-5)


def test_augmentation_removes_the_credit_of_an_unmentioned_feature():
    choices = answers(1)
    assert abs(fit(choices, "rlhf")[1]) > 0.05
    assert fit(choices, "prag-rlhf")[1] == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize("fields", [{}, {"mask": [0, 1, 0, 0]}, {"chosen": "tie"}])
@pytest.mark.parametrize(("method", "options"), [("fp", 2), ("rlhf", 3)])
def test_fitting_augments_as_augment_does_and_not_twice(fields, method, options):
    choices = answers(4, options=options, **fields)
    augmented = list(augment_choices(choices, SCHEMA))
    expected = pytest.approx(fit(augmented, method), abs=1e-3)
    assert fit(choices, f"prag-{method}") == expected
    assert fit(augmented, f"prag-{method}") == expected


def test_with_too_many_swaps_to_list_fitting_is_close_to_all_of_them():
    schema = numeric_schema(10)
    choices = simulate(np.ones((1, 10)), 6, reasons=2)
    direct, by_file = (
        fit_paper([given], Encoding.of(schema, []), method).weights
        for given, method in ((choices, "prag-rlhf"), ([*augment_choices(choices, schema)], "rlhf"))
    )
    assert np.linalg.norm(direct - by_file) < 0.05 * np.linalg.norm(by_file)


def test_a_statement_is_the_reason_of_each_of_its_persons_choices():
    statement, silent = Choice(mask=[1, 0, 1, 1]), answers(4, mask=None)
    assert fit([*silent, statement], "prag-fp") == pytest.approx(fit(answers(4), "prag-fp"))
    stranger = statement.model_copy(update={"person": "another"})
    assert len([*augment_choices([*silent, stranger], SCHEMA)]) == 5
    added = [row for row in augment_choices([*silent, statement], SCHEMA) if row.source]
    assert added == [row for row in augment_choices(answers(4), SCHEMA) if row.source]


def test_feature_comparisons_teach_without_a_choice():
    weights = fit(answers(10, chosen=None), "fp")
    assert weights[0] < -1
    assert weights[3] > weights[4] > weights[5]


def test_a_tie_draws_two_options_together_and_favours_neither():
    (win,) = answers(1)
    tie = win.model_copy(update={"chosen": "tie"})
    groups = fit_paper([[tie], [win], [win, tie]], ENCODING, "rlhf").weights
    only_tie, only_win, both = abs(groups @ np.subtract(*ENCODING.encode(win.options)))
    assert only_tie == 0
    assert 0 < both < only_win


def test_a_result_is_the_same_whoever_else_is_in_the_batch():
    state = torch.get_rng_state()
    crowd = fit_paper([answers(150, 1), [], answers(5), answers(1, 2)], ENCODING, "prag-fp").weights
    assert crowd[2] == pytest.approx(fit(answers(5), "prag-fp"), abs=1e-5)
    assert not crowd[1].any()
    assert torch.equal(state, torch.get_rng_state())


def test_a_rerun_is_identical_even_with_gradients_turned_off():
    with torch.no_grad():
        first = fit(answers(3), "prag-fp")
    assert np.array_equal(first, fit(answers(3), "prag-fp"))


def test_a_fit_that_cannot_settle_says_so(caplog):
    choices = answers(20)
    far = [option | {"price": option["price"] * 3e3} for option in choices[0].options]
    choices += [Choice(options=far, chosen="tie"), Choice(options=far, chosen=0)]
    assert not fit_model(choices, SCHEMA, FitSettings(method="rlhf")).converged
    assert "did not converge for 1 of 1 people" in caplog.text


def test_nobody_gives_no_weights():
    assert fit_paper([], ENCODING, "fp").weights.shape == (0, 6)


@pytest.mark.parametrize(("method", "beta"), [("bayes", 0.5), ("fp", 1.5), ("fp", float("nan"))])
def test_bad_settings_are_refused(method, beta):
    with pytest.raises(InputError):
        fit(answers(1), method, beta=beta)
