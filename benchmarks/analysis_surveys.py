"""Simulated laptop surveys with a known truth, for `benchmarks.analysis` and `benchmarks.segments`.

People's tastes are rows of rewards on: price per $1,000, battery per 10 hours, touch, and the four
brands. Nothing here is drawn from the model that is fitted.
"""

import numpy as np
from scipy.special import log_softmax

from pragpref import Choice, Schema

BRANDS = ["acme", "bolt", "core", "dune"]
FEATURES = [
    {"name": "price", "type": "number", "unit": "USD"},
    {"name": "battery", "type": "number", "unit": "hours"},
    {"name": "touch", "type": "boolean"},
    {"name": "brand", "type": "category", "values": BRANDS},
]
SCHEMA = Schema(name="laptops", features=FEATURES)
MEAN = np.array([-3.0, 1.5, 0.5, 0.4, 0.0, 0.0, -0.4])
SPREAD = np.array([1.0, 0.7, 0.5, 0.5, 0.5, 0.5, 0.5])


def skewed_tastes(people, rng):
    """Log-normal in price and uniform in the rest, with the mean `MEAN`."""
    tastes = MEAN + SPREAD * rng.uniform(-(3**0.5), 3**0.5, (people, len(MEAN)))
    tastes[:, 0] = MEAN[0] * rng.lognormal(-(0.4**2) / 2, 0.4, people)
    return tastes


def draw_tasks(people, tasks, rng):
    """[people, tasks, 3 options, 7 columns]."""
    size = (people, tasks, 3)
    price, battery = (
        rng.choice([0.6, 0.9, 1.2, 1.5], size),
        rng.choice([0.6, 0.8, 1, 1.2, 1.4], size),
    )
    brand = np.eye(len(BRANDS))[rng.integers(len(BRANDS), size=size)]
    return np.concatenate([np.stack([price, battery, rng.integers(2, size=size)], -1), brand], -1)


def rewards_of(rows, tastes):
    return np.einsum("ptoc,pc->pto", rows, tastes)


def pick(rewards, rng):
    return (rewards + rng.gumbel(size=rewards.shape)).argmax(axis=-1)


def log_likelihoods(rewards, picks):
    """Of each person's picks."""
    return np.take_along_axis(log_softmax(rewards, -1), picks[..., None], -1).sum(axis=(1, 2))


def as_choices(rows, picks, **more):
    """The answers. Each of `more` is a further feature's [people, tasks, options] values."""
    choices = []
    for (person, task), chosen in np.ndenumerate(picks):
        options = [
            {
                "price": float(round(1000 * row[0])),
                "battery": float(round(10 * row[1])),
                "touch": bool(row[2]),
                "brand": BRANDS[row[3:].argmax()],
                **{name: values[person, task, n].item() for name, values in more.items()},
            }
            for n, row in enumerate(rows[person, task])
        ]
        choices.append(Choice(person=str(person), options=options, chosen=int(chosen)))
    return choices
