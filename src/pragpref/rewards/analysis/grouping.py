"""Groups of people with like tastes, found from their picks."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np
from scipy.special import logsumexp

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.schema import Feature, fold
from pragpref.rewards.analysis.diagnostics import careless_people
from pragpref.rewards.analysis.mixture import Factors, Likelihood, Mixture
from pragpref.rewards.analysis.segments import ModelSource, load_model
from pragpref.rewards.arrays import Array
from pragpref.rewards.comparisons import Comparisons
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.model import RewardModel
from pragpref.rewards.people import independent_answers, is_picked

MAX_GROUPS, MIN_PEOPLE = 8, 20
_DESCRIPTION = "Groups found from the answers"
_FITTED_PEOPLE, _MAX_PICKS, _MAX_DIRECTIONS = 1_500, 50, 12
_FOLDS = 4
# Tastes that are skewed, or care that is uneven, also fit a mixture better than one bell curve.
# So real groups must each be large enough, lie apart by this many of their own standard
# deviations, and want different things: their rewards correlate no more than this.
_MIN_SHARE, _MIN_DISTANCE, _MAX_CORRELATION = 0.05, 3.0, 0.9

_log = logging.getLogger(__name__)


def segment(model: ModelSource, groups: int | None = None) -> RewardModel:
    """Find groups of people who want different things, and add each one's as the fact `segment`.

    Their number is the one that best predicts the choices of people who were held out. If there
    are no real groups, it warns, and puts everyone in the one group `all`. People who were careless
    or made no pick are in none.

    Args:
        model: A model, or its file.
        groups: How many to make, whatever the answers support.

    Returns:
        The model with that fact, whose values are `group 1`, `group 2`… from the largest down. If
        the survey has a fact `segment` of its own, the new one is `found_segment`.

    Raises:
        InputError: The model can't be read, or has fewer than 20 people who made picks.
    """
    model = load_model(model)
    if groups is not None and not 2 <= groups <= MAX_GROUPS:
        raise InputError(f"the number of groups is from 2 to {MAX_GROUPS}, not {groups}")
    careless = careless_people(model)
    people = [
        p for p, own in model.answers.items() if p not in careless and any(map(is_picked, own))
    ]
    if len(people) < MIN_PEOPLE:
        raise InputError(f"finding groups takes {MIN_PEOPLE} people with picks, not {len(people)}")
    random.Random(model.settings.seed).shuffle(people)
    parts = [people[n : n + _FITTED_PEOPLE] for n in range(0, len(people), _FITTED_PEOPLE)]
    basis = _basis(model, parts[0])
    likelihood = _likelihood(model, parts[0], basis)
    factors, single = likelihood.approximate()
    found = _best_mixture(likelihood, factors, single, model.settings.seed)
    if groups is None and found is single:
        _log.warning(
            "There are no real groups: these people's tastes vary by degree, and dividing them "
            "doesn't predict held-out choices clearly better."
        )
        return _with_fact(model, dict.fromkeys(people, "all"), ["all"])
    if groups not in (None, len(found.shares)):
        real = "no real groups" if found is single else f"{len(found.shares)} groups"
        _log.warning(f"The answers show {real}, and not {groups}.")
        found = Mixture.fit(factors, single, groups or 0, model.settings.seed)
    labels = [likelihood.joint(found, factors).argmax(axis=1)]
    for part in parts[1:]:
        others = _likelihood(model, part, basis)
        labels.append(others.joint(found, others.approximate(single)[0]).argmax(axis=1))
    assigned = np.concatenate(labels).tolist()
    names = {n: f"group {place}" for place, (n, _) in enumerate(Counter(assigned).most_common(), 1)}
    values = {person: names[n] for person, n in zip(people, assigned, strict=True)}
    return _with_fact(model, values, list(names.values()))


def _fact_name(model: RewardModel) -> str:
    """The name under which `segment` keeps its groups in this model."""
    taken = {fold(fact.name) for fact in model.schema.facts if fact.description != _DESCRIPTION}
    return next(name for n in count() if (name := "found_" * n + "segment") not in taken)


def _best_mixture(likelihood: Likelihood, factors: Factors, single: Mixture, seed: int) -> Mixture:
    """More groups are taken while they are distinct, and predict held-out people clearly better."""
    folds = np.arange(len(factors.shift)) % _FOLDS

    def held_out(groups: int) -> Array:
        scores = np.zeros(len(folds))
        for held in (folds == number for number in range(_FOLDS)):
            mixture = Mixture.fit(factors.of(~held), single, groups, seed)
            scores[held] = logsumexp(likelihood.joint(mixture, factors)[held], axis=1)
        return scores

    best, best_scores = single, held_out(1)
    for groups in range(2, MAX_GROUPS + 1):
        if groups > len(best.shares) + 2:
            break
        if _is_distinct(mixture := Mixture.fit(factors, single, groups, seed)):
            gains = held_out(groups) - best_scores
            if gains.mean() > 2 * gains.std() / np.sqrt(len(gains)):
                best, best_scores = mixture, best_scores + gains
    return best


def _is_distinct(mixture: Mixture) -> bool:
    first, second = np.triu_indices(len(mixture.shares), 1)
    gaps = mixture.means[first] - mixture.means[second]
    distances = np.sqrt((gaps * np.linalg.solve(mixture.covariance, gaps.T).T).sum(axis=1))
    directions = mixture.means / np.linalg.norm(mixture.means, axis=1, keepdims=True)
    return bool(
        len(gaps)
        and mixture.shares.min() >= _MIN_SHARE
        and distances.min() >= _MIN_DISTANCE
        and (directions @ directions.T)[first, second].max() <= _MAX_CORRELATION
    )


def _basis(model: RewardModel, people: Sequence[str]) -> Array:
    """[terms, size]: the directions in which weights are largest, as uncorrelated rewards."""
    scale = np.array(model.encoding.scale or [1.0] * len(model.encoding.terms))
    weights = np.array([model.vectors[person] for person in people]) * scale
    basis = (np.linalg.svd(weights, full_matrices=False)[2][:_MAX_DIRECTIONS] / scale).T
    sets, rows = _sets(model, people, basis)
    differences = sets.differences(rows)
    sizes, axes = np.linalg.eigh(differences.T @ differences / len(differences))
    if not (seen := sizes > max(1e-6 * sizes[-1], 1e-12)).any():
        raise InputError("the options never differ, so there is nothing to group people by")
    return basis @ axes[:, seen] / np.sqrt(sizes[seen])


def _likelihood(model: RewardModel, people: Sequence[str], basis: Array) -> Likelihood:
    return Likelihood(*_sets(model, people, basis))


def _sets(model: RewardModel, people: Sequence[str], basis: Array) -> tuple[Comparisons, Array]:
    """These people's choice sets, and their options' rows in the basis."""
    design, rng = model.encoding, random.Random(0)
    picks = [list(filter(is_picked, independent_answers(model.answers[each]))) for each in people]
    picks = [rng.sample(own, min(len(own), _MAX_PICKS)) for own in picks]
    sets, step = Comparisons.of(picks, design.none), 1 + 1_000_000 // len(basis)
    starts = range(0, len(sets.options), step)
    rows = [design.rows(sets.options[start : start + step]) @ basis for start in starts]
    return sets, np.vstack([*rows, *([design.none_row() @ basis] if design.none else [])])


def _with_fact(model: RewardModel, values: dict[str, str], names: list[str]) -> RewardModel:
    """The same fit, with the groups in the schema and on each of a person's answers."""
    fact = Feature(name=_fact_name(model), type="category", values=names, description=_DESCRIPTION)
    others = [each for each in model.schema.facts if each.name != fact.name]
    schema = model.schema.model_copy(update={"facts": (*others, fact)})
    encoding = Encoding(domain=schema, scaling=model.encoding.scaling)
    learner = model.learner.from_state(model.learner.state(), encoding, model.settings)

    def with_group(choice: Choice, person: str) -> Choice:
        facts = {name: value for name, value in (choice.facts or {}).items() if name != fact.name}
        facts |= {fact.name: values[person]} if person in values else {}
        return choice.model_copy(update={"facts": facts or None})

    answers = {p: [with_group(choice, p) for choice in own] for p, own in model.answers.items()}
    return replace(model, learner=learner, answers=answers)
