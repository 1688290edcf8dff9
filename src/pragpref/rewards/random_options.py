"""Options drawn at random, for questions."""

import math
import random
from collections import ChainMap
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain, combinations, product

from pragpref.core.choice import Option
from pragpref.core.errors import InputError
from pragpref.core.schema import Feature, Schema, Span

_TRIES = 64


def random_options(
    schema: Schema, count: int, seed: int | str = 0, ranges: Mapping[str, Span] | None = None
) -> list[Option]:
    """Possible options, with numbers that read well.

    Args:
        schema: Their features.
        count: How many. Some may be equal.
        seed: Of the draw.
        ranges: By number, the range to use where the schema has none.

    Raises:
        InputError: A number has no range.
    """
    draw = random.Random(seed)
    levels = {feature.name: _levels(feature, ranges or {}) for feature in schema.features}
    options = []
    for _ in range(count):
        option = {name: draw.choice(values) for name, values in levels.items()}
        for members in filter(None, schema.exclusive.values()):
            held = draw.choice(members)
            option |= {member: member == held for member in members}
        options.append(option)
    return options


def every_option(schema: Schema, most: int) -> list[Option] | None:
    """All that `random_options` can give, or None if that is more than `most` or has no bound."""
    if any(each.type == "number" and not each.range for each in schema.features):
        return None
    groups = list(filter(None, schema.exclusive.values()))
    parts: list[list[Option]] = [
        [{member: member == held for member in group} for held in group] for group in groups
    ]
    for feature in schema.features:
        if not any(feature.name in group for group in groups):
            parts.append([{feature.name: level} for level in _levels(feature, {})])
    if math.prod(map(len, parts)) > most:
        return None
    merged = (dict(ChainMap(*each)) for each in product(*parts))
    return [{name: option[name] for name in schema.names} for option in merged]


def random_question(
    schema: Schema,
    candidates: Sequence[Option] | None = None,
    seed: int | str = 0,
    *,
    size: int = 2,
    asked: Iterable[Sequence[Option]] = (),
) -> tuple[Option, ...]:
    """Different options, in random order.

    Args:
        schema: Their features.
        candidates: The options to draw from. By default they are made up from the schema.
        seed: Of the draw.
        size: How many options, if there are that many.
        asked: Earlier questions. None comes again, in any order, while another is left.

    Raises:
        InputError: There are no two different options, or a number has no range.
    """
    if candidates is None:
        candidates = random_options(schema, _TRIES, seed)
    pool = distinct_sample(candidates, _TRIES, seed)
    size, seen, rng = min(size, len(pool)), asked_positions(pool, asked), random.Random(seed)
    draws = (rng.sample(range(len(pool)), size) for _ in range(_TRIES))
    # Draws keep hitting what was asked only when little else is left, so listing that is quick.
    tries = chain([range(size)], draws, combinations(range(len(pool)), size))
    unseen = next((each for each in tries if frozenset(each) not in seen), range(size))
    return tuple(pool[position] for position in unseen)


def option_key(option: Option) -> Hashable:
    """A value that is equal for equal options."""
    return frozenset(option.items())


def asked_positions(
    pool: Sequence[Option], asked: Iterable[Sequence[Option]]
) -> set[frozenset[int]]:
    """The questions that were made of the pool's options, each as their positions in it."""
    if not (asked := list(asked)):
        return set()
    positions = {option_key(option): position for position, option in enumerate(pool)}
    found = (frozenset(positions.get(option_key(one), -1) for one in each) for each in asked)
    return {each for each in found if -1 not in each}


def distinct_sample(options: Sequence[Option], count: int, seed: int | str) -> list[Option]:
    """Up to `count` different options in random order, and never fewer than two."""
    distinct = list({option_key(option): option for option in options}.values())
    if len(distinct) < 2:
        raise InputError("a question needs two different options")
    return random.Random(seed).sample(distinct, min(count, len(distinct)))


def _levels(feature: Feature, ranges: Mapping[str, Span]) -> Sequence[bool | float | str]:
    if feature.type != "number":
        return feature.values or (False, True)
    span = feature.range or ranges.get(feature.name)
    if span is None:
        raise InputError(f"{feature.name} needs a `range`, or give a list of options to ask about")
    low, high = map(feature.to_display, span)
    digits = 1 - math.floor(math.log10(high - low))
    if high - low > 1 and low % 1 == high % 1 == 0:
        digits = min(digits, 0)
    steps = range(math.ceil(low * 10**digits - 1e-9), math.floor(high * 10**digits + 1e-9) + 1)
    return [float(f"{feature.from_display(step / 10**digits):.12g}") for step in steps]
