"""A fitted reward model: each person's weights, and all that follows from them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from pragpref.core.choice import Choice, Option
from pragpref.core.ranking import Ranking
from pragpref.core.schema import Schema
from pragpref.core.weights import Tradeoff, Weight
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.belief import Belief
from pragpref.rewards.bayes.learner import Learner
from pragpref.rewards.bayes.trust import ReasonCheck
from pragpref.rewards.bayes.wording import ReasonVectors
from pragpref.rewards.design import Design
from pragpref.rewards.model_file import Stored, read_model, write_model
from pragpref.rewards.people import (
    ANONYMOUS,
    People,
    by_person,
    facts_of,
    independent_answers,
    survey_weight,
)
from pragpref.rewards.readable import describe_tradeoffs, describe_weights
from pragpref.rewards.settings import FitSettings
from pragpref.rewards.special import softmax

if TYPE_CHECKING:
    from pragpref.rewards.format1.learner import Format1Learner


@dataclass(frozen=True, eq=False)
class RewardModel:
    """Linear rewards for each person. Get one from `fit` or `RewardModel.load`.

    Where a method takes a `person`, None means everyone on average, by their survey weights, and a
    stranger gets what is expected of a newcomer.

    Attributes:
        settings: How it was fitted.
        encoding: Takes options to rows.
        learner: What `bayes` learned of the population. The paper's methods have none.
        answers: Each person's.
        vectors: Each person's coefficients on those rows.
        check: Whether the reasons helped at the fit, if `bayes` had enough of them to tell.
    """

    settings: FitSettings
    encoding: Design = field(repr=False)
    learner: "Learner | Format1Learner | None" = field(repr=False)
    answers: dict[str, list[Choice]] = field(default_factory=dict, repr=False)
    vectors: dict[str, Array] = field(default_factory=dict, repr=False)
    check: ReasonCheck | None = field(default=None, repr=False)
    # The posterior of the one person whom `update` has just fitted, which is asked for next.
    _updated: dict[str, Belief] = field(default_factory=dict, init=False, repr=False)

    @property
    def schema(self) -> Schema:
        return self.encoding.domain

    @property
    def people(self) -> list[str]:
        return list(self.vectors)

    @property
    def encoder(self) -> str | None:
        """The name of the encoder whose vectors the model has learned to read, if any."""
        return self.learner.wording.encoder if self.learner and self.learner.wording else None

    def facts(self, person: str) -> Option:
        """A person's facts, as far as they are known."""
        return facts_of(self.answers.get(person, ()))

    def survey_weight(self, person: str) -> float:
        """A person's survey weight, which is 1 unless their rows gave one."""
        return survey_weight(self.answers.get(person, ()))

    def rank(self, choices: Iterable[Choice]) -> list[Ranking]:
        """Score each choice's options under its `person`, or a stranger's under its `facts`.

        Args:
            choices: Checked against the schema. Any answers in them are ignored.

        Returns:
            One ranking per choice, in order.

        Raises:
            InputError: A number is absurdly far outside its range.
        """
        choices = list(choices)
        groups: dict[Hashable, list[int]] = defaultdict(list)
        for row, choice in enumerate(choices):
            person = choice.person or ANONYMOUS
            known = person in self.vectors
            groups[person if known else frozenset((choice.facts or {}).items())].append(row)
        beliefs: Iterable[tuple[Hashable, Belief | None]] = chain(
            self.beliefs(key for key in groups if isinstance(key, str)),
            (
                (key, self._newcomer(choices[rows[0]]))
                for key, rows in groups.items()
                if not isinstance(key, str)
            ),
        )
        rankings: dict[int, Ranking] = {}
        for key, belief in beliefs:
            mean = belief.mean if belief else self._mean(key if isinstance(key, str) else None)
            by_size = defaultdict(list)
            for row in groups[key]:
                by_size[len(choices[row].options)].append(row)
            for alike in by_size.values():
                ranked = self._rankings([choices[row] for row in alike], mean, belief)
                rankings.update(zip(alike, ranked, strict=True))
        return [rankings[row] for row in range(len(choices))]

    def weights(self, person: str | None = None) -> list[Weight]:
        """Weights in display units, with 90% intervals and the quotes behind them.

        Args:
            person: Whose. By default, everyone's on average.

        Returns:
            One per number, boolean and category value, and then any further terms.
        """
        everyone = chain.from_iterable(self.answers.values())
        answers = everyone if person is None else self.answers.get(person, [])
        return describe_weights(self._mean(person), self.belief(person), answers, self.encoding)

    def tradeoffs(self, person: str | None = None, against: str | None = None) -> list[Tradeoff]:
        """What each feature is worth in the number `against`: by default, one in a currency.

        Args:
            person: To whom. By default, to everyone on average.
            against: A number feature's name.

        Returns:
            One per other number, boolean and category value. None if the schema has no number.

        Raises:
            InputError: `against` is not a number feature.
        """
        return describe_tradeoffs(self._mean(person), self.belief(person), self.encoding, against)

    def belief(self, person: str | None = None) -> Belief | None:
        """The posterior over the coefficients, which the paper's methods lack."""
        if person is None:
            return self._overall
        return self._updated.get(person) or next(self.beliefs([person]))[1]

    def beliefs(self, people: Iterable[str]) -> Iterator[tuple[str, Belief | None]]:
        """Many people's posteriors, in no particular order, and far faster than one by one.

        They are not stored, since they are large and quick to work out again.
        """
        known = []
        for person in people:
            if self.learner and person in self.answers:
                known.append(person)
            else:
                yield person, self._newcomer()
        if self.learner:
            for position, belief in self.learner.beliefs([self.answers[name] for name in known]):
                yield known[position], replace(belief, mean=self.vectors[known[position]])

    def update(self, *choices: Choice, vectors: ReasonVectors | None = None) -> Self:
        """A new model with these checked and parsed answers too. See `pragpref.update`.

        Args:
            *choices: Answers that carry their mentions or masks.
            vectors: Their reasons' vectors, which count if the model has learned wording.

        Returns:
            The new model, in which only these people were fitted again.

        Raises:
            InputError: An answer doesn't fit the model, or the vectors are another encoder's.
        """
        if vectors and isinstance(self.learner, Learner) and self.learner.wording:
            choices = tuple(self.learner.wording.attach(choices, vectors))
        answers = {
            person: [*self.answers.get(person, []), *new]
            for person, new in by_person(choices).items()
        }
        if self.learner:
            answers = {person: independent_answers(own) for person, own in answers.items()}
        people, beliefs = list(answers.values()), {}
        fits_design = self.encoding.none or all(choice.chosen != "none" for choice in choices)
        if len(people) == 1 and isinstance(self.learner, Learner) and fits_design:
            beliefs = dict.fromkeys(answers, next(self.learner.beliefs(people))[1])
            fitted = {person: belief.mean for person, belief in beliefs.items()}
        else:
            fitted = dict(zip(answers, self._fit(people), strict=True))
        model = replace(self, answers=self.answers | answers, vectors=self.vectors | fitted)
        model._updated.update(beliefs)
        return model

    def only(self, *people: str) -> Self:
        """The model of just these people, under the same population, at a cost of theirs alone."""
        known = [person for person in people if person in self.vectors]
        return replace(
            self,
            answers={person: self.answers[person] for person in known},
            vectors={person: self.vectors[person] for person in known},
        )

    def save(self, path: str | Path) -> None:
        """Write the model as JSON, in one step that a crash cannot leave half done.

        Args:
            path: The file, which is replaced if it exists.

        Raises:
            OSError: It cannot be written.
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

    def _fit(self, people: People) -> Array:
        if self.learner:
            return self.learner.weights(people)
        from pragpref.rewards.paper.methods import fit_paper  # Only they need torch.

        method, beta, seed = self.settings.method, self.settings.beta, self.settings.seed
        return fit_paper(people, self.encoding, method, beta=beta, seed=seed).weights

    def _mean(self, person: str | None) -> Array:
        own = None if person is None else self.vectors.get(person)
        return self._average if own is None else own

    @cached_property
    def _average(self) -> Array:
        if not self.vectors:
            if isinstance(self.learner, Learner):
                return self.learner.weights([[]])[0]
            return np.zeros(len(self.encoding.terms))
        weights = [self.survey_weight(person) for person in self.vectors]
        return np.average(list(self.vectors.values()), 0, weights if any(weights) else None)

    @cached_property
    def _overall(self) -> Belief | None:
        if self.learner and len(self.vectors) > 1:
            return self.learner.average(list(self.answers.values()), self._average)
        return self.belief(next(iter(self.vectors), ANONYMOUS))

    def _newcomer(self, *asked: Choice) -> Belief | None:
        return self.learner.newcomer(self._average, asked) if self.learner else None

    def _rankings(
        self, choices: Sequence[Choice], mean: Array, belief: Belief | None
    ) -> Iterator[Ranking]:
        """For one person's choices among equally many options."""
        design, count = self.encoding, len(choices[0].options)
        tasks = design.rows([option for choice in choices for option in choice.options])
        tasks = tasks.reshape(len(choices), count, -1)
        scores = tasks @ mean
        if design.none:
            tasks = np.hstack([tasks, np.tile(design.none_row(), (len(choices), 1, 1))])
        chances = belief.probabilities(tasks) if belief else softmax(scores, axis=1)
        for choice, own, each in zip(choices, scores.tolist(), chances.tolist(), strict=True):
            yield Ranking(
                id=choice.id,
                person=choice.person,
                scores=own,
                probabilities=each[:count],
                best=own.index(max(own)),
                none=each[count] if design.none else None,
            )
