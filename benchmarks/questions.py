"""Questions chosen by information gain against random ones, on simulated people.

Run `python -m benchmarks.questions`. It exits 1 if 12 chosen questions fall short of 20 random
ones on flights. Mushrooms show the limit: they have 12 free weights, and 12 one-bit answers cannot
do as well there. Both kinds of question use the same options, and answers have logistic noise.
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
TRIALS = {"flights": [CHOSEN], "mushrooms": [CHOSEN, 15]}
# The standard deviation of a weight, in log-odds.
SCALES = {"noisy": 1.5, "careful": 5.0}


def accuracy(schema, scale, questions, ask):
    """Each person's accuracy on held-out pairs, after each question that `ask` puts to them."""
    model = fit_model([], schema)
    encode, rng = model.encoding.encode, np.random.default_rng(0)
    truths = scale * rng.normal(size=(PEOPLE, len(model.encoding.columns)))
    first, second = np.split(encode(random_options(schema, 4000, "held out")), 2)
    margins = (first - second)[(first != second).any(axis=1)].T
    curve = []
    for number in range(questions):
        answers = []
        for person, truth in enumerate(truths):
            options = list(ask(model, str(person), f"{person}.{number}"))
            pick = (encode(options) @ truth + rng.gumbel(size=2)).argmax()
            answers.append(Choice(person=str(person), options=options, chosen=int(pick)))
        model = model.update(*answers)
        learned = np.array(list(model.vectors.values()))
        curve.append(((learned @ margins) * (truths @ margins) > 0).mean(axis=1))
    return curve


def chosen(model, person, seed):
    return next_question(model, person, seed=seed)


def drawn(model, person, seed):
    return random_question(model.schema, seed=seed)


def main():
    misses = 0
    for name, counts in TRIALS.items():
        for kind, scale in SCALES.items():
            many = accuracy(load_schema(name), scale, RANDOM, drawn)[-1]
            few = accuracy(load_schema(name), scale, max(counts), chosen)
            for count in counts:
                gain = few[count - 1] - many
                print(
                    f"{name}, {kind} people: {count} chosen {few[count - 1].mean():.3f}, "
                    f"{RANDOM} random {many.mean():.3f}, "
                    f"difference {gain.mean():+.3f} ±{gain.std(ddof=1) / PEOPLE**0.5:.3f}"
                )
            misses += name == "flights" and few[CHOSEN - 1].mean() < many.mean()
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
