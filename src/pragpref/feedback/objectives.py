"""The objectives of Lawrence (2019), for any model that gives token log-probabilities.

Each is a value to maximise. `log_probs` is [outputs, tokens]: the model's log-probability of each
token of an output, and 0 where there is padding or a token that nobody judged. `logged` is the
same under the logging policy, and is left out for a deterministic log. `rewards` is [outputs].
"""

import math

import torch
from torch import Tensor

_SMALLEST = 1e-6


def ips(log_probs: Tensor, rewards: Tensor, logged: Tensor) -> Tensor:
    """Inverse propensity scoring: mean(δρ), where ρ = π / μ. The only unbiased one."""
    return (rewards * _log_ratios(log_probs, logged).exp()).mean()


def dpm(log_probs: Tensor, rewards: Tensor) -> Tensor:
    """Deterministic propensity matching: IPS with μ = 1. It is not an accuracy."""
    return ips(log_probs, rewards, torch.zeros_like(log_probs))


def reweighted(log_probs: Tensor, rewards: Tensor, logged: Tensor | None = None) -> Tensor:
    """IPS+R, or DPM+R: mean(δρ̄), where ρ̄ = ρ / mean(ρ)."""
    return (rewards * _shares(log_probs, logged)).sum()


def doubly_robust(
    log_probs: Tensor,
    rewards: Tensor,
    predicted: Tensor,
    expected: Tensor,
    logged: Tensor | None = None,
    scale: Tensor | float = 1.0,
) -> Tensor:
    """DR, or DC for a deterministic log. With `scale` from `control_scale`, ĉDR and ĉDC.

    `predicted` is a reward model's δ̂ for each logged output, and `expected` is Σ_y δ̂(x, y) π(y|x).
    """
    return reweighted(log_probs, rewards - scale * predicted, logged) + scale * expected.mean()


def control_scale(rewards: Tensor, predicted: Tensor) -> Tensor:
    """ĉ = Cov(δ, δ̂) / Var(δ̂), which is 0 for a reward model that predicts one value."""
    spread = predicted - predicted.mean()
    covariance = (spread * (rewards - rewards.mean())).mean()
    return covariance / spread.square().mean().clamp(min=_SMALLEST)


def dpm_tokens(log_probs: Tensor, token_rewards: Tensor) -> Tensor:
    """DPM+T: mean Σⱼ δⱼ log π(yⱼ), with a reward for each token."""
    return (token_rewards * log_probs).sum(-1).mean()


def wrong_tokens(log_probs: Tensor, wrong: Tensor) -> Tensor:
    """Mean Σⱼ log(1 − π(yⱼ)) over the tokens judged wrong. Add it to DPM+T, which ignores them."""
    return (wrong * (_SMALLEST - log_probs.expm1()).log()).sum(-1).mean()


def one_step_late(objective: Tensor, old_log_probs: Tensor) -> Tensor:
    """+OSL: a minibatch's objective over the whole log's mean π under older weights."""
    return objective / old_log_probs.detach().sum(-1).exp().mean()


def bandit_to_supervised(log_probs: Tensor, rewards: Tensor) -> Tensor:
    """B2S: the mean log-likelihood of the outputs that were judged wholly right."""
    right = rewards == 1
    return log_probs[right].sum() / right.sum().clamp(min=1)


def ramp(hope: Tensor, fear: Tensor, margin: float = math.inf) -> Tensor:
    """Ramp: mean(log π(y⁺) − log π(y⁻)), from the token log-probabilities of hope and fear.

    It is unbounded without a `margin`, past which a case gains nothing more.
    """
    gaps = (hope.sum(-1) - fear.sum(-1)).clamp(max=margin)
    return gaps.sum() / max(len(gaps), 1)


def ramp_tokens(
    hope: Tensor,
    fear: Tensor,
    differs: Tensor,
    margin: float = math.inf,
    fear_differs: Tensor | None = None,
) -> Tensor:
    """Ramp+T: Ramp over the positions at which hope and fear, padded alike, differ.

    Where their positions don't correspond, `differs` marks hope's tokens and `fear_differs` fear's.
    """
    return ramp(hope * differs, fear * (differs if fear_differs is None else fear_differs), margin)


def effective_sample_size(log_probs: Tensor, logged: Tensor | None = None) -> Tensor:
    """(Σρ)² / Σρ²: how many entries an estimate rests on. 0 if π gives none of them a chance."""
    return _shares(log_probs, logged).square().sum().reciprocal().nan_to_num(nan=0.0)


def _log_ratios(log_probs: Tensor, logged: Tensor | None) -> Tensor:
    return (log_probs if logged is None else log_probs - logged).sum(-1)


def _shares(log_probs: Tensor, logged: Tensor | None) -> Tensor:
    """ρ / Σρ, in a form that survives the tiny probabilities of long outputs."""
    return _log_ratios(log_probs, logged).softmax(0)
