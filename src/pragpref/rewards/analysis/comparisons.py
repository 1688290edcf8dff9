"""Picks as arrays of differences, for the analyses that fit small logits of their own."""

import random
from typing import NamedTuple, Self

import numpy as np

from pragpref.core.choice import Choice, Option
from pragpref.rewards.arrays import Array, Flags, Indices
from pragpref.rewards.people import People, independent_answers, is_picked
from pragpref.rewards.stages import NONE, stages

# A logit on a random sample of the alternatives has the same weights (McFadden 1978).
_MAX_ALTERNATIVES = 12


class Comparisons(NamedTuple):
    """Sets of pairs, in each of which one alternative beat others. A ranking has a set a place.

    Attributes:
        options: Those of all the answers, laid end to end.
        better: [sets, pairs]: in each pair, the position in `options` of the one preferred. "None
            of these" is -1, so that its row goes last.
        worse: The same for the other one.
        present: [sets, pairs]: False where a smaller set is padded.
        people: [sets]: the position of each set's person. It never decreases.
    """

    options: list[Option]
    better: Indices
    worse: Indices
    present: Flags
    people: Indices

    @classmethod
    def of(cls, people: People, none: bool = False) -> Self:
        """The sets of these people's picks. Answers of "none" count only if `none`."""
        rng, options = random.Random(0), list[Option]()
        pairs, sizes, owners = [], [], []
        for person, own in enumerate(people):
            for choice in filter(is_picked, own):
                answer = choice.chosen, choice.ranking or (), choice.worst
                for stage in stages(len(choice.options), *answer, none=none):
                    if len(stage) > _MAX_ALTERNATIVES:
                        stage = rng.sample(stage, _MAX_ALTERNATIVES)
                    pairs += [n if n == NONE else len(options) + n for pair in stage for n in pair]
                    sizes.append(len(stage))
                    owners.append(person)
                options += choice.options
        present = np.arange(max(sizes, default=0)) < np.array(sizes)[:, None]
        padded = np.zeros((*present.shape, 2), dtype=np.intp)
        padded[present] = np.reshape(pairs, (-1, 2))
        return cls(options, padded[..., 0], padded[..., 1], present, np.array(owners, np.intp))

    def differences(self, rows: Array) -> Array:
        """[sets, pairs, columns]: the better less the worse, from the [options, columns] rows."""
        return rows[self.better] - rows[self.worse]

    def log_likelihoods(self, margins: Array) -> tuple[Array, Array]:
        """From [sets, pairs, draws] margins: each set's log-likelihood, and each loser's chance."""
        odds = np.exp(-margins.clip(min=-50)) * self.present[..., None]
        totals = 1 + odds.sum(axis=1)
        return -np.log(totals), odds / totals[:, None]


def sample_of(people: People, count: int) -> list[list[Choice]]:
    """At most `count` picks, from people taken at random, in a list for each."""
    rng, sample = random.Random(0), []
    for own in rng.sample(people, min(len(people), count)):
        picks = list(filter(is_picked, independent_answers(own)))
        sample.append(rng.sample(picks, min(len(picks), count)))
        if not (count := count - len(sample[-1])):
            break
    return sample
