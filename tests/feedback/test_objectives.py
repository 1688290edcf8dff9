"""The formulas against exact enumeration and vw-estimators, and the known traps."""

import itertools
import math

import pytest
import torch
from estimators.bandits import ips as vw_ips
from estimators.bandits import snips as vw_snips
from torch import nn

from pragpref.feedback import objectives as o

# A world small enough to enumerate: one input, and outputs of two binary tokens.
OUTPUTS = list(itertools.product((0, 1), repeat=2))
POLICY, LOGGER = [(0.2, 0.8), (0.6, 0.4)], [(0.7, 0.3), (0.5, 0.5)]
REWARD = dict(zip(OUTPUTS, (0.0, 0.3, 1.0, 0.5), strict=True))
PREDICTED = dict(zip(OUTPUTS, (0.1, 0.1, 0.7, 0.9), strict=True))
LOGS = list(itertools.product(OUTPUTS, repeat=3))


def tensor(values):
    return torch.tensor(values, dtype=torch.float64)


def chance(policy, output):
    return math.prod(token[each] for token, each in zip(policy, output, strict=True))


def value_of(rewards):
    return sum(chance(POLICY, output) * rewards[output] for output in OUTPUTS)


def arguments(log):
    def log_probs(policy):
        return tensor([[policy[0][first], policy[1][second]] for first, second in log]).log()

    return log_probs(POLICY), tensor([REWARD[each] for each in log]), log_probs(LOGGER)


def expectation(estimator):
    return sum(math.prod(chance(LOGGER, y) for y in log) * estimator(log).item() for log in LOGS)


def robust(log, predictions=PREDICTED, stochastic=True, controlled=False):
    log_probs, rewards, logged = arguments(log)
    predicted = tensor([predictions[each] for each in log])
    expected = tensor([value_of(predictions)] * len(log))
    scale = o.control_scale(rewards, predicted) if controlled else 1.0
    logged = logged if stochastic else None
    return o.doubly_robust(log_probs, rewards, predicted, expected, logged, scale)


def test_only_ips_is_unbiased():
    truth = value_of(REWARD)
    assert expectation(lambda log: o.ips(*arguments(log))) == pytest.approx(truth)
    for biased in (
        lambda log: o.reweighted(*arguments(log)),
        lambda log: o.dpm(*arguments(log)[:2]),
    ):
        assert abs(expectation(biased) - truth) > 0.05
    assert 0.001 < abs(expectation(robust) - truth) < 0.1


@pytest.mark.parametrize("stochastic", [True, False])
def test_every_possible_log_gives_the_formulas_value(stochastic):
    for log in LOGS:
        rho = [chance(POLICY, y) / (chance(LOGGER, y) if stochastic else 1) for y in log]
        bar = [each * 3 / sum(rho) for each in rho]
        delta, hat = [REWARD[y] for y in log], [PREDICTED[y] for y in log]
        covariance = sum(d * h for d, h in zip(delta, hat, strict=True)) - sum(delta) * sum(hat) / 3
        variance = sum(h * h for h in hat) - sum(hat) ** 2 / 3
        c_hat = covariance / variance if len(set(hat)) > 1 else 0

        log_probs, rewards, logged = arguments(log)
        plain = o.ips(log_probs, rewards, logged) if stochastic else o.dpm(log_probs, rewards)
        assert plain == pytest.approx(sum(d * r for d, r in zip(delta, rho, strict=True)) / 3)
        for c, found in [
            (0, o.reweighted(log_probs, rewards, logged if stochastic else None)),
            (1, robust(log, stochastic=stochastic)),
            (c_hat, robust(log, stochastic=stochastic, controlled=True)),
        ]:
            terms = [(d - c * h) * r for d, h, r in zip(delta, hat, bar, strict=True)]
            assert found == pytest.approx(sum(terms) / 3 + c * value_of(PREDICTED), abs=1e-9)


def test_a_perfect_reward_model_makes_any_log_exact():
    assert all(robust(log, REWARD) == pytest.approx(value_of(REWARD)) for log in LOGS)


def test_ips_and_its_reweighting_agree_with_vw_estimators():
    generator = torch.Generator().manual_seed(0)
    policy, logger = torch.rand(2, 200, 3, generator=generator, dtype=torch.float64) * 0.9 + 0.1
    rewards = torch.rand(200, generator=generator, dtype=torch.float64)
    for ours, theirs in [(o.ips, vw_ips.Estimator()), (o.reweighted, vw_snips.Estimator())]:
        for example in zip(logger.prod(1), rewards, policy.prod(1), strict=True):
            theirs.add_example(*map(float, example))
        assert ours(policy.log(), rewards, logger.log()) == pytest.approx(theirs.get())


