"""Figure 3 of Peng et al. (2024): learning FlightPref rewards, with masks from real utterances."""

import random
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.parse import Mention, Parse, mask_of
from pragpref.datasets.flightpref import Game, Split, flights_schema, load_eval_sets, load_games
from pragpref.experiments import protocol
from pragpref.experiments.protocol import Draws, Task, only_evidence, shuffled, with_fields
from pragpref.experiments.report import Plot, Report
from pragpref.parsing.parser import Parser
from pragpref.rewards.arrays import Array
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.paper.methods import PAPER_METHODS

_TITLES = ("Held-out accuracy on untied pairs", "The paper's metric: sigmoid(R(best flight))")
# The authors' stored results, on their ten games and their own test pairs.
_AUTHORS_ACCURACY = {
    "authors' rlhf": {1: 0.593, 3: 0.649, 5: 0.682, 10: 0.678},
    "authors' prag-fp": {1: 0.556, 3: 0.579, 5: 0.635, 10: 0.637},
}
_AUTHORS_METRIC = {
    "authors' rlhf": {1: 0.576, 3: 0.684, 5: 0.705, 10: 0.729},
    "authors' prag-fp": {1: 0.654, 3: 0.814, 5: 0.967, 10: 0.973},
}
_BAYES = "bayes, features and reasons"
_PAIRS = [
    *protocol.SAME_EVIDENCE,
    ("bayes, features", "ridge"),
    (_BAYES, "ridge"),
    ("bayes, reasons", "bayes, choices"),
    ("bayes, shuffled reasons", "bayes, choices"),
    ("prag-fp", "rlhf"),
    ("prag-fp", "fp"),
    ("prag-rlhf", "rlhf"),
    ("prag-rlhf, true masks", "rlhf"),
    ("prag-rlhf, shuffled masks", "rlhf"),
]
_PLOTTED = [*PAPER_METHODS, "ridge", "bayes, reasons", _BAYES, *_AUTHORS_METRIC]


def drawn_games(split: Split, count: int, data_dir: Path | None = None) -> list[Game]:
    """A sample of a split's games, always the same one."""
    games = load_games(split, data_dir)
    if count > len(games):
        raise InputError(f"{count} games were asked for, but the {split} split has {len(games)}")
    return random.Random(0).sample(games, count)


def numbered_games(indices: Sequence[int], data_dir: Path | None = None) -> list[Game]:
    """The games at these positions of train.json."""
    everyone = load_games("train", data_dir) + load_games("dev", data_dir)
    games = {game.index: game for game in everyone}
    for index in indices:
        if index not in games:
            raise InputError(f"there is no game {index}; they run from 0 to {len(games) - 1}")
    return [games[index] for index in dict.fromkeys(indices)]


def run_flights(
    games: Sequence[Game],
    parser: Parser,
    *,
    seeds: int,
    budgets: Sequence[int],
    data_dir: Path | None = None,
) -> Report:
    """Compare the methods on each game's own rounds, drawn with replacement."""
    if len(games) < 2:
        raise InputError("the standard errors and the shuffled control need two games or more")
    task = flights_task(games, budgets, data_dir)
    oracle = [
        [_draw(task, reward, game, seed) for seed in range(seeds)]
        for reward, game in enumerate(games)
    ]
    texts = [round_.utterance for game in games for round_ in game.rounds if round_.utterance]
    parses = dict(zip(texts, parser.parse_many(texts), strict=True))
    said = [_mentions(game, parses) for game in games]
    masks = [None if mentions is None else mask_of(mentions, parser.schema) for mentions in said]
    masked = with_fields(oracle, lambda reward, _: {"mask": masks[reward]})
    worded = _with_words(only_evidence(oracle, "feature_choices"), said)

    runs = protocol.with_bayes(dict.fromkeys(PAPER_METHODS, masked)) | {
        "bayes, reasons": only_evidence(worded, "mentions"),
        _BAYES: worded,
        "bayes, shuffled reasons": only_evidence(shuffled(worded), "mentions"),
        "ridge": oracle,
    }
    for method in ("prag-rlhf", "prag-fp"):
        runs |= {f"{method}, true masks": oracle, f"{method}, shuffled masks": shuffled(masked)}
    results, quoted = task.compare(runs), (_AUTHORS_ACCURACY, _AUTHORS_METRIC)
    tables = protocol.curves(results, budgets, _by_game, _TITLES, quoted)
    fits = sum(results[method].accuracy.size for method in PAPER_METHODS)
    seconds = sum(results[method].seconds for method in PAPER_METHODS)
    return Report(
        "flights",
        tables=[*tables, protocol.differences(results, _PAIRS, {"difference": _by_game})],
        plots=[Plot("flights", "score", [table.only(_PLOTTED) for table in tables])],
        notes=[
            "± is one standard error across games. Feature comparisons are the oracle's.",
            "The authors' figures are for their own ten games and test pairs.",
            f"The {fits:,} fits of the paper's four methods took {seconds:.1f} s.",
        ],
        details={
            "backend": parser.settings.backend,
            "games": [game.index for game in games],
            "seeds": seeds,
            "unparsed": sum(parse.status == "failed" for parse in parses.values()),
            "main_fits": fits,
            "main_fit_seconds": seconds,
        },
    )


def _by_game(scores: Array) -> Array:
    return scores.mean(axis=1)


def flights_task(games: Sequence[Game], budgets: Sequence[int], data_dir: Path | None) -> Task:
    """Test on the pairs within the held-out sets. The best flight is at a corner of the ranges."""
    schema = flights_schema()
    sets = load_eval_sets(data_dir)
    held_out = np.concatenate(sets - np.roll(sets, 1, axis=1))
    corners = np.array(list(product((0.0, 1.0), repeat=len(schema.features))))
    airlines = [feature.type == "boolean" for feature in schema.features]
    truths = np.array([game.weights for game in games])
    candidates = corners[corners[:, airlines].sum(axis=1) == 1]
    return Task(Encoding.of(schema, []), truths, held_out, candidates, budgets)


def _draw(task: Task, reward: int, game: Game, seed: int) -> list[Choice]:
    """A round gives two comparisons: its best flight against each other one."""
    pairs = [
        [option for position, option in enumerate(round_.options) if position != left_out]
        for round_ in game.rounds
        for left_out in range(len(round_.options))
        if left_out != round_.chosen
    ]
    drawn = random.Random(f"{game.index} {seed}").choices(pairs, k=max(task.budgets))
    return [task.oracle(reward, pair) for pair in drawn]


def _mentions(game: Game, parses: Mapping[str, Parse]) -> list[Mention] | None:
    """All that a game's speaker said. None if a parse failed, as that would look like silence."""
    spoken = [parses[round_.utterance] for round_ in game.rounds if round_.utterance]
    if any(parse.status == "failed" for parse in spoken):
        return None
    return [mention for parse in spoken for mention in parse.mentions]


def _with_words(draws: Draws, said: Sequence[list[Mention] | None]) -> Draws:
    """A game's words go with its first comparison: they were said once, whatever the budget."""
    return [
        [[first.model_copy(update={"mentions": mentions}), *rest] for first, *rest in seeds]
        for seeds, mentions in zip(draws, said, strict=True)
    ]
