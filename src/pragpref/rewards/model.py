"""A fitted reward model: each person's weights, and all that follows from them."""

import logging
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, chain, compress, groupby
from pathlib import Path
from typing import Self

import numpy as np

from pragpref.core.choice import Choice, Option
from pragpref.core.ranking import Ranking
from pragpref.core.ratings import Rater
from pragpref.core.schema import Schema
from pragpref.core.weights import Tradeoff, Weight
from pragpref.rewards.arrays import Array
from pragpref.rewards.design import Design
from pragpref.rewards.learner import Learner, ReasonVectors
from pragpref.rewards.model_file import Stored, read_model, write_model
from pragpref.rewards.people import ANONYMOUS, by_person, facts_of, survey_weight
from pragpref.rewards.prices import describe_tradeoffs
from pragpref.rewards.readable import describe_weights, quotes
from pragpref.rewards.reason_check import ReasonCheck
from pragpref.rewards.samples import PosteriorSamples
from pragpref.rewards.settings import FitSettings

_MAX_CELLS = 2_000_000

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False, repr=False)
class RewardModel:
    """Linear rewards for each person. Get one from `fit` or `RewardModel.load`.

    Where a method takes a `person`, None means everyone on average, by `population_weight`, and a
    stranger gets what is expected of a newcomer.

    Attributes:
        learner: What the method learned of people in general.
        answers: Each person's.
        vectors: Each person's coefficients on the rows of `encoding`.
        careless: The probability that a person answered at random or by position, if above 0.
        unconverged: The people whose fit did not converge.
        check: What the reasons were worth at the fit, if there were enough of them to tell.
        rater: How options that are texts get their values, if they are.
    """

    learner: Learner
    answers: dict[str, list[Choice]] = field(default_factory=dict)
    vectors: dict[str, Array] = field(default_factory=dict)
    careless: dict[str, float] = field(default_factory=dict)
    unconverged: frozenset[str] = frozenset()
    check: ReasonCheck | None = None
    rater: Rater | None = None
    # What came with the latest fit: its one person's posterior or, under None, the mean's error.
    _latest: dict[str | None, PosteriorSamples] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"RewardModel(method={self.settings.method!r}, people={len(self.vectors)})"

    @property
    def settings(self) -> FitSettings:
        """How it was fitted."""
        return self.learner.settings

    @property
    def encoding(self) -> Design:
        """Takes options to rows."""
        return self.learner.design

    @property
    def converged(self) -> bool:
        """Whether the fit converged, for the population and for every person."""
        return self.learner.converged and not self.unconverged

    @property
    def schema(self) -> Schema:
        return self.encoding.domain

    @property
    def people(self) -> list[str]:
        return list(self.vectors)

    @cached_property
    def choices(self) -> list[Choice]:
        """Everyone's answers."""
        return list(chain.from_iterable(self.answers.values()))

    @property
    def encoder(self) -> str | None:
        """The name of the encoder whose vectors the model has learned to read, if any."""
        return self.learner.encoder

    @property
    def untrusted(self) -> list[str]:
        """The features of texts whose ratings follow the reasons no better than length does."""
        return self.rater.findings.untrusted if self.rater and self.rater.findings else []

    def facts(self, person: str) -> Option:
        """A person's facts, as far as they are known."""
        return facts_of(self.answers.get(person, ()))

    def survey_weight(self, person: str) -> float:
        """A person's survey weight, which is 1 unless their rows gave one."""
        return survey_weight(self.answers.get(person, ()))

    def population_weight(self, person: str) -> float:
        """How much a person counts in the population's figures: less if they may be careless."""
        return self.survey_weight(person) * (1 - self.careless.get(person, 0.0))

    def rank(self, choices: Iterable[Choice]) -> list[Ranking]:
        """Score each choice's options under its `person`, or a stranger's under its `facts`.

        Args:
            choices: Checked against the schema. Any answers in them are ignored, and so are
                statements.

        Returns:
            One ranking per choice, in order.

        Raises:
            InputError: A number is absurdly far outside its range.
        """
        choices = [choice for choice in choices if not choice.is_statement]
        rankings: dict[int, Ranking] = {}
        for row, scores, chances in self.predictions(choices):
            rankings[row] = Ranking(
                id=choices[row].id,
                person=choices[row].person,
                scores=scores,
                probabilities=chances[: len(scores)],
                best=scores.index(max(scores)),
                none=chances[-1] if self.encoding.none else None,
            )
        return [rankings[row] for row in range(len(choices))]

    def predictions(
        self, choices: Sequence[Choice], draws: int | None = None
    ) -> Iterator[tuple[int, list[float], list[float]]]:
        """Each choice's position, scores and chances, with that of any "none" last, in any order.

        `draws` limits the samples of a person's posterior, which makes it quicker and rougher.
        """
        design = self.encoding
        # By person, or by a stranger's facts, and then by the number of options.
        groups: dict[Hashable, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for row, choice in enumerate(choices):
            key: Hashable = choice.person or ANONYMOUS
            if key not in self.vectors:
                key = frozenset((choice.facts or {}).items())
            groups[key][len(choice.options)].append(row)
        for keys in _chunks(groups, _MAX_CELLS // len(design.terms)):
            asked = [row for key in keys for rows in groups[key].values() for row in rows]
            starts = accumulate((len(choices[row].options) for row in asked), initial=0)
            start_of = dict(zip(asked, starts, strict=False))
            options = design.rows([option for row in asked for option in choices[row].options])
            strangers = (
                (key, self.learner.newcomer(self.average, [choices[min(groups[key].values())[0]]]))
                for key in keys
                if not isinstance(key, str)
            )
            known = self.posteriors((key for key in keys if isinstance(key, str)), draws)
            for key, posterior in chain(known, strangers):
                for size, rows in groups[key].items():
                    tasks = options[start_of[rows[0]] :][: size * len(rows)]
                    tasks = tasks.reshape(len(rows), size, -1)
                    scores = (tasks @ posterior.mean).tolist()
                    if design.none:
                        tasks = np.hstack([tasks, np.tile(design.none_row(), (len(rows), 1, 1))])
                    yield from zip(
                        rows, scores, posterior.probabilities(tasks).tolist(), strict=True
                    )

    def weights(self, person: str | None = None) -> list[Weight]:
        """Weights in display units, with 90% intervals and the quotes behind them.

        Args:
            person: Whose. By default, everyone's on average.

        Returns:
            One per number, boolean and category value, and then any further terms.
        """
        answers = self.choices if person is None else self.answers.get(person, [])
        return describe_weights(self.posterior(person), self.encoding, quotes(answers))

    def tradeoffs(self, person: str | None = None, against: str | None = None) -> list[Tradeoff]:
        """What each feature is worth in the number `against`: by default, one in a currency.

        Args:
            person: To whom. By default, to everyone on average.
            against: A number feature's name.

        Returns:
            One per other number and boolean, and per category value but the least liked, which
            the others are priced against. None if the schema has no number.

        Raises:
            InputError: `against` is not a number feature.
        """
        found = describe_tradeoffs(self.posterior(person), self.encoding, against)
        return [each for each in found if {each.feature, each.against}.isdisjoint(self.untrusted)]

    def posterior(self, person: str | None = None) -> PosteriorSamples:
        """The posterior of the coefficients. The paper's methods give a single point."""
        if person is None:
            return self._overall
        return self._latest.get(person) or next(self.posteriors([person]))[1]

    def posteriors(
        self, people: Iterable[str], draws: int | None = None
    ) -> Iterator[tuple[str, PosteriorSamples]]:
        """Many people's posteriors, in no particular order, and far faster than one by one.

        They are not stored, since they are large and quick to work out again.
        """
        known = []
        for person in people:
            if person in self.vectors:
                known.append(person)
            else:
                yield person, self.learner.newcomer(self.average)
        answers, weights = [self.answers[n] for n in known], [self.vectors[n] for n in known]
        for position, posterior in self.learner.posteriors(answers, np.array(weights), draws):
            yield known[position], posterior

    def update(self, *choices: Choice, vectors: ReasonVectors | None = None) -> Self:
        """A new model with these checked and parsed answers too. See `pragpref.update`.

        Args:
            *choices: Answers that carry their mentions or masks.
            vectors: Their reasons' vectors, which count if the model has learned wording.

        Returns:
            The new model, in which only these people were fitted again, unless the answers have
            outgrown the population.

        Raises:
            InputError: An answer doesn't fit the model, or the vectors are another encoder's.
        """
        answers = {
            person: self.learner.prepare([*self.answers.get(person, []), *new], vectors)
            for person, new in by_person(c for c in choices if c.is_answered).items()
        }
        everyone = self.answers | answers
        learner = self.learner.renewed(list(everyone.values()))
        if learner is self.learner:
            return self.with_people(answers)
        return replace(self, learner=learner).with_people(everyone)

    def with_people(self, answers: dict[str, list[Choice]]) -> Self:
        """A new model in which these people have just these answers, and are fitted to them."""
        fits = self.learner.fit_people(list(answers.values()))
        unconverged = frozenset(compress(answers, ~fits.converged))
        if unconverged:
            _log.warning(
                f"The fit did not converge for {len(unconverged):,} of {len(answers):,} people: "
                "treat their weights as rough, and check for values far outside a feature's range."
            )
        careless = self.careless | dict(zip(answers, fits.careless.tolist(), strict=True))
        model = replace(
            self,
            answers=self.answers | answers,
            vectors=self.vectors | dict(zip(answers, fits.weights, strict=True)),
            careless={person: chance for person, chance in careless.items() if chance},
            unconverged=self.unconverged.difference(answers) | unconverged,
        )
        model._latest.update(dict.fromkeys(answers, fits.posterior) if fits.posterior else {})
        if fits.error_of_mean and list(answers) == model.people:
            model._latest[None] = fits.error_of_mean
        return model

    def only(self, *people: str) -> Self:
        """The model of just these people, under the same population, at a cost of theirs alone."""
        known = [person for person in people if person in self.vectors]
        return replace(
            self,
            answers={person: self.answers[person] for person in known},
            vectors={person: self.vectors[person] for person in known},
            careless={person: self.careless[person] for person in known if person in self.careless},
            unconverged=self.unconverged.intersection(known),
        )

    def save(self, path: str | Path) -> None:
        """Write the model as JSON, in one step that a crash cannot leave half done.

        Args:
            path: The file, which only its owner may read. If one is there that is not a model, it
                is kept as a backup.

        Raises:
            InputError: It cannot be written.
        """
        write_model(Stored(*(getattr(self, name) for name in Stored._fields)), path)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a model of any format.

        Args:
            path: A file from `save` or `pragpref fit`.

        Returns:
            The model.

        Raises:
            InputError: The file is not a usable model.
        """
        return cls(*read_model(path))

    @cached_property
    def average(self) -> Array:
        """Everyone's mean coefficients."""
        if not self.vectors:
            return self.learner.fit_people([[]]).weights[0]
        weights = [self.population_weight(person) for person in self.vectors]
        return np.average(list(self.vectors.values()), 0, weights if any(weights) else None)

    @cached_property
    def _overall(self) -> PosteriorSamples:
        if len(self.vectors) < 2:
            return self.posterior(next(iter(self.vectors), ANONYMOUS))
        error = self._latest.get(None) or self.learner.error_of_mean(list(self.answers.values()))
        return replace(error, mean=self.average, samples=self.average + error.samples)


def _chunks(groups: dict[Hashable, dict[int, list[int]]], room: int) -> Iterator[list[Hashable]]:
    """The groups' keys, in lists that have about `room` options to encode."""
    sizes = (sum(size * len(rows) for size, rows in own.items()) for own in groups.values())
    numbered = zip(groups, accumulate(sizes), strict=True)
    for _, chunk in groupby(numbered, key=lambda each: each[1] // room):
        yield [key for key, _ in chunk]
