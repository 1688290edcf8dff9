"""From people's answers to beliefs about their weights, under a given population."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from pragpref.core.choice import Choice
from pragpref.rewards.arrays import Array, Indices
from pragpref.rewards.bayes.belief import sample_posterior, standard_normals
from pragpref.rewards.bayes.calibration import SHIPPED, Calibration
from pragpref.rewards.bayes.contests import Contests, batches, gather
from pragpref.rewards.bayes.gaussian import Covariance, Normal, Prior
from pragpref.rewards.bayes.population import Population, derivatives
from pragpref.rewards.bayes.posterior import Posterior
from pragpref.rewards.bayes.readings import Said, Trust, bind_signs, read_claims, sites_between
from pragpref.rewards.bayes.wording import Wording, mean_shifts
from pragpref.rewards.design import Design
from pragpref.rewards.learner import PersonFits
from pragpref.rewards.people import Covariate, People, covariate_rows, is_picked, survey_weight
from pragpref.rewards.samples import PosteriorSamples, log_normals
from pragpref.rewards.settings import FitSettings

# The log-odds of a feature comparison, per typical weight.
_STATED_SHARPNESS = 4.0
# What people share is learned from a random sample: more would cost time and change little.
SAMPLE_ANSWERS = 12_000
_SAMPLE_CELLS = 4_000_000
_MIN_SAMPLED_PEOPLE = 20
_DRAW_CELLS = 2_000_000

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Learner:
    """A population, and the inference of anyone's weights under it.

    Its methods give coefficients on the design's own rows, not in standard units.
    """

    design: Design
    settings: FitSettings
    covariates: list[Covariate]
    population: Population
    trust: Trust
    wording: Wording | None = None
    calibration: Calibration = SHIPPED

    has_intervals = True

    @property
    def converged(self) -> bool:
        return self.population.converged

    @property
    def encoder(self) -> str | None:
        return self.wording.encoder if self.wording else None

    def fit_people(self, people: People) -> PersonFits:
        if not self.design.none and any(c.chosen == "none" for own in people for c in own):
            _log.warning('Answers of "none" count for nothing until the model is fitted again.')
        means, converged = (
            np.zeros((len(people), len(self.design.terms))),
            np.ones(len(people), bool),
        )
        for batch, posterior, moving in self._settled(people):
            means[batch] = posterior.mean
            converged[np.array(batch)[moving]] = False
        return PersonFits(self._signed(means) / self.design.scale, converged, np.zeros(len(people)))

    def posteriors(self, people: People, weights: Array) -> Iterator[tuple[int, PosteriorSamples]]:
        normals = self._normals
        for batch, posterior, _ in self._settled(people, _DRAW_CELLS // normals.shape[1]):
            samples, masses = sample_posterior(
                posterior, self.population.uncertainty, normals, self._consistency
            )
            means = weights[batch] * self.design.scale
            for person, belief in zip(
                batch, map(self._belief, means, samples, masses), strict=True
            ):
                yield person, replace(belief, mean=weights[person])

    def average(self, people: People, mean: Array) -> PosteriorSamples:
        """How well `mean`, these people's weighted average, is known as the population's."""
        sample = sampled(people, self.design, self.settings.seed, SAMPLE_ANSWERS)
        curvature = derivatives([posterior for _, posterior, _ in self._settled(sample)]).curvature
        weights = np.array([survey_weight(answers) for answers in sample])
        # Unequal weights leave fewer people, in effect (Kish 1965).
        share = weights.mean() ** 2 / np.square(weights).mean() if weights.any() else 1.0
        columns, vague = curvature.columns, self.population.scale**-2
        error = Covariance(
            1 / (share * curvature.diagonal.sum(axis=0) + vague),
            np.linalg.inv(share * curvature.block.sum(axis=0) + vague * np.eye(len(columns))),
            columns,
        )
        centre = mean * self.design.scale
        return self._belief(centre, centre + error.sample(self._normals[0]))

    def newcomer(self, mean: Array, asked: Sequence[Choice] = ()) -> PosteriorSamples:
        """Someone with no answers yet: the others' average `mean`, shifted by any facts given."""
        population, (own, shared) = self.population, self._normals
        shift = covariate_rows([asked], self.covariates)[0, 1:] @ population.effects[1:]
        centre = mean * self.design.scale + shift
        spread = population.covariance.sample(own) + population.uncertainty.sample(shared)
        return self._belief(centre, centre + spread)

    def contests(self, people: People) -> Contests:
        """A batch's picks, ties and feature comparisons."""
        return gather(people, self.design, _STATED_SHARPNESS / self.population.scale)

    def prior(self, people: People, worded: bool = True) -> Prior:
        """What these people's facts, and their wording if `worded`, lead one to expect."""
        prior = self.population.prior(covariate_rows(people, self.covariates))
        if not (worded and self.wording):
            return prior
        # Wording partly restates the picks, so it counts in full only for someone who made none.
        trust = [self.trust.wording if any(map(is_picked, own)) else 1.0 for own in people]
        return prior._replace(mean=prior.mean + np.c_[trust] * self.shifts(people))

    def shifts(self, people: People) -> Array:
        """[people, terms]: how far each one's wording moves their mean."""
        shifts = np.zeros((len(people), len(self.design.terms)))
        if self.wording:
            shifts[:, self.wording.columns] = mean_shifts(people, len(self.wording.columns))
        return shifts

    def said(self, people: People) -> Said:
        """A batch's claims."""
        literal = self.settings.silence_trust is not None
        return Said.of(people, self.design, self.calibration, literal)

    def read(self, said: Said | None, trust: Trust, marginals: Normal, prior: Prior) -> Prior:
        """The prior, times the sites of the claims and of the known signs."""
        after = marginals
        if said:
            after = read_claims(said, trust, after, prior, self.design, self.calibration.blur)
        if (signs := self.design.signs).any():
            after = bind_signs(signs, after, prior)
        return prior.conditioned(sites_between(marginals, after))

    @property
    def _normals(self) -> Array:
        return standard_normals(len(self.design.terms), self.settings.seed)

    @cached_property
    def _consistency(self) -> Array:
        rng = np.random.default_rng([self.settings.seed, 1])
        return log_normals(self._normals.shape[1], self.population.log_consistency_variance, rng)

    def _signed(self, weights: Array) -> Array:
        """A Gaussian stand-in reaches past a bound of zero, and is reflected there."""
        signs = self.design.signs
        return np.where(signs, signs * abs(weights), weights) if signs.any() else weights

    def _belief(self, mean: Array, samples: Array, mass: Array | None = None) -> PosteriorSamples:
        mass = np.full(len(samples), 1 / len(samples)) if mass is None else mass
        mean, samples = (self._signed(each) / self.design.scale for each in (mean, samples))
        variance = self.population.log_scale_variance
        return PosteriorSamples(mean, samples, mass, variance, consistency=self._consistency)

    def _settled(
        self, people: People, room: int | None = None
    ) -> Iterator[tuple[list[int], Posterior, Indices]]:
        """Batches of positions with their posteriors. `room` bounds a batch's rows and terms."""
        for batch in batches(people, self.design, room):
            own = [people[person] for person in batch]
            answers = [choice for each in own for choice in each]
            posterior, prior = Posterior(self.contests(own)), self.prior(own)
            moving = posterior.settle(prior)
            spoke = any(choice.mentions or any(choice.mask or ()) for choice in answers)
            if spoke or self.design.signs.any():
                said = self.said(own) if spoke else None
                moving = posterior.settle(self.read(said, self.trust, posterior.marginals(), prior))
            yield batch, posterior, moving


def sampled(people: People, design: Design, seed: int, answers: int) -> People:
    """Random people, with about this many answers in all, or fewer if each is large."""
    rng = random.Random(seed)
    shuffled = rng.sample(people, min(len(people), answers))
    sizes = [len(choice.options) for own in shuffled[:100] for choice in own] or [2]
    cells = len(design.terms) * sum(sizes) / len(sizes)
    room = max(min(answers, int(_SAMPLE_CELLS * answers / SAMPLE_ANSWERS / cells)), 100)
    # However much each one answers, several people get in.
    most = room // min(max(len(people), 1), _MIN_SAMPLED_PEOPLE)
    before = accumulate((min(len(own), most) for own in shuffled), initial=0)
    return [
        own if len(own) <= most else rng.sample(own, most)
        for own, used in zip(shuffled, before, strict=False)
        if used < room
    ]
