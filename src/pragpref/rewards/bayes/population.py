"""Empirical Bayes: the population's tastes, sharpness and trust, learned from the people in it."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from pragpref.rewards.bayes.calibration import Calibration
from pragpref.rewards.bayes.gaussian import Normal, moderation
from pragpref.rewards.bayes.likelihoods import (
    comparison_slopes,
    level_evidence,
    level_prior,
    weigh_claims,
)
from pragpref.rewards.bayes.posterior import MAX_SWEEPS, TOLERANCE, Population, Posterior
from pragpref.rewards.settings import FitSettings

# Broad hyperpriors, which matter for a handful of answers and fade with more.
_USUAL_SHARPNESS, _LOG_SHARPNESS_VARIANCE = 3.0, 1.0
_USUAL_VARIANCE, _LOG_VARIANCE_VARIANCE = 0.7, 0.5
SHARED_VARIANCE = 0.5
_TRUST_WITNESSES = 4.0

_TRUSTS = torch.linspace(0.005, 0.995, 100, dtype=torch.float64)
_STEP = 0.6


def learn_population(
    posteriors: Sequence[Posterior], columns: int, settings: FitSettings, calibration: Calibration
) -> tuple[Population, bool]:
    """Alternate sweeps with steps up the marginal likelihood. Also says whether that converged."""
    given = settings.model_dump(include={"word_trust", "silence_trust"}, exclude_none=True)
    usual = {"word_trust": calibration.word_trust, "silence_trust": calibration.silence_trust}
    population = Population(
        mean=[0.0] * columns, variance=[1.0] * columns, sharpness=_USUAL_SHARPNESS, **usual | given
    )
    if not posteriors:
        return population, True
    pooled = not settings.independent and sum(len(batch.mean) for batch in posteriors) > 1
    for sweep in range(MAX_SWEEPS):
        for posterior in posteriors:
            posterior.sweep(population)
        if sweep < 2:
            continue
        step = _STEP / (1 + sweep / 30)
        learned: dict[str, object] = {"sharpness": _sharpness(posteriors, population, step)}
        learned |= _trusts(posteriors, population, usual, step) | given
        if pooled:
            mean, variance = _tastes(posteriors, population.prior, step)
            learned |= {"mean": mean.tolist(), "variance": variance.tolist()}
        before, population = population, population.model_copy(update=learned)
        if (_coordinates(population) - _coordinates(before)).abs().max() < TOLERANCE * step:
            return population, True
    return population, False


def shared_information(posteriors: Sequence[Posterior], prior: Normal) -> Tensor:
    """The precision matrix of the population's mean weights."""
    information = torch.eye(len(prior.mean), dtype=torch.float64) / SHARED_VARIANCE
    for posterior in posteriors:
        explained = (posterior.explained / prior.variance).flatten(end_dim=1)
        from_words = ((prior.variance - posterior.diagonal) / prior.variance**2).sum(dim=0)
        information += explained.T @ explained + from_words.diag()
    return information


def _coordinates(population: Population) -> Tensor:
    mean, variance = population.prior
    rest = [math.log(population.sharpness), population.word_trust, population.silence_trust]
    return torch.cat([mean, variance.sqrt(), torch.tensor(rest)])


def _sharpness(posteriors: Sequence[Posterior], population: Population, step: float) -> float:
    """Fisher scoring on how well each pick is predicted by all the other evidence."""
    sharpness = torch.tensor(population.sharpness)
    slope = math.log(_USUAL_SHARPNESS / population.sharpness) / _LOG_SHARPNESS_VARIANCE
    bend = 1 / _LOG_SHARPNESS_VARIANCE
    for posterior in posteriors:
        comparisons, margin = posterior.evidence.comparisons, posterior.margins
        slopes, bends = comparison_slopes(comparisons, margin, sharpness)
        lever = margin.mean * moderation(sharpness**2 * margin.variance) ** 2 * comparisons.picked
        slope += float((slopes * lever).sum())
        bend += float((bends * lever**2).sum())
    return population.sharpness * math.exp(step * max(-1, min(1, slope / bend)))


def _trusts(
    posteriors: Sequence[Posterior], population: Population, usual: dict[str, float], step: float
) -> dict[str, float]:
    """Trust by how much better claims predict their speaker's choices than the population does."""
    scores = {
        name: _TRUST_WITNESSES * (trust * _TRUSTS.log() + (1 - trust) * (1 - _TRUSTS).log())
        - (_TRUSTS * (1 - _TRUSTS)).log() / 2
        for name, trust in usual.items()
    }
    levels, prior = level_prior(_TRUSTS).exp().T, population.prior
    for posterior in (batch for batch in posteriors if batch.spoke):
        claims, comparisons = posterior.evidence.claims, posterior.evidence.comparisons
        unasked = Normal(*(moment.expand_as(claims.lean) for moment in prior))
        expected = weigh_claims(claims, unasked, prior, posterior.owners, posterior.calibration)
        # An option that words point to was inferred from them, and so cannot vouch for them.
        witnessed = comparisons.picked.any(dim=1)
        for tested, sign in ((posterior.tested, 1), (expected, -1)):
            for name, ratio in zip(scores, (tested.word_ratio, tested.silence_ratio), strict=True):
                evidence = level_evidence(ratio[witnessed]).softmax(dim=1)
                scores[name] += sign * (evidence @ levels).log().sum(dim=0)
    return {
        name: (1 - step) * getattr(population, name) + step * float(score.softmax(0) @ _TRUSTS)
        for name, score in scores.items()
    }


def _tastes(posteriors: Sequence[Posterior], prior: Normal, step: float) -> Normal:
    """A Newton step on the mean and on each log-variance, over those to whom a feature matters."""
    relevance = torch.cat([posterior.heard.relevance for posterior in posteriors])
    offset = torch.cat([posterior.heard.if_relevant.mean for posterior in posteriors]) - prior.mean
    variance = torch.cat([posterior.heard.if_relevant.variance for posterior in posteriors])
    doubt = torch.cholesky_inverse(torch.linalg.cholesky(shared_information(posteriors, prior)))
    pull = (relevance * offset).sum(dim=0) / prior.variance - prior.mean / SHARED_VARIANCE
    mean = prior.mean + step * (doubt @ pull).clamp(-1, 1)

    known = (1 - variance / prior.variance).clamp(min=0) ** 2
    # The mean was fitted to these same people, so they lie closer to it than a newcomer would.
    excess = (offset**2 + variance + known * doubt.diag()) / prior.variance - 1
    slope = (relevance * excess).sum(dim=0) / 2
    slope += (_USUAL_VARIANCE / prior.variance).log() / _LOG_VARIANCE_VARIANCE
    bend = (relevance * (known + offset**2 / prior.variance / 2)).sum(dim=0) / 2
    spread = (
        prior.variance * (step * (slope / (bend + 1 / _LOG_VARIANCE_VARIANCE)).clamp(-1, 1)).exp()
    )
    # Sharpness alone carries the scale.
    size = (mean**2 + spread).mean()
    return Normal(mean / size.sqrt(), spread / size)
