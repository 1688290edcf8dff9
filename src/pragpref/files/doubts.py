"""What can be read from a file of choices, but is probably not what its author meant."""

from collections.abc import Sequence
from operator import itemgetter

from pragpref.core.choice import Choice
from pragpref.core.errors import shown
from pragpref.core.schema import Feature, Schema
from pragpref.files.cells import as_text, is_blank
from pragpref.files.layouts import Answer
from pragpref.files.rows import Table

# Without a range, a value is far out at this many times the spread of the middle 80%.
_FAR_SPREADS = 10
_FEWEST_VALUES, _SAMPLE_VALUES = 20, 2_000


def settle_sources(answers: Sequence[Answer], table: Table) -> None:
    """Drop a survey's own `source`, such as "email": it would mark all its rows as augmented."""

    def part(answer: Answer, role: str) -> str:
        return as_text(answer.parts.get(role)).strip()

    sourced = [answer for answer in answers if not is_blank(answer.parts.get("source"))]
    if not sourced:
        return
    originals = {
        (part(each, "person"), part(each, "id")) for each in answers if not part(each, "source")
    }
    if any(
        (part(each, "person"), source := part(each, "source")) in originals
        or part(each, "id").startswith(f"{source}~")
        or (part(each, "mask") and not part(each, "reason") and not part(each, "status"))
        for each in sourced
    ):
        return
    example = f"`source` holds {shown(part(sourced[0], 'source'))}, which is no row's id"
    if sourced[0].labels or sum(bool(part(each, "reason")) for each in sourced) > 1:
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
        for value in sorted({min(values), max(values)}):
            if usual := _far_from(value, values, feature):
                choice = next(c for c in choices for o in c.options if o[feature.name] == value)
                owner = f" of {shown(choice.person)}" if choice.person else ""
                table.warn(
                    f"{feature.name} reaches {value}, far outside {usual}, "
                    f"in choice {shown(choice.id)}{owner}"
                )


def _far_from(value: float, values: list[float], feature: Feature) -> str | None:
    if feature.range:
        low, high = feature.range
        name, reach = "its range", high - low
    else:
        sample = sorted(values[:: len(values) // _SAMPLE_VALUES + 1])
        low, high = sample[len(sample) // 10], sample[-1 - len(sample) // 10]
        name, reach = "its usual", _FAR_SPREADS * (high - low)
        if len(values) < _FEWEST_VALUES or not reach:
            return None
    return None if low - reach <= value <= high + reach else f"{name} {low:g} to {high:g}"
