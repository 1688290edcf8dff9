"""Empirical Bayes: the population's tastes, sharpness and trust, learned from the people in it.

Tastes and sharpness come from picks alone, which leaves them free of how people like to talk.
Trust then measures how much better the picks are predicted once the words are heard.
"""

import logging
import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from pragpref.rewards.bayes.gaussian import Normal, moderation
from pragpref.rewards.bayes.posterior import TOLERANCE, Population, Posterior
from pragpref.rewards.bayes.trust import level_prior
from pragpref.rewards.settings import FitSettings

# Broad hyperpriors, which matter for a handful of answers and fade with more.
_USUAL_SHARPNESS, _LOG_SHARPNESS_VARIANCE = 3.0, 1.0
_MAX_SHARPNESS = 50.0  # People who never err would send it to infinity.
_LOG_VARIANCE_PRECISION = 4.0
_EFFECT_VARIANCES = torch.tensor([0, 0.03, 0.15, 0.7], dtype=torch.float64)
_EFFECT_ODDS = torch.tensor([25.0, 1, 1, 1])
_USUAL_TRUST = {"word_trust": 0.9, "silence_trust": 0.75}
# A set of reasons tends to be sound or to be noise, so the prior on a trust favours both ends.
_TRUST_EDGES = torch.linspace(0, 1, 101, dtype=torch.float64)
_TRUSTS = (_TRUST_EDGES[1:] + _TRUST_EDGES[:-1]) / 2
_TRUST_PRIOR = -0.7 * _TRUSTS.log() - 0.9 * (1 - _TRUSTS).log()

_FIRST_STEP = 0.8
_MAX_STEPS = 100
# With fewer, the weights lag behind the population and its steps overshoot.
_SWEEPS_PER_STEP = 3

Step = Callable[[Sequence[Posterior], Population, float], dict[str, Any]]
_log = logging.getLogger(__name__)


def usual_population(columns: int, settings: FitSettings) -> Population:
    """What is assumed before any pick."""
    trusts = _USUAL_TRUST | settings.model_dump(include=set(_USUAL_TRUST), exclude_none=True)
    return Population(
        mean=[0.0] * columns,
        variance=[1.0] * columns,
        sharpness=_USUAL_SHARPNESS,
        sharpness_doubt=_LOG_SHARPNESS_VARIANCE,
        **trusts,
    )


def learn_population(
    sample: Sequence[Posterior], population: Population, settings: FitSettings
) -> Population:
    """Climb the marginal likelihood of the sample's picks, starting from `population`."""
    sample = [batch for batch in sample if batch.evidence.comparisons.picked.any()]
    steps: list[Step] = [_sharpness]
    if not settings.independent and sum(len(batch.mean) for batch in sample) > 1:
        steps.append(_tastes)
    picks = [Posterior(batch.evidence.picks_alone(), batch.hearing) for batch in sample]
    population = _climb(picks, population, steps)
    # Reasons and silence would vouch for each other, so each is tested without the other.
    speakers = [batch for batch in sample if batch.spoke]
    if settings.word_trust is None:
        deaf = population.model_copy(update={"silence_trust": 0.0})
        trust = _climb(speakers, deaf, [partial(_trust, "word_trust")]).word_trust
        population = population.model_copy(update={"word_trust": trust})
    if settings.silence_trust is None:
        plain = [Posterior(batch.evidence.without_reasons(), batch.hearing) for batch in speakers]
        speakers = [batch for batch in plain if batch.spoke]
        population = _climb(speakers, population, [partial(_trust, "silence_trust")])
    return population


def shared_information(posteriors: Sequence[Posterior], prior: Normal) -> Tensor:
    """How much the people's answers say of their mean weights, as a precision matrix."""
    information = torch.zeros(len(prior.mean), len(prior.mean), dtype=torch.float64)
    for posterior in posteriors:
        explained = (posterior.explained / prior.variance).flatten(end_dim=1)
        from_words = ((prior.variance - posterior.diagonal) / prior.variance**2).sum(dim=0)
        information += explained.T @ explained + from_words.diag()
    return information


def _climb(
    sample: Sequence[Posterior], population: Population, steps: Sequence[Step]
) -> Population:
    """Alternate sweeps with ever shorter steps, until the population stands still."""
    if not sample:
        return population
    for number in range(_MAX_STEPS):
        for posterior in list(sample) * _SWEEPS_PER_STEP:
            posterior.sweep(population)
        before, length = population, _FIRST_STEP / (1 + number / 20)
        learned: dict[str, Any] = {}
        for step in steps:
            learned |= step(sample, population, length)
        population = population.model_copy(update=learned)
        if (_coordinates(population) - _coordinates(before)).abs().max() < TOLERANCE * length:
            return population
    _log.warning("The fit did not converge on what people share: treat it as rough.")
    return population


