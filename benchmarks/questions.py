"""Questions chosen by information gain against random ones, on simulated people.

Run `python -m benchmarks.questions`. It exits 1 if 12 chosen questions fall short of 20 random
ones. Both kinds come from the same options, and people answer with logistic noise.
"""

import sys

import numpy as np

from pragpref.core.choice import Choice
from pragpref.files.schemas import load_schema
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.questions import next_question
from pragpref.rewards.random_options import random_options, random_question

PEOPLE = 100
CHOSEN, RANDOM = 12, 20
# The standard deviation of a weight, in log-odds.
SCALES = {"noisy": 1.5, "careful": 5.0}


def accuracy(schema, scale, questions, ask):
    """Each person's accuracy on held-out pairs after answering what `ask` puts to them."""
    model = fit_model([], schema)
    encode, rng = model.encoding.encode, np.random.default_rng(0)
    truths = scale * rng.normal(size=(PEOPLE, len(model.encoding.columns)))
    for number in range(questions):
        answers = []
        for person, truth in enumerate(truths):
            options = list(ask(model, str(person), f"{person}.{number}"))
            pick = (encode(options) @ truth + rng.gumbel(size=2)).argmax()
            answers.append(Choice(person=str(person), options=options, chosen=int(pick)))
        model = model.update(*answers)
    first, second = np.split(encode(random_options(schema, 4000, "held out")), 2)
    margins = (first - second)[(first != second).any(axis=1)].T
    learned = np.array(list(model.vectors.values()))
    return ((learned @ margins) * (truths @ margins) > 0).mean(axis=1)


def chosen(model, person, seed):
    return next_question(model, person, seed=seed)


def drawn(model, person, seed):
    return random_question(model.schema, seed=seed)


def main():
    met = True
    for name in ("flights", "mushrooms"):
        for kind, scale in SCALES.items():
            few = accuracy(load_schema(name), scale, CHOSEN, chosen)
            many = accuracy(load_schema(name), scale, RANDOM, drawn)
            gain = few - many
            error = gain.std(ddof=1) / PEOPLE**0.5
            print(
                f"{name}, {kind} people: {CHOSEN} chosen {few.mean():.3f}, "
                f"{RANDOM} random {many.mean():.3f}, difference {gain.mean():+.3f} ±{error:.3f}"
            )
            met &= gain.mean() >= 0
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
