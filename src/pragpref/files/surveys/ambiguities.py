"""What can be read from a file of choices, but is probably not what its author meant."""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from pragpref.core.choice import Choice
from pragpref.core.errors import shown
from pragpref.core.schema import Feature, Schema
from pragpref.files.surveys.layouts import Answer
from pragpref.files.tables.cells import is_blank
from pragpref.files.tables.rows import Table

# Without a range, a value is far out at this many times the spread of the middle 80%.
_FAR_SPREADS = 10
_FEWEST_VALUES, _SAMPLE_VALUES = 20, 2_000


def settle_sources(answers: Sequence[Answer], table: Table) -> None:
    """Drop a survey's own `source`, such as "email": it would mark all its rows as augmented."""
    sourced = [answer for answer in answers if not is_blank(answer.parts.get("source"))]
    if not sourced:
        return
    originals = {
        (each.text("person"), each.text("id")) for each in answers if not each.text("source")
    }
    if any(
        (each.text("person"), source := each.text("source")) in originals
        or each.text("id").startswith(f"{source}~")
        or (each.text("mask") and not each.text("reason") and not each.text("status"))
        for each in sourced
    ):
        return
    example = f"`source` holds {shown(sourced[0].text('source'))}, which is no row's id"
    if sourced[0].labels or sum(bool(each.text("reason")) for each in sourced) > 1:
        table.warn(f"{example}, so the column is not read")
        for answer in sourced:
            del answer.parts["source"]
    elif len(sourced) > 1:
        table.warn(f"{example}. Its rows count as augmented; if they are not, --rename it")


def warn_of_far_values(choices: Sequence[Choice], schema: Schema, table: Table) -> None:
    """A value far from the rest is a typo or in other units, and distorts every weight."""
    options = [option for choice in choices for option in choice.options]
    for feature in schema.features:
        if feature.type != "number" or not options:
            continue
        values = list(map(float, map(itemgetter(feature.name), options)))
        if not (usual := _usual(values, feature)):
            continue
        for value in sorted({min(values), max(values)}):
            if not usual.low - usual.reach <= value <= usual.high + usual.reach:
                choice = next(c for c in choices for o in c.options if o[feature.name] == value)
                owner = f" of {shown(choice.person)}" if choice.person else ""
                table.warn(
                    f"{feature.name} reaches {value}, far outside {usual.name} {usual.low:g} to "
                    f"{usual.high:g}, in choice {shown(choice.id)}{owner}"
                )


class _Usual(NamedTuple):
    """Where a number's values belong, and how far past that they may lie."""

    name: str
    low: float
    high: float
    reach: float


def _usual(values: list[float], feature: Feature) -> _Usual | None:
    if feature.range:
        low, high = feature.range
        return _Usual("its range", low, high, high - low)
    if len(values) < _FEWEST_VALUES:
        return None
    sample = sorted(values[:: len(values) // _SAMPLE_VALUES + 1])
    low, high = sample[len(sample) // 10], sample[-1 - len(sample) // 10]
    return _Usual("its usual", low, high, _FAR_SPREADS * (high - low)) if high > low else None
