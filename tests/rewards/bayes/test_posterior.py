"""The approximate posterior against independent references."""

import logging

import numpy as np
import pytest
from scipy.special import log_softmax
from scipy.stats import gumbel_r, logistic, norm, qmc
from sklearn.linear_model import LogisticRegression

from benchmarks.simulated import numeric_schema, simulate
from pragpref.core.choice import Choice
from pragpref.rewards.bayes import posterior
from pragpref.rewards.bayes.evidence import COLUMNS, REGRESSORS
from pragpref.rewards.bayes.likelihood import GUMBEL, LOGISTIC, expected_cdf, expected_density
from pragpref.rewards.bayes.posterior import Posterior
from pragpref.rewards.bayes.prior import Normal, Prior, Sites, Tilted
from pragpref.rewards.bayes.regression import SHIPPED, Link, posterior_mean
from pragpref.rewards.choice_sets import gather
from pragpref.rewards.fitting import fit_model

TERMS = fit_model([], numeric_schema(3)).learner.model.terms
PRIOR = Prior(
    mean=np.array([[2.0, -1.0, 0.3]]),
    deviation=np.array([[1.0, 1.5, 0.7]]),
    attention=np.array([[0.5, 0.3, 0.4]]),
    loadings=np.array([[[0.8], [0.5], [-0.6]]]),
)
NORMALS = norm.ppf(qmc.Sobol(7, seed=0).random(2**15)).T


def prior_draws(prior):
    """[draws, 3] from the model's equations. Attention is on its three nodes, by importance."""
    m, s, tau, loadings = (each[0] for each in prior)
    nodes = np.sqrt(3) * np.sign(NORMALS[:3].T) * (abs(NORMALS[:3].T) > norm.ppf(5 / 6))
    attention = np.exp(tau * nodes) / (2 / 3 + np.cosh(np.sqrt(3) * tau) / 3)
    own = attention * (m + np.hypot(s, 0.35 * tau * m) * NORMALS[3:6].T)
    return own + NORMALS[6:].T @ loadings.T


def likelihoods(choices, draws):
    rewards = (log_softmax(draws @ TERMS.rows(c.options).T, axis=1)[:, c.chosen] for c in choices)
    return np.exp(sum(rewards))


def settled(choices, prior=PRIOR):
    found = Posterior(gather([choices], TERMS))
    assert found.run_ep(prior).all()
    return found


def numerical_gradient(function, at):
    nudges = 1e-4 * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([function(at + d) - function(at - d) for d in nudges], at.shape) / 2e-4


@pytest.mark.parametrize(("answers", "options"), [(1, 2), (2, 2), (8, 2), (5, 4), (3, 30)])
def test_the_posterior_and_the_evidence_agree_with_brute_force_integration(answers, options):
    choices = simulate(np.array([[4.0, -2.0, 0.0]]), answers, options=options)
    found, draws = settled(choices), prior_draws(PRIOR)
    mass, unit = likelihoods(choices, draws), draws.std(axis=0)
    mean = np.average(draws, 0, mass)
    deviation = np.average((draws - mean) ** 2, 0, mass) ** 0.5
    assert found.mean[0] / unit == pytest.approx(mean / unit, abs=0.06)
    assert next(found.sample(NORMALS[:4].T)).std(axis=0) == pytest.approx(deviation, rel=0.1)
    assert found.log_evidence()[0] == pytest.approx(np.log(mass.mean()), abs=0.1)


@pytest.mark.parametrize(("answers", "options", "error"), [(2, 2, 0.05), (8, 2, 0.05), (5, 4, 0.1)])
def test_the_gradients_agree_with_those_of_brute_force_integration(answers, options, error):
    choices = simulate(np.array([[5.0, 1.0, -2.0]]), answers, options=options)
    for name, found in zip(Prior._fields, settled(choices).gradients(), strict=True):

        def log_evidence(value, name=name):
            return np.log(likelihoods(choices, prior_draws(PRIOR._replace(**{name: value}))).mean())

        at = getattr(PRIOR, name)
        chain = at if name in ("deviation", "attention") else 1  # Theirs are in the logs.
        assert found == pytest.approx(numerical_gradient(log_evidence, at) * chain, abs=error)


