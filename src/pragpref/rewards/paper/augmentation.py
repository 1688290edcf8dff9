"""Pragmatic augmentation: Algorithm 1 of Peng et al. (2024), and two other readings of it.

A feature that a reason leaves out is taken to be irrelevant, so the choice still holds when that
feature is changed.
"""

import math
import random
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress
from typing import Literal, NamedTuple, get_args

import numpy as np

from pragpref.core.choice import Choice, Option, Pick
from pragpref.core.errors import InputError, shown
from pragpref.core.schema import Feature, Schema
from pragpref.rewards.arrays import Flags
from pragpref.rewards.people import best_of

Mode = Literal["swaps", "any-value", "single-swaps"]
DEFAULT_CAP = 256

# New values for the first and for the second option of a pair.
_Edit = tuple[Option, Option]
# Edits of the same features, of which a variant takes at most one.
_Alternatives = list[_Edit]


def augment_choices(
    choices: Iterable[Choice],
    schema: Schema,
    *,
    mode: Mode = "swaps",
    cap: int = DEFAULT_CAP,
    seed: int = 0,
    possible_only: bool = False,
) -> Iterator[Choice]:
    """Yield each choice, and after it the pairs that its mask implies, which name it as `source`.

    A choice adds at most `cap` pairs: past that, a uniform sample that depends only on the seed
    and the choice itself. `possible_only` leaves out options that break an exclusive group.
    A choice whose added pairs are among `choices` adds no more, so a second pass changes nothing.
    """
    if mode not in get_args(Mode):
        raise InputError(f"unknown mode {shown(mode)}; use one of {', '.join(get_args(Mode))}")
    if cap < 0:
        raise InputError(f"the cap is {cap}, but it cannot be negative")
    rows = _with_ids(choices)
    taken = {row.id for row in rows}
    issued: Counter[str | None] = Counter()

    def new_id(source: str | None) -> str:
        while True:
            issued[source] += 1
            if (candidate := f"{source}~{issued[source]}") not in taken:
                return candidate

    for row, is_new in zip(rows, _unaugmented(rows), strict=True):
        yield row
        pairs = _pairs(row, schema, mode, possible_only) if is_new else []
        for pair, numbers in _sampled(pairs, cap, f"{seed} {row.chosen}"):
            yield from (pair.variant(number, new_id(row.id)) for number in numbers)


class Swaps(NamedTuple):
    """A pair of options, and as [variants, features] what each of its variants swaps."""

    pair: Choice
    swapped: Flags


