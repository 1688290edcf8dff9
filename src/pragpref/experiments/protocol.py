"""What the paper's three experiments share: draws of comparisons, the fits, and their scores."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from torch import Tensor

from pragpref.core.choice import Choice, Option, Pick
from pragpref.core.schema import Schema
from pragpref.experiments.report import Cell, Estimate, Table, estimates
from pragpref.rewards.arrays import Array
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.paper.losses import joint_loss
from pragpref.rewards.paper.methods import fit_paper, minimise
from pragpref.rewards.paper.pairs import Pairs

# For each true reward and each seed, comparisons in the order drawn. A budget takes the first few.
Draws = list[list[list[Choice]]]

# For each of the paper's methods: what it learns from besides the choice, and the label of
# `bayes` when it is given just that.
EVIDENCE = {
    "rlhf": ((), "bayes, choices"),
    "fp": (("feature_choices",), "bayes, features"),
    "prag-rlhf": (("mask",), "bayes, masks"),
    "prag-fp": (("feature_choices", "mask"), "bayes, features and masks"),
}
SAME_EVIDENCE = [(bayes, method) for method, (_, bayes) in EVIDENCE.items()]
# Rewards closer than this are tied. It is above the precision of the fits.
_TIED = 1e-6


class Scores(NamedTuple):
    """Both measures as [rewards, seeds, budgets], and how long all the fits took."""

    accuracy: Array
    paper_metric: Array
    seconds: float


@dataclass(frozen=True)
class Task:
    """True rewards, and what a learned one is tested on.

    `truths` is [rewards, columns]. `held_out` holds the differences of pairs of options, and
    `candidates` the options among which a reward's best ones are found.
    """

    encoding: Encoding
    truths: Array
    held_out: Array
    candidates: Array
    budgets: Sequence[int]

    def oracle(self, reward: int, options: list[Option]) -> Choice:
        """What someone with a true reward answers to a pair: choice, comparisons and mask."""
        first, second = self.encoding.encode(options)
        truth, owners = self.truths[reward], self.encoding.owners
        leads = np.bincount(owners, (first - second) * truth)
        return Choice(
            options=options,
            chosen=_pick(leads.sum()),
            feature_choices={
                name: _pick(lead)
                for name, lead in zip(self.encoding.domain.names, leads, strict=True)
                if options[0][name] != options[1][name]
            },
            mask=[1 if size else 0 for size in np.bincount(owners, abs(truth))],
        )

    def run(self, method: str, draws: Draws, beta: float = 0.5) -> Scores:
        """Fit every reward, seed and budget with one method, and score the results."""
        started = time.perf_counter()
        groups = [drawn[:size] for seeds in draws for drawn in seeds for size in self.budgets]
        if method == "bayes":
            # It pools the people of a fit, so a fit gets only one run of each true reward.
            runs, schema = len(groups) // len(draws), self.encoding.domain
            weights = np.stack([fit_bayes(groups[n::runs], schema) for n in range(runs)], axis=1)
        elif method == "ridge":
            weights = self._fit_ridge(groups)
        else:
            weights = fit_paper(groups, self.encoding, method, beta=beta).weights
        weights = weights.reshape(len(draws), len(draws[0]), len(self.budgets), -1)
        return self.score(weights, time.perf_counter() - started)

    def compare(self, runs: Mapping[str, Draws]) -> dict[str, Scores]:
        """Each run's scores. Its label begins with its method, as in "bayes, masks"."""
        return {label: self.run(label.partition(",")[0], draws) for label, draws in runs.items()}

    def score(self, weights: Array, seconds: float = 0) -> Scores:
        """Accuracy on the pairs that the truth does not tie, and sigmoid(R(best option))."""
        accuracy, paper_metric = [], []
        for truth, learned in zip(self.truths, weights, strict=True):
            signs = _signs(self.held_out @ truth)
            agreement = _signs(learned @ self.held_out[signs != 0].T) * signs[signs != 0]
            accuracy.append((1 + agreement.mean(axis=-1)) / 2)
            worth = self.candidates @ truth
            best = self.candidates[worth > worth.max() - _TIED]
            paper_metric.append(expit(learned @ best.T).mean(axis=-1))
        return Scores(np.array(accuracy), np.array(paper_metric), seconds)

    def _fit_ridge(self, people: Sequence[Sequence[Choice]]) -> Array:
        """The baseline: ridge Bradley-Terry, with feature comparisons as extra rows."""
        pairs = Pairs.of(people, self.encoding)

        def loss(weights: Tensor) -> Tensor:
            # At a beta of one half, twice the joint loss counts each comparison once.
            rewards, given = pairs.rewards(weights), pairs.feature_preferences
            return 2 * joint_loss(*rewards, pairs.preferences, feature_preferences=given).sum()

        return minimise(loss, (len(people), len(self.encoding.columns)))[0].numpy()


