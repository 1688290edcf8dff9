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

    def weights(self, people: People) -> NDArray[np.float64]:
        """The posterior means, as [people, columns]."""
        means = torch.zeros(len(people), len(self.encoding.columns), dtype=torch.float64)
        for posterior in self._settled(people):
            means[posterior.evidence.people] = posterior.mean * self.population.sharpness
        return means.numpy()

    def beliefs(self, people: People) -> Iterator[tuple[int, Belief]]:
        """Each person's position and posterior, in no particular order."""
        scale = self.population.sharpness
        for posterior in self._settled(people):
            yield from zip(
                posterior.evidence.people.tolist(),
                map(
                    Belief,
                    (posterior.mean * scale).numpy(),
                    (posterior.diagonal * scale**2).numpy(),
                    (posterior.explained * scale).numpy(),
                ),
                strict=True,
            )

    def average(self, people: People, mean: NDArray[np.float64]) -> Belief:
        """The uncertainty around `mean`, the people's average weights, as a population's."""
        sample = list(self._settled(self._sample(people)))
        values, vectors = torch.linalg.eigh(shared_information(sample, self.population.prior))
        explained = (vectors * (values / (1 + values)).clamp(min=0).sqrt()).T
        scale = self.population.sharpness
        return Belief(mean, np.full(len(mean), scale**2), explained.numpy() * scale)

    def newcomer(self, mean: NDArray[np.float64]) -> Belief:
        """Someone who has not answered yet, where `mean` is the others' average."""
        spread = np.array(self.population.variance) * self.population.sharpness**2
        return Belief(mean, spread, np.zeros((0, len(mean))))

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
