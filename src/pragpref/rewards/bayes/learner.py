"""`bayes` as a `Learner`: from people's answers to posteriors of their weights."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from pragpref.core.choice import Choice
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.model import Model
from pragpref.rewards.bayes.posterior import Posterior, summed_information
from pragpref.rewards.bayes.storage import read_state, write_state
from pragpref.rewards.bayes.training import count_picks, sampled, train
from pragpref.rewards.bayes.wording import Worded
from pragpref.rewards.design import Design
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.learner import PersonFits, ReasonVectors
from pragpref.rewards.people import People, covariate_rows, independent_answers, survey_weight
from pragpref.rewards.samples import PosteriorSamples, standard_normals
from pragpref.rewards.settings import FitSettings

_DRAWS, _WIDE_DRAWS, _WIDE = 1024, 256, 500
# `update` fits the population again once there are this many times the picks that it came from.
_OUTGROWN = 1.5
# Some people choose more consistently than others, which scales all their weights. Picks hardly
# show that factor, so each person's intervals allow for this variance in its log.
_LOG_CARE_VARIANCE = 0.08

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BayesLearner:
    """See `pragpref.rewards.learner.Learner`."""

    model: Model
    settings: FitSettings

    has_intervals = True
    weighs_reasons: ClassVar[bool] = True

    @property
    def design(self) -> Design:
        return self.model.terms.design

    @property
    def converged(self) -> bool:
        return self.model.population.converged and self.model.regression.converged

    @property
    def encoder(self) -> str | None:
        return self.model.wording.encoder if self.model.wording else None

    @classmethod
    def train(
        cls,
        people: People,
        encoding: Encoding,
        settings: FitSettings,
        vectors: ReasonVectors | None,
    ) -> tuple[Self, People]:
        people = list(map(independent_answers, people))
        design = Design.measured(encoding, [c for own in people for c in own if c.options])
        model, people = train(people, design, settings, vectors)
        return cls(model, settings), people

    def prepare(self, answers: Sequence[Choice], vectors: ReasonVectors | None) -> list[Choice]:
        if vectors and self.model.wording:
            answers = self.model.wording.attach(answers, vectors)
        return independent_answers(answers)

    def renewed(self, people: People) -> Self:
        before = self.model.picks
        if before is None or len(people) < 2 or count_picks(people) <= _OUTGROWN * before:
            return self
        model, _ = train(people, self.design, self.settings, None, self.model.wording)
        return replace(self, model=model)

    def fit_people(self, people: People) -> PersonFits:
        if not self.design.none and any(c.chosen == "none" for own in people for c in own):
            _log.warning('Answers of "none" count for nothing until the model is fitted again.')
        count, terms = len(people), self.model.terms
        fits = PersonFits(np.zeros((count, terms.count)), np.ones(count, bool), np.zeros(count))
        is_sample, kept = count > 1 and self._sample(people) is people, []
        for batch, posterior, converged in self.model.posteriors(people):
            kept += [posterior] * is_sample
            fits.weights[batch] = terms.coefficients(terms.bounded(posterior.mean))
            fits.converged[batch], fits.careless[batch] = converged, self.model.careless(posterior)
        if count == 1:  # Their posterior is usually asked for next.
            return fits._replace(posterior=next(self._drawn(posterior, fits.weights)))
        if is_sample:
            return fits._replace(error_of_mean=self._error_of_mean(people, kept, fits.careless))
        return fits

    def posteriors(
        self, people: People, weights: Array, draws: int | None = None
    ) -> Iterator[tuple[int, PosteriorSamples]]:
        for batch, posterior, _ in self.model.posteriors(people):
            yield from zip(batch, self._drawn(posterior, weights[batch], draws), strict=True)

    def error_of_mean(self, people: People) -> PosteriorSamples:
        sample, posteriors = self._sample(people), []
        careless = np.zeros(len(sample))
        for batch, posterior, _ in self.model.posteriors(sample):
            posteriors.append(posterior)
            careless[batch] = self.model.careless(posterior)
        return self._error_of_mean(sample, posteriors, careless)

    def newcomer(self, mean: Array, asked: Sequence[Choice] = ()) -> PosteriorSamples:
        population, terms = self.model.population, self.model.terms
        shift = covariate_rows([asked], self.model.covariates)[0, 1:] @ population.effects[1:]
        centre = mean + terms.coefficients(shift)
        [(_, posterior, _)] = self.model.posteriors([[]])
        spread = terms.coefficients(next(posterior.sample(self._normals())) - posterior.mean)
        return PosteriorSamples(centre, centre + spread, population.log_scale_variance)

    def state(self) -> dict[str, Any]:
        return write_state(self.model)

    @classmethod
    def from_state(cls, state: dict[str, Any], encoding: Encoding, settings: FitSettings) -> Self:
        return cls(read_state(state, encoding), settings)

    def read_answer(self, record: dict[str, Any]) -> Choice:
        if "shift" not in record:
            return Choice.model_validate(record)
        choice, wording = Worded.model_validate(record), self.model.wording
        if not wording or len(choice.shift) != len(wording.columns):
            raise ValueError("an answer's `shift` does not fit the model's `wording`")
        return choice

    def _sample(self, people: People) -> People:
        """The people themselves, unless they are more than the population is learned from."""
        sample = sampled(people, self.design, self.settings.seed)
        return people if sum(map(len, sample)) == sum(map(len, people)) else sample

    def _error_of_mean(
        self, sample: People, posteriors: Sequence[Posterior], careless: Array
    ) -> PosteriorSamples:
        """Its precision is the sum of the careful people's H."""
        model = self.model
        weights = np.array([survey_weight(answers) for answers in sample])
        # Unequal weights leave fewer people, in effect (Kish 1965).
        share = weights.mean() ** 2 / np.square(weights).mean() if weights.any() else 1.0
        share, vague = share * (1 - careless.mean()), model.population.scale**-2
        diagonal = np.concatenate([each.information for each in posteriors]).sum(axis=0)
        normals, columns = self._normals()[:, : model.terms.count], model.terms.few_valued
        errors = normals / np.sqrt(share * diagonal + vague)
        block = share * summed_information(posteriors, columns) + vague * np.eye(columns.sum())
        errors[:, columns] = normals[:, columns] @ np.linalg.inv(np.linalg.cholesky(block))
        errors = model.terms.coefficients(errors)
        return PosteriorSamples(0 * errors[0], errors, model.population.log_scale_variance)

    def _normals(self, most: int | None = None) -> Array:
        size = sum(self.model.population.loadings.shape)
        draws = min(_DRAWS if size <= _WIDE else _WIDE_DRAWS, most or _DRAWS)
        return standard_normals(draws, size, self.settings.seed)

    def _drawn(
        self, posterior: Posterior, means: Array, draws: int | None = None
    ) -> Iterator[PosteriorSamples]:
        population, terms = self.model.population, self.model.terms
        pooled = population.uncertainty.any()
        variance = population.log_scale_variance + _LOG_CARE_VARIANCE * pooled
        samples, careless = posterior.sample(self._normals(draws)), self.model.careless(posterior)
        for mean, own, chance in zip(means, samples, careless, strict=True):
            yield PosteriorSamples(mean, terms.coefficients(terms.bounded(own)), variance, chance)
