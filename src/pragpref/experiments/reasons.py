"""Do real reasons help outside FlightPref, and can misleading ones do harm?

Each case is fitted as `fit` does it, with its reasons and without, and scored on the same held-out
choices. Their own reasons are never seen.
"""

import logging
import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.schema import Schema
from pragpref.datasets.accounts import load_accounts
from pragpref.datasets.camping import CAMPING, ITEMS, Camper, load_campers
from pragpref.experiments.report import Estimate, Plot, Report, Table
from pragpref.files.resources import Folders
from pragpref.parsing.parser import Parser
from pragpref.pipeline import reason_vectors, sentences_of, with_mentions
from pragpref.rewards.analysis.scores import outcomes_of
from pragpref.rewards.arrays import Array
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.model import RewardModel
from pragpref.rewards.people import by_person

logger = logging.getLogger(__name__)

# The campers whose answers all go into the fit. The rest are scored.
FITTED_CAMPERS = 1_000
# The accounts protocol fits each person's first 5 choices, and scores the rest of their first 45.
FITTED_TASKS, SCORED_TASKS = 5, 45
_MORE_TASKS = (0, 5, 10, 20, 40)


class Case(NamedTuple):
    """Choices to fit, others to predict, and each person's further ones that are neither."""

    fitted: list[Choice]
    held_out: list[Choice]
    spare: Sequence[Sequence[Choice]] = ()


class Comparison(NamedTuple):
    """Each person's held-out hit rate and log-loss as [2, people], under several fits.

    Attributes:
        without: With no reasons.
        given: With them.
        more: With no reasons, by how many spare choices of each person's were added.
    """

    without: Array
    given: Array
    more: Mapping[int, Array]

    @property
    def choices_saved(self) -> str:
        """How many more choices a person would have lowered log-loss as far as the reasons did."""
        counts = np.array(list(self.more))
        losses = np.minimum.accumulate([scores[1].mean() for scores in self.more.values()])
        if self.given[1].mean() < losses[-1]:
            return f"over {counts[-1]}"
        return f"{np.interp(-self.given[1].mean(), -losses, counts):.0f}"


def run_reasons(open_parser: Callable[[Schema], Parser]) -> Report:
    """Score the campers, and each other corpus that the data folder has."""
    corpora = [(CAMPING, camping_cases(load_campers()))]
    for name in ("homes.csv", "events.csv", "lotteries.jsonl"):
        if (path := Folders().data_dir / "reasons" / name).is_file():
            schema, answers = load_accounts(path)
            cases_of = halved_cases if path.stem == "lotteries" else account_cases
            corpora.append((schema, cases_of(path.stem, answers)))
        else:
            logger.warning("The %s are left out, since there is no %s", path.stem, path)
    results: dict[str, Comparison] = {}
    for schema, cases in corpora:
        with open_parser(schema) as parser:
            results.update(_comparisons(cases, parser))
    return _report(results, parser.settings.backend)


def account_cases(name: str, answers: Sequence[Choice]) -> dict[str, Case]:
    """The accounts protocol, with each person's own statement and with someone else's."""
    people = [[c for c in own if c.options] for own in by_person(answers).values()]
    case = Case(
        [c for own in people for c in own[:FITTED_TASKS]] + [c for c in answers if c.is_statement],
        [choice for own in people for choice in own[FITTED_TASKS:SCORED_TASKS]],
    )
    spare = [own[SCORED_TASKS:] for own in people]
    return {name: case._replace(spare=spare), f"{name}, shuffled reasons": _shuffled(case)}


def camping_cases(campers: Sequence[Camper], fitted: int = FITTED_CAMPERS) -> dict[str, Case]:
    """The camping protocol, and the harm tests that are built from its people."""
    rng = random.Random(0)
    protocol, unchosen, loser = (Case([], []) for _ in range(3))
    for number, camper in enumerate(campers):
        scored = number >= fitted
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


def _comparisons(cases: Mapping[str, Case], parser: Parser) -> Iterator[tuple[str, Comparison]]:
    """Each case's scores. They share the parser's schema."""
    schema = parser.schema
    vectors = reason_vectors([each for case in cases.values() for each in case.fitted], parser)
    for name, (fitted, held_out, spare) in cases.items():
        given = _scores(fit_model(with_mentions(fitted, parser), schema, vectors=vectors), held_out)
        bare = [choice.model_copy(update={"reason": None}) for choice in fitted if choice.options]
        more = {
            count: _scores(
                fit_model(bare + [c for own in spare for c in own[:count]], schema), held_out
            )
            for count in (_MORE_TASKS if spare else [0])
        }
        yield name, Comparison(more[0], given, more)


def _report(results: Mapping[str, Comparison], backend: str) -> Report:
    def compared(title: str, measure: int) -> Table:
        rows = {
            name: [Estimate.of(each[measure]) for each in (given - without, given, without)]
            for name, (without, given, _) in results.items()
        }
        return Table(title, ["change", "with reasons", "without"], rows, across="case")

    tables = [compared("Held-out hit rate", 0), compared("Held-out log-loss", 1)]
    accounts = {name: result for name, result in results.items() if len(result.more) > 1}
    curves = Table(
        "Held-out log-loss with no reasons, and more choices in their place",
        [FITTED_TASKS + count for count in _MORE_TASKS],
        {name: [Estimate.of(s[1]) for s in each.more.values()] for name, each in accounts.items()},
        across="choices a person",
    )
    notes = [
        f"On {name}, an account did as much as {result.choices_saved} more choices a person."
        for name, result in accounts.items()
    ]
    return Report(
        "reasons",
        [*tables, curves] if accounts else tables,
        [Plot("reasons", "change from adding the reasons", tables)],
        [*notes, "± is one standard error across people, and changes are paired."],
        {"backend": backend},
    )


def _scores(model: RewardModel, held_out: Sequence[Choice]) -> Array:
    chances = [ranking.probabilities for ranking in model.rank(held_out)]
    outcomes = outcomes_of(chances, [int(choice.chosen or 0) for choice in held_out])[:2]
    people = np.array([choice.person for choice in held_out])
    return np.transpose([outcomes[:, people == each].mean(1) for each in dict.fromkeys(people)])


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
