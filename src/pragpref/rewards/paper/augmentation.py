"""Pragmatic augmentation: Algorithm 1 of Peng et al. (2024), and two other readings of it.

A feature that a reason leaves out is taken to be irrelevant, so the choice still holds when that
feature is changed.
"""

import math
import random
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Literal, get_args

from pragpref.core.choice import Choice, Option, Pick
from pragpref.core.errors import InputError, shown
from pragpref.core.schema import Feature, Schema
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

    for row, mask in zip(rows, masks_to_augment(rows, schema), strict=True):
        yield row
        pairs = _pairs(row, mask, schema, mode, possible_only) if mask else []
        for pair, numbers in _sampled(pairs, cap, f"{seed} {row.chosen}"):
            yield from (pair.variant(number, new_id(row.id)) for number in numbers)


def _with_ids(choices: Iterable[Choice]) -> list[Choice]:
    return [
        choice if choice.id is not None else choice.model_copy(update={"id": str(position)})
        for position, choice in enumerate(choices, 1)
    ]


def masks_to_augment(choices: Sequence[Choice], schema: Schema) -> list[list[int] | None]:
    """The mask by which each choice is augmented, or None if it is not.

    A feature counts as mentioned if the choice's own reason or any of its person's statements names
    it. An added row, and a choice whose added rows are there already, have none.
    """
    stated = defaultdict(list)
    for row in choices:
        if row.is_statement and (mask := row.relevance(schema)) is not None:
            stated[row.person].append(mask)
    done = {(row.person, row.source) for row in choices if row.source is not None}

    def mask_of(row: Choice) -> list[int] | None:
        if row.is_statement or row.source is not None or (row.person, row.id) in done:
            return None
        masks = filter(None, [row.relevance(schema), *stated.get(row.person, ())])
        return [max(flags) for flags in zip(*masks, strict=True)] or None

    return list(map(mask_of, choices))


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
        self._edits = edits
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
            labels=choice.labels and [choice.labels[position] for position in positions],
            extra=choice.extra,
            option_extra=choice.option_extra and [choice.option_extra[n] for n in positions],
        )

    def variant(self, number: int, new_id: str) -> Choice:
        """Variant `number`, from 0 to `size - 1`: its digits say which edits apply."""
        first, second = map(dict, self.options)
        digits = number + 1
        for alternatives in self._edits:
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


def _pairs(
    choice: Choice, mask: list[int], schema: Schema, mode: Mode, possible_only: bool
) -> list[_Pair]:
    # A reason is taken to be for the first pick, so "none" and later places add nothing.
    pick: Pick | None = "tie" if choice.chosen == "tie" else best_of(choice)
    if pick is None:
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
