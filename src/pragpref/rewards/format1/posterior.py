"""Expectation propagation for a batch of people, under a given population."""

from typing import NamedTuple

import torch
from torch import Tensor

from pragpref.rewards.format1.evidence import Evidence
from pragpref.rewards.format1.likelihoods import Normal, comparison_slopes
from pragpref.rewards.format1.population import CALIBRATION, Format1Population
from pragpref.rewards.format1.trust import read_silence, read_words, weigh_reasons

TOLERANCE = 0.01
MAX_SWEEPS = 200
# Of everything that is said rather than picked. That of picks is learned.
_STATED_SHARPNESS = 4.0
_FIRST_STEP = 0.85
_TINY = 1e-9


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


def explained_part(diagonal: Tensor, rows: Tensor) -> Tensor:
    """F such that `inverse(diag(1 / diagonal) + rows.T @ rows) = diag(diagonal) - F.T @ F`.

    This is Woodbury's identity, batched. It costs the square of the smaller side of `rows`.
    """
    if rows.shape[-2] > 2 * rows.shape[-1]:
        rows = torch.linalg.qr(rows, mode="r").R
    scaled = rows * diagonal.unsqueeze(-2)
    inner = scaled @ rows.mT
    inner.diagonal(dim1=-2, dim2=-1).add_(1)
    return torch.linalg.solve_triangular(torch.linalg.cholesky(inner), scaled, upper=False)


class Posterior:
    """The weights of a batch of people. Each `sweep` brings it closer to their evidence."""

    variance: Tensor
    diagonal: Tensor  # with `explained`, the covariance: diag(diagonal) - explained.T @ explained
    explained: Tensor

    def __init__(self, evidence: Evidence, owners: Tensor, literal_silence: bool) -> None:
        self.evidence, self._owners, self._literal_silence = evidence, owners, literal_silence
        self.mean = self._moved = torch.zeros_like(evidence.size)
        self._reasoned = bool((evidence.comparisons.explains >= 0).any())
        self.spoke = self._reasoned or any(claim.any() for claim in evidence[2:])
        self._rows = Sites(*[torch.zeros_like(evidence.comparisons.rival_odds)] * 2)
        self._words = Sites(self.mean, self.mean)
        self._step = torch.full((len(self.mean), 1), _FIRST_STEP, dtype=torch.float64)

    def settle(self, population: Format1Population) -> int:
        """Sweep until the weights stand still. Returns how many people's never did."""
        self.sweep(population)
        for _ in range(MAX_SWEEPS):
            settled = self.sweep(population) < TOLERANCE
            if settled.all():
                break
        return int((~settled).sum())

    def sweep(self, population: Format1Population) -> Tensor:
        """Solve for the weights and refit every site. Returns how far each person's moved."""
        before = self.mean
        prior = Normal(*torch.tensor([population.mean, population.variance], dtype=torch.float64))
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

    def _refit_rows(self, population: Format1Population, prior: Normal) -> Tensor:
        """Returns what the reasons among the rows say of each person's reliability."""
        rows = self.evidence.comparisons
        mean = (rows.difference @ self.mean[..., None])[..., 0]
        variance = (rows.difference.square() @ self.diagonal[..., None])[..., 0]
        variance -= (rows.difference @ self.explained.mT).square().sum(dim=2)
        cavity = self._rows.removed_from(Normal(mean, variance.clamp(min=0)))
        sharpness = torch.where(rows.picked, population.sharpness, _STATED_SHARPNESS)
        reasons = torch.zeros(1)
        if self._reasoned:
            rows, verdict = weigh_reasons(rows, cavity, prior, sharpness, population.word_trust)
            reasons = verdict.evidence
        slope, curvature = comparison_slopes(rows, cavity, sharpness)
        rest = (1 - curvature * cavity.variance).clamp(min=_TINY)
        shift = (slope + curvature * cavity.mean) / rest
        self._rows = self._rows.towards(curvature / rest, shift, self._step)
        return reasons

    def _refit_words(self, population: Format1Population, prior: Normal, reasons: Tensor) -> None:
        claims, blur = self.evidence, CALIBRATION.blur
        cavity = self._words.removed_from(Normal(self.mean, self.variance))
        read, words = read_words(claims, cavity, prior, blur, population.word_trust, reasons)
        # What someone leaves out means little unless what they do say is right.
        credence = claims.silence * (
            1 if self._literal_silence else words.reliability[:, None] ** 2
        )
        read, _ = read_silence(credence, read, prior, self._owners, population.silence_trust)
        # Words that contradict the choices move the mean, but may not widen the belief.
        variance = read.variance.minimum(cavity.variance)
        self._words = self._words.towards(
            1 / variance - 1 / cavity.variance,
            read.mean / variance - cavity.mean / cavity.variance,
            self._step,
        )
