"""Expectation propagation for a batch of people, under a given population."""

from typing import Annotated, NamedTuple

import torch
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat
from torch import Tensor

from pragpref.rewards.bayes.evidence import Evidence
from pragpref.rewards.bayes.gaussian import Normal, explained_part
from pragpref.rewards.bayes.likelihoods import comparison_slopes
from pragpref.rewards.bayes.trust import doubt_reasons, hear_silence, hear_words

TOLERANCE = 0.01
MAX_SWEEPS = 200
# Of everything that is said rather than picked. That of picks is learned.
_STATED_SHARPNESS = 4.0
_FIRST_STEP = 0.85
_TINY = 1e-9

_Positive = Annotated[FiniteFloat, Field(gt=0)]
_Share = Annotated[float, Field(ge=0, le=1)]


class Population(BaseModel):
    """What is expected of a person before they answer."""

    model_config = ConfigDict(frozen=True)

    mean: list[FiniteFloat]
    variance: list[_Positive]
    sharpness: _Positive
    sharpness_doubt: Annotated[float, Field(ge=0, le=10)]  # the variance of its log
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


class Hearing(NamedTuple):
    """What is fixed about how claims are heard."""

    owners: Tensor  # each column's feature
    blur: float
    # The user has set the trust in silence, so it stands however partial the reasons look.
    literal_silence: bool


class Posterior:
    """The weights of a batch of people. Each `sweep` brings it closer to their evidence."""

    variance: Tensor
    diagonal: Tensor  # with `explained`, the covariance, as in a Belief
    explained: Tensor
    margins: Normal  # of each comparison, as all the other evidence predicts it
    bends: Tensor  # the curvature of each comparison's likelihood there

    def __init__(self, evidence: Evidence, hearing: Hearing) -> None:
        self.evidence, self.hearing = evidence, hearing
        self.mean = self._moved = torch.zeros_like(evidence.claims.size)
        # Each person's log-likelihood by level of reliability, under the name of its trust.
        self.record: dict[str, Tensor] = {}
        self._reasoned = bool((evidence.comparisons.explains >= 0).any())
        self.spoke = self._reasoned or any(claim.any() for claim in evidence.claims)
        self._rows = Sites(*[torch.zeros_like(evidence.comparisons.doubt)] * 2)
        self._words = Sites(self.mean, self.mean)
        self._step = torch.full((len(self.mean), 1), _FIRST_STEP, dtype=torch.float64)

    def settle(self, population: Population) -> int:
        """Sweep until the weights stand still. Returns how many people's never did."""
        self.sweep(population)
        for _ in range(MAX_SWEEPS):
            settled = self.sweep(population) < TOLERANCE
            if settled.all():
                break
        return int((~settled).sum())

    def sweep(self, population: Population) -> Tensor:
        """Solve for the weights and refit every site. Returns how far each person's moved."""
        before, prior = self.mean, population.prior
        self._solve(prior)
        reasons = self._refit_rows(population, prior)
        if self.spoke:
            self._refit_words(population, prior, reasons)
        moved = self.mean - before
        # Sites are refitted all at once, so similar ones can overshoot together.
        overshot = (moved * self._moved).sum(dim=1, keepdim=True) < 0
        self._step = (self._step * torch.where(overshot, 0.7, 1.05)).clamp(max=_FIRST_STEP)
        self._moved = moved
        return moved.abs().amax(dim=1)

    def _solve(self, prior: Normal) -> None:
        rows = self.evidence.comparisons.difference
        self.diagonal = 1 / (1 / prior.variance + self._words.precision)
        weighted = rows * self._rows.precision.sqrt()[..., None]
        self.explained = explained_part(self.diagonal, weighted)
        pull = prior.mean / prior.variance + self._words.shift
        pull = pull + (self._rows.shift[:, None, :] @ rows)[:, 0]
        explained_pull = (pull[:, None, :] @ self.explained.mT @ self.explained)[:, 0]
        self.mean = self.diagonal * pull - explained_pull
        self.variance = (self.diagonal - self.explained.square().sum(dim=1)).clamp(min=_TINY)

    def _refit_rows(self, population: Population, prior: Normal) -> Tensor:
        """Returns what the reasons among the rows say of each person's reliability."""
        rows = self.evidence.comparisons
        mean = (rows.difference @ self.mean[..., None])[..., 0]
        variance = (rows.difference.square() @ self.diagonal[..., None])[..., 0]
        variance -= (rows.difference @ self.explained.mT).square().sum(dim=2)
        self.margins = cavity = self._rows.removed_from(Normal(mean, variance.clamp(min=0)))
        sharpness = torch.where(rows.picked, population.sharpness, _STATED_SHARPNESS)
        reasons = torch.zeros(1)
        if self._reasoned:
            rows, verdict = doubt_reasons(rows, cavity, prior, sharpness, population.word_trust)
            reasons = verdict.evidence
        slope, self.bends = comparison_slopes(rows, cavity, sharpness)
        rest = (1 - self.bends * cavity.variance).clamp(min=_TINY)
        shift = (slope + self.bends * cavity.mean) / rest
        self._rows = self._rows.towards(self.bends / rest, shift, self._step)
        return reasons

    def _refit_words(self, population: Population, prior: Normal, reasons: Tensor) -> None:
        claims, (owners, blur, literal_silence) = self.evidence.claims, self.hearing
        cavity = self._words.removed_from(Normal(self.mean, self.variance))
        heard, words = hear_words(claims, cavity, prior, blur, population.word_trust, reasons)
        # What someone leaves out means little unless what they do say is right.
        credence = claims.silence * words.reliability[:, None] ** 2
        if literal_silence:
            credence = claims.unnamed
        heard, silence = hear_silence(credence, heard, prior, owners, population.silence_trust)
        self.record = {"word_trust": words.evidence, "silence_trust": silence.evidence}
        # Words that contradict the choices move the mean, but may not widen the belief.
        variance = heard.variance.minimum(cavity.variance)
        self._words = self._words.towards(
            1 / variance - 1 / cavity.variance,
            heard.mean / variance - cavity.mean / cavity.variance,
            self._step,
        )