def _coordinates(population: Population) -> Tensor:
    mean, variance = population.prior
    rest = [math.log(population.sharpness), population.word_trust, population.silence_trust]
    return torch.cat([mean, variance.sqrt(), torch.tensor(rest)])


def _sharpness(sample: Sequence[Posterior], population: Population, step: float) -> dict[str, Any]:
    """Fisher scoring: picks are sharper than assumed if they push weights wider than the prior."""
    prior, sharpness = population.prior, population.sharpness
    slope = math.log(_USUAL_SHARPNESS / sharpness) / _LOG_SHARPNESS_VARIANCE
    bend, learned = 1 / _LOG_SHARPNESS_VARIANCE, 0.0
    for batch in sample:
        width = (batch.mean * (batch.mean - prior.mean) + batch.variance) / prior.variance
        lever = batch.margins.mean * moderation(sharpness**2 * batch.margins.variance) ** 2
        slope += float((width - 1).sum())
        bend += float((batch.bends * lever**2).sum())
        learned += float((1 - batch.variance / prior.variance).sum())
    # Steps stay short even where sharper picks would look just the same.
    change = max(-0.5, min(0.5, slope / (bend + learned / 20)))
    sharpness = min(sharpness * math.exp(step * change), _MAX_SHARPNESS)
    return {"sharpness": sharpness, "sharpness_doubt": 1 / bend}


def _tastes(sample: Sequence[Posterior], population: Population, step: float) -> dict[str, Any]:
    """A Newton step on the mean weights, and on each feature's log-variance."""
    prior, owners = population.prior, sample[0].hearing.owners
    offset = torch.cat([batch.mean for batch in sample]) - prior.mean
    variance = torch.cat([batch.variance for batch in sample])
    information, axes = torch.linalg.eigh(shared_information(sample, prior))
    pull = (offset.sum(dim=0) / prior.variance) @ axes + information * (prior.mean @ axes)
    mean = prior.mean.lerp(axes @ _shrunk(pull, information.clamp(min=0)), step)

    known = (1 - variance / prior.variance) ** 2
    slope = ((offset**2 + variance) / prior.variance - 1).sum(dim=0) / 2
    bend = (known + offset**2 / prior.variance / 4).sum(dim=0) / 2
    log_variance = prior.variance.log()
    pull, bend = (owners.bincount(part) for part in (slope + bend * log_variance, bend))
    # However alike a few people seem, the next one may differ.
    common = pull.sum() / (bend.sum() + _LOG_VARIANCE_PRECISION)
    target = common + _shrunk(pull - bend * common, bend)[owners]
    spread = (log_variance + step * (target - log_variance).clamp(-1, 1)).exp()
    # Sharpness alone carries the scale.
    size = (mean**2 + spread).mean()
    return {"mean": (mean / size.sqrt()).tolist(), "variance": (spread / size).tolist()}


def _shrunk(pull: Tensor, information: Tensor) -> Tensor:
    """Posterior means of effects seen as `pull / information`, which may well all be nothing.

    This keeps unrelated people from being pooled on a chance resemblance.
    """
    gain = _EFFECT_VARIANCES[:, None] / (1 + _EFFECT_VARIANCES[:, None] * information)
    evidence = (gain * pull**2 + (1 - gain * information).log()).sum(dim=1) / 2
    return (evidence + _EFFECT_ODDS.log()).softmax(dim=0) @ gain * pull


def _trust(
    name: str, sample: Sequence[Posterior], population: Population, step: float
) -> dict[str, Any]:
    """Towards the posterior median of a trust, given how each picker's claims have fared."""
    score, levels = _TRUST_PRIOR.clone(), level_prior(_TRUSTS).exp().T
    for batch in sample:
        # An option that words point to was inferred from them, and so cannot vouch for them.
        evidence = batch.record[name][batch.evidence.comparisons.picked.any(dim=1)]
        score += (evidence.softmax(dim=1) @ levels).log().sum(dim=0)
    median = float(
        np.interp(0.5, [0, *score.softmax(dim=0).cumsum(dim=0).tolist()], _TRUST_EDGES.numpy())
    )
    return {name: (1 - step) * getattr(population, name) + step * median}
