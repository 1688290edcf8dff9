"""Groups of a model's people: everyone, and those who share a fact."""

import os
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from pragpref.core.errors import InputError, listed, shown
from pragpref.core.schema import Feature, fold
from pragpref.core.units import with_unit
from pragpref.rewards.arrays import Array
from pragpref.rewards.model import RewardModel

ModelSource = RewardModel | str | os.PathLike[str]

PERSON = "person"
EVERYONE = "everyone"
_UNKNOWN = "unknown"
MAX_SEGMENTS = 100
# A number with more values than this is an amount, such as an age, and not a code.
_MAX_CODES = 10
_BANDS = 3


class Segment(NamedTuple):
    """A name, and the model of just those people."""

    name: str
    model: RewardModel

    @property
    def shares(self) -> Array:
        """Each person's share of the segment, by their survey weights and their care."""
        weights = np.array([self.model.population_weight(person) for person in self.model.people])
        return weights / weights.sum() if weights.any() else np.full(len(weights), 1 / len(weights))


def load_model(model: ModelSource) -> RewardModel:
    """The model itself, or that of a file. One without people raises InputError."""
    if not isinstance(model, RewardModel):
        model = RewardModel.load(os.fspath(model))
    if not model.people:
        raise InputError("the model has no answers yet")
    return model


def segments(model: RewardModel, by: str | None) -> list[Segment]:
    """Everyone, and then a segment for each value or band of the fact `by`.

    Raises:
        InputError: `by` is no fact, nobody has it, or it has more than 100 values.
    """
    if by is None:
        return [Segment(EVERYONE, model)]
    fact = _find_fact(model, by)
    values = {person: model.facts(person).get(fact.name) for person in model.people}
    names = _names(fact, [value for value in values.values() if value is not None])
    if not names:
        raise InputError(f"the model knows nobody's {fact.name}, so it has no segments")
    members = defaultdict(list)
    for person, value in values.items():
        members[_UNKNOWN if value is None else names[value]].append(person)
    if len(members) > MAX_SEGMENTS:
        raise InputError(
            f"{fact.name} makes {len(members):,} segments, and the limit is {MAX_SEGMENTS}"
        )
    order = [name for name in dict.fromkeys([*names.values(), _UNKNOWN]) if name in members]
    return [Segment(EVERYONE, model), *(Segment(n, model.only(*members[n])) for n in order)]


def _find_fact(model: RewardModel, written: str) -> Feature:
    facts = {fold(fact.name): fact for fact in model.schema.facts}
    if fact := facts.get(fold(written)):
        return fact
    known = listed([PERSON, *(fact.name for fact in facts.values())])
    raise InputError(
        f"{shown(written)} is not a fact about people; this model can be split by {known}. "
        "To add one, list it under the schema's `facts` and fit again"
    )


def _names(fact: Feature, values: list[bool | float | str]) -> dict[bool | float | str, str]:
    """The segment of each value that occurs, in the order in which to show them."""
    present = set(values)
    if fact.type == "category":
        taken = {name: f"{fact.label}: {name}" for name in (EVERYONE, _UNKNOWN)}
        return {value: taken.get(value, value) for value in fact.values if value in present}
    if fact.type == "boolean":
        return {value: "yes" if value else "no" for value in (True, False) if value in present}
    distinct = np.unique(np.array(values, dtype=float))
    bands = np.arange(len(distinct))
    if len(distinct) > _MAX_CODES:
        cuts = np.quantile(np.array(values), np.arange(1, _BANDS) / _BANDS, method="lower")
        bands = np.searchsorted(cuts.clip(max=distinct[-2]), distinct)
    names: dict[bool | float | str, str] = {}
    for band in np.unique(bands):
        inside = distinct[bands == band].tolist()
        ends = (f"{fact.to_display(end):.10g}" for end in (inside[0], inside[-1]))
        name = " to ".join(with_unit(end, fact.unit) for end in dict.fromkeys(ends))
        names |= dict.fromkeys(inside, name)
    return names
