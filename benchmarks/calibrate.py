"""Fit the numbers in `rewards/bayes/calibration.py`, on the FlightPref games outside the dev split.

They are chosen so that the learned weights point the way of the true ones, after every round, from
words with choices and from words with options. Needs `pragpref data fetch`.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import least_squares

from pragpref.datasets.flightpref import flights_schema, load_eval_sets
from pragpref.experiments.language import EVIDENCE, load_speakers
from pragpref.parsing.parser import Parser
from pragpref.rewards.bayes.calibration import SHIPPED, Calibration
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.settings import FitSettings

# The search starts at neutral values, and is held loosely to them where the games say little.
START = np.array(
    Calibration(
        weak=1.5,
        normal=1.5,
        strong=1.5,
        repeated=0,
        blur=0.8,
        credence=0.7,
        if_amount=0,
        if_graded=0,
        if_dislike=0,
        if_listed=0,
        silence=0,
        points_along=2,
        points_furthest=2,
        points_near=2,
        points_attribute=2,
    )
)
# These two stay put. Speakers in the game often describe a flight rather than a wish, and a free
# fit would learn to doubt a plain remark like "cheaper", at a cost everywhere else.
ANCHOR = np.array([100 if name in ("blur", "credence") else 0.7 for name in Calibration._fields])


def main():
    speakers = load_speakers(Parser(flights_schema()), "train")
    settings = FitSettings(independent=True)
    prefixes = [(s.weights, s.answers[:n]) for s in speakers for n in range(1, len(s.answers) + 1)]
    # An error counts as far as it changes the margin between two flights.
    sets = load_eval_sets()
    margins = np.linalg.qr(sets[:, 0] - sets[:, 1], mode="r").T

    def direction(weights):
        seen = weights @ margins
        return seen / (np.linalg.norm(seen, axis=1, keepdims=True) + 1e-6)

    truth = direction(np.array([weights for weights, _ in prefixes]))
    tasks = []
    for name in ("words and options", "words and choices"):
        whole = [EVIDENCE[name](answer) for speaker in speakers for answer in speaker.answers]
        people = [list(map(EVIDENCE[name], answers)) for _, answers in prefixes]
        tasks.append((people, fit_model(whole, flights_schema(), settings).learner))

    def errors(numbers):
        calibration = Calibration(*numbers.tolist())
        learned = [
            replace(learner, calibration=calibration).weights(people) for people, learner in tasks
        ]
        misses = [(direction(weights) - truth).ravel() for weights in learned]
        return np.concatenate([*misses, ANCHOR * (numbers - START)])

    def slopes(numbers, nudge=0.05):
        # Wide differences, since inference stops at a tolerance and so is not smooth up close.
        here = errors(numbers)
        return (
            np.array([errors(row) - here for row in numbers + nudge * np.eye(len(numbers))]).T
            / nudge
        )

    fitted = least_squares(errors, START, slopes, max_nfev=5)
    print(f"{'':18}{'fitted':>8}{'shipped':>9}")
    for name, value, shipped in zip(Calibration._fields, fitted.x, SHIPPED, strict=True):
        print(f"{name:18}{value:8.2f}{shipped:9.2f}")
    print(
        f"{'squared error':18}{2 * fitted.cost:8.0f}{np.sum(errors(np.array(SHIPPED)) ** 2):9.0f}"
    )


if __name__ == "__main__":
    main()
