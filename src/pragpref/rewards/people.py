"""People: their answers, their survey weights, and their facts as covariates."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from pragpref.core.choice import Choice, Option
from pragpref.core.errors import InputError
from pragpref.core.schema import Schema
from pragpref.rewards.arrays import Array

People = Sequence[Sequence[Choice]]

# Choices that name no person are all one person's.
ANONYMOUS = ""
MAX_COVARIATES = 1_000
# In standard deviations. An outlier would otherwise carry its weights far beyond anyone's.
_MAX_COVARIATE = 5.0
_SAMPLE_CELLS, _MIN_SAMPLED_PEOPLE = 4_000_000, 20


def by_person(choices: Iterable[Choice]) -> dict[str, list[Choice]]:
    """Each person's choices, in the order in which people first appear."""
    people = defaultdict(list)
    for choice in choices:
        people[choice.person or ANONYMOUS].append(choice)
    return dict(people)


def independent_answers(choices: Sequence[Choice]) -> list[Choice]:
    """Drop one person's augmented rows, which restate a source. One stands in for a missing one."""
    if not any(choice.source is not None for choice in choices):
        return list(choices)
    seen = {choice.id for choice in choices if choice.source is None}
    kept = []
    for choice in choices:
        if choice.source is None:
            kept.append(choice)
        elif choice.source not in seen:
            seen.add(choice.source)
            kept.append(choice)
    return kept


def sample_of(people: People, count: int, terms: int, seed: int = 0) -> list[list[Choice]]:
    """Random people's independent answers: about `count`, or fewer if their rows are very large."""
    rng, sample = random.Random(seed), []
    shuffled = rng.sample(people, min(len(people), count))
    sizes = [len(choice.options) or 1 for own in shuffled[:100] for choice in own] or [2]
    left = max(min(count, int(_SAMPLE_CELLS * len(sizes) / (terms * sum(sizes)))), 100)
    # However much each one answers, several people get in, and with their statements.
    most = left // min(max(len(people), 1), _MIN_SAMPLED_PEOPLE)
    for own in map(independent_answers, shuffled):
        if len(own) > most:
            own = sorted(own, key=lambda choice: rng.random() * bool(choice.options))[:most]
        sample.append(own)
        if (left := left - len(own)) <= 0:
            break
    return sample


def by_task(picks: Sequence[Choice]) -> list[list[int]]:
    """The positions of one person's picks, with repeats together: each gives the others away.

    Someone who was only ever given one task has nothing else to predict, so their picks are apart.
    """
    tasks = defaultdict(list)
    for position, choice in enumerate(picks):
        tasks[frozenset(frozenset(option.items()) for option in choice.options)].append(position)
    return list(tasks.values()) if len(tasks) > 1 else [[n] for n in range(len(picks))]


def is_picked(choice: Choice) -> bool:
    """Whether the answer sets one alternative above another, which a tie does not."""
    return choice.chosen not in (None, "tie") or bool(choice.ranking) or choice.worst is not None


def best_of(choice: Choice) -> int | None:
    """The position of the option that was chosen or ranked first, if any was."""
    if isinstance(choice.chosen, int):
        return choice.chosen
    return choice.ranking[0] if choice.ranking else None


def cites_features(choice: Choice) -> bool:
    """Whether it has a mention, or a mask of the features that count."""
    return bool(choice.mentions or choice.mask)


def has_top_pick(choice: Choice) -> bool:
    """Whether an option, or "none", was put above all the others."""
    return choice.chosen == "none" or best_of(choice) is not None


def facts_of(answers: Sequence[Choice]) -> Option:
    """A person's facts. Where their rows disagree, the latest counts."""
    facts: Option = {}
    for choice in answers:
        facts.update(choice.facts or ())
    return facts


def survey_weight(answers: Sequence[Choice]) -> float:
    """A person's survey weight: the mean of those on their rows, or else 1."""
    given = [choice.weight for choice in answers if choice.weight is not None]
    return sum(given) / len(given) if given else 1.0


class Covariate(NamedTuple):
    """A fact, or one value of it, in standard units. With no `fact`, it is the survey weight."""

    fact: str | None
    value: str | None
    centre: float
    scale: float


def measure_covariates(people: People, schema: Schema) -> list[Covariate]:
    """The covariates on which these people differ.

    Raises:
        InputError: The facts have more than 1,000 numbers, booleans and category values.
    """
    keys: list[tuple[str | None, str | None]]
    keys = [(fact.name, value) for fact in schema.facts for value in fact.values or [None]]
    if len(keys) > MAX_COVARIATES:
        raise InputError(
            f"bayes takes at most {MAX_COVARIATES:,} numbers, booleans and category values among "
            f"the facts, and this schema has {len(keys):,}"
        )
    keys.append((None, None))
    covariates = []
    for key, column in zip(keys, _raw(people, keys).T, strict=True):
        known = column[~np.isnan(column)]
        if len(known) and np.ptp(known) > 1e-12 * abs(known).max():
            # A rare value keeps the scale of a common one, lest its effect be presumed large.
            scale = 0.5 if np.isin(known, (0, 1)).all() else known.std()
            covariates.append(Covariate(*key, float(known.mean()), float(scale)))
    return covariates


def covariate_rows(people: People, covariates: Sequence[Covariate]) -> Array:
    """[people, 1 + covariates]: a 1, and then each covariate, which is 0 where it is unknown."""
    rows = np.ones((len(people), 1 + len(covariates)))
    if covariates:
        centre, scale = np.array([each[2:] for each in covariates]).T
        standard = (_raw(people, [each[:2] for each in covariates]) - centre) / scale
        rows[:, 1:] = np.nan_to_num(standard).clip(-_MAX_COVARIATE, _MAX_COVARIATE)
    return rows


def _raw(people: People, keys: Sequence[tuple[str | None, str | None]]) -> Array:
    table = []
    for answers in people:
        facts: dict[str | None, Any] = dict(facts_of(answers).items())
        if any(choice.weight is not None for choice in answers):
            facts[None] = survey_weight(answers)
        known = ((facts.get(fact), value) for fact, value in keys)
        table.append([own == value if own and value else own for own, value in known])
    return np.array(table, dtype=float).reshape(len(people), len(keys))  # None becomes NaN.
