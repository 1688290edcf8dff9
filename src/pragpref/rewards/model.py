"""A fitted reward model: each person's weights, and all that follows from them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pragpref.core.choice import Choice
from pragpref.core.ranking import Ranking
from pragpref.core.schema import Schema
from pragpref.core.weights import Tradeoff, Weight
from pragpref.rewards.bayes.evidence import People
from pragpref.rewards.bayes.gaussian import Belief, moderation
from pragpref.rewards.bayes.learner import Learner
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.model_file import ModelFile, pack
from pragpref.rewards.paper.methods import fit_paper
from pragpref.rewards.readable import describe_tradeoffs, describe_weights
from pragpref.rewards.settings import FitSettings

# Choices that name no person are all one person's.
ANONYMOUS = ""


@dataclass(frozen=True, eq=False)
class RewardModel:
    """Linear rewards for each person. Get one from `fit` or `RewardModel.load`.

    `vectors` holds each person's weights on the columns of `encoding`. Where a method takes a
    `person`, None means everyone on average, and a stranger gets what is expected of a newcomer.
    """

    settings: FitSettings
    encoding: Encoding = field(repr=False)
    learner: Learner | None = field(repr=False)
    answers: dict[str, list[Choice]] = field(default_factory=dict, repr=False)
    vectors: dict[str, NDArray[np.float64]] = field(default_factory=dict, repr=False)

    @property
    def schema(self) -> Schema:
        return self.encoding.domain

    @property
    def people(self) -> list[str]:
        return list(self.vectors)

    def rank(self, choices: Iterable[Choice]) -> list[Ranking]:
        """Score each choice's options under its `person`. Nothing else in the choice is read."""
        choices = list(choices)
        rows: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for row, choice in enumerate(choices):
            rows[choice.person or ANONYMOUS][len(choice.options)].append(row)
        rankings: dict[int, Ranking] = {}
        for person, belief in self._beliefs(rows):
            for alike in rows[person].values():
                ranked = self._rankings([choices[row] for row in alike], self._mean(person), belief)
                rankings.update(zip(alike, ranked, strict=True))
        return [rankings[row] for row in range(len(choices))]

    def weights(self, person: str | None = None) -> list[Weight]:
        """Weights in display units, with 90% intervals and the quotes behind them."""
        everyone = chain.from_iterable(self.answers.values())
        answers = everyone if person is None else self.answers.get(person, [])
        return describe_weights(self._mean(person), self.belief(person), answers, self.encoding)

    def tradeoffs(self, person: str | None = None, against: str | None = None) -> list[Tradeoff]:
        """What each feature is worth in the number `against`: by default, one in a currency."""
        return describe_tradeoffs(self._mean(person), self.belief(person), self.encoding, against)

    def belief(self, person: str | None = None) -> Belief | None:
        """The posterior over the weights, which the paper's methods lack."""
        return self._overall if person is None else next(self._beliefs([person]))[1]

    def update(self, *choices: Choice) -> Self:
        """A new model with these checked and parsed answers too. See `pragpref.update`."""
        answers = {
            person: [*self.answers.get(person, []), *new]
            for person, new in by_person(choices).items()
        }
        if self.learner:
            answers = {person: independent_answers(own) for person, own in answers.items()}
        vectors = dict(zip(answers, self._fit(list(answers.values())), strict=True))
        return replace(self, answers=self.answers | answers, vectors=self.vectors | vectors)

    def save(self, path: str | Path) -> None:
        ModelFile.model_construct(
            settings=self.settings,
            domain=self.schema,
            scaling=self.encoding.scaling,
            population=self.learner.population if self.learner else None,
            weights={person: vector.tolist() for person, vector in self.vectors.items()},
            # Packed as they are written, so that they are never all in memory twice.
            answers={
                person: (pack(choice, self.schema) for choice in own)  # type: ignore[misc]
                for person, own in self.answers.items()
            },
        ).write(path)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        stored, answers = ModelFile.read(path)
        encoding = stored.encoding
        learner = (
            Learner(encoding, stored.settings, stored.population) if stored.population else None
        )
        vectors = {person: np.array(vector) for person, vector in stored.weights.items()}
        return cls(stored.settings, encoding, learner, answers, vectors)

    def _fit(self, people: People) -> NDArray[np.float64]:
        if self.learner:
            return self.learner.weights(people)
        method, beta, seed = self.settings.method, self.settings.beta, self.settings.seed
        return fit_paper(people, self.encoding, method, beta=beta, seed=seed).weights

    def _mean(self, person: str | None) -> NDArray[np.float64]:
        return self._average if person is None else self.vectors.get(person, self._average)

    @cached_property
    def _average(self) -> NDArray[np.float64]:
        return np.mean(
            list(self.vectors.values()) or [np.zeros(len(self.encoding.columns))], axis=0
        )

    @cached_property
    def _overall(self) -> Belief | None:
        if self.learner and len(self.vectors) > 1:
            people = list(self.answers.values())
            return self.learner.average(people, self._average)
        return self.belief(next(iter(self.vectors), ANONYMOUS))

    def _beliefs(self, people: Iterable[str]) -> Iterator[tuple[str, Belief | None]]:
        """Covariances are not stored, since they are large and quick to work out again."""
        known = []
        for person in people:
            if self.learner and person in self.answers:
                known.append(person)
            else:
                yield person, self.learner.newcomer(self._average) if self.learner else None
        if self.learner:
            for position, belief in self.learner.beliefs([self.answers[name] for name in known]):
                yield known[position], belief._replace(mean=self.vectors[known[position]])

    def _rankings(
        self, choices: Sequence[Choice], mean: NDArray[np.float64], belief: Belief | None
    ) -> Iterator[Ranking]:
        """For one person's choices among equally many options."""
        options = self.encoding.encode([option for choice in choices for option in choice.options])
        options = options.reshape(len(choices), -1, len(mean))
        scores = options @ mean
        logits = scores - scores.max(axis=1, keepdims=True)
        if belief:
            # Doubt about the weights evens the odds, by the mean variance of a pair's margin.
            spread = belief.variance(options - options.mean(axis=1, keepdims=True))
            logits *= moderation(2 * spread.sum(axis=1, keepdims=True) / (options.shape[1] - 1))
        odds = np.exp(logits)
        odds /= odds.sum(axis=1, keepdims=True)
        for choice, own, chances in zip(choices, scores.tolist(), odds.tolist(), strict=True):
            best = own.index(max(own))
            yield Ranking(
                id=choice.id, person=choice.person, scores=own, probabilities=chances, best=best
            )


def by_person(choices: Sequence[Choice]) -> dict[str, list[Choice]]:
    """Each person's choices, in the order in which people first appear."""
    people = defaultdict(list)
    for choice in choices:
        people[choice.person or ANONYMOUS].append(choice)
    return dict(people)


def independent_answers(choices: Sequence[Choice]) -> list[Choice]:
    """Drop one person's augmented rows, which restate a source. One stands in for a missing one."""
    seen = {choice.id for choice in choices if choice.source is None}
    kept = []
    for choice in choices:
        if choice.source is None:
            kept.append(choice)
        elif choice.source not in seen:
            seen.add(choice.source)
            kept.append(choice)
    return kept
