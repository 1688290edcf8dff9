"""People's answers as padded tensors, a batch of similar-sized people at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pragpref.core.choice import Choice
from pragpref.rewards.bayes.calibration import Calibration
from pragpref.rewards.bayes.words import Claims, pointing, tally_claims
from pragpref.rewards.encoding import Encoding

People = Sequence[Sequence[Choice]]

_BATCH_CELLS = 250_000
# A person who compares the same two values again mostly repeats themselves.
_MAX_REPEATS = 3


class Comparisons(NamedTuple):
    """A favourite against one rival per row. Every field starts with [people, rows]."""

    difference: Tensor  # the favourite minus the rival, by column
    contest: Tensor  # the same number for the rivals of one favourite
    lost: Tensor  # the rival's share of the win: 1/2 in a tie
    doubt: Tensor  # the odds that words alone meant the rival; 0 once there is a pick
    picked: Tensor  # true for a pick among whole options, which is what shows sharpness


class Evidence(NamedTuple):
    """All that a batch of people gave. `people` holds their positions in the whole."""

    people: Tensor
    comparisons: Comparisons
    claims: Claims

    def picks_alone(self) -> "Evidence":
        """The same people, had they given nothing but their picks."""
        rows = self.comparisons
        picks = rows._replace(difference=rows.difference * rows.picked[..., None])
        return Evidence(self.people, picks, Claims(*map(torch.zeros_like, self.claims)))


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


def gather_evidence(
    people: People, encoding: Encoding, calibration: Calibration
) -> Iterator[Evidence]:
    """Batches of bounded size, so that one long-winded person does not pad everyone else."""
    people = list(map(independent_answers, people))
    sizes = [sum([len(choice.options) for choice in choices]) + 1 for choices in people]
    by_size = sorted(range(len(people)), key=sizes.__getitem__)
    for _, similar in groupby(by_size, key=lambda person: sizes[person].bit_length() // 2):
        group = list(similar)
        step = max(1, _BATCH_CELLS // (sizes[group[-1]] * len(encoding.columns)))
        for start in range(0, len(group), step):
            positions = group[start : start + step]
            batch = [people[position] for position in positions]
            yield Evidence(
                torch.tensor(positions),
                _comparisons(batch, encoding, calibration),
                tally_claims(batch, encoding, calibration),
            )


class _Rows(NamedTuple):
    """Comparisons before padding. `joins` marks a row in the contest of the row before it."""

    person: NDArray[np.intp]
    difference: NDArray[np.float64]
    joins: NDArray[np.bool_]
    lost: NDArray[np.float64]
    doubt: NDArray[np.float64]
    picked: NDArray[np.bool_]


def _comparisons(people: People, encoding: Encoding, calibration: Calibration) -> Comparisons:
    parts = _option_rows(people, encoding, calibration), _feature_rows(people, encoding)
    rows = _Rows._make(map(np.concatenate, zip(*parts, strict=True)))
    counts = np.bincount(rows.person, minlength=len(people))
    filled = np.arange(max(counts.max(), 1)) < counts[:, None]
    order = np.argsort(rows.person, kind="stable")

    def padded(values: NDArray[Any]) -> Tensor:
        table = np.zeros(filled.shape + values.shape[1:], dtype=values.dtype)
        table[filled] = values[order]
        return torch.from_numpy(table)

    contest = (~padded(rows.joins)).cumsum(dim=1) - 1
    return Comparisons(padded(rows.difference), contest, *map(padded, rows[3:]))


def _option_rows(people: People, encoding: Encoding, calibration: Calibration) -> _Rows:
    """The pick against each other option. Without a pick, the option that the words fit best."""
    choices = [choice for answers in people for choice in answers]
    options = encoding.encode([option for choice in choices for option in choice.options])
    sizes = np.array([len(choice.options) for choice in choices], dtype=np.intp)
    starts = sizes.cumsum() - sizes
    picked = np.array([choice.chosen is not None for choice in choices], dtype=bool)
    tied = np.array([choice.chosen == "tie" for choice in choices], dtype=bool)
    picks = [choice.chosen if isinstance(choice.chosen, int) else 0 for choice in choices]
    favourite = starts + np.array(picks, dtype=np.intp)
    telling, doubt = picked.copy(), np.zeros(len(options))
    for number in np.flatnonzero(~picked):
        span = slice(starts[number], starts[number] + sizes[number])
        fit = pointing(choices[number].mentions or (), options[span], encoding, calibration)
        telling[number] = fit.max() > fit.min()
        favourite[number] += fit.argmax()
        doubt[span] = np.exp(fit - fit.max())

    choice_of = np.repeat(np.arange(len(choices)), sizes)
    rivals = np.flatnonzero(telling[choice_of] & (np.arange(len(options)) != favourite[choice_of]))
    of = choice_of[rivals]
    return _Rows(
        person=np.repeat(np.arange(len(people)), list(map(len, people)))[of],
        difference=options[favourite[of]] - options[rivals],
        joins=(np.diff(of, prepend=-1) == 0) & ~tied[of],
        lost=tied[of] / 2,
        doubt=doubt[rivals],
        picked=picked[of],
    )


def _feature_rows(people: People, encoding: Encoding) -> _Rows:
    """Feature comparisons, which give a weight's sign however small the gap between the values."""
    losses: dict[tuple[int, int, int | None], list[float]] = defaultdict(list)
    for person, choices in enumerate(people):
        for choice in choices:
            if choice.feature_choices:
                for column, against, lost in _feature_outcomes(choice, encoding):
                    losses[person, column, against].append(lost)
    keys = [key for key, lost in losses.items() for _ in lost[:_MAX_REPEATS]]
    difference = np.zeros((len(keys), len(encoding.columns)))
    for row, (_, column, against) in enumerate(keys):
        difference[row, column] = 1
        if against is not None:
            difference[row, against] = -1
    never = np.zeros(len(keys), dtype=bool)
    return _Rows(
        person=np.array([key[0] for key in keys], dtype=np.intp),
        difference=difference,
        joins=never,
        lost=np.array([sum(losses[key]) / len(losses[key]) for key in keys]),
        doubt=np.zeros(len(keys)),
        picked=never,
    )


def _feature_outcomes(
    choice: Choice, encoding: Encoding
) -> Iterator[tuple[int, int | None, float]]:
    """A column, the column that it stood against (None for "less of it"), and how far it lost."""
    for name, pick in (choice.feature_choices or {}).items():
        values: list[Any] = [option[name] for option in choice.options]
        favourite = values[0 if pick == "tie" else pick]
        for rival in dict.fromkeys(values):
            if rival == favourite:
                continue
            lost = 0.5 if pick == "tie" else float(rival > favourite)
            if isinstance(rival, str):
                low, high = (encoding.column_of[name, v] for v in sorted((rival, favourite)))
                yield high, low, lost
            else:
                yield encoding.column_of[name, None], None, lost