def test_token_objectives_on_literal_values():
    log_probs = tensor([[0.5, 0.25], [0.8, 0.1]]).log()
    right = tensor([[1, 1], [1, 0]])
    assert o.dpm_tokens(log_probs, right) == pytest.approx(math.log(0.5 * 0.25 * 0.8) / 2)
    assert o.wrong_tokens(log_probs, 1 - right) == pytest.approx(math.log(0.9) / 2, abs=1e-5)
    assert o.bandit_to_supervised(log_probs, tensor([1, 0.5])) == pytest.approx(math.log(0.125))
    assert o.one_step_late(tensor(2.0), log_probs) == pytest.approx(2 / ((0.125 + 0.08) / 2))
    hope, fear = log_probs[:1], log_probs[1:]
    assert o.ramp(hope, fear) == pytest.approx(math.log(0.125 / 0.08))
    assert o.ramp_tokens(hope, fear, tensor([[0, 1]])) == pytest.approx(math.log(2.5))


def test_nothing_to_learn_from_gives_zero_and_certainty_stays_finite():
    certain = torch.zeros(1, 2, requires_grad=True)
    assert o.ramp(certain[:0], certain[:0]) == o.bandit_to_supervised(certain, torch.zeros(1)) == 0
    o.wrong_tokens(certain, torch.tensor([[True, False]])).backward()
    assert certain.grad.isfinite().all()
    assert o.reweighted(torch.full((2, 500), -5.0), torch.tensor([1.0, 0.0])) == 0.5


def test_trap_dpm_and_ips_raise_even_a_poor_output():
    log_probs, rewards = tensor([[-1.0], [-1.0]]).requires_grad_(), tensor([1.0, 0.1])

    def push_on_the_poor_one(value):
        return torch.autograd.grad(value, log_probs)[0][1]

    assert push_on_the_poor_one(o.dpm(log_probs, rewards)) > 0
    assert push_on_the_poor_one(o.ips(log_probs, rewards, log_probs.detach())) > 0
    assert push_on_the_poor_one(o.reweighted(log_probs, rewards)) < 0


def test_trap_one_entry_maximises_reweighting_and_the_sample_size_shows_it():
    rewards, even = tensor([1.0] + [0.0] * 9), torch.full((10, 1), -1.0)
    degenerate = tensor([[-5.0]] + [[-50.0]] * 9)
    assert o.reweighted(degenerate, rewards) == pytest.approx(1)
    assert o.effective_sample_size(degenerate) == pytest.approx(1)
    assert o.effective_sample_size(even) == pytest.approx(10)


def test_trap_osl_only_rescales_the_gradient_and_adam_cancels_that():
    def moved(optimiser, late):
        logits = tensor([[0.3, -1.0], [0.5, 0.2]]).requires_grad_()
        start, steps = logits.detach().clone(), optimiser([logits], lr=0.01, maximize=True)
        log_probs = nn.functional.logsigmoid(logits)
        value = o.dpm(log_probs, tensor([1.0, 0.5]))
        (o.one_step_late(value, log_probs) if late else value).backward()
        steps.step()
        return logits.detach() - start

    stretch = moved(torch.optim.SGD, True) / moved(torch.optim.SGD, False)
    assert stretch.min() == pytest.approx(stretch.max())
    assert stretch.min() > 2
    assert torch.allclose(moved(torch.optim.Adam, True), moved(torch.optim.Adam, False))


def test_trap_dpm_tokens_discards_wrong_ticks_and_the_extra_term_uses_them():
    log_probs = tensor([[-0.1, -0.1]]).requires_grad_()
    right = torch.tensor([[True, False]])
    assert torch.autograd.grad(o.dpm_tokens(log_probs, right), log_probs)[0].tolist() == [[1, 0]]
    on_right, on_wrong = torch.autograd.grad(o.wrong_tokens(log_probs, ~right), log_probs)[0][0]
    assert on_right == 0 > on_wrong


def test_trap_ramp_is_unbounded_without_a_margin():
    hope, fear = tensor([[-0.1]]), tensor([[-1000.1]]).requires_grad_()
    assert o.ramp(hope, fear).item() == pytest.approx(1000)
    bounded = o.ramp(hope, fear, margin=5)
    assert bounded == 5
    assert torch.autograd.grad(bounded, fear)[0] == 0
