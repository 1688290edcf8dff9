"""Do real reasons help outside FlightPref, and can misleading ones do harm?

Each case is fitted as `fit` does it, with its reasons and without, and scored on the same held-out
choices. Their own reasons are never seen.
"""

import math
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pragpref.core.choice import Choice
from pragpref.datasets.camping import ITEMS, Camper
from pragpref.experiments.report import Cell, Estimate, Plot, Report, Table
from pragpref.parsing.parser import Parser
from pragpref.pipeline import reason_vectors, sentences_of, with_mentions
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.readings import Trust
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.model import RewardModel
from pragpref.rewards.people import by_person

# The campers whose answers all go into the fit. The rest are scored.
TEACHERS = 1_000


class Case(NamedTuple):
    """Choices to fit, and others to predict."""

    fitted: list[Choice]
    held_out: list[Choice]


class Outcome(NamedTuple):
    """Each person's held-out hit rate and log-loss as [2, people], and the fit with reasons."""

    without: Array
    given: Array
    model: RewardModel


def camping_cases(campers: Sequence[Camper], teachers: int = TEACHERS) -> dict[str, Case]:
    """The camping protocol, and the harm tests that are built from its people."""
    rng = random.Random(0)
    protocol, unchosen, loser = (Case([], []) for _ in range(3))
    for number, camper in enumerate(campers):
        scored = number >= teachers
        protocol.fitted.append(camper.choice(rng.sample(ITEMS, 3), camper.reason))
        second = camper.choice(rng.sample(camper.ranking[1:], 2))
        (protocol.held_out if scored else protocol.fitted).append(second)

        held, *pairs = rng.sample([rng.sample(each, 2) for each in combinations(ITEMS, 2)], 3)
        unchosen.fitted.append(camper.choice(pairs[0]))
        for sentence in sentences_of(camper.reason):
            spoken = camper.choice(rng.sample(ITEMS, 3), sentence)
            unchosen.fitted.append(spoken.model_copy(update={"chosen": None}))
        for pair in pairs:
            lost = max(pair, key=camper.ranking.index)
            loser.fitted.append(camper.choice(pair, _sentence_on(lost, camper.reason)))
        if scored:
            unchosen.held_out.append(camper.choice(held))
            loser.held_out.append(camper.choice(held))
    return {
        "camping": protocol,
        "camping, shuffled reasons": _shuffled(protocol),
        "camping, spoken without choosing": unchosen,
        "camping, about the loser": loser,
    }


def halved_cases(name: str, choices: Sequence[Choice]) -> dict[str, Case]:
    """Fit on a random half of each person's choices, with their own reasons and with others'."""
    rng, case = random.Random(0), Case([], [])
    for own in by_person(choices).values():
        drawn = rng.sample(own, len(own))
        case.fitted.extend(drawn[::2])
        case.held_out.extend(each for each in drawn[1::2] if isinstance(each.chosen, int))
    return {name: case, f"{name}, shuffled reasons": _shuffled(case)}


def run_cases(cases: Mapping[str, Case], parser: Parser) -> Iterator[tuple[str, Outcome]]:
    """Each case's outcome. They share the parser's schema."""
    vectors = reason_vectors([each for case in cases.values() for each in case.fitted], parser)
    for name, (fitted, held_out) in cases.items():
        bare = [choice.model_copy(update={"reason": None}) for choice in fitted]
        model = fit_model(with_mentions(fitted, parser), parser.schema, vectors=vectors)
        without = _scores(fit_model(bare, parser.schema), held_out)
        yield name, Outcome(without, _scores(model, held_out), model)


def reasons_report(outcomes: Mapping[str, Outcome], backend: str) -> Report:
    """The tables and the plot."""

    def compared(title: str, measure: int) -> Table:
        rows = {
            name: [Estimate.of(each[measure]) for each in (given - without, given, without)]
            for name, (without, given, _) in outcomes.items()
        }
        return Table(title, ["change", "with reasons", "without"], rows, across="case")

    def at_the_fit(model: RewardModel) -> list[Cell]:
        trusts = model.learner.trust.model_dump().values()  # type: ignore[attr-defined]
        return [model.check.verdict if model.check else None, *trusts]

    tables = [compared("Held-out hit rate", 0), compared("Held-out log-loss", 1)]
    learned = {name: at_the_fit(outcome.model) for name, outcome in outcomes.items()}
    kinds = ["the reasons", *Trust.model_fields]
    return Report(
        "reasons",
        [
            *tables,
            Table("What the fit said, and its trust in each kind of evidence", kinds, learned),
        ],
        [Plot("reasons", "change from adding the reasons", tables)],
        ["± is one standard error across people, and changes are paired."],
        {"backend": backend},
    )


def _scores(model: RewardModel, held_out: Sequence[Choice]) -> Array:
    people = defaultdict(list)
    for choice, ranking in zip(held_out, model.rank(held_out), strict=True):
        chances = ranking.probabilities
        chance = chances[int(choice.chosen or 0)]
        people[choice.person].append(
            ((chance == max(chances)) / chances.count(chance), -math.log(chance))
        )
    return np.array([np.mean(own, axis=0) for own in people.values()]).T


def _sentence_on(item: str, reason: str) -> str | None:
    """The first sentence that names this item and no other."""
    for sentence in sentences_of(reason):
        if {name for name in ITEMS if re.search(rf"\b{name}", sentence, re.IGNORECASE)} == {item}:
            return sentence
    return None


def _shuffled(case: Case) -> Case:
    spoken = [choice.reason for choice in case.fitted if choice.reason]
    others = iter(random.Random(1).sample(spoken, len(spoken)))
    fitted = [c.model_copy(update={"reason": next(others)}) if c.reason else c for c in case.fitted]
    return case._replace(fitted=fitted)
