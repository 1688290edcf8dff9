"""Figure 2 of Peng et al. (2024): simulated foragers, whose rewards are dense or sparse."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.datasets.mushrooms import all_mushrooms, mushroom_rewards, mushrooms_schema
from pragpref.experiments import protocol
from pragpref.experiments.protocol import (
    Draws,
    Quoted,
    Scores,
    Task,
    Units,
    only_evidence,
    shuffled,
)
from pragpref.experiments.report import Estimate, Plot, Report, Table
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.paper.methods import PAPER_METHODS

# Standard errors are across seeds, as in the paper, of the mean over rewards of one sparsity.
SPARSITIES: dict[str, Units] = {
    "1 of 6": lambda scores: scores[2:4].mean(axis=0),
    "3 of 6": lambda scores: scores[4:6].mean(axis=0),
    "6 of 6": lambda scores: scores[0:2].mean(axis=0),
}
VIEWS: dict[str, Units] = {"all rewards": lambda scores: scores.mean(axis=0)} | SPARSITIES
_MEASURES = ("Held-out accuracy", "The paper's metric")
_HELD_OUT_PAIRS = 3000
_BETAS = (0.0, 0.1, 0.25, 0.5, 0.75, 0.9, 1.0)
_SWEPT_BUDGETS = 4

# The authors' stored results on their metric.
_AUTHORS: dict[str, Quoted] = {
    "1 of 6": {
        "authors' rlhf": {1: 0.574, 5: 0.544, 10: 0.782},
        "authors' prag-fp": {1: 0.786, 5: 0.852, 10: 0.953},
    },
    "3 of 6": {
        "authors' rlhf": {1: 0.553, 5: 0.714, 10: 0.865},
        "authors' prag-fp": {1: 0.606, 5: 1.0, 10: 1.0},
    },
    "6 of 6": {
        "authors' rlhf": {1: 0.631, 5: 0.932, 10: 0.934},
        "authors' prag-fp": {1: 0.769, 5: 1.0, 10: 0.999},
    },
}
_PAIRS = [
    *protocol.SAME_EVIDENCE,
    ("bayes, masks", "bayes, choices"),
    ("bayes, shuffled masks", "bayes, choices"),
    ("prag-rlhf", "rlhf"),
    ("prag-rlhf, shuffled masks", "rlhf"),
    ("prag-fp", "fp"),
    ("prag-fp", "rlhf"),
]
_PLOTTED = [*PAPER_METHODS, "bayes, masks", "bayes, features and masks", *_AUTHORS["1 of 6"]]


def run_mushrooms(*, seeds: int, budgets: Sequence[int], noise: float = 0) -> Report:
    """Compare the methods on random pairs. `noise` is the chance that an answer is flipped."""
    if not 0 <= noise <= 0.5:
        raise InputError(f"the noise is {noise}, but it must be from 0 to 0.5")
    task = mushrooms_task(budgets)
    draws = [
        [_draw(task, reward, seed, noise) for seed in range(seeds)]
        for reward in range(len(task.truths))
    ]
    runs = protocol.with_bayes(dict.fromkeys(PAPER_METHODS, draws))
    controls = ("prag-rlhf, shuffled masks", "bayes, shuffled masks")
    results = task.compare(runs | dict.fromkeys(controls, only_evidence(shuffled(draws), "mask")))
    tables = curves_by_sparsity(results, budgets, _AUTHORS)
    sweep = _beta_sweep(replace(task, budgets=budgets[:_SWEPT_BUDGETS]), draws)
    return Report(
        "mushrooms",
        tables=[*tables, sweep, protocol.differences(results, _PAIRS, VIEWS)],
        plots=[
            Plot("mushrooms", "score", [table.only(_PLOTTED) for table in tables]),
            Plot("mushrooms-beta", "held-out accuracy", [sweep]),
        ],
        notes=[
            "± is one standard error across seeds. Masks and answers are the oracle's.",
            f"Each answer was flipped with probability {noise}.",
        ],
        details={"seeds": seeds, "noise": noise},
    )


def mushrooms_task(budgets: Sequence[int]) -> Task:
    """Test on a fixed sample of all pairs of mushrooms."""
    encoding = Encoding.of(mushrooms_schema(), [])
    mushrooms = encoding.encode(all_mushrooms())
    first, second = np.random.default_rng(0).choice(mushrooms, (2, _HELD_OUT_PAIRS))
    truths = np.array(mushroom_rewards(), dtype=float)
    return Task(encoding, truths, first - second, mushrooms, budgets)


def curves_by_sparsity(
    results: Mapping[str, Scores], budgets: Sequence[int], quoted: Mapping[str, Quoted]
) -> list[Table]:
    """Held-out accuracy for each sparsity, then the paper's metric beside any quoted figures."""
    tables = []
    for name, units in SPARSITIES.items():
        titles = [f"{each}: {name} features matter" for each in _MEASURES]
        tables += protocol.curves(results, budgets, units, titles, ({}, quoted.get(name, {})))
    return tables[::2] + tables[1::2]


def _draw(task: Task, reward: int, seed: int, noise: float) -> list[Choice]:
    # Flips have a stream of their own, so that every noise level sees the same pairs.
    pairs, flips = random.Random(f"pairs {reward} {seed}"), random.Random(f"flips {reward} {seed}")

    def noisy(pick: object) -> object:
        return 1 - pick if isinstance(pick, int) and flips.random() < noise else pick

    answers, mushrooms = [], all_mushrooms()
    for _ in range(max(task.budgets)):
        true = task.oracle(reward, pairs.sample(mushrooms, 2))
        chosen = noisy(true.chosen)
        picks = {name: noisy(pick) for name, pick in (true.feature_choices or {}).items()}
        answers.append(true.model_copy(update={"chosen": chosen, "feature_choices": picks}))
    return answers


def _beta_sweep(task: Task, draws: Draws) -> Table:
    swept = [task.run("prag-fp", draws, beta).accuracy for beta in _BETAS]
    return Table(
        f"prag-fp's held-out accuracy, averaged over budgets up to {max(task.budgets)}",
        _BETAS,
        {
            name: [Estimate.of(units(accuracy).mean(axis=1)) for accuracy in swept]
            for name, units in SPARSITIES.items()
        },
        across="β",
    )
