"""Which of two arguments convinces, from votes on other topics and with no schema given.

Each model is the one that `discover_schema` and `fit` give with their defaults. The steps of `fit`
are called here one by one, so that all methods share the ratings, and no fit validates itself.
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
from pragpref.experiments.report import Estimate, Plot, Report, Table, estimates
from pragpref.files.text_choices import read_any_choices
from pragpref.parsing.parser import Parser
from pragpref.rating.rate import apply_ratings, for_method
from pragpref.rewards.arrays import Array
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.settings import FitSettings, Method

FOLDS = 4
SHORTCUT_VOTES = 1_000

_SIGN_OFF = " Thanks for hearing me out, and have a good day."
_SIDES = "response_a", "response_b"
_DEVELOPMENT_FOLD = 0  # Its topics were looked at while the method was designed.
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
                for name, scores in _scores(drawn[:size], test, open_parser, size == planted_at):
                    hits[name, size][seed] += _hits(scores, test)
            signed = [
                _with_sign_off(v, v["winner"]) if rng.random() < _PLANTED else v
                for v in drawn[:planted_at]
            ]
            misleading = [
                _with_sign_off(pair, "B" if pair["winner"] == "A" else "A") for pair in test
            ]
            for name, scores in _scores(signed, misleading, open_parser, methods=True):
                hits[name, 0][seed] += _hits(scores, test)
    pairs = [pair for test in tests for pair in test]
    return _report({key: np.array(each) for key, each in hits.items()}, pairs, sizes, planted_at)


def _scores(
    votes: list[Pair], test: list[Pair], open_parser: OpenParser, methods: bool
) -> Iterator[tuple[str, Array]]:
    """Each model's name, and its scores for the test's texts, [pairs, 2]."""
    silent = [vote | {"reason": None} for vote in votes]
    texts = sorted({(pair["prompt"], pair[side]) for pair in test for side in _SIDES})
    position = {text: at for at, text in enumerate(texts)}
    pairs = np.array([[position[pair["prompt"], pair[side]] for side in _SIDES] for pair in test])
    # Each text is scored once, against itself.
    alone = [{"prompt": prompt, **dict.fromkeys(_SIDES, text)} for prompt, text in texts]
    for name, rows in (_WITHOUT, silent), (_WITH, votes):
        schema = discover_schema(rows).schema
        with open_parser(schema) if name == _WITH else Parser(schema) as parser:
            rated, rater = pipeline.prepared(rows, schema, parser, None)
            vectors = pipeline.reason_vectors(rated, parser)
            assert rater  # The options are texts.
            asked = apply_ratings(read_any_choices(alone, schema).choices, rater, parser)
        models = {name: fit_model(rated, schema, FitSettings(), vectors)}
        # The paper's methods fit each person alone, and most raters have one vote here.
        pooled = [choice.model_copy(update={"person": None}) for choice in rated]
        for method in get_args(Method) if methods and name == _WITH else ():
            if method != "bayes":
                answers = for_method(pooled, rater, schema, method)
                models[method] = fit_model(answers, schema, FitSettings(method=method), None)
        for label, model in models.items():
            yield label, np.array([ranking.scores[0] for ranking in model.rank(asked)])[pairs]


def _with_sign_off(pair: Pair, side: str) -> Pair:
    column = f"response_{side.lower()}"
    return pair | {column: pair[column] + _SIGN_OFF}


def _lengths(pairs: list[Pair]) -> Array:
    return np.array([[len(p["response_a"]), len(p["response_b"])] for p in pairs], dtype=float)


def _hits(scores: Array, pairs: list[Pair]) -> list[float]:
    """1 where the winner scores higher, and a half for equal scores."""
    leads = (scores[:, 0] - scores[:, 1]) * [1 if pair["winner"] == "A" else -1 for pair in pairs]
    return list((np.sign(leads) + 1) / 2)


def _report(
    hits: dict[tuple[str, int], Array], test: list[Pair], sizes: Sequence[int], planted_at: int
) -> Report:
    lengths = _lengths(test)
    alike = np.ptp(lengths, axis=1) < _LIKE_LENGTHS * lengths.max(axis=1)
    untouched = np.array([pair["topic"] % FOLDS != _DEVELOPMENT_FOLD for pair in test])

    def accuracy(name: str, size: int, pairs: Array) -> Array:
        return hits[name, size][:, pairs].mean(1)

    subsets = {"All pairs": np.ones_like(alike), "Pairs of like lengths": alike}
    names, panels, gains = (_LONGER, _WITHOUT, _WITH), [], {}
    for title, pairs in subsets.items():
        curves = {name: np.transpose([accuracy(name, n, pairs) for n in sizes]) for name in names}
        rows = {name: estimates(each) for name, each in curves.items()}
        panels.append(Table(f"{title} ({pairs.sum():,})", sizes, rows, across="votes"))
        gains[title] = estimates(curves[_WITH] - curves[_WITHOUT])
    rows = {
        name: [Estimate.of(accuracy(name, planted_at, p & untouched)) for p in subsets.values()]
        for name in names
    }
    title = f"The three folds on which no design was chosen, from {planted_at:,} votes"
    elsewhere = Table(title, list(subsets), rows)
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
        [*panels, Table("What the reasons add", sizes, gains, across="votes"), elsewhere, shortcut],
        [Plot("texts", "accuracy", panels), Plot("texts_shortcut", "accuracy lost", [shortcut])],
        ["± is one standard error over seeds, and differences are paired."],
    )
