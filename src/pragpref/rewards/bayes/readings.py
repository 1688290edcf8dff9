"""Evidence about single weights: claims, silence and known signs.

Each is a factor on one weight, or on one feature's weights. It becomes a Gaussian site by matching
moments against what the person's picks alone say. A claim either holds or is noise, and it holds
by its credence, the trust in its kind, and its support: how much better it fits the person's picks
than it would fit anyone's.
"""

import math
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from scipy.special import erfcx, expit

from pragpref.core.choice import Choice
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.bare import bare_claims
from pragpref.rewards.bayes.calibration import Calibration
from pragpref.rewards.bayes.claims import Claims, silences, stated_claims
from pragpref.rewards.bayes.gaussian import Normal, Prior, Sites
from pragpref.rewards.bayes.unseen import UnseenPicks, read_unseen, unseen_picks
from pragpref.rewards.design import Design
from pragpref.rewards.people import People, is_picked

# The variance of a weight that "doesn't matter", relative to the square of a typical one.
IRRELEVANT = 0.005
_MAX_SUPPORT = 30.0
_Share = Annotated[float, Field(ge=0, le=1)]


class Trust(BaseModel):
    """How far each kind of evidence is believed, from 0 to 1."""

    model_config = ConfigDict(frozen=True)

    wording: Annotated[float, Field(ge=0, le=2)] = 0  # the factor on a picker's learned shift
    directions: _Share = 0
    unchosen: _Share = 0
    bare: _Share = 0
    silence: _Share = 0


class Said(NamedTuple):
    """All that a batch of people claimed."""

    directions: Claims
    unchosen: Claims
    bare: Claims
    silence: Array
    unseen: UnseenPicks

    @classmethod
    def of(cls, people: People, design: Design, calibration: Calibration, literal: bool) -> Self:
        unanswered = _only(people, answered=False)
        return cls(
            direction_claims(people, design, calibration),
            stated_claims(unanswered, design, calibration),
            bare_claims(people, design, calibration),
            silences(people, design, calibration, literal),
            unseen_picks(unanswered, design, calibration),
        )

    def has(self, kind: str) -> bool:
        """Whether anyone gave evidence of a kind that `Trust` names."""
        if kind == "silence":
            return bool(self.silence.any())
        if kind == "unchosen" and self.unseen.offered.any():
            return True
        return bool(getattr(self, kind).credence.any())


def direction_claims(people: People, design: Design, calibration: Calibration) -> Claims:
    """What was stated beside a choice."""
    return stated_claims(_only(people, answered=True), design, calibration)


def _only(people: People, answered: bool) -> list[list[Choice]]:
    return [
        [each for each in own if (each.chosen is not None or is_picked(each)) == answered]
        for own in people
    ]


def read_claims(
    said: Said, trust: Trust, belief: Normal, prior: Prior, design: Design, blur: float
) -> Normal:
    """The [people, terms] marginals, once each kind of claim is taken in turn."""
    width = design.width
    expected = Normal(prior.mean[:, :width], prior.covariance.variances[:width])
    square = expected.mean**2 + expected.variance
    own = Normal(belief.mean[:, :width], belief.variance[:, :width])
    kinds = trust.directions, trust.unchosen, trust.bare
    for (size, credence), share in zip(said[:3], kinds, strict=True):
        if share and credence.any():
            reading = Normal(size * np.sqrt(square), np.where(size, blur**2, IRRELEVANT) * square)
            support, read = _observe(reading, own, expected)
            own = _mix(_holds(support, credence, share), read, own)
    if trust.silence and said.silence.any():
        support, read = _observe(Normal(0 * square, IRRELEVANT * square), own, expected)
        starts = np.flatnonzero(np.diff(design.owners, prepend=-1))
        holds = _holds(np.add.reduceat(support, starts, axis=1), said.silence, trust.silence)
        own = _mix(holds[:, design.owners], read, own)
    if trust.unchosen:
        own = read_unseen(said.unseen, trust.unchosen, own)
    return Normal(*(np.hstack([new, old[:, width:]]) for new, old in zip(own, belief, strict=True)))


def bind_signs(signs: Array, belief: Normal, prior: Prior) -> Normal:
    """The marginals, cut off at zero where `signs` is 1 or -1.

    Cutting alone would push everyone away from zero, so the prior is first moved by as much as
    keeps its mean where the picks put it.
    """
    bound = np.flatnonzero(signs)
    sign, spread = signs[bound], np.sqrt(prior.covariance.variances[bound])
    score, grid = sign * prior.mean[:, bound] / spread, np.linspace(-1, 6, 71)
    tilt = np.interp(score, grid + _hazard(grid), grid) - score.clip(0, 6)
    deviation = np.sqrt(belief.variance[:, bound])
    own = sign * belief.mean[:, bound] / deviation + tilt * deviation / spread
    own = own.clip(min=-100)
    mean, variance = belief.mean.copy(), belief.variance.copy()
    mean[:, bound] = sign * deviation * (own + _hazard(own))
    variance[:, bound] *= 1 - _hazard(own) * (own + _hazard(own))
    return Normal(mean, variance)


def sites_between(before: Normal, after: Normal) -> Sites:
    """The sites that make the change. Evidence may move a mean, but may not widen a belief."""
    variance = np.minimum(after.variance, before.variance)
    return Sites(
        1 / variance - 1 / before.variance, after.mean / variance - before.mean / before.variance
    )


def _hazard(score: Array) -> Array:
    """The normal density over its distribution function."""
    return math.sqrt(2 / math.pi) / erfcx(-score.clip(max=30) / math.sqrt(2))


def _observe(reading: Normal, belief: Normal, prior: Normal) -> tuple[Array, Normal]:
    """A reading's support, in logs, and the belief if it holds."""

    def log_density(expected: Normal) -> Array:
        variance = expected.variance + reading.variance
        return -(np.log(variance) + (reading.mean - expected.mean) ** 2 / variance) / 2

    gain = belief.variance / (belief.variance + reading.variance)
    after = Normal(belief.mean + gain * (reading.mean - belief.mean), gain * reading.variance)
    return log_density(belief) - log_density(prior), after


def _holds(support: Array, credence: Array, trust: float) -> Array:
    """The chance of each claim. `trust` is that of its speaker being reliable at all."""
    ratio = np.exp(support.clip(-_MAX_SUPPORT, _MAX_SUPPORT))
    likelihood = 1 + credence * (ratio - 1)
    reliable: Array | float = 1.0
    if trust < 1:
        reliable = expit(math.log(trust / (1 - trust)) + np.log(likelihood).sum(axis=1))[:, None]
    return reliable * credence * ratio / likelihood


def _mix(share: Array, first: Normal, second: Normal) -> Normal:
    gap = first.mean - second.mean
    variance = share * first.variance + (1 - share) * (second.variance + share * gap**2)
    return Normal(second.mean + share * gap, variance)
