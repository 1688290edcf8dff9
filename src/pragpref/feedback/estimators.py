"""Judging a candidate parser from a log of ticks on another parser's parses."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from pragpref.core.parse import Parse
from pragpref.core.schema import Schema
from pragpref.feedback import objectives
from pragpref.feedback.log import FeedbackEntry, FeedbackLog
from pragpref.feedback.ticks import Ticks, decisions, judged_entries, repeats, verdict
from pragpref.parsing.decisions import DECISIONS
from pragpref.parsing.parser import Parser

logger = logging.getLogger(__name__)

FEWEST_ENTRIES = 30
WIDEST_INTERVAL = 0.3
_RESAMPLES = 1000
_Z = 1.96


@dataclass(frozen=True)
class Estimate:
    """The share of a candidate's parses in which no statement would be ticked wrong.

    `low` to `high` is a 95% interval. `value` is None where the log gives only a range.
    """

    estimator: str
    value: float | None
    low: float
    high: float
    effective_sample_size: float

    @property
    def can_tell(self) -> bool:
        narrow = self.high - self.low <= WIDEST_INTERVAL
        return narrow and self.effective_sample_size >= FEWEST_ENTRIES


def estimate_parser(parser: Parser, log: FeedbackLog | str | Path) -> list[Estimate]:
    """Judge a candidate from a log, but for the texts that it was trained on.

    Args:
        parser: The candidate.
        log: Ticks on other parses, or the path of their log.

    Returns:
        An estimate from each estimator that the log allows.

    Raises:
        InputError: The log cannot be read, or has no ticks for the parser's schema.
    """
    entries = judged_entries(log, parser.schema)
    fresh = [entry for entry in entries if not parser.backend.was_trained_on(entry.text)]
    if left_out := len(entries) - len(fresh):
        logger.warning("Left out %d entries whose texts the parser was trained on.", left_out)
    entries = fresh
    parses = parser.parse_many(entry.query for entry in entries)
    return estimate_parses(entries, parses, parser.schema)


def estimate_parses(
    entries: Sequence[FeedbackEntry], parses: Sequence[Parse], schema: Schema
) -> list[Estimate]:
    """Judge a candidate by its parse of each entry's text.

    Any log gives `bounds`. Sampled entries give IPS, IPS+R, DR and ĉDR too. Their deterministic
    twins are for training only: they say nothing of parses that were never shown.
    """
    if not entries:
        return [Estimate("bounds", None, 0.0, 1.0, 0)]
    pairs = list(zip(entries, parses, strict=True))
    sampled = [pair for pair in pairs if min(pair[0].propensity.values()) < 1]
    return [_bounds(pairs), *(_reweighted(sampled, schema) if sampled else [])]


def bounds(verdicts: Sequence[bool | None], texts: int, witnessed: int) -> Estimate:
    """From the share known to be right up to the share not known to be wrong, for any parser.

    Args:
        verdicts: For each entry, whether the candidate's parse is right. None if nobody can say.
        texts: How many distinct texts the entries have.
        witnessed: For how many of those the candidate's own parse was judged.
    """
    least, most = verdicts.count(True) / len(verdicts), 1 - verdicts.count(False) / len(verdicts)
    value = None if None in verdicts else least
    return Estimate("bounds", value, _wilson(least, texts)[0], _wilson(most, texts)[1], witnessed)


def _bounds(pairs: list[tuple[FeedbackEntry, Parse]]) -> Estimate:
    verdicts = [verdict(*pair) for pair in pairs]
    witnessed = {
        entry.text
        for (entry, parse), right in zip(pairs, verdicts, strict=True)
        if right or repeats(entry, parse)
    }
    return bounds(verdicts, len({entry.text for entry, _ in pairs}), len(witnessed))


def _reweighted(pairs: list[tuple[FeedbackEntry, Parse]], schema: Schema) -> list[Estimate]:
    ticks = Ticks.of([entry for entry, _ in pairs], schema)
    rewards, logged = ticks.rewards.double(), ticks.logged.double().sum(1, keepdim=True)
    # The candidate is deterministic: π is 1 for its own parse, and 0 for any other.
    policy = torch.tensor([[repeats(*pair)] for pair in pairs]).double().log()
    size = objectives.effective_sample_size(policy, logged).item()
    if not size:
        return []
    own = decisions((parse.mentions for _, parse in pairs), schema)
    predicted, expected = (_predicted_rewards(ticks, each) for each in (ticks.shown, own))

    def robust(rows: Tensor, controlled: bool) -> Tensor:
        scale = objectives.control_scale(rewards[rows], predicted[rows]) if controlled else 1.0
        return objectives.doubly_robust(
            policy[rows], rewards[rows], predicted[rows], expected[rows], logged[rows], scale
        )

    estimators: dict[str, Callable[[Tensor], Tensor]] = {
        "ips": lambda rows: objectives.ips(policy[rows], rewards[rows], logged[rows]),
        "ips+r": lambda rows: objectives.reweighted(policy[rows], rewards[rows], logged[rows]),
        "dr": lambda rows: robust(rows, controlled=False),
        "cdr": lambda rows: robust(rows, controlled=True),
    }
    # Mean ρ is 1 in expectation. A shortfall is the candidate's parses that were never drawn.
    unexplored = max(0.0, 1 - (policy - logged).exp().mean().item())
    texts = [entry.text for entry, _ in pairs]
    estimates = []
    for name, estimator in estimators.items():
        value = estimator(torch.arange(len(pairs))).item()
        # The bootstrap alone would be certain of a log whose rewards are all alike.
        ends = [*_bootstrap(estimator, texts), *_wilson(_clipped(value), size)]
        low, high = _clipped(min(ends) - unexplored), _clipped(max(ends) + unexplored)
        estimates.append(Estimate(name, _clipped(value), low, high, size))
    return estimates


def _predicted_rewards(ticks: Ticks, parses: Tensor) -> Tensor:
    """δ̂, from how often each feature's decision was ticked right, with Laplace's smoothing."""
    empty = torch.zeros(len(DECISIONS), parses.shape[1], dtype=torch.float64)
    right, judged = (
        empty.scatter_add(0, ticks.shown, each.double()) for each in (ticks.right, ticks.judged)
    )
    return ticks.joint(((right + 1) / (judged + 2)).gather(0, parses))


def _bootstrap(estimator: Callable[[Tensor], Tensor], texts: list[str]) -> list[float]:
    """A percentile interval. A text's entries are resampled together, as they are alike."""
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    owners = torch.tensor([numbers[text] for text in texts])
    generator = torch.Generator().manual_seed(0)
    values = []
    for _ in range(_RESAMPLES):
        drawn = torch.randint(len(numbers), (len(numbers),), generator=generator)
        copies = drawn.bincount(minlength=len(numbers))[owners]
        values.append(estimator(torch.repeat_interleave(copies)))
    return torch.stack(values).nanquantile(torch.tensor([0.025, 0.975]).double()).tolist()


def _wilson(share: float, size: float) -> tuple[float, float]:
    centre, shrink = share + _Z**2 / (2 * size), 1 + _Z**2 / size
    reach = _Z * math.sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2))
    return _clipped((centre - reach) / shrink), _clipped((centre + reach) / shrink)


def _clipped(share: float) -> float:
    return min(max(share, 0.0), 1.0)
