"""The paper's four methods as a `Learner`. Each person is fitted alone, to a single point."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.schema import Schema
from pragpref.rewards.arrays import Array
from pragpref.rewards.design import Design
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.learner import PersonFits, ReasonVectors
from pragpref.rewards.people import People
from pragpref.rewards.samples import PosteriorSamples
from pragpref.rewards.settings import FitSettings

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PaperLearner:
    """People share nothing, so there is nothing to train or to store. See `Learner`."""

    design: Design
    settings: FitSettings
    converged = True
    has_intervals = False
    weighs_reasons: ClassVar[bool] = False
    encoder = None

    @classmethod
    def train(
        cls,
        people: People,
        encoding: Encoding,
        settings: FitSettings,
        vectors: ReasonVectors | None,
    ) -> tuple[Self, People]:
        _warn_of_what_is_ignored(people, encoding.domain, settings.method)
        return cls.from_state({}, encoding, settings), people

    def prepare(self, answers: Sequence[Choice], vectors: ReasonVectors | None) -> list[Choice]:
        return list(answers)

    def renewed(self, people: People) -> Self:
        return self

    def fit_people(self, people: People) -> PersonFits:
        from pragpref.rewards.paper.methods import fit_paper  # Only fitting needs torch.

        return fit_paper(people, self.design, self.settings.method, beta=self.settings.beta)

    def posteriors(
        self, people: People, weights: Array, draws: int | None = None
    ) -> Iterator[tuple[int, PosteriorSamples]]:
        return enumerate(map(PosteriorSamples.point, weights))

    def error_of_mean(self, people: People) -> PosteriorSamples:
        return PosteriorSamples.point(np.zeros(self.design.width))

    def newcomer(self, mean: Array, asked: Sequence[Choice] = ()) -> PosteriorSamples:
        return PosteriorSamples.point(mean)

    def state(self) -> dict[str, Any]:
        return {"version": 1}

    @classmethod
    def from_state(cls, state: dict[str, Any], encoding: Encoding, settings: FitSettings) -> Self:
        return cls(Design(domain=encoding.domain, scaling=encoding.scaling), settings)

    def read_answer(self, record: dict[str, Any]) -> Choice:
        return Choice.model_validate(record)


def _warn_of_what_is_ignored(people: People, schema: Schema, method: str) -> None:
    given = {
        'answers of "none"': any(choice.chosen == "none" for own in people for choice in own),
        "signs": any(feature.sign for feature in schema.features),
        "shapes": any(feature.shape != "linear" for feature in schema.features),
        "interactions": schema.interactions,
        "facts": schema.facts,
    }
    if ignored := [name for name, present in given.items() if present]:
        _log.warning("%s ignores %s. Only bayes uses them.", method, ", ".join(ignored))
