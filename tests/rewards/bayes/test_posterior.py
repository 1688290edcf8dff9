"""The approximate posterior against independent references."""

import logging

import numpy as np
import pytest
from scipy.special import log_softmax, softmax
from scipy.stats import gumbel_r, logistic, norm
from sklearn.linear_model import LogisticRegression

from benchmarks.simulated import numeric_schema, simulate
from pragpref.core.choice import Choice
from pragpref.core.parse import Mention
from pragpref.rewards.bayes import posterior
from pragpref.rewards.bayes.calibration import SHIPPED
from pragpref.rewards.bayes.gaussian import Normal
from pragpref.rewards.bayes.likelihood import GUMBEL, LOGISTIC, expected_cdf, expected_density
from pragpref.rewards.bayes.readings import IRRELEVANT
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.settings import FitSettings

AXIS = np.linspace(-5, 5, 301)
GRID = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2)


def deviations(model):
    """The prior's standard deviation of each coefficient, for a person who is fitted alone."""
    return model.learner.population.scale / np.array(model.encoding.scale)


def pick_likelihood(model, choices):
    rewards = (deviations(model) * GRID @ model.encoding.rows(c.options).T for c in choices)
    return np.exp(
        sum(log_softmax(r, axis=1)[:, c.chosen] for r, c in zip(rewards, choices, strict=True))
    )


def assert_matches_grid(model, mass, tolerance):
    """Means and deviations, in the prior's standard deviations."""
    mean = np.average(GRID, axis=0, weights=mass)
    deviation = np.average((GRID - mean) ** 2, axis=0, weights=mass) ** 0.5
    belief, unit = model.posterior(), deviations(model)
    assert belief.mean / unit == pytest.approx(mean, abs=tolerance)
    assert belief.variance(np.eye(2)) ** 0.5 / unit == pytest.approx(deviation, abs=tolerance)


@pytest.mark.parametrize(
    ("answers", "options", "tolerance"), [(1, 2, 0.01), (8, 2, 0.03), (5, 4, 0.05), (3, 30, 0.05)]
)
def test_picks_agree_with_brute_force_integration(answers, options, tolerance):
    choices = simulate(np.array([[4.0, -2.0]]), answers, options=options)
    model = fit_model(choices, numeric_schema(2))
    mass = norm.pdf(GRID).prod(axis=1) * pick_likelihood(model, choices)
    assert_matches_grid(model, mass, tolerance)


def test_predictions_agree_with_brute_force_integration_where_the_posterior_is_skewed():
    choices = simulate(np.array([[40.0, -20.0]]), 8, options=3)
    model = fit_model(choices, numeric_schema(2))
    mass = norm.pdf(GRID).prod(axis=1) * pick_likelihood(model, choices)
    for asked, ranking in zip(choices, model.rank(choices), strict=True):
        chances = softmax(deviations(model) * GRID @ model.encoding.rows(asked.options).T, axis=1)
        assert ranking.probabilities == pytest.approx(mass @ chances / mass.sum(), abs=0.015)


def test_words_and_silence_agree_with_brute_force_integration():
    first, *rest = simulate(np.array([[4.0, 0.5]]), 5)
    said = first.model_copy(update={"mentions": [Mention(feature="f0", stance="more")]})
    settings = FitSettings(word_trust=1, silence_trust=0.5)
    model = fit_model([said, *rest], numeric_schema(2), settings)

    holds = 1 / (1 + np.exp(-SHIPPED.credence))
    reading = norm.pdf(GRID[:, 0], SHIPPED.normal, SHIPPED.blur)
    stated = 1 - holds + holds * reading / norm.pdf(SHIPPED.normal, 0, np.hypot(1, SHIPPED.blur))
    silent = 0.5 * norm.pdf(GRID[:, 1]) + 0.5 * norm.pdf(GRID[:, 1], 0, IRRELEVANT**0.5)
    mass = norm.pdf(GRID[:, 0]) * stated * silent * pick_likelihood(model, [said, *rest])
    assert_matches_grid(model, mass, 0.05)


@pytest.mark.parametrize(("mean", "variance"), [(0.5, 0.5), (2, 1), (-2, 9), (4, 100)])
@pytest.mark.parametrize(
    ("ours", "exact"),
    [
        (lambda belief: expected_cdf(LOGISTIC, belief)[1:], logistic.cdf),
        (lambda belief: expected_cdf(GUMBEL, belief)[1:], gumbel_r.cdf),
        (lambda belief: expected_density(GUMBEL, belief), gumbel_r.pdf),
    ],
)
def test_slopes_and_curvatures_agree_with_quadrature(ours, exact, mean, variance):
    points = mean + variance**0.5 * np.linspace(-7, 7, 2001)
    mass = norm.pdf(points, mean, variance**0.5) * exact(points)
    tilted = np.average(points, weights=mass)
    spread = np.average((points - tilted) ** 2, weights=mass)
    expected = (tilted - mean) / variance, (variance - spread) / variance**2
    found = np.ravel(ours(Normal(np.array([mean], float), np.array([variance], float))))
    assert found == pytest.approx(expected, rel=0.1, abs=0.01)


def test_the_mean_nears_scikit_learns_mode_with_many_choices():
    choices = simulate(np.array([[2.0, -1.0, 0.5]]), 400)
    model = fit_model(choices, numeric_schema(3))
    unit = deviations(model)
    margins = np.array([np.subtract(*model.encoding.rows(c.options)) for c in choices]) * unit
    peer = LogisticRegression(C=1, fit_intercept=False, tol=1e-8)
    peer.fit(margins, [choice.chosen == 0 for choice in choices])
    assert model.vectors["0"] == pytest.approx(peer.coef_[0] * unit, rel=0.02)


@pytest.mark.parametrize("options", [2, 3])
def test_a_person_gets_the_same_result_from_the_space_of_rows_and_that_of_weights(options):
    truth = np.random.default_rng(0).normal(size=(2, 12))
    few, many = simulate(truth[:1], 3, options=options), simulate(truth[1:], 15, options=options)
    learner = fit_model(few + many, numeric_schema(12)).learner
    # The second person pads the first to more rows than there are weights.
    alone, padded = (
        dict(learner.posteriors(people, learner.fit_people(people).weights))[0]
        for people in ([few], [few, many])
    )
    assert alone.mean == pytest.approx(padded.mean, abs=0.03)
    assert alone.variance(np.eye(12)) == pytest.approx(padded.variance(np.eye(12)), rel=0.03)


@pytest.mark.parametrize(("answers", "options", "reasons"), [(15, 2, 0), (8, 4, 0), (15, 2, 1)])
def test_90_percent_intervals_cover_85_to_95(answers, options, reasons):
    truth = 2 * np.random.default_rng(0).normal(size=(300, 5)) + [2, -1, 0, 0, 1]
    model = fit_model(simulate(truth, answers, options=options, reasons=reasons), numeric_schema(5))
    covered = []
    for person, belief in model.posteriors(model.people):
        low, high = belief.interval(np.eye(5)).T
        covered += list((low < truth[int(person)]) & (truth[int(person)] < high))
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
