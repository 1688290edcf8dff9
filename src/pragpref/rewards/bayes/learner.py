"""From people's answers to beliefs about their weights, in log-odds."""

import logging
import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray

from pragpref.core.errors import InputError
from pragpref.rewards.bayes.calibration import SHIPPED, Calibration
from pragpref.rewards.bayes.evidence import People, gather_evidence
from pragpref.rewards.bayes.gaussian import Belief
from pragpref.rewards.bayes.population import (
    learn_population,
    shared_information,
    usual_population,
)
from pragpref.rewards.bayes.posterior import Hearing, Population, Posterior
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.settings import FitSettings

Array = NDArray[np.float64]

MAX_COLUMNS = 5_000
# The population is learned from a random sample of people: more would cost time and change little.
_SAMPLE_ANSWERS = 10_000
_SAMPLE_CELLS = 1_000_000

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Learner:
    """A population, and the inference of anyone's weights under it."""

    encoding: Encoding
    settings: FitSettings
    population: Population
    calibration: Calibration = SHIPPED

    @classmethod
    def fit(cls, people: People, encoding: Encoding, settings: FitSettings) -> Self:
        columns = len(encoding.columns)
        if columns > MAX_COLUMNS:
            raise InputError(
                f"bayes takes at most {MAX_COLUMNS:,} numbers, booleans and category values in "
                f"all, and this schema has {columns:,}"
            )
        start = cls(encoding, settings, usual_population(columns, settings))
        sample = list(start._posteriors(start._sample(people)))
        return cls(encoding, settings, learn_population(sample, start.population, settings))

    def weights(self, people: People) -> Array:
        """The posterior means, as [people, columns]."""
        means = torch.zeros(len(people), len(self.encoding.columns), dtype=torch.float64)
        for posterior in self._settled(people):
            means[posterior.evidence.people] = posterior.mean * self.population.sharpness
        return means.numpy()

    def beliefs(self, people: People) -> Iterator[tuple[int, Belief]]:
        """Each person's position and posterior, in no particular order."""
        for batch in self._settled(people):
            means = batch.mean.numpy() * self.population.sharpness
            beliefs = map(self._belief, means, batch.diagonal.numpy(), batch.explained.numpy())
            yield from zip(batch.evidence.people.tolist(), beliefs, strict=True)

    def average(self, people: People, mean: Array) -> Belief:
        """How well `mean`, these people's average weights, is known as the population's."""
        sample = list(self._settled(self._sample(people)))
        information, axes = torch.linalg.eigh(shared_information(sample, self.population.prior))
        explained = axes * (information / (1 + information)).clamp(min=0).sqrt()
        return self._belief(mean, np.ones(len(mean)), explained.T.numpy())

    def newcomer(self, mean: Array) -> Belief:
        """Someone who has not answered yet, where `mean` is the others' average."""
        return self._belief(mean, np.array(self.population.variance), np.zeros((0, len(mean))))

    def _belief(self, mean: Array, diagonal: Array, explained: Array) -> Belief:
        """A mean in log-odds, with a covariance that is still in standard units."""
        scale = self.population.sharpness
        return Belief(mean, diagonal * scale**2, explained * scale, self.population.sharpness_doubt)

    def _settled(self, people: People) -> Iterator[Posterior]:
        unsettled = 0
        for posterior in self._posteriors(people):
            unsettled += posterior.settle(self.population)
            yield posterior
        if unsettled:
            _log.warning(
                f"The fit did not converge for {unsettled:,} of {len(people):,} people: "
                "treat their weights as rough."
            )

    def _posteriors(self, people: People) -> Iterator[Posterior]:
        owners, literal = (
            torch.tensor(self.encoding.owners),
            self.settings.silence_trust is not None,
        )
        for evidence in gather_evidence(people, self.encoding, self.calibration):
            yield Posterior(evidence, Hearing(owners, self.calibration.blur, literal))

    def _sample(self, people: People) -> People:
        shuffled = random.Random(self.settings.seed).sample(people, len(people))
        room = min(_SAMPLE_ANSWERS, _SAMPLE_CELLS // len(self.encoding.columns))
        # However much each one answers, at least 50 people get in.
        before = accumulate((min(len(answers), room / 50) for answers in shuffled), initial=0)
        return [answers for answers, used in zip(shuffled, before, strict=False) if used < room]
