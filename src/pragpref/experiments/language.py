"""Lin et al.'s protocol: after each round, how often do the weights pick the best of three?"""

import random
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.datasets.flightpref import Split, flights_schema, load_eval_sets, load_games
from pragpref.experiments.protocol import fit_bayes
from pragpref.experiments.report import Estimate, Plot, Report, Table
from pragpref.parsing.parser import Parser
from pragpref.pipeline import with_mentions
from pragpref.rewards.arrays import Array
from pragpref.rewards.people import by_person

_PUBLISHED = 0.591
_ROUNDS_SHOWN = 5
_ORACLES = (1, 2, 3, 4)
_BASELINE = "choices only"


class Speaker(NamedTuple):
    """A game's true weights and its scored rounds, parsed."""

    weights: Array
    answers: list[Choice]


def _without_pick(choice: Choice) -> Choice:
    return choice.model_copy(update={"chosen": None})


EVIDENCE: dict[str, Callable[[Choice], Choice]] = {
    # Identical options leave the words nothing to point to.
    "words only": lambda c: _without_pick(c).model_copy(update={"options": c.options[:1] * 2}),
    "words and options": _without_pick,
    _BASELINE: lambda choice: choice.model_copy(update={"mentions": None}),
    "words and choices": lambda choice: choice,
}


def run_language(parser: Parser, split: Split = "dev") -> Report:
    """Score `bayes`, as plain `fit` runs it, on each kind of evidence, beside the oracles."""
    speakers, sets = load_speakers(parser, split), load_eval_sets()
    scores = {name: score_rounds(speakers, sets, shown) for name, shown in EVIDENCE.items()}
    scores["shuffled words and choices"] = score_rounds(_shuffled(speakers), sets)
    baseline = scores[_BASELINE]
    scored = ~np.isnan(baseline)
    oracles = {}
    for known in _ORACLES:
        by_game = [[_oracle(speaker.weights, sets, known)] for speaker in speakers]
        oracles[f"oracle that knows {known} of the weights"] = np.where(scored, by_game, np.nan)
    rows = {
        name: [over_rounds(own), None if name == _BASELINE else over_rounds(own - baseline)]
        for name, own in (scores | oracles).items()
    }
    overall = Table(
        f"Best of three held-out flights, {split} games",
        ["accuracy", f"gain over {_BASELINE}"],
        rows,
        across="evidence",
        note=f"{scored.sum():,} rounds of {len(speakers)} games; standard errors are by game. "
        "An oracle knows randomly chosen weights, and takes the others as zero.",
    )
    rounds = range(min(_ROUNDS_SHOWN, scored.shape[1]))
    rows = {name: [Estimate.of(s[scored[:, n], n]) for n in rounds] for name, s in scores.items()}
    by_round = Table("After each round", [number + 1 for number in rounds], rows, across="round")
    return Report(
        "language",
        [overall, by_round],
        [Plot("language", "held-out accuracy", [overall, by_round])],
        [f"Lin et al.'s best model sees words and options, and scores {_PUBLISHED} on eval."],
        {"split": split, "backend": parser.settings.backend},
    )


def load_speakers(parser: Parser, split: Split) -> list[Speaker]:
    """The split's games. A round that is not scored is not evidence either."""
    games = load_games(split)
    spoken = [
        Choice(id=r.id, person=str(g.index), options=r.options, chosen=r.chosen, reason=r.utterance)
        for g in games
        for r in g.rounds
        if r.counts
    ]
    if not spoken:
        raise InputError(f"no round of the {split} games can be scored")
    answers = by_person(with_mentions(spoken, parser))
    return [
        Speaker(np.array(game.weights), answers[str(game.index)])
        for game in games
        if str(game.index) in answers
    ]


def score_rounds(
    speakers: Sequence[Speaker], sets: Array, shown: Callable[[Choice], Choice] = lambda each: each
) -> Array:
    """Accuracy as [games, rounds], NaN past a game's end.

    Round n is scored by a fit of everyone's first n rounds, so that nothing later reaches it, not
    even through the population.
    """
    people = [list(map(shown, speaker.answers)) for speaker in speakers]
    scores = np.full((len(people), max(map(len, people))), np.nan)
    for number in range(scores.shape[1]):
        learned = fit_bayes([answers[: number + 1] for answers in people], flights_schema())
        for game, speaker in enumerate(speakers):
            if number < len(speaker.answers):
                scores[game, number] = _accuracy(learned[game, None], speaker.weights, sets)
    return scores


def over_rounds(scores: Array) -> Estimate:
    """The mean over rounds. A game's rounds are not independent, so the error is by game."""
    mean, rounds = np.nanmean(scores), (~np.isnan(scores)).sum(axis=1)
    return Estimate.of(mean + np.nansum(scores - mean, axis=1) / rounds.mean())


def _accuracy(guesses: Array, truth: Array, sets: Array) -> float:
    """How often, averaged over the rows of `guesses`, their favourite is a true best."""
    flights = sets.reshape(-1, sets.shape[2])
    rewards = (flights @ truth).reshape(sets.shape[:2])
    favourites = (flights @ guesses.T).reshape(*sets.shape[:2], -1).argmax(axis=1)
    shortfall = rewards.max(axis=1, keepdims=True) - np.take_along_axis(rewards, favourites, axis=1)
    return float((shortfall < 1e-9).mean())


def _oracle(truth: Array, sets: Array, known: int) -> float:
    subsets = np.eye(len(truth))[list(combinations(range(len(truth)), known))].sum(axis=1)
    return _accuracy(subsets * truth, truth, sets)


def _shuffled(speakers: Sequence[Speaker]) -> list[Speaker]:
    """Each round with the words of another game's same round."""
    answers = [list(speaker.answers) for speaker in speakers]
    for number in range(max(map(len, answers))):
        games = [game for game, rounds in enumerate(answers) if number < len(rounds)]
        random.Random(number).shuffle(games)
        for game, lender in zip(games, games[1:] + games[:1], strict=True):
            words = {"mentions": speakers[lender].answers[number].mentions}
            answers[game][number] = answers[game][number].model_copy(update=words)
    return [Speaker(each.weights, own) for each, own in zip(speakers, answers, strict=True)]
