"""People's answers as padded tensors, a batch of similar-sized people at a time."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import one_hot

from pragpref.core.choice import Choice
from pragpref.rewards.bayes.claims import (
    direction,
    named_features,
    pointing,
    silences,
    stated_claims,
)
from pragpref.rewards.bayes.contests import feature_rows
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.format1.population import CALIBRATION
from pragpref.rewards.people import People

_BATCH_CELLS = 250_000


class Comparisons(NamedTuple):
    """A favourite against one rival per row. Every field starts with [people, rows]."""

    difference: Tensor  # the favourite minus the rival, by column
    contest: Tensor  # the same number for the rivals of one favourite
    tied: Tensor
    rival_odds: Tensor  # the odds that words alone meant the rival; 0 once there is a pick
    picked: Tensor  # true for a pick among whole options, which is what shows sharpness
    explains: Tensor  # for a pick cut down to the features of its reason: the pick's row, else -1
    base_rate: Tensor  # for such a row: the chance that as many random features would differ


class Evidence(NamedTuple):
    """All that a batch of people gave. `people` holds their positions in the whole."""

    people: Tensor
    comparisons: Comparisons
    # [people, columns], as in `Claims`, and the [people, features] credence of irrelevance.
    size: Tensor
    credence: Tensor
    silence: Tensor


def gather_evidence(people: People, encoding: Encoding, literal: bool) -> Iterator[Evidence]:
    """Batches of bounded size, so that one long-winded person does not pad everyone else."""
    sizes = [sum([len(choice.options) for choice in choices]) + 1 for choices in people]
    by_size = sorted(range(len(people)), key=sizes.__getitem__)
    for _, similar in groupby(by_size, key=lambda person: sizes[person].bit_length() // 2):
        group = list(similar)
        step = max(1, _BATCH_CELLS // (sizes[group[-1]] * len(encoding.columns)))
        for start in range(0, len(group), step):
            positions = group[start : start + step]
            batch = [people[position] for position in positions]
            said = (
                *stated_claims(batch, encoding, CALIBRATION),
                silences(batch, encoding, CALIBRATION, literal),
            )
            rows = _comparisons(batch, encoding)
            yield Evidence(torch.tensor(positions), rows, *map(torch.from_numpy, said))


class _Rows(NamedTuple):
    """Comparisons before padding. `joins` marks a row in the contest of the row before it."""

    person: NDArray[np.intp]
    difference: NDArray[np.float64]
    joins: NDArray[np.bool_]
    tied: NDArray[np.bool_]
    rival_odds: NDArray[np.float64]
    picked: NDArray[np.bool_]
    named: NDArray[np.bool_]


def _comparisons(people: People, encoding: Encoding) -> Comparisons:
    parts = _option_rows(people, encoding), _feature_rows(people, encoding)
    rows = _Rows._make(map(np.concatenate, zip(*parts, strict=True)))
    counts = np.bincount(rows.person, minlength=len(people))
    filled = np.arange(max(counts.max(), 1)) < counts[:, None]
    order = np.argsort(rows.person, kind="stable")

    def padded(values: NDArray[Any]) -> Tensor:
        table = np.zeros(filled.shape + values.shape[1:], dtype=values.dtype)
        table[filled] = values[order]
        return torch.from_numpy(table)

    contest = (~padded(rows.joins)).cumsum(dim=1) - 1
    tied, rival_odds, picked = map(padded, (rows.tied, rows.rival_odds, rows.picked))
    plain = torch.full_like(contest, -1)
    whole = Comparisons(
        padded(rows.difference), contest, tied, rival_odds, picked, plain, 0 * rival_odds
    )
    return _with_reasons(whole, padded(rows.named), torch.tensor(encoding.owners))


def _with_reasons(rows: Comparisons, named: Tensor, owners: Tensor) -> Comparisons:
    """Add what a reason claims of its pick: that it would have won on the named features alone."""
    if not named.any():
        return rows
    reasoned = named.any(dim=2) & (rows.difference * ~named).any(dim=2)
    differing = (rows.difference.abs() @ one_hot(owners).double() > 0).double().mean(dim=2)
    base_rate = 1 - (1 - differing) ** (named / owners.bincount()[owners]).sum(dim=2)
    extra = int(reasoned.sum(dim=1).max())
    picks = reasoned.byte().argsort(dim=1, descending=True, stable=True)[:, :extra]
    never = torch.zeros_like(picks, dtype=torch.bool)
    reasons = Comparisons(
        difference=(rows.difference * named).take_along_dim(picks[..., None], dim=1),
        contest=(reasoned.shape[1] + torch.arange(extra)).expand_as(picks),
        tied=never,
        rival_odds=never.double(),
        picked=never,
        explains=picks.where(reasoned.gather(1, picks), -1),
        base_rate=base_rate.gather(1, picks),
    )
    return Comparisons._make(torch.cat(pair, dim=1) for pair in zip(rows, reasons, strict=True))


def _option_rows(people: People, encoding: Encoding) -> _Rows:
    """The pick against each other option. Without a pick, the option that the words fit best."""
    choices = [choice for answers in people for choice in answers]
    options = encoding.encode([option for choice in choices for option in choice.options])
    sizes = np.array([len(choice.options) for choice in choices], dtype=np.intp)
    starts = sizes.cumsum() - sizes
    picked = np.array([choice.chosen is not None for choice in choices], dtype=bool)
    tied = np.array([choice.chosen == "tie" for choice in choices], dtype=bool)
    picks = [choice.chosen if isinstance(choice.chosen, int) else 0 for choice in choices]
    favourite = starts + np.array(picks, dtype=np.intp)
    telling, rival_odds = picked.copy(), np.zeros(len(options))
    units = [1.0] * len(encoding.columns)
    for number in np.flatnonzero(~picked):
        span = slice(starts[number], starts[number] + sizes[number])
        fit = pointing(choices[number].mentions or (), options[span], units, encoding, CALIBRATION)
        telling[number] = fit.max() > fit.min()
        favourite[number] += fit.argmax()
        rival_odds[span] = np.exp(fit - fit.max())

    choice_of = np.repeat(np.arange(len(choices)), sizes)
    rivals = np.flatnonzero(telling[choice_of] & (np.arange(len(options)) != favourite[choice_of]))
    of = choice_of[rivals]
    return _Rows(
        person=np.repeat(np.arange(len(people)), list(map(len, people)))[of],
        difference=options[favourite[of]] - options[rivals],
        joins=(np.diff(of, prepend=-1) == 0) & ~tied[of],
        tied=tied[of],
        rival_odds=rival_odds[rivals],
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
    person, difference, tied = feature_rows(people, encoding, len(encoding.columns))
    never, named = np.zeros_like(tied), np.zeros(difference.shape, dtype=bool)
    return _Rows(person, difference, never, tied, np.zeros(len(tied)), never, named)
