"""Expectation propagation for a batch of people, under a given population."""

from typing import Annotated, NamedTuple

import torch
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat
from torch import Tensor

from pragpref.rewards.bayes.evidence import Evidence
from pragpref.rewards.bayes.gaussian import Normal, explained_part
from pragpref.rewards.bayes.likelihoods import Heard, comparison_slopes, hear_claims

# Of feature comparisons and of words that point to an option. That of picks is learned.
STATED_SHARPNESS = 6.0
TOLERANCE = 0.01
MAX_SWEEPS = 200
_FIRST_STEP = 0.8
_TINY = 1e-9

_Positive = Annotated[FiniteFloat, Field(gt=0)]
_Share = Annotated[float, Field(ge=0, le=1)]


class Population(BaseModel):
    """What is expected of a person before they answer."""

    model_config = ConfigDict(frozen=True)

    mean: list[FiniteFloat]
    variance: list[_Positive]
    sharpness: _Positive
    word_trust: _Share
    silence_trust: _Share

    @property
    def prior(self) -> Normal:
        return Normal(*torch.tensor([self.mean, self.variance], dtype=torch.float64))


class Sites(NamedTuple):
    """Gaussian stand-ins for likelihood terms: exp(shift * u - precision * u**2 / 2)."""

    precision: Tensor
    shift: Tensor

    def removed_from(self, belief: Normal) -> Normal:
        """The cavity: what all the other evidence says."""
        rest = (1 - self.precision * belief.variance).clamp(min=_TINY)
        return Normal((belief.mean - self.shift * belief.variance) / rest, belief.variance / rest)

    def towards(self, precision: Tensor, shift: Tensor, step: Tensor) -> "Sites":
        return Sites(self.precision.lerp(precision, step), self.shift.lerp(shift, step))


class Posterior:
    """The weights of a batch of people. Each `sweep` brings it closer to their evidence."""

    diagonal: Tensor
    explained: Tensor
    variance: Tensor
    margins: Normal  # of each comparison, as the other evidence predicts it
    bends: Tensor
    heard: Heard

    def __init__(self, evidence: Evidence, owners: Tensor, blur: float) -> None:
        self.evidence, self.owners, self.blur = evidence, owners, blur
        self.mean = torch.zeros_like(evidence.claims.size)
        self._rows = Sites(*[torch.zeros_like(evidence.comparisons.lost)] * 2)
        self._words = Sites(self.mean, self.mean)
        self.spoke = evidence.claims.credence.any() or evidence.claims.silence.any()
        self._step = torch.full((len(self.mean), 1), _FIRST_STEP, dtype=torch.float64)
        self._moved = self.mean

    def settle(self, population: Population) -> int:
        """Sweep until the weights stand still. Returns how many people's never did."""
        self.sweep(population)
        for _ in range(MAX_SWEEPS):
            moving = self.sweep(population) > TOLERANCE
            if not moving.any():
                break
        return int(moving.sum())

    def sweep(self, population: Population) -> Tensor:
        """Solve for the weights and refit every site. Returns how far each person's moved."""
        before, prior = self.mean, population.prior
        self._solve(prior)
        self._refit_rows(population.sharpness)
        if self.spoke:
            self._refit_words(population, prior)
        moved = self.mean - before
        # Sites are refitted all at once, so similar ones can overshoot together.
        overshot = (moved * self._moved).sum(dim=1, keepdim=True) < 0
        self._step = torch.where(overshot, self._step * 0.8, self._step)
        self._moved = moved
        return moved.abs().amax(dim=1)

    def _solve(self, prior: Normal) -> None:
        rows = self.evidence.comparisons.difference
        self.diagonal = 1 / (1 / prior.variance + self._words.precision)
        self.explained = explained_part(
            self.diagonal, rows * self._rows.precision.sqrt()[..., None]
        )
        pull = prior.mean / prior.variance + self._words.shift
        pull = pull + (self._rows.shift[:, None, :] @ rows)[:, 0]
        explained_pull = (pull[:, None, :] @ self.explained.mT @ self.explained)[:, 0]
        self.mean = self.diagonal * pull - explained_pull
        self.variance = (self.diagonal - self.explained.square().sum(dim=1)).clamp(min=_TINY)

    def _refit_rows(self, sharpness: float) -> None:
        comparisons = self.evidence.comparisons
        rows = comparisons.difference
        variance = (rows.square() @ self.diagonal[..., None])[..., 0]
        variance -= (rows @ self.explained.mT).square().sum(dim=2)
        margin = Normal((rows @ self.mean[..., None])[..., 0], variance.clamp(min=0))
        self.margins = cavity = self._rows.removed_from(margin)
        sharp = torch.where(comparisons.picked, sharpness, STATED_SHARPNESS)
        slope, bend = comparison_slopes(comparisons, cavity, sharp)
        self.bends, rest = bend, (1 - bend * cavity.variance).clamp(min=_TINY)
        self._rows = self._rows.towards(
            bend / rest, (slope + bend * cavity.mean) / rest, self._step
        )

    def _refit_words(self, population: Population, prior: Normal) -> None:
        cavity = self._words.removed_from(Normal(self.mean, self.variance))
        self.heard = hear_claims(
            self.evidence.claims,
            cavity,
            prior,
            self.owners,
            blur=self.blur,
            word_trust=population.word_trust,
            silence_trust=population.silence_trust,
        )
        mean, variance = self.heard.weights
        # Words that contradict the choices move the mean, but may not widen the belief.
        variance = variance.minimum(cavity.variance)
        self._words = self._words.towards(
            1 / variance - 1 / cavity.variance,
            mean / variance - cavity.mean / cavity.variance,
            self._step,
        )
