"""`simulate` against the true shares of simulated people: `python -m benchmarks.shares`.

The people are not what the model assumes. Their price weights are log-normal, they fall into two
camps over the brands, and one camp is oversampled, which survey weights undo.
"""

import argparse
import sys

import numpy as np
from scipy.special import softmax

import pragpref
from pragpref.rewards.people import by_person
from pragpref.rewards.pooled import pooled_logit

BRANDS = ["acme", "bolt", "core"]
SCHEMA = pragpref.Schema(
    name="kettles",
    features=[
        {"name": "price", "type": "number", "unit": "USD"},
        {"name": "litres", "type": "number"},
        {"name": "quiet", "type": "boolean"},
        {"name": "brand", "type": "category", "values": BRANDS},
    ],
    facts=[{"name": "camp", "type": "category", "values": ["loyal", "other"]}],
)
TARGET_POINTS = 2.0
_LOYAL, _LOYAL_SAMPLED = 0.3, 0.5
_ORACLE_DRAWS = 10_000


def draw_people(count, rng):
    """Each one's weights on price, litres, quiet, the brands and "none"; camp; survey weight."""
    loyal = rng.random(count) < _LOYAL_SAMPLED
    price = -0.05 * rng.lognormal(0, 0.6, count)
    others = [1.0, 0.8, 0, 0.5, -0.5, -1.0] + rng.normal(size=(count, 6)) * [
        1,
        1,
        0.7,
        0.7,
        0.7,
        1.5,
    ]
    others[:, 2] += 2 * loyal
    weights = np.where(loyal, _LOYAL / _LOYAL_SAMPLED, (1 - _LOYAL) / (1 - _LOYAL_SAMPLED))
    return np.c_[price, others], loyal, weights


def draw_options(count, rng):
    return [
        {
            "price": float(rng.choice([20, 35, 50, 65, 80])),
            "litres": float(rng.choice([1, 1.5, 2])),
            "quiet": bool(rng.integers(2)),
            "brand": BRANDS[rng.integers(3)],
        }
        for _ in range(count)
    ]


def chances(tastes, options):
    """[people, options and "none"]."""
    rows = [
        [o["price"], o["litres"], o["quiet"], *(o["brand"] == brand for brand in BRANDS), 0]
        for o in options
    ]
    return softmax(np.array([*rows, [0] * 6 + [1]]) @ tastes.T, axis=0).T


def survey(people, tasks, rng):
    """Each person's picks among three options and "none"."""
    choices = []
    for person, (taste, loyal, weight) in enumerate(zip(*people, strict=True)):
        for _ in range(tasks):
            options = draw_options(3, rng)
            pick = int(rng.choice(4, p=chances(taste[None], options)[0]))
            choices.append(
                pragpref.Choice(
                    person=f"p{person}",
                    options=options,
                    chosen="none" if pick == 3 else pick,
                    weight=weight,
                    facts={"camp": "loyal" if loyal else "other"},
                )
            )
    return choices


def true_shares(people, options):
    return np.average(chances(people[0], options), axis=0, weights=people[2])


def oracle(choices, people, population):
    """Tastes, and the mass that these answers leave on each to one who knows the population."""
    tastes, loyal = (part[:_ORACLE_DRAWS] for part in population[:2])
    mass = np.zeros(len(tastes))
    for own, camp, weight in zip(by_person(choices).values(), *people[1:], strict=True):
        alike, logs = tastes[loyal == camp], 0
        for choice in own:
            pick = -1 if choice.chosen == "none" else choice.chosen
            logs += np.log(chances(alike, choice.options)[:, pick])
        mass[loyal == camp] += weight * softmax(logs)
    return tastes, None, mass


def trial(count, tasks, markets, seed):
    """Each method's errors in points, and whether each interval holds the population's share."""
    rng = np.random.default_rng(seed)
    people, population = draw_people(count, rng), draw_people(100_000, rng)
    choices = survey(people, tasks, rng)
    model = pragpref.fit(choices, SCHEMA)
    design, means = model.encoding, np.array(list(model.vectors.values()))
    weights = np.array([model.survey_weight(person) for person in model.people])
    logit = pooled_logit(list(model.answers.values()), design, weights)
    best, covered = oracle(choices, people, population), []
    errors = {name: [] for name in ("simulate", "posterior means", "pooled logit", "oracle")}
    for _ in range(markets):
        options = draw_options(3, rng)
        frame, rows = pragpref.simulate(model, options), design.offered(options)
        estimates = (
            frame["share"].to_numpy(),
            np.average(softmax(means @ rows.T, axis=1), axis=0, weights=people[2]),
            softmax(rows @ logit.coefficients),
            true_shares(best, options),
        )
        for found, estimate in zip(errors.values(), estimates, strict=True):
            found.extend(100 * abs(estimate - true_shares(people, options)))
        target = true_shares(population, options)
        covered.extend((frame["low"].to_numpy() <= target) & (target <= frame["high"].to_numpy()))
    return errors, covered


def main():
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--people", type=int, default=1_000)
    flags.add_argument("--tasks", type=int, default=12)
    flags.add_argument("--surveys", type=int, default=5)
    flags.add_argument("--markets", type=int, default=4)
    flags.add_argument("--seed", type=int, default=100)
    given = flags.parse_args()
    seeds = range(given.seed, given.seed + given.surveys)
    trials = [trial(given.people, given.tasks, given.markets, seed) for seed in seeds]
    errors = {name: np.concatenate([each[name] for each, _ in trials]) for name in trials[0][0]}
    print(f"{given.people:,} people, {given.tasks} tasks each; {len(errors['simulate'])} shares")
    for name, each in errors.items():
        within = (each <= TARGET_POINTS).mean()
        print(f"{name:16} mean {each.mean():.2f}, worst {each.max():.2f}, within 2: {within:.0%}")
    print(f"90% intervals hold the population's share: {np.mean([c for _, c in trials]):.0%}")
    sys.exit(int(errors["simulate"].max() > TARGET_POINTS))


if __name__ == "__main__":
    main()
