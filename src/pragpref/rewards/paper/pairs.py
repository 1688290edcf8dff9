"""Many people's answers as tensors of pairs, for linear rewards and the paper's losses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from pragpref.core.choice import Choice, Option
from pragpref.rewards.comparisons import exploded_logit
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.paper.augmentation import DEFAULT_CAP, compared_positions, masks_to_augment
from pragpref.rewards.paper.losses import swappable_features
from pragpref.rewards.people import People, best_of


class _Row(NamedTuple):
    options: tuple[Option, Option]
    preference: float
    feature_preferences: dict[str, float]
    mask: list[int] | None
    cap: int


class Pairs(NamedTuple):
    """Pairs of options. `losses.py` says what a preference is.

    Attributes:
        people: [pairs]: the position of each one's person.
        columns: [2, pairs, features]: where each option's weight on each feature is, among all the
            people's weights laid end to end. For a category, it is that of the option's value.
        values: [2, pairs, features]: what that weight multiplies.
        preferences: [pairs].
        feature_preferences: [pairs, features].
        swappable: [pairs, features]: what augmentation swaps.
        copies: [pairs]: how many rows `augment` makes of each, with the pair itself.
    """

    people: Tensor
    columns: Tensor
    values: Tensor
    preferences: Tensor
    feature_preferences: Tensor
    swappable: Tensor
    copies: Tensor

    @classmethod
    def of(cls, people: People, encoding: Encoding) -> Self:
        """A pick gives its option against each other one, and so on down a ranking."""
        rows: list[_Row] = []
        counts = []
        for own in people:
            masks = masks_to_augment(own, encoding.domain)
            found = [row for both in zip(own, masks, strict=True) for row in _rows(*both)]
            counts.append(len(found))
            rows += found
        owners, size = np.repeat(np.arange(len(people)), counts), len(encoding.positions)
        features, mentioned = np.full((len(rows), size), np.nan), np.zeros((len(rows), size), bool)
        for number, row in enumerate(rows):
            mentioned[number] = row.mask or False
            for name, preference in row.feature_preferences.items():
                features[number, encoding.positions[name]] = preference
        sides = [_encoded([row.options[side] for row in rows], encoding) for side in (0, 1)]
        columns, values = (torch.from_numpy(np.stack(part)) for part in zip(*sides, strict=True))
        differs = (columns[0] != columns[1]) | (values[0] != values[1])
        swappable = swappable_features(torch.from_numpy(mentioned), differs)
        caps = torch.tensor([row.cap for row in rows], dtype=torch.float64)
        return cls(
            torch.from_numpy(owners),
            columns + torch.from_numpy(owners[:, None]) * len(encoding.columns),
            values,
            torch.tensor([row.preference for row in rows], dtype=torch.float64),
            torch.from_numpy(features).masked_fill(~differs, torch.nan),
            swappable,
            torch.minimum(2 ** swappable.sum(dim=1).double(), 1 + caps),
        )

    def rewards(self, weights: Tensor) -> tuple[Tensor, Tensor]:
        """Both options' [pairs, features] rewards, under [people, columns] weights."""
        taken = weights.flatten().index_select(0, self.columns.flatten())
        first, second = taken.view_as(self.values) * self.values
        return first, second


def _rows(choice: Choice, mask: list[int] | None) -> Iterator[_Row]:
    count, tie = len(choice.options), choice.chosen == "tie"
    preferences: dict[tuple[int, int], float] = {}
    answer = choice.chosen, choice.ranking or (), choice.worst
    for pairs in exploded_logit(count, *answer, none=False):
        preferences |= (_preference(*pair, tie) for pair in pairs)
    features: dict[tuple[int, int], dict[str, float]] = defaultdict(dict)
    for name, pick in (choice.feature_choices or {}).items():
        for lead, other in compared_positions(pick, count):
            pair, preference = _preference(lead, other, pick == "tie")
            features[pair][name] = preference
    # A reason is taken to be for the first pick, so later places are not augmented.
    best = 0 if tie else best_of(choice)
    for pair in dict.fromkeys([*preferences, *features]):
        yield _Row(
            (choice.options[pair[0]], choice.options[pair[1]]),
            preferences.get(pair, np.nan),
            features.get(pair, {}),
            mask if best in pair else None,
            cap=-(-DEFAULT_CAP // (count - 1)),
        )


def _preference(better: int, worse: int, tied: bool) -> tuple[tuple[int, int], float]:
    """The two positions in order, and the preference between them."""
    return (min(better, worse), max(better, worse)), 0.5 if tied else float(better < worse)


def _encoded(options: Sequence[Option], encoding: Encoding) -> tuple[np.ndarray, np.ndarray]:
    """The [options, features] columns and values of the encoding's rows."""
    matrix, owners = encoding.encode(options), np.array(encoding.owners)
    columns = np.empty((len(options), len(encoding.positions)), dtype=np.int64)
    for feature, start in enumerate(np.searchsorted(owners, np.arange(columns.shape[1]))):
        own = matrix[:, start : np.searchsorted(owners, feature, side="right")]
        columns[:, feature] = start + own.argmax(axis=1)
    return columns, np.take_along_axis(matrix, columns, axis=1)
