"""The approximate posterior against independent references."""

import logging

import numpy as np
import pytest
import torch
from scipy.special import log_softmax
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression

from benchmarks.simulated import numeric_schema, simulate
from pragpref.core.choice import Choice
from pragpref.core.parse import Mention
from pragpref.rewards.bayes import posterior
from pragpref.rewards.bayes.calibration import SHIPPED
from pragpref.rewards.bayes.evidence import gather_evidence
from pragpref.rewards.bayes.gaussian import Normal, explained_part
from pragpref.rewards.bayes.likelihoods import comparison_slopes
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.settings import FitSettings

AXIS = np.linspace(-5, 5, 301)
GRID = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2)


def pick_likelihood(model, choices):
    sharpness = model.learner.population.sharpness
    rewards = (sharpness * GRID @ model.encoding.encode(choice.options).T for choice in choices)
    return np.exp(
        sum(log_softmax(r, axis=1)[:, c.chosen] for r, c in zip(rewards, choices, strict=True))
    )


def assert_matches_grid(model, mass, tolerance):
    """Means and deviations, in the prior's standard deviations."""
    mean = np.average(GRID, axis=0, weights=mass)
    deviation = np.average((GRID - mean) ** 2, axis=0, weights=mass) ** 0.5
    belief, sharpness = model.belief(), model.learner.population.sharpness
    assert belief.mean / sharpness == pytest.approx(mean, abs=tolerance)
    assert belief.variance(np.eye(2)) ** 0.5 / sharpness == pytest.approx(deviation, abs=tolerance)


@pytest.mark.parametrize(
    ("answers", "options", "tolerance"), [(1, 2, 0.01), (8, 2, 0.03), (5, 4, 0.1)]
)
def test_picks_agree_with_brute_force_integration(answers, options, tolerance):
    choices = simulate(np.array([[4.0, -2.0]]), answers, options=options)
    model = fit_model(choices, numeric_schema(2))
    mass = norm.pdf(GRID).prod(axis=1) * pick_likelihood(model, choices)
    assert_matches_grid(model, mass, tolerance)


def test_words_and_silence_agree_with_brute_force_integration():
    first, *rest = simulate(np.array([[4.0, 0.5]]), 5)
    said = first.model_copy(update={"mentions": [Mention(feature="f0", stance="more")]})
    settings = FitSettings(word_trust=1, silence_trust=0.5)
    model = fit_model([said, *rest], numeric_schema(2), settings)

    holds = 1 / (1 + np.exp(-SHIPPED.credence))
    reading = norm.pdf(GRID[:, 0], SHIPPED.normal, SHIPPED.blur)
    stated = 1 - holds + holds * reading / norm.pdf(SHIPPED.normal, 0, np.hypot(1, SHIPPED.blur))
    silent = 0.5 * norm.pdf(GRID[:, 1]) + 0.5 * norm.pdf(GRID[:, 1], 0, 0.005**0.5)
    mass = norm.pdf(GRID[:, 0]) * stated * silent * pick_likelihood(model, [said, *rest])
    assert_matches_grid(model, mass, 0.08)


def sklearn_mode(model, choices):
    encode = model.encoding.encode
    margins = np.array([np.subtract(*encode(choice.options)) for choice in choices])
    prior_variance = model.learner.population.sharpness**2
    peer = LogisticRegression(C=prior_variance, fit_intercept=False, tol=1e-8)
    return peer.fit(margins, [choice.chosen == 0 for choice in choices]).coef_[0]


def test_the_mode_is_scikit_learns():
    choices = simulate(np.array([[2.0, -1.0, 0.5]]), 25)
    model = fit_model(choices, numeric_schema(3))
    rows = next(gather_evidence([choices], model.encoding, SHIPPED)).comparisons
    mode = sklearn_mode(model, choices)
    # With no variance the slopes are the log-likelihood's own, which cancel the prior's.
    margin = rows.difference @ torch.from_numpy(mode)
    slopes, _ = comparison_slopes(rows, Normal(margin, 0 * margin), torch.tensor(1.0))
    pull = (slopes[0] @ rows.difference[0]).numpy()
    assert pull == pytest.approx(mode / model.learner.population.sharpness**2, abs=0.005)


def test_the_reported_mean_nears_that_mode_with_many_choices():
    choices = simulate(np.array([[2.0, -1.0, 0.5]]), 400)
    model = fit_model(choices, numeric_schema(3))
    assert model.vectors["0"] == pytest.approx(sklearn_mode(model, choices), rel=0.02)


@pytest.mark.parametrize("rows", [2, 30])
def test_the_low_rank_covariance_is_the_inverse(rows):
    rng = np.random.default_rng(0)
    diagonal, data = rng.random(4) + 0.1, rng.normal(size=(rows, 4))
    explained = explained_part(torch.from_numpy(diagonal), torch.from_numpy(data)).numpy()
    exact = np.linalg.inv(np.diag(1 / diagonal) + data.T @ data)
    assert np.diag(diagonal) - explained.T @ explained == pytest.approx(exact)


@pytest.mark.parametrize(("answers", "options", "reasons"), [(15, 2, 0), (8, 4, 0), (15, 2, 1)])
def test_90_percent_intervals_cover_85_to_95(answers, options, reasons):
    truth = 2 * np.random.default_rng(0).normal(size=(300, 5)) + [2, -1, 0, 0, 1]
    model = fit_model(simulate(truth, answers, options=options, reasons=reasons), numeric_schema(5))
    covered = []
    for person, belief in model.learner.beliefs(list(model.answers.values())):
        low, high = belief.interval(np.eye(5)).T
        covered += list((low < truth[person]) & (truth[person] < high))
    assert 0.85 <= np.mean(covered) <= 0.95


def test_the_same_pick_many_times_converges_and_stays_finite(caplog):
    choice = Choice(options=[{"f0": 1.0, "f1": 0.0}, {"f0": 0.0, "f1": 0.0}], chosen=0, mask=[1, 0])
    liked, unseen = fit_model([choice] * 500, numeric_schema(2)).vectors[""]
    assert 5 < liked < 100
    assert unseen == 0
    assert not caplog.records


def test_people_who_never_err_converge(caplog):
    model = fit_model(simulate(np.tile([5.0, -5, 2], (200, 1)), 3, noise=0), numeric_schema(3))
    assert model.vectors["0"] / model.vectors["0"][0] == pytest.approx([1, -1, 0.4], abs=0.1)
    assert not caplog.records


def test_a_failure_to_converge_is_reported(monkeypatch, caplog):
    monkeypatch.setattr(posterior, "MAX_SWEEPS", 1)
    with caplog.at_level(logging.WARNING):
        fit_model(simulate(np.ones((3, 2)), 5), numeric_schema(2))
    assert "did not converge for 3 of 3 people" in caplog.text
