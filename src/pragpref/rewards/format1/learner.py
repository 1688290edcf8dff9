"""A format 1 population, behind the methods that `RewardModel` asks of a learner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.special import softmax

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.belief import Belief, standard_normals
from pragpref.rewards.bayes.gaussian import moderation
from pragpref.rewards.bayes.learner import SAMPLE_ANSWERS, sampled, warn_if_unsettled
from pragpref.rewards.bayes.readings import Trust
from pragpref.rewards.design import Design
from pragpref.rewards.format1.evidence import gather_evidence
from pragpref.rewards.format1.population import Format1Population
from pragpref.rewards.format1.posterior import Posterior
from pragpref.rewards.people import People
from pragpref.rewards.settings import FitSettings


@dataclass(frozen=True, eq=False)
class _Gaussian(Belief):
    """Its covariance is `diag(diagonal) - explained.T @ explained`."""

    diagonal: Array
    explained: Array

    def probabilities(self, tasks: Array) -> Array:
        """A softmax of the scores, evened out by the mean variance of a pair's margin."""
        centred = tasks - tasks.mean(axis=1, keepdims=True)
        variance = centred**2 @ self.diagonal - np.square(centred @ self.explained.T).sum(axis=2)
        margin = 2 * variance.clip(min=0).sum(axis=1, keepdims=True) / (tasks.shape[1] - 1)
        return softmax(tasks @ self.mean * moderation(margin), axis=1)


@dataclass(frozen=True)
class Format1Learner:
    """See `Learner` for the methods."""

    design: Design
    settings: FitSettings
    population: Format1Population
    wording: None = None

    @property
    def trust(self) -> Trust:
        words, silence = self.population.word_trust, self.population.silence_trust
        return Trust(directions=words, unchosen=words, bare=words, silence=silence)

    def weights(self, people: People) -> Array:
        for choice in (choice for answers in people for choice in answers):
            if choice.chosen == "none" or choice.ranking or choice.worst is not None:
                raise InputError(
                    'a model of format 1 takes no "none", ranking or worst option: fit it again'
                )
        means = torch.zeros(len(people), self.design.width, dtype=torch.float64)
        for posterior in self._settled(people):
            means[posterior.evidence.people] = posterior.mean * self.population.sharpness
        return means.numpy()

    def beliefs(self, people: People) -> Iterator[tuple[int, Belief]]:
        for batch in self._settled(people):
            means = batch.mean.numpy() * self.population.sharpness
            beliefs = map(self._belief, means, batch.diagonal.numpy(), batch.explained.numpy())
            yield from zip(batch.evidence.people.tolist(), beliefs, strict=True)

    def average(self, people: People, mean: Array) -> Belief:
        variance, information = np.array(self.population.variance), np.zeros((len(mean),) * 2)
        for batch in self._settled(
            sampled(people, self.design, self.settings.seed, SAMPLE_ANSWERS)
        ):
            explained = np.vstack(batch.explained.numpy() / variance)
            from_words = ((variance - batch.diagonal.numpy()) / variance**2).sum(axis=0)
            information += explained.T @ explained + np.diag(from_words)
        spectrum, axes = np.linalg.eigh(information)
        explained = axes * np.sqrt((spectrum / (1 + spectrum)).clip(min=0))
        return self._belief(mean, np.ones(len(mean)), explained.T)

    def newcomer(self, mean: Array, asked: Sequence[Choice] = ()) -> Belief:
        return self._belief(mean, np.array(self.population.variance), np.zeros((0, len(mean))))

    def _belief(self, mean: Array, diagonal: Array, explained: Array) -> Belief:
        """A mean in log-odds, with a covariance that is still in standard units."""
        scale, normals = self.population.sharpness, standard_normals(len(mean), 0)[0]
        _, sizes, axes = np.linalg.svd(explained / np.sqrt(diagonal), full_matrices=False)
        removed = normals @ axes.T * (1 - np.sqrt((1 - sizes**2).clip(min=0))) @ axes
        samples = mean + scale * np.sqrt(diagonal) * (normals - removed)
        mass, spread = np.full(len(samples), 1 / len(samples)), self.population.sharpness_doubt
        return _Gaussian(mean, samples, mass, spread, diagonal * scale**2, explained * scale)

    def _settled(self, people: People) -> Iterator[Posterior]:
        owners, literal = torch.tensor(self.design.owners), self.settings.silence_trust is not None
        unsettled = 0
        for evidence in gather_evidence(people, self.design, literal):
            posterior = Posterior(evidence, owners, literal)
            unsettled += posterior.settle(self.population)
            yield posterior
        warn_if_unsettled(unsettled, len(people))
