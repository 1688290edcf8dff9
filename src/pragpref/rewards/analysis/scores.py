"""Scores of held-out predictions: hit rate, log-loss and calibration."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import polars as pl
from scipy.special import stdtrit

from pragpref.rewards.arrays import Array, Indices

# With fewer people than this, an interval is over picks, and speaks of these people only.
_MIN_PEOPLE = 8
_BINS = 10
# A fit to a few answers can be wrongly certain, and one such pick would be the whole log-loss.
_LEAST_CHANCE = 1e-6


class Predictor(NamedTuple):
    """A row of the scores: its name, and whether it was given the reasons."""

    name: str
    reasons: bool = False


class Outcome(NamedTuple):
    """How one prediction fared. Alternatives that tie for the likeliest share a hit."""

    hit: float
    loss: float
    confidence: float

    @classmethod
    def of(cls, chances: Array, picked: int) -> "Outcome":
        best = chances >= chances.max() - 1e-12
        loss = -math.log(max(chances[picked], _LEAST_CHANCE))
        return cls(best[picked] / best.sum(), loss, chances.max())


Outcomes = Mapping[Predictor, Sequence[Outcome]]


def score_table(outcomes: Outcomes, people: Sequence[str]) -> pl.DataFrame:
    """A row per predictor. Its gaps are from the first, on the same picks by these people."""
    units = np.unique(people, return_inverse=True)[1]
    if units.max() + 1 < _MIN_PEOPLE:
        units = np.arange(len(people))
    first_hits, first_losses, _ = np.array(next(iter(outcomes.values()))).T
    rows = []
    for predictor, each in outcomes.items():
        hits, losses, _ = np.array(each).T
        bins = _bins(each)
        error = sum(b["choices"] * abs(b["predicted"] - b["observed"]) for b in bins) / len(each)
        rows.append(
            {
                "model": predictor.name,
                "reasons": predictor.reasons,
                "choices": len(each),
                **_mean("hit_rate", hits, units, 0, 1),
                **_mean("log_loss", losses, units, 0),
                "rlh": math.exp(-losses.mean()),
                "calibration_error": error,
                **_mean("hit_rate_gap", hits - first_hits, units),
                **_mean("log_loss_gap", losses - first_losses, units),
            }
        )
    return pl.DataFrame(rows)


def calibration_table(outcomes: Outcomes) -> pl.DataFrame:
    """By tenths of the likeliest alternative's chance: that chance, and how often it was picked."""
    rows = [{"model": who.name, **row} for who, each in outcomes.items() for row in _bins(each)]
    return pl.DataFrame(rows)


def reasons_verdict(scores: pl.DataFrame) -> Literal["helped", "hurt", "unclear"] | None:
    """Whether the fit with reasons surely beat its twin without. None if there were none.

    `bayes` is judged by log-loss. The paper's methods have no calibrated scale, so by hit rate.
    """
    first, twin, *_ = scores.iter_rows(named=True)
    if first["reasons"] == twin["reasons"]:
        return None
    low, high = twin["hit_rate_gap_low"], twin["hit_rate_gap_high"]
    if first["model"] == "bayes":
        low, high = -twin["log_loss_gap_high"], -twin["log_loss_gap_low"]
    if low - 1e-9 <= 0 <= high + 1e-9:
        return "unclear"
    return "helped" if (low > 0) == twin["reasons"] else "hurt"


def _mean(
    name: str, values: Array, units: Indices, least: float = -math.inf, most: float = math.inf
) -> dict[str, float]:
    """With a 90% interval that allows for a unit's values being alike."""
    totals, mean = np.bincount(units, values - values.mean()), values.mean()
    reach = math.inf
    if len(totals) > 1:
        error = totals.std(ddof=1) * math.sqrt(len(totals)) / len(values)
        reach = stdtrit(len(totals) - 1, 0.95) * error
    ends = {f"{name}_low": max(mean - reach, least), f"{name}_high": min(mean + reach, most)}
    return {key: float(number) for key, number in {name: mean, **ends}.items()}


def _bins(outcomes: Sequence[Outcome]) -> list[dict[str, Any]]:
    hits, _, confidence = np.array(outcomes).T
    bins = (confidence * _BINS).astype(int).clip(max=_BINS - 1)
    return [
        {
            "from": number / _BINS,
            "to": (number + 1) / _BINS,
            "choices": int((bins == number).sum()),
            "predicted": float(confidence[bins == number].mean()),
            "observed": float(hits[bins == number].mean()),
        }
        for number in np.unique(bins).tolist()
    ]