def swaps_of(choices: Iterable[Choice], schema: Schema, seed: int) -> Iterator[Swaps]:
    """What `augment_choices` adds by default, at a fraction of the cost of a `Choice` for each."""
    rows, positions = _with_ids(choices), {name: n for n, name in enumerate(schema.names)}
    for row in compress(rows, _unaugmented(rows)):
        pairs = _pairs(row, schema, "swaps", possible_only=False)
        for pair, numbers in _sampled(pairs, DEFAULT_CAP, f"{seed} {row.chosen}"):
            free = [positions[name] for ((edit, _),) in pair.edits for name in edit]
            packed = b"".join((n + 1).to_bytes(len(free) // 8 + 1, "little") for n in numbers)
            digits = np.frombuffer(packed, np.uint8).reshape(len(numbers), -1)
            swapped = np.zeros((len(numbers), len(positions)), dtype=bool)
            swapped[:, free] = np.unpackbits(digits, axis=1, count=len(free), bitorder="little")
            yield Swaps(pair.variant(-1, ""), swapped)


def _with_ids(choices: Iterable[Choice]) -> list[Choice]:
    return [
        choice if choice.id is not None else choice.model_copy(update={"id": str(position)})
        for position, choice in enumerate(choices, 1)
    ]


def _unaugmented(rows: Sequence[Choice]) -> list[bool]:
    done = {(row.person, row.source) for row in rows}
    return [row.source is None and (row.person, row.id) not in done for row in rows]


def compared_positions(pick: Pick, count: int) -> list[tuple[int, int]]:
    """A pick among options as pairs: the picked one (in a tie, the first) against each other."""
    lead = 0 if pick == "tie" else pick
    return [(lead, other) for other in range(count) if other != lead]


class _Pair:
    """Two options of a choice. Their variants are numbered, so a sample needs no list of them."""

    def __init__(
        self,
        choice: Choice,
        positions: Sequence[int],
        mask: list[int],
        edits: list[_Alternatives],
    ) -> None:
        self.options = [choice.options[position] for position in positions]
        self.size = math.prod(len(alternatives) + 1 for alternatives in edits) - 1
        self.edits = edits
        self._feature_choices = _feature_choices(choice, positions)
        best = best_of(choice)
        self._template = Choice.model_construct(
            person=choice.person,
            options=self.options,
            chosen="tie" if best is None else positions.index(best),
            mask=[1 if flag else 0 for flag in mask],
            source=choice.id,
            weight=choice.weight,
            facts=choice.facts,
        )

    def variant(self, number: int, new_id: str) -> Choice:
        """Variant `number`, from 0 to `size - 1`: its digits say which edits apply. -1 has none."""
        first, second = map(dict, self.options)
        digits = number + 1
        for alternatives in self.edits:
            digits, digit = divmod(digits, len(alternatives) + 1)
            if digit:
                first.update(alternatives[digit - 1][0])
                second.update(alternatives[digit - 1][1])
        # A feature comparison is about two values, so it follows them, and lapses without them.
        carried: dict[str, Pick] = {}
        for name, pick in self._feature_choices.items():
            before = self.options[0][name], self.options[1][name]
            if (first[name], second[name]) == before:
                carried[name] = pick
            elif (second[name], first[name]) == before:
                carried[name] = "tie" if pick == "tie" else 1 - pick
        return self._template.model_copy(
            update={"id": new_id, "options": [first, second], "feature_choices": carried or None}
        )


def _pairs(choice: Choice, schema: Schema, mode: Mode, possible_only: bool) -> list[_Pair]:
    mask = choice.relevance(schema)
    # A reason is taken to be for the first pick, so "none" and later places add nothing.
    pick: Pick | None = "tie" if choice.chosen == "tie" else best_of(choice)
    if mask is None or pick is None:
        return []
    mentioned = {name for name, flag in zip(schema.names, mask, strict=True) if flag}
    units = _units(schema, possible_only)
    rivals = {
        frozenset(choice.options[other].items()): sorted((lead, other))
        for lead, other in compared_positions(pick, len(choice.options))
    }
    pairs = []
    for positions in rivals.values():
        first, second = (choice.options[position] for position in positions)
        if all(first[name] == second[name] for name in mentioned):
            continue  # The reason does not explain this pair: the full swap would reverse it.
        if mode == "any-value":
            edits = list(_any_values(first, second, units, mentioned))
        else:
            edits = list(_swaps(first, second, units, mentioned))
        if mode == "single-swaps":
            edits = [[swap for (swap,) in edits]]
        pairs.append(_Pair(choice, positions, mask, edits))
    return pairs


def _units(schema: Schema, possible_only: bool) -> list[list[Feature]]:
    """The features that change together: each one alone, or a whole exclusive group."""
    groups = schema.exclusive.values() if possible_only else ()
    leader = {member: group[0] for group in groups for member in group}
    units: dict[str, list[Feature]] = {}
    for feature in schema.features:
        units.setdefault(leader.get(feature.name, feature.name), []).append(feature)
    return list(units.values())


def _swaps(
    first: Option, second: Option, units: list[list[Feature]], mentioned: set[str]
) -> Iterator[_Alternatives]:
    for unit in units:
        names = [feature.name for feature in unit if first[feature.name] != second[feature.name]]
        if names and mentioned.isdisjoint(names):
            yield [({name: second[name] for name in names}, {name: first[name] for name in names})]


def _any_values(
    first: Option, second: Option, units: list[list[Feature]], mentioned: set[str]
) -> Iterator[_Alternatives]:
    for unit in units:
        yield [(values, {}) for values in _other_values(first, second, unit, mentioned)]
        yield [({}, values) for values in _other_values(second, first, unit, mentioned)]


def _other_values(
    option: Option, rival: Option, unit: list[Feature], mentioned: set[str]
) -> list[Option]:
    """What else a unit could be in this option, with its mentioned features as they are."""
    free = [feature.name for feature in unit if feature.name not in mentioned]
    if len(unit) > 1:
        held = [name for name in free if option[name]]
        return [{old: False, new: True} for old in held for new in free if new != old]
    (feature,) = unit
    values: Iterable[bool | float | str] = feature.values or (False, True)
    if feature.type == "number":
        values = dict.fromkeys((rival[feature.name], *(feature.range or ())))
    return [{name: value} for name in free for value in values if value != option[name]]


def _feature_choices(choice: Choice, positions: Sequence[int]) -> dict[str, Pick]:
    """The feature comparisons that bear on two of a choice's options, counted within the two."""
    picks: dict[str, Pick] = {}
    for name, pick in (choice.feature_choices or {}).items():
        values = [choice.options[position][name] for position in positions]
        if pick == "tie":
            picks[name] = pick
        elif pick in positions:
            picks[name] = positions.index(pick)
        elif choice.options[pick][name] in values:
            picks[name] = values.index(choice.options[pick][name])
    return picks


def _sampled(pairs: list[_Pair], cap: int, seed: str) -> Iterator[tuple[_Pair, list[int]]]:
    """Every variant of the pairs, or a uniform sample of `cap` of them, in order."""
    starts = list(accumulate((pair.size for pair in pairs), initial=0))
    total = starts[-1]
    numbers: Sequence[int] = range(total)
    if total > cap:
        # Floyd's algorithm, as `random.sample` cannot take a range longer than 2**63.
        rng = random.Random(f"{seed} {[sorted(option.items()) for option in pairs[0].options]}")
        drawn: set[int] = set()
        for top in range(total - cap, total):
            number = rng.randrange(top + 1)
            drawn.add(top if number in drawn else number)
        numbers = sorted(drawn)
    for pair, start in zip(pairs, starts, strict=False):
        if own := numbers[bisect_left(numbers, start) : bisect_left(numbers, start + pair.size)]:
            yield pair, [number - start for number in own]
