"""People's answers as padded tensors, a batch of similar-sized people at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import one_hot

from pragpref.core.choice import Choice
from pragpref.rewards.bayes.calibration import Calibration
from pragpref.rewards.bayes.words import Claims, direction, named_features, pointing, tally_claims
from pragpref.rewards.encoding import Encoding

People = Sequence[Sequence[Choice]]

_BATCH_CELLS = 250_000
# A person who compares the same two values again mostly repeats themselves.
_MAX_REPEATS = 3


class Comparisons(NamedTuple):
    """A favourite against one rival per row. Every field starts with [people, rows]."""

    difference: Tensor  # the favourite minus the rival, by column
    contest: Tensor  # the same number for the rivals of one favourite
    tied: Tensor
    doubt: Tensor  # the odds that words alone meant the rival; 0 once there is a pick
    picked: Tensor  # true for a pick among whole options, which is what shows sharpness
    explains: Tensor  # for a pick cut down to the features of its reason: the pick's row, else -1
    luck: Tensor  # for such a row: the chance that as many random features would differ


class Evidence(NamedTuple):
    """All that a batch of people gave. `people` holds their positions in the whole."""

    people: Tensor
    comparisons: Comparisons
    claims: Claims

    def picks_alone(self) -> "Evidence":
        """The same people, had they given nothing but their outright picks."""
        picks = self._keeping(self.comparisons.picked & ~self.comparisons.tied)
        return picks._replace(claims=Claims(*map(torch.zeros_like, self.claims)))

    def without_reasons(self) -> "Evidence":
        """The same, without the rows that cut a pick down to its reason."""
        return self._keeping(self.comparisons.explains < 0)

    def _keeping(self, kept: Tensor) -> "Evidence":
        rows = self.comparisons
        difference, explains = rows.difference * kept[..., None], rows.explains.where(kept, -1)
        return self._replace(comparisons=rows._replace(difference=difference, explains=explains))


def gather_evidence(
    people: People, encoding: Encoding, calibration: Calibration
) -> Iterator[Evidence]:
    """Batches of bounded size, so that one long-winded person does not pad everyone else."""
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
    tied: NDArray[np.bool_]
    doubt: NDArray[np.float64]
    picked: NDArray[np.bool_]
    named: NDArray[np.bool_]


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
    tied, doubt, picked = map(padded, (rows.tied, rows.doubt, rows.picked))
    plain = torch.full_like(contest, -1)
    whole = Comparisons(padded(rows.difference), contest, tied, doubt, picked, plain, 0 * doubt)
    return _with_reasons(whole, padded(rows.named), torch.tensor(encoding.owners))


def _with_reasons(rows: Comparisons, named: Tensor, owners: Tensor) -> Comparisons:
    """Add what a reason claims of its pick: that it would have won on the named features alone."""
    if not named.any():
        return rows
    reasoned = named.any(dim=2) & (rows.difference * ~named).any(dim=2)
    differing = (rows.difference.abs() @ one_hot(owners).double() > 0).double().mean(dim=2)
    luck = 1 - (1 - differing) ** (named / owners.bincount()[owners]).sum(dim=2)
    extra = int(reasoned.sum(dim=1).max())
    picks = reasoned.byte().argsort(dim=1, descending=True, stable=True)[:, :extra]
    never = torch.zeros_like(picks, dtype=torch.bool)
    reasons = Comparisons(
        difference=(rows.difference * named).take_along_dim(picks[..., None], dim=1),
        contest=(reasoned.shape[1] + torch.arange(extra)).expand_as(picks),
        tied=never,
        doubt=never.double(),
        picked=never,
        explains=picks.where(reasoned.gather(1, picks), -1),
        luck=luck.gather(1, picks),
    )
    return Comparisons._make(torch.cat(pair, dim=1) for pair in zip(rows, reasons, strict=True))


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
        tied=tied[of],
        doubt=doubt[rivals],
        picked=picked[of],
        named=_named_columns(choices, encoding)[of],
    )


def _named_columns(choices: Sequence[Choice], encoding: Encoding) -> NDArray[np.bool_]:
    """The columns behind each pick whose reason gives no direction, since the pick then does."""
    named = np.zeros((len(choices), len(encoding.positions)), dtype=bool)
    for number, choice in enumerate(choices):
        if choice.chosen in (None, "tie") or not (choice.mask or choice.mentions):
            continue
        if not any(direction(mention, encoding) for mention in choice.mentions or ()):
            named[number, list(named_features(choice, encoding))] = True
    return named[:, encoding.owners]


def _feature_rows(people: People, encoding: Encoding) -> _Rows:
    """Feature comparisons, which give a weight's sign however small the gap between the values."""
    outcomes: dict[tuple[int, int, int | None], Counter[int]] = defaultdict(Counter)
    for person, choices in enumerate(people):
        for choice in choices:
            if choice.feature_choices:
                for column, against, outcome in _feature_outcomes(choice, encoding):
                    outcomes[person, column, against][outcome] += 1
    rows = []
    for key, counts in outcomes.items():
        lead = counts[1] - counts[-1]
        sign = 0 if counts[0] >= abs(lead) else np.sign(lead)
        rows += [(*key, sign)] * min(abs(counts[0] - abs(lead)), _MAX_REPEATS)
    difference = np.zeros((len(rows), len(encoding.columns)))
    for row, (_, column, against, sign) in enumerate(rows):
        difference[row, column] = sign or 1
        if against is not None:
            difference[row, against] = -difference[row, column]
    never = np.zeros(len(rows), dtype=bool)
    return _Rows(
        person=np.array([person for person, *_ in rows], dtype=np.intp),
        difference=difference,
        joins=never,
        tied=np.array([sign == 0 for *_, sign in rows], dtype=bool),
        doubt=np.zeros(len(rows)),
        picked=never,
        named=np.zeros(difference.shape, dtype=bool),
    )


def _feature_outcomes(choice: Choice, encoding: Encoding) -> Iterator[tuple[int, int | None, int]]:
    """A column, the one that it stood against (None for "less of it"), and 1, 0 or -1."""
    for name, pick in (choice.feature_choices or {}).items():
        values: list[Any] = [option[name] for option in choice.options]
        favourite = values[0 if pick == "tie" else pick]
        for rival in dict.fromkeys(values):
            if rival == favourite:
                continue
            outcome = 0 if pick == "tie" else 1 if favourite > rival else -1
            if isinstance(rival, str):
                low, high = (encoding.column_of[name, v] for v in sorted((rival, favourite)))
                yield high, low, outcome
            else:
                yield encoding.column_of[name, None], None, outcome
