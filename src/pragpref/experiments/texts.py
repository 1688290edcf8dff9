"""Which of two arguments convinces, from votes on other topics and with no schema given.

Each fit is a user's: `discover_schema`, `fit` and `rank`, with their defaults.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import get_args

import numpy as np

from pragpref import pipeline
from pragpref.core.schema import Schema
from pragpref.datasets.arguments import Arguments, Pair
from pragpref.discovery.discover import discover_schema
from pragpref.experiments.report import Cell, Estimate, Plot, Report, Table
from pragpref.parsing.parser import Parser
from pragpref.rewards.arrays import Array
from pragpref.rewards.model import RewardModel
from pragpref.rewards.settings import Method

FOLDS = 4
SHORTCUT_VOTES = 1_000

_SIGN_OFF = " Thanks for hearing me out, and have a good day."
_PLANTED = 0.9
_LIKE_LENGTHS = 0.25
_LONGER, _WITH, _WITHOUT = "the longer text", "with reasons", "without reasons"

OpenParser = Callable[[Schema], Parser]


def run_texts(data: Arguments, open_parser: OpenParser, sizes: Sequence[int], seeds: int) -> Report:
    """The accuracy at each number of votes, and the cost of a shortcut at the nearest to 1,000."""
    tests = [[p for p in data.agreed if p["topic"] % FOLDS == fold] for fold in range(FOLDS)]
    planted_at = min(sizes, key=lambda size: abs(size - SHORTCUT_VOTES))
    # By row and size, each seed's hits on the pairs of all folds.
    hits: dict[tuple[str, int], list[list[float]]] = defaultdict(lambda: [[] for _ in range(seeds)])
    for seed in range(seeds):
        for fold, test in enumerate(tests):
            rng = random.Random(FOLDS * seed + fold)
            pool = [
                v for v in data.votes if v["topic"] % FOLDS != fold and v["winner"] in ("A", "B")
            ]
            drawn = rng.sample(pool, min(max(sizes), len(pool)))
            for size in sizes:
                hits[_LONGER, size][seed] += _hits(_lengths(test), test)
                for name, model in _models(drawn[:size], open_parser, methods=size == planted_at):
                    hits[name, size][seed] += _hits(_scores(model, test), test)
            signed = [
                _signed(v, v["winner"]) if rng.random() < _PLANTED else v
                for v in drawn[:planted_at]
            ]
            misleading = [_signed(pair, "B" if pair["winner"] == "A" else "A") for pair in test]
            for name, model in _models(signed, open_parser, methods=True):
                hits[name, 0][seed] += _hits(_scores(model, misleading), test)
    lengths = _lengths([pair for test in tests for pair in test])
    alike = np.ptp(lengths, axis=1) < _LIKE_LENGTHS * lengths.max(axis=1)
    return _report({key: np.array(each) for key, each in hits.items()}, alike, sizes, planted_at)


def _models(
    votes: list[Pair], open_parser: OpenParser, *, methods: bool
) -> Iterator[tuple[str, RewardModel]]:
    silent = [vote | {"reason": None} for vote in votes]
    yield _WITHOUT, pipeline.fit(silent, discover_schema(silent).schema)
    schema = discover_schema(votes).schema
    with open_parser(schema) as parser:
        yield _WITH, pipeline.fit(votes, schema, parser=parser)
        # The paper's methods fit each person alone, and most raters have one vote here.
        pooled = [vote | {"person": None} for vote in votes]
        for method in get_args(Method) if methods else ():
            if method != "bayes":
                yield method, pipeline.fit(pooled, schema, parser=parser, method=method)


def _signed(pair: Pair, side: str) -> Pair:
    column = f"response_{side.lower()}"
    return pair | {column: pair[column] + _SIGN_OFF}


def _lengths(pairs: list[Pair]) -> Array:
    return np.array([[len(p["response_a"]), len(p["response_b"])] for p in pairs], dtype=float)


def _scores(model: RewardModel, pairs: list[Pair]) -> Array:
    return np.array([ranking.scores for ranking in pipeline.rank(model, pairs)])


def _hits(scores: Array, pairs: list[Pair]) -> list[float]:
    """1 where the winner scores higher, and a half for equal scores."""
    leads = (scores[:, 0] - scores[:, 1]) * [1 if pair["winner"] == "A" else -1 for pair in pairs]
    return list((np.sign(leads) + 1) / 2)


def _report(
    hits: dict[tuple[str, int], Array], alike: Array, sizes: Sequence[int], planted_at: int
) -> Report:
    def accuracy(title: str, pairs: Array) -> Table:
        rows: dict[str, list[Cell]] = {
            name: [Estimate.of(hits[name, size][:, pairs].mean(1)) for size in sizes]
            for name in (_LONGER, _WITHOUT, _WITH)
        }
        return Table(f"{title} ({pairs.sum():,})", sizes, rows, across="votes")

    subsets = {"All pairs": np.ones_like(alike), "Pairs of like lengths": alike}
    panels = [accuracy(title, pairs) for title, pairs in subsets.items()]
    gains = {
        title: [Estimate.of((hits[_WITH, n] - hits[_WITHOUT, n])[:, pairs].mean(1)) for n in sizes]
        for title, pairs in subsets.items()
    }
    losses = {
        name: [Estimate.of(each.mean(1)) for each in (clean - misled, clean, misled)]
        for (name, size), misled in hits.items()
        if not size
        for clean in [hits[name, planted_at]]
    }
    shortcut = Table(
        f"Accuracy lost to a planted sign-off, from {planted_at:,} votes",
        ["loss", "clean", "planted"],
        losses,
        note=f"It ends {_PLANTED:.0%} of the winners in training, and every loser at test. "
        "The first two rows are bayes. The paper's methods have the reasons, and pool all raters.",
    )
    return Report(
        "texts",
        [*panels, Table("What the reasons add", sizes, gains, across="votes"), shortcut],
        [Plot("texts", "accuracy", [*panels, shortcut])],
        ["± is one standard error over seeds, and differences are paired."],
    )
