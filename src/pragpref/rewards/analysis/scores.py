"""Scores of held-out predictions: hit rate, log-loss and calibration."""

import math
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from pragpref.rewards.arrays import Array, Indices
from pragpref.rewards.reason_check import Row

# With fewer people than this, an interval is over picks, and speaks of these people only.
_MIN_PEOPLE = 8
_BINS = 10
# A fit to a few answers can be wrongly certain, and one such pick would be the whole log-loss.
_LEAST_CHANCE = 1e-6


class Predictor(NamedTuple):
    """A row of the scores: its name, and whether it was given the reasons."""

    name: str
    reasons: bool = False


# For each predictor, [3, picks]: the hit, the log-loss and the favourite's chance.
Outcomes = Mapping[Predictor, Array]


def outcomes_of(odds: Sequence[Sequence[float]], picked: Sequence[int]) -> Array:
    """How some predictions fared. Alternatives that tie for the likeliest share a hit.

    Args:
        odds: For each task, numbers in proportion to its alternatives' chances.
        picked: The position of each pick. -1 is the last alternative.
    """
    sizes, flat = np.fromiter(map(len, odds), int), np.fromiter(chain.from_iterable(odds), float)
    starts = sizes.cumsum() - sizes
    chances = flat / np.repeat(np.add.reduceat(flat, starts), sizes)
    highest, picks = np.maximum.reduceat(chances, starts), starts + np.mod(picked, sizes)
    best = 1.0 * (chances >= np.repeat(highest, sizes) - 1e-12)
    losses = -np.log(chances[picks].clip(min=_LEAST_CHANCE))
    return np.array([best[picks] / np.add.reduceat(best, starts), losses, highest])


def score_rows(outcomes: Outcomes, people: Sequence[str]) -> list[Row]:
    """A row per predictor. Its gaps are from the first, on the same picks by these people."""
    units, rows = _units(people), []
    first_hits, first_losses, _ = next(iter(outcomes.values()))
    for predictor, each in outcomes.items():
        hits, losses, _ = each
        error = sum(b["choices"] * abs(b["predicted"] - b["observed"]) for b in _bins(each))
        rows.append(
            {
                "model": predictor.name,
                "reasons": predictor.reasons,
                "choices": len(hits),
                **_hit_rate(hits, units),
                **_mean("log_loss", losses, units, least=0.0),
                "rlh": math.exp(-losses.mean()),
                "calibration_error": error / len(hits),
                **_mean("hit_rate_gap", hits - first_hits, units),
                **_mean("log_loss_gap", losses - first_losses, units),
            }
        )
    return rows


def calibration_rows(outcomes: Outcomes) -> list[Row]:
    """By tenths of the likeliest alternative's chance: that chance, and how often it was picked."""
    return [{"model": who.name, **row} for who, each in outcomes.items() for row in _bins(each)]


def standard_error(values: Array, people: Sequence[str] | Indices) -> float:
    """That of the mean of a value for each pick, given that one person's are alike."""
    return _error(values, _units(people))[0]


def _units(people: Sequence[str] | Indices) -> Indices:
    units = np.unique(people, return_inverse=True)[1]
    return units if units.max() + 1 >= _MIN_PEOPLE else np.arange(len(people))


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
    low, high = wilson(rate, count, quantile)
    return {"hit_rate": rate, "hit_rate_low": low, "hit_rate_high": high}


def wilson(rate: float, count: float, z: float = 1.645) -> tuple[float, float]:
    """The ends of a rate's interval (Wilson 1927)."""
    centre = (rate + z**2 / (2 * count)) / (1 + z**2 / count)
    reach = z * math.sqrt(rate * (1 - rate) / count + (z / (2 * count)) ** 2) / (1 + z**2 / count)
    return max(centre - reach, 0.0), min(centre + reach, 1.0)


def _bins(outcomes: Array) -> list[Row]:
    hits, _, confidence = outcomes
    bins, rows = (confidence * _BINS).astype(int).clip(max=_BINS - 1), []
    for number in np.unique(bins).tolist():
        inside = bins == number
        count, observed = int(inside.sum()), float(hits[inside].mean())
        low, high = wilson(observed, count)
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
