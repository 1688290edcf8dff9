"""Answers as choice sets, in each of which one alternative beats some others."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from pragpref.core.choice import Option
from pragpref.rewards.arrays import Array, Indices
from pragpref.rewards.people import People

# Later places would add a comparison for each option that is left, and say little.
MAX_PLACES = 30
NONE = -1


def exploded_logit(
    count: int, chosen: int | str | None, ranking: Sequence[int], worst: int | None, none: bool
) -> list[list[tuple[int, int]]]:
    """An answer's choice sets, each as pairs of a better and a worse position. "None" is -1.

    A ranking is a pick from what is left, place by place. The worst is a pick with the rewards
    negated. Only the first pick could have been "none".
    """
    if chosen == "tie":
        return [[(0, other)] for other in range(1, count)]
    left, sets = list(range(count)), []
    if chosen == "none" and none:
        sets.append([(NONE, other) for other in left])
    for winner in ranking[:MAX_PLACES] or ([chosen] if isinstance(chosen, int) else []):
        left.remove(winner)
        sets.append([(winner, other) for other in left + [NONE] * (none and not sets)])
    if worst in left:
        sets.append([(other, worst) for other in left if other != worst])
    return list(filter(None, sets))


class Comparisons(NamedTuple):
    """The pairs of some people's choice sets, set after set. Each array has an entry per pair.

    Attributes:
        options: Those of all the answers, laid end to end.
        better: The position in `options` of the one preferred. "None of these" is -1, so that its
            row goes last.
        worse: The same for the other one.
        person: The position of the person. It never decreases.
        slot: The pair's place in its set.
        tied: 1 for a tie.
        position: Where the winner was listed if the set is an answer's pick, and otherwise -1.
    """

    options: list[Option]
    better: Indices
    worse: Indices
    person: Indices
    slot: Indices
    tied: Indices
    position: Indices

    @classmethod
    def of(cls, people: People, none: bool = False, ties: bool = False) -> Self:
        """Those of these people. Answers of "none" count only if `none`, and ties if `ties`."""
        choices = [choice for answers in people for choice in answers]
        # Few answers differ in anything but their options, so each kind is exploded once.
        kinds = [(len(c.options), c.chosen, tuple(c.ranking or ()), c.worst) for c in choices]
        exploded = {}
        for kind in set(kinds):
            chosen = kind[1]
            sets = exploded_logit(*kind, none) if ties or chosen != "tie" else []
            position = chosen if isinstance(chosen, int) else -1
            lines = [
                (*pair, slot, chosen == "tie", -1 if number else position)
                for number, pairs in enumerate(sets)
                for slot, pair in enumerate(pairs)
            ]
            exploded[kind] = np.array(lines, np.intp).reshape(-1, 5)
        parts = [exploded[kind] for kind in kinds]
        table = np.concatenate([np.zeros((0, 5), np.intp), *parts]).T
        choice_of = np.repeat(np.arange(len(parts)), np.fromiter(map(len, parts), np.intp))
        starts = np.cumsum([0, *(kind[0] for kind in kinds)])[choice_of]
        better, worse = np.where(table[:2] == NONE, NONE, starts + table[:2])
        person = np.repeat(np.arange(len(people)), np.fromiter(map(len, people), np.intp))
        options = [option for choice in choices for option in choice.options]
        return cls(options, better, worse, person[choice_of], *table[2:])

    @property
    def starts(self) -> Indices:
        """[sets]: the position of each set's first pair."""
        return np.flatnonzero(self.slot == 0)

    @property
    def set_of(self) -> Indices:
        """[pairs]: the position of each pair's set."""
        return (self.slot == 0).cumsum() - 1

    def differences(self, rows: Array) -> Array:
        """[pairs, columns]: the better less the worse, from the [options, columns] rows."""
        return rows[self.better] - rows[self.worse]
