"""Options drawn at random, for questions. Nothing here needs torch."""

import math
import random
from collections.abc import Mapping, Sequence

from pragpref.core.choice import Option
from pragpref.core.errors import InputError
from pragpref.core.schema import Feature, Schema, Span

_TRIES = 64


def random_options(
    schema: Schema, count: int, seed: int | str = 0, ranges: Mapping[str, Span] | None = None
) -> list[Option]:
    """Possible options, with numbers that read well. `ranges` serves where the schema has none."""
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


def random_question(
    schema: Schema, candidates: Sequence[Option] | None = None, seed: int | str = 0
) -> tuple[Option, Option]:
    """Two different options, from the candidates or else made up from the schema."""
    if candidates is None:
        candidates = random_options(schema, _TRIES, seed)
    first, second = distinct_sample(candidates, 2, seed)
    return first, second


def distinct_sample(options: Sequence[Option], count: int, seed: int | str) -> list[Option]:
    """Up to `count` different options in random order, and never fewer than two."""
    distinct = list({frozenset(option.items()): option for option in options}.values())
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
