"""`segment` on planted groups, and on tastes that have none: `python -m benchmarks.segments`.

Groups are planted just far enough apart for an oracle, which knows their true weights, to reach an
adjusted Rand index of 0.9. It exits 1 if `segment` then averages under 0.8, or finds groups among
normal tastes in 5% of surveys or more.
"""

import argparse
import logging
import sys

import numpy as np
from sklearn.metrics import adjusted_rand_score

import pragpref
from benchmarks import analysis_surveys as surveys
from benchmarks.analysis_surveys import MEAN, SCHEMA, SPREAD
from pragpref.rewards.fitting import fit_model

PEOPLE, TASKS = 300, 12


def planted(groups, within, rng, people=PEOPLE):
    """The answers, each one's group, and the oracle's index."""
    rows = surveys.draw_tasks(people, TASKS, rng)
    truth = rng.choice(groups, people, p=[[0.6, 0.4], [0.45, 0.35, 0.2]][groups - 2])
    offsets = rng.normal(size=(groups, len(MEAN))) * SPREAD
    own, noise = within * SPREAD * rng.normal(size=(people, len(MEAN))), rng.integers(2**32)
    for distance in 1.04 ** np.arange(80):
        means = MEAN + distance * (offsets - offsets.mean(axis=0))
        rewards = surveys.rewards_of(rows, means[truth] + own)
        picks = surveys.pick(rewards, np.random.default_rng(noise))
        fits = [surveys.log_likelihoods(rows @ mean, picks) for mean in means]
        if (oracle := adjusted_rand_score(truth, np.argmax(fits, axis=0))) >= 0.9:
            break
    return surveys.as_choices(rows, picks), truth, oracle


def normal_tastes(rng, people=PEOPLE):
    """Correlated, and from narrow to wide."""
    mixing = np.eye(len(MEAN)) + 0.4 * rng.normal(size=(len(MEAN),) * 2)
    return MEAN + rng.uniform(0.5, 2) * SPREAD * (rng.normal(size=(people, len(MEAN))) @ mixing)


def answers_of(tastes, rng):
    rows = surveys.draw_tasks(len(tastes), TASKS, rng)
    return surveys.as_choices(rows, surveys.pick(surveys.rewards_of(rows, tastes), rng))


UNGROUPED = {
    "normal tastes": normal_tastes,
    "the same, with uneven care": lambda rng: (
        normal_tastes(rng) * rng.lognormal(0, 0.5, (PEOPLE, 1))
    ),
    "skewed tastes": lambda rng: surveys.skewed_tastes(PEOPLE, rng),
}


def found_groups(choices):
    model = pragpref.segment(fit_model(choices, SCHEMA))
    return [model.facts(person).get("segment", "none") for person in model.people]


def main():
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--surveys", type=int, default=10)
    flags.add_argument("--seed", type=int, default=100)
    given, missed = flags.parse_args(), False
    seeds = range(given.seed, given.seed + given.surveys)
    logging.disable(logging.WARNING)
    for groups, within in [(2, 0.0), (2, 0.7), (3, 0.0), (3, 0.7)]:
        results = []
        for seed in seeds:
            choices, truth, oracle = planted(groups, within, np.random.default_rng(seed))
            found = found_groups(choices)
            count = len(set(found) - {"none"})
            results.append((adjusted_rand_score(truth, found), oracle, count == groups))
        index, oracle, right = np.mean(results, axis=0)
        print(
            f"{groups} groups, {'varied' if within else 'alike'} inside: index {index:.2f}, worst "
            f"{min(results)[0]:.2f}, oracle {oracle:.2f}; the right number in {right:.0%}",
            flush=True,
        )
        missed |= index < 0.8
    for name, draw in UNGROUPED.items():
        rngs = map(np.random.default_rng, seeds)
        wrong = sum("all" not in found_groups(answers_of(draw(rng), rng)) for rng in rngs)
        print(f"{name}: groups found in {wrong} of {len(seeds)}", flush=True)
        missed |= draw is normal_tastes and wrong >= 0.05 * len(seeds)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