def fit_bayes(people: Sequence[Sequence[Choice]], schema: Schema) -> Array:
    """Everyone's weights from one plain fit, as [people, columns]."""
    choices = [
        choice.model_copy(update={"person": str(person)})
        for person, answers in enumerate(people)
        for choice in answers
    ]
    return np.array(list(fit_model(choices, schema).vectors.values()))


def with_bayes(draws: Mapping[str, Draws]) -> dict[str, Draws]:
    """Runs of each of the paper's methods on its draws, and of `bayes` on the same evidence."""
    evidence = {method: only_evidence(draws[method], *EVIDENCE[method][0]) for method in draws}
    return evidence | {EVIDENCE[method][1]: given for method, given in evidence.items()}


def _signs(margins: Array) -> Array:
    return np.sign(margins) * (abs(margins) > _TIED)


def _pick(lead: float) -> Pick:
    return "tie" if abs(lead) <= _TIED else int(lead < 0)


def with_fields(draws: Draws, change: Callable[[int, Choice], Mapping[str, object]]) -> Draws:
    """The draws with some fields replaced: `change(reward, choice)` gives their new values."""
    return [
        [[choice.model_copy(update=change(reward, choice)) for choice in drawn] for drawn in seeds]
        for reward, seeds in enumerate(draws)
    ]


def only_evidence(draws: Draws, *fields: str) -> Draws:
    """The draws with no evidence but the choices and these fields."""
    dropped = dict.fromkeys({"feature_choices", "mask", "mentions", "reason"} - set(fields))
    return with_fields(draws, lambda *_: dropped)


def shuffled(draws: Draws) -> Draws:
    """A control: each run gets the masks and mentions that were given for another reward."""
    count = len(draws)
    return [
        [
            [
                choice.model_copy(update={"mask": other.mask, "mentions": other.mentions})
                for choice, other in zip(
                    drawn, draws[(reward + 1 + seed % (count - 1)) % count][seed], strict=True
                )
            ]
            for seed, drawn in enumerate(seeds)
        ]
        for reward, seeds in enumerate(draws)
    ]


# Reduces [rewards, seeds, budgets] to [independent units, budgets], for standard errors.
Units = Callable[[Array], Array]
Quoted = Mapping[str, Mapping[int, float]]


def curves(
    results: Mapping[str, Scores],
    budgets: Sequence[int],
    units: Units,
    titles: Sequence[str],
    quoted: Sequence[Quoted],
) -> list[Table]:
    """A table for each of the two measures: a row per run, then the figures quoted by budget."""
    tables = []
    for title, others, measure in zip(titles, quoted, Scores._fields, strict=False):
        rows: dict[str, Sequence[Cell]] = {
            label: estimates(units(getattr(scores, measure))) for label, scores in results.items()
        }
        rows |= {label: list(map(figures.get, budgets)) for label, figures in others.items()}
        tables.append(Table(title, budgets, rows, across="comparisons"))
    return tables


def differences(
    results: Mapping[str, Scores], pairs: Iterable[tuple[str, str]], views: Mapping[str, Units]
) -> Table:
    """Paired differences in accuracy, averaged over budgets, with a column per view."""
    rows = {
        f"{first} − {second}": [
            Estimate.of(units(results[first].accuracy - results[second].accuracy).mean(axis=1))
            for units in views.values()
        ]
        for first, second in pairs
    }
    title = "Paired differences in held-out accuracy, averaged over budgets"
    return Table(title, list(views), rows)
