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
                **_hit_rate(hits, units),
                **_mean("log_loss", losses, units, least=0.0),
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


def _error(values: Array, units: Indices) -> tuple[float, float]:
    """The mean's standard error, given that a unit's values are alike, and the t that makes 90%."""
    totals = np.bincount(units, values - values.mean())
    freedom = max(len(totals) - 1, 1)
    error = math.sqrt(np.square(totals).sum() * len(totals) / freedom) / len(values)
    return error, float(stdtrit(freedom, 0.95))


def _mean(name: str, values: Array, units: Indices, least: float = -math.inf) -> dict[str, float]:
    mean, reach = float(values.mean()), math.prod(_error(values, units))
    return {name: mean, f"{name}_low": max(mean - reach, least), f"{name}_high": mean + reach}


def _hit_rate(hits: Array, units: Indices) -> dict[str, float]:
    """The interval is that of as many independent picks as would give the same error."""
    rate, (error, quantile) = float(hits.mean()), _error(hits, units)
    count = len(hits) if rate in (0, 1) else rate * (1 - rate) / max(error**2, 1e-30)
    low, high = _wilson(rate, count, quantile)
    return {"hit_rate": rate, "hit_rate_low": low, "hit_rate_high": high}


def _wilson(rate: float, count: float, z: float = 1.645) -> tuple[float, float]:
    """The ends of a rate's interval (Wilson 1927)."""
    centre = (rate + z**2 / (2 * count)) / (1 + z**2 / count)
    reach = z * math.sqrt(rate * (1 - rate) / count + (z / (2 * count)) ** 2) / (1 + z**2 / count)
    return max(centre - reach, 0.0), min(centre + reach, 1.0)


def _bins(outcomes: Sequence[Outcome]) -> list[dict[str, Any]]:
    hits, _, confidence = np.array(outcomes).T
    bins, rows = (confidence * _BINS).astype(int).clip(max=_BINS - 1), []
    for number in np.unique(bins).tolist():
        inside = bins == number
        count, observed = int(inside.sum()), float(hits[inside].mean())
        low, high = _wilson(observed, count)
        rows.append(
            {
                "from": number / _BINS,
                "to": (number + 1) / _BINS,
                "choices": count,
                "predicted": float(confidence[inside].mean()),
                "observed": observed,
                "low": low,
                "high": high,
            }
        )
    return rows
