"""Judging a candidate parser from a log of ticks on another parser's parses."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from pragpref.core.parse import Parse
from pragpref.core.schema import Schema
from pragpref.feedback.bandit import BanditLog
from pragpref.feedback.log import FeedbackEntry, FeedbackLog
from pragpref.feedback.objectives import effective_sample_size
from pragpref.feedback.ticks import bandit_log, decisions, judged_entries, repeats, verdict
from pragpref.parsing.decisions import DECISIONS
from pragpref.parsing.parser import Parser
from pragpref.rewards.analysis.scores import wilson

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
    low, high = wilson(least, texts, _Z)[0], wilson(most, texts, _Z)[1]
    return Estimate("bounds", value, low, high, witnessed)


def _bounds(pairs: list[tuple[FeedbackEntry, Parse]]) -> Estimate:
    verdicts = [verdict(*pair) for pair in pairs]
    witnessed = {
        entry.text
        for (entry, parse), right in zip(pairs, verdicts, strict=True)
        if right or repeats(entry, parse)
    }
    return bounds(verdicts, len({entry.text for entry, _ in pairs}), len(witnessed))


def _reweighted(pairs: list[tuple[FeedbackEntry, Parse]], schema: Schema) -> list[Estimate]:
    ticks = bandit_log([entry for entry, _ in pairs], schema)
    own = decisions((parse.mentions for _, parse in pairs), schema)
    # Here a whole parse is one token, with two choices: the parse shown, and another of the
    # candidate's own. The candidate is deterministic, so π is 1 for one of them.
    log = BanditLog(
        shown=torch.zeros(len(pairs), 1, dtype=torch.long),
        ticks=ticks.rewards.double()[:, None],
        logged=ticks.logged.double().sum(1, keepdim=True),
        chances=torch.stack([_predicted(ticks, each) for each in (ticks.shown, own)], 1)[:, None],
    )
    policy = torch.eye(2).double()[[int(not repeats(*pair)) for pair in pairs]][:, None].log()
    if not (size := effective_sample_size(policy[..., 0], log.logged).item()):
        return []
    # Mean ρ is 1 in expectation. A shortfall is the candidate's parses that were never drawn.
    unexplored = max(0.0, 1 - (policy[..., 0] - log.logged).exp().mean().item())
    estimates, texts = [], [entry.text for entry, _ in pairs]
    for name in ("ips", "ips+r", "dr", "cdr"):
        value = _clipped(log.value(name, policy).item())
        # The bootstrap alone would be certain of a log whose rewards are all alike.
        ends = [*_bootstrap(name, log, policy, texts), *wilson(value, size, _Z)]
        low, high = _clipped(min(ends) - unexplored), _clipped(max(ends) + unexplored)
        estimates.append(Estimate(name, value, low, high, size))
    return estimates


def _predicted(log: BanditLog, parses: Tensor) -> Tensor:
    """δ̂, from how often each feature's decision was ticked right, with Laplace's smoothing."""
    empty = torch.zeros(len(DECISIONS), parses.shape[1], dtype=torch.float64)
    right, judged = (
        empty.scatter_add(0, log.shown, each.double()) for each in (log.ticks == 1, log.ticks >= 0)
    )
    return log.joint(((right + 1) / (judged + 2)).gather(0, parses))


def _bootstrap(name: str, log: BanditLog, policy: Tensor, texts: list[str]) -> list[float]:
    """A percentile interval. A text's entries are resampled together, as they are alike."""
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    owners = torch.tensor([numbers[text] for text in texts])
    generator = torch.Generator().manual_seed(0)
    values = []
    for _ in range(_RESAMPLES):
        drawn = torch.randint(len(numbers), (len(numbers),), generator=generator)
        rows = torch.repeat_interleave(drawn.bincount(minlength=len(numbers))[owners])
        values.append(BanditLog(*(each[rows] for each in log)).value(name, policy[rows]))
    return torch.stack(values).nanquantile(torch.tensor([0.025, 0.975]).double()).tolist()


def _clipped(share: float) -> float:
    return min(max(share, 0.0), 1.0)
