"""How often 90% intervals hold people's true weights, on simulators that differ from the model.

Run `python -m benchmarks.coverage`. It exits 1 if any simulator's share is outside 85% to 95%.
Inflation is 1 over the slope of the true weights on the fitted ones, which is ideally 1.
"""

import argparse
import sys

import numpy as np

from benchmarks.simulated import citing_what_won, numeric_schema, simulate
from pragpref.rewards.fitting import fit_model


def correlated(rng, people):
    loadings = rng.normal(size=(2, 8))
    shared = rng.normal(size=(people, 2)) @ loadings
    truth = rng.normal(size=8) + 2 * shared + 0.5 * rng.normal(size=(people, 8))
    return truth, simulate(truth, 10, options=3, seed=rng)


def two_segments(rng, people):
    centres = 3 * rng.normal(size=(2, 6))
    truth = centres[(rng.random(people) < 0.35).astype(int)] + 0.7 * rng.normal(size=(people, 6))
    return truth, simulate(truth, 10, options=3, seed=rng)


def many_features(rng, people):
    truth = 0.4 * (rng.normal(size=200) + rng.normal(size=(people // 3, 200)))
    return truth, simulate(truth, 20, seed=rng)


def heavy_tails(rng, people):
    truth = rng.normal(size=6) + 1.5 * rng.standard_t(3, size=(people, 6))
    return truth, simulate(truth, 10, options=3, seed=rng)


def uneven_care(rng, people):
    truth = (2 * rng.normal(size=6) + rng.normal(size=(people, 6))) * rng.lognormal(
        sigma=0.6, size=(people, 1)
    )
    return truth, simulate(truth, 10, options=3, seed=rng)


def true_reasons(rng, people):
    truth = rng.normal(size=6) + 2 * rng.normal(size=(people, 6))
    return truth, simulate(truth, 8, reasons=1, seed=rng)


def rationalising(rng, people):
    truth = rng.normal(size=6) + 2 * rng.normal(size=(people, 6))
    return truth, citing_what_won(simulate(truth, 8, seed=rng), seed=rng)


def rationalising_by_mask(rng, people):
    truth = rng.normal(size=6) + 2 * rng.normal(size=(people, 6))
    return truth, citing_what_won(simulate(truth, 8, seed=rng), directions=False, seed=rng)


SIMULATORS = {
    "correlated tastes": correlated,
    "two segments": two_segments,
    "200 features": many_features,
    "heavy tails": heavy_tails,
    "some choose with more care": uneven_care,
    "true reasons": true_reasons,
    "citing what favoured the pick": rationalising,
    "the same, with no direction": rationalising_by_mask,
}


def measure(truth, choices):
    """The share of the true weights that their intervals hold, and the inflation."""
    model = fit_model(choices, numeric_schema(truth.shape[1]))
    covered = []
    for person, belief in model.posteriors(model.people):
        _, low, high = belief.estimate()
        covered.append((low < truth[int(person)]) & (truth[int(person)] < high))
    fitted = np.array(list(model.vectors.values()))
    return np.mean(covered), np.square(fitted).sum() / (fitted * truth).sum()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=range(100, 105))
    seeds, missed = parser.parse_args().seeds, False
    print(f"{'':32}{'covered':>8}{'by seed':>16}{'inflation':>11}")
    for name, simulator in SIMULATORS.items():
        shares, inflations = np.transpose(
            [measure(*simulator(np.random.default_rng(seed), 300)) for seed in seeds]
        )
        print(
            f"{name:32}{shares.mean():8.1%}{shares.min():8.1%} to{shares.max():6.1%}"
            f"{inflations.mean():10.2f}",
            flush=True,
        )
        missed |= not 0.85 <= shares.mean() <= 0.95
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
