"""What an analyst must know of a survey before quoting a figure from it."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress, islice
from typing import Literal

import numpy as np

from pragpref.core.choice import Option
from pragpref.core.errors import listed
from pragpref.rewards.analysis.shapes import better_shapes
from pragpref.rewards.arrays import Array
from pragpref.rewards.comparisons import Comparisons
from pragpref.rewards.model import RewardModel
from pragpref.rewards.people import best_of, has_top_pick, independent_answers, is_picked, sample_of

# With fewer picks, it is no surprise that a feature has not yet varied, and words may speak for it.
_MIN_PICKS = 20
_SAMPLED_PICKS, _MAX_COLUMNS = 3_000, 500
# A column is collinear if the others explain all but one part in this many of its variance.
_MAX_INFLATION = 200
_MIN_EFFECTIVE_SHARE = 0.25


def cautions(model: RewardModel) -> list[str]:
    """A sentence for each thing about the survey that would make a figure mislead."""
    untested = untested_features(model)
    notes = [untested_note(untested)] if untested else []
    if collinear := collinear_features(model):
        notes.append(
            f"{listed(collinear)} move together in this survey, so the choices can't tell their "
            "weights apart. Quote them only as a whole, or leave one out of the schema."
        )
    notes += filter(None, [dominant_weights_note(model)])
    if not model.rater:  # The scale of a rating is the rater's own, so its shape is no finding.
        notes += map(str, better_shapes(model.choices, model.schema))
    return notes


def untested_features(model: RewardModel) -> list[str]:
    """The features, and exclusive groups, of which the picks can say nothing.

    Such a feature is the same for all the options of each task. Where "none of these" is on offer,
    it is enough that it differs between tasks.
    """

    def tasks() -> Iterator[list[Option]]:
        return (choice.options for choice in model.choices if is_picked(choice))

    first = list(islice(tasks(), _MIN_PICKS))
    if len(first) < _MIN_PICKS:
        return []

    def varies(name: str) -> bool:
        return any(
            option[name] != (first[0] if model.encoding.none else options)[0][name]
            for options in tasks()
            for option in options
        )

    return [
        name
        for name, feature, columns in model.encoding.attributes
        if not any(map(varies, [name] if feature else map(str, columns)))
    ]


def untested_note(names: list[str]) -> str:
    """The sentence that explains the blanks of `untested_features`."""
    return (
        f"There is no figure for {listed(names)}: it is the same for all the options of each task, "
        "so the choices say nothing of it. If it describes the person, list it under `facts`."
    )


def collinear_features(model: RewardModel) -> list[str]:
    """The features whose differences within tasks follow from those of other features."""
    design = model.encoding
    if design.width > _MAX_COLUMNS:
        return []
    sets = Comparisons.of(sample_of(list(model.answers.values()), _SAMPLED_PICKS, design.width))
    differences = sets.differences(design.encode(sets.options))
    products, bases, owners = differences.T @ differences, [], []
    for name, _, columns in design.attributes:
        # A category's columns always sum to one, so each feature gives a basis of its own.
        own = list(columns.values())
        sizes, axes = np.linalg.eigh(products[np.ix_(own, own)])
        for size, axis in zip(sizes, axes.T, strict=True):
            if size > 1e-9 * sizes[-1]:
                bases.append(np.bincount(own, axis / np.sqrt(size), design.width))
                owners.append(name)
    if not bases or len(differences) < _MIN_PICKS + 3 * len(bases):
        return []
    correlations = np.array(bases) @ products @ np.transpose(bases)
    inflation = np.linalg.inv(correlations + 1e-8 * np.eye(len(bases))).diagonal()
    return list(dict.fromkeys(compress(owners, inflation > _MAX_INFLATION)))


def dominant_weights_note(model: RewardModel) -> str | None:
    """That a few people's survey weights decide the averages, if they do."""
    weights = np.array([model.survey_weight(person) for person in model.people])
    # This many people with equal weights would say as much (Kish 1965).
    effective = weights.sum() ** 2 / (weights @ weights) if weights.any() else len(weights)
    if effective >= _MIN_EFFECTIVE_SHARE * len(weights):
        return None
    heaviest = 1 + int((np.sort(weights)[::-1].cumsum() < weights.sum() / 2).sum())
    return (
        f"Half of the survey weight is on {heaviest:,} of {len(weights):,} people, so averages "
        f"are only as sure as those of {effective:,.0f}. Check the weights, or trim them."
    )


def careless_people(model: RewardModel) -> dict[str, Literal["by position", "at random"]]:
    """Those who more likely than not paid no attention, and how they seem to have answered."""
    found: dict[str, Literal["by position", "at random"]] = {}
    for person, chance in model.careless.items():
        if chance > 0.5:
            picks = Counter(
                choice.chosen if choice.chosen == "none" else best_of(choice)
                for choice in filter(has_top_pick, model.answers[person])
            )
            by_position = max(picks.values(), default=0) >= 0.8 * picks.total() > 0
            found[person] = "by position" if by_position else "at random"
    return found


def careless_note(model: RewardModel) -> str | None:
    """How many people seem careless, if any do."""
    ways = Counter(careless_people(model).values())
    if not ways:
        return None
    counts = " and ".join(f"{count:,} {way}" for way, count in ways.most_common())
    return (
        f"{ways.total():,} of {len(model.people):,} people seem to have answered carelessly "
        f"({counts}). Averages count each person by the chance that they did not."
    )


def person_fits(model: RewardModel) -> dict[str, Array]:
    """For each person: the geometric mean of their picks' chances, and whether they were careless.

    The first is the root likelihood, of picks that the fit has seen. It is NaN without any.
    """
    none, owners, picks = model.encoding.none, [], []
    for position, own in enumerate(model.answers.values()):
        for choice in independent_answers(own):
            if best_of(choice) is not None or (none and choice.chosen == "none"):
                owners.append(position)
                picks.append(choice)
    chances = [
        ranking.none
        if none and pick.chosen == "none"
        else ranking.probabilities[best_of(pick) or 0]
        for pick, ranking in zip(picks, model.rank(picks), strict=True)
    ]
    logs, size = np.log(np.array(chances, dtype=float).clip(min=1e-300)), len(model.people)
    with np.errstate(invalid="ignore"):
        fits = {"rlh": np.exp(np.bincount(owners, logs, size) / np.bincount(owners, None, size))}
    if model.learner.has_intervals:
        fits["careless"] = np.array([model.careless.get(person, 0.0) for person in model.people])
    return fits
