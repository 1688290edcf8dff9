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
    SHARED_VARIANCE,
    learn_population,
    shared_information,
)
from pragpref.rewards.bayes.posterior import Population, Posterior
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
    population: Population
    calibration: Calibration = SHIPPED

    @classmethod
    def fit(
        cls,
        people: People,
        encoding: Encoding,
        settings: FitSettings,
        calibration: Calibration = SHIPPED,
    ) -> Self:
        columns = len(encoding.columns)
        if columns > MAX_COLUMNS:
            raise InputError(
                f"bayes takes at most {MAX_COLUMNS:,} numbers, booleans and category values in "
                f"all, and this schema has {columns:,}"
            )
        sample = list(_posteriors(_sample(people, columns, settings.seed), encoding, calibration))
        population, converged = learn_population(sample, columns, settings, calibration)
        if not converged:
            _log.warning("The fit did not converge on what people share: treat it as rough.")
        return cls(encoding, population, calibration)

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

    def average(self, people: People, mean: NDArray[np.float64], seed: int) -> Belief:
        """The uncertainty around `mean`, the people's average weights, as a population's."""
        sample = list(self._settled(_sample(people, len(mean), seed)))
        values, vectors = torch.linalg.eigh(shared_information(sample, self.population.prior))
        explained = (vectors * (SHARED_VARIANCE - 1 / values).clamp(min=0).sqrt()).T
        scale = self.population.sharpness
        return Belief(
            mean, np.full(len(mean), SHARED_VARIANCE * scale**2), explained.numpy() * scale
        )

    def newcomer(self, mean: NDArray[np.float64]) -> Belief:
        """Someone who has not answered yet, where `mean` is the others' average."""
        spread = np.array(self.population.variance) * self.population.sharpness**2
        return Belief(mean, spread, np.zeros((0, len(mean))))

    def _settled(self, people: People) -> Iterator[Posterior]:
        unsettled = 0
        for posterior in _posteriors(people, self.encoding, self.calibration):
            unsettled += posterior.settle(self.population)
            yield posterior
        if unsettled:
            _log.warning(
                f"The fit did not converge for {unsettled:,} of {len(people):,} people: "
                "treat their weights as rough."
            )


def _posteriors(
    people: People, encoding: Encoding, calibration: Calibration
) -> Iterator[Posterior]:
    owners = torch.tensor(encoding.owners)
    for evidence in gather_evidence(people, encoding, calibration):
        yield Posterior(evidence, owners, calibration)


def _sample(people: People, columns: int, seed: int) -> People:
    shuffled = random.Random(seed).sample(people, len(people))
    room = min(_SAMPLE_ANSWERS, _SAMPLE_CELLS // columns)
    before = accumulate((min(len(answers), room // 50) for answers in shuffled), initial=0)
    return [answers for answers, used in zip(shuffled, before, strict=False) if used < room]