def test_the_priors_gradients_are_exact():
    message = Sites(np.array([[0.5, 2.0, 0.0]]), np.array([[2.0, 1.0, 0.0]]))
    for name, found in zip(Prior._fields, Tilted(PRIOR, message).gradients(), strict=False):

        def log_evidence(value, name=name):
            return Tilted(PRIOR._replace(**{name: value}), message).log_evidence().sum()

        at = getattr(PRIOR, name)
        expected = numerical_gradient(log_evidence, at) * (1 if name == "mean" else at)
        assert found == pytest.approx(expected, abs=1e-6)


def test_the_chain_rule_to_the_coefficients_is_exact():
    rng = np.random.default_rng(0)
    values = 0.3 * rng.normal(size=(1, 3, len(REGRESSORS)))
    values[..., COLUMNS["spoke"]] = 1
    gradients = settled(simulate(np.ones((1, 3)), 4)).gradients()

    def link(coefficients):
        return Link(PRIOR, values, np.array([1.0, 2.0, 3.0]), coefficients)

    def linear(coefficients):
        m, s, tau, loadings = link(coefficients).prior
        return sum(map(np.vdot, gradients, (m, np.log(s), np.log(tau), loadings)))

    expected = numerical_gradient(linear, SHIPPED)
    assert link(SHIPPED).scores(gradients)[0] == pytest.approx(expected, abs=1e-6)


def test_coefficients_follow_clear_evidence_and_otherwise_the_shipped_values():
    identity = np.eye(len(SHIPPED))
    assert posterior_mean(0 * SHIPPED, 0 * identity, 0) == pytest.approx(0.8 * SHIPPED, abs=1e-3)
    assert posterior_mean(0 * SHIPPED, 0 * identity, 50) == pytest.approx(0, abs=1e-6)
    for truth in (0 * SHIPPED, 2 * SHIPPED):
        assert posterior_mean(1e4 * truth, 1e4 * identity, 0) == pytest.approx(truth, abs=0.01)


@pytest.mark.parametrize(("mean", "variance"), [(0.5, 0.5), (2, 1), (-2, 9), (4, 100)])
@pytest.mark.parametrize(
    ("ours", "exact"),
    [
        (lambda belief: expected_cdf(LOGISTIC, belief)[1:], logistic.cdf),
        (lambda belief: expected_cdf(GUMBEL, belief)[1:], gumbel_r.cdf),
        (lambda belief: expected_density(GUMBEL, belief)[1:], gumbel_r.pdf),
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
    unit = model.learner.model.units / model.encoding.scale
    margins = np.array([np.subtract(*model.encoding.rows(c.options)) for c in choices]) * unit
    peer = LogisticRegression(C=1, fit_intercept=False, tol=1e-8)
    peer.fit(margins, [choice.chosen == 0 for choice in choices])
    assert model.vectors["0"] == pytest.approx(peer.coef_[0] * unit, abs=0.04)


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
    assert alone.samples.var(axis=0) == pytest.approx(padded.samples.var(axis=0), rel=0.03)


@pytest.mark.parametrize(("answers", "options", "reasons"), [(15, 2, 0), (8, 4, 0), (15, 2, 1)])
def test_90_percent_intervals_cover_85_to_95(answers, options, reasons):
    truth = 2 * np.random.default_rng(0).normal(size=(300, 5)) + [2, -1, 0, 0, 1]
    model = fit_model(simulate(truth, answers, options=options, reasons=reasons), numeric_schema(5))
    covered = []
    for person, belief in model.posteriors(model.people):
        _, low, high = belief.estimate()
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
