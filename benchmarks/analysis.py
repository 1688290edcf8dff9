"""An analyst's figures on surveys with a known truth: `python -m benchmarks.analysis`.

Tastes are log-normal in price and uniform in the rest, which is not what the model assumes. It
exits 1 if a true figure is within its 90% interval in under 85% of surveys, or if clean surveys
set off any one warning in 5% or more.
"""

import argparse
import logging
import sys
from collections import defaultdict

import numpy as np
from scipy.special import expit

import pragpref
from benchmarks.analysis_surveys import (
    FEATURES,
    MEAN,
    SCHEMA,
    as_choices,
    draw_tasks,
    pick,
    rewards_of,
    skewed_tastes,
)
from pragpref.rewards.analysis import diagnostics
from pragpref.rewards.analysis.shapes import better_shapes
from pragpref.rewards.fitting import fit_model

PEOPLE, TASKS = 150, 10
POPULATION = skewed_tastes(100_000, np.random.default_rng(0))
PRICE, BATTERY = MEAN[0] / 1000, MEAN[1] / 10


def survey(rng):
    rows = draw_tasks(PEOPLE, TASKS, rng)
    return rows, rewards_of(rows, skewed_tastes(PEOPLE, rng))


def with_category(rows, picks, levels, count):
    """The model with one more category, in which each option has one of `count` `levels`."""
    values = [f"v{n}" for n in range(count)]
    schema = pragpref.Schema(
        features=[*FEATURES, {"name": "colour", "type": "category", "values": values}]
    )
    return fit_model(as_choices(rows, picks, colour=np.array(values)[levels]), schema)


def weight(model, position):
    found = model.weights()[position]
    return found.weight, found.low, found.high


def careless(rng):
    """15% pick at random, and 15% always pick the first."""
    rows, rewards = survey(rng)
    kinds = rng.choice(3, PEOPLE, p=[0.7, 0.15, 0.15])
    picks = pick(rewards * (kinds == 0)[:, None, None], rng) * (kinds != 2)[:, None]
    model = fit_model(as_choices(rows, picks), SCHEMA)
    yield "30% careless: price", PRICE, weight(model, 0)
    yield "30% careless: battery", BATTERY, weight(model, 1)


def null_feature(rng):
    rows, rewards = survey(rng)
    model = with_category(rows, pick(rewards, rng), rng.integers(5, size=rewards.shape), 5)
    ranges = np.c_[abs(POPULATION[:, :3]) * [0.9, 0.8, 1], np.ptp(POPULATION[:, 3:], axis=1)]
    truth = (ranges / ranges.sum(axis=1, keepdims=True)).mean(axis=0)
    found = pragpref.importance(model)["importance", "low", "high"].rows()
    yield "a null feature: its importance", 0.0, found[-1]
    yield "a null feature: price's importance", truth[0], found[0]
    yield "a null feature: touch's importance", truth[2], found[2]


def large_category(rng):
    rows, rewards = survey(rng)
    levels = rng.integers(100, size=rewards.shape)
    picks = pick(rewards + rng.uniform(-1, 1, 100)[levels], rng)
    yield "100 levels: price", PRICE, weight(with_category(rows, picks, levels, 100), 0)


def ideal_point(rng):
    """Battery is best at 10 hours, and the schema gets whatever shape the answers suggest."""
    rows, tastes = draw_tasks(PEOPLE, TASKS, rng), skewed_tastes(PEOPLE, rng)
    rewards = rewards_of(rows, tastes - np.eye(7)[1] * MEAN) - 12 * (rows[..., 1] - 1) ** 2
    choices = as_choices(rows, pick(rewards, rng))
    shapes = {each.feature: each.shape for each in better_shapes(choices, SCHEMA)}
    curves = {name: {"shape": shape} for name, shape in shapes.items() if shape != "levels"}
    schema = pragpref.Schema(features=[each | curves.get(each["name"], {}) for each in FEATURES])
    options = [choices[0].options[0] | {"battery": hours} for hours in (10, 14)]
    found = pragpref.simulate(fit_model(choices, schema), options)["share", "low", "high"].row(0)
    truth = expit(12 * 0.4**2 - 0.4 * (POPULATION[:, 1] - MEAN[1])).mean()
    yield "an ideal point: a share", truth, found


def updated(rng):
    """A pilot of five people, updated with the rest."""
    rows, rewards = survey(rng)
    choices = as_choices(rows, pick(rewards, rng))
    model = fit_model(choices[: 5 * TASKS], SCHEMA).update(*choices[5 * TASKS :])
    yield "updated: battery", BATTERY, weight(model, 1)
    touch = next(each for each in model.tradeoffs() if each.feature == "touch")
    sign = -1 if touch.change.startswith("avoiding") else 1
    ends = sorted([sign * touch.low, sign * touch.high])
    yield "updated: the worth of touch", MEAN[2] / -PRICE, (sign * touch.worth, *ends)


def warnings_on_clean_data(rng):
    rows, rewards = survey(rng)
    weights = rng.lognormal(0, 0.5, PEOPLE)
    choices = [
        choice.model_copy(update={"weight": weights[int(choice.person)]})
        for choice in as_choices(rows, pick(rewards, rng))
    ]
    model = fit_model(choices, SCHEMA)
    return {
        "careless people": diagnostics.careless_note(model),
        "a constant feature": diagnostics.untested_features(model),
        "collinear features": diagnostics.collinear_features(model),
        "dominant weights": diagnostics.dominant_weights_note(model),
        "a wrong line": better_shapes(choices, SCHEMA),
        "no convergence": not model.converged,
    }


def main():
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--surveys", type=int, default=40)
    flags.add_argument("--seed", type=int, default=100)
    given = flags.parse_args()
    logging.disable(logging.WARNING)
    figures, warned = defaultdict(list), defaultdict(list)
    for seed in range(given.seed, given.seed + given.surveys):
        for number, case in enumerate(
            [careless, null_feature, large_category, ideal_point, updated]
        ):
            for name, truth, (value, low, high) in case(np.random.default_rng([seed, number])):
                figures[name].append((truth, value, low <= truth <= high))
        for name, warning in warnings_on_clean_data(np.random.default_rng(seed)).items():
            warned[name].append(bool(warning))
    means = {name: np.mean(each, axis=0) for name, each in figures.items()}
    for name, (truth, value, held) in means.items():
        print(f"{name:36} truth {truth:8.3g}, mean {value:8.3g}, within its interval {held:.0%}")
    for name, each in warned.items():
        print(f"clean surveys warned of {name}: {sum(each)} of {len(each)}")
    worst_warning = max(map(np.mean, warned.values()))
    return int(min(held for _, _, held in means.values()) < 0.85 or worst_warning >= 0.05)


if __name__ == "__main__":
    sys.exit(main())
