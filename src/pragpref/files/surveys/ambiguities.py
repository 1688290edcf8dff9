"""What can be read from a file of choices, but is probably not what its author meant."""

from collections.abc import Iterator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from pragpref.core.choice import Choice
from pragpref.core.errors import shown
from pragpref.core.schema import Feature, Schema
from pragpref.files.surveys.answers import MEANINGS, Marks, bare_number, mark_of, places_in
from pragpref.files.surveys.layouts import Answer
from pragpref.files.tables.cells import is_blank, is_missing
from pragpref.files.tables.table import Table

# Without a range, a value is far out at this many times the spread of the middle 80%.
_FAR_SPREADS = 10
_TELLING_CHOICES, _NEARLY_ALWAYS = 50, 0.93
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


def warn_of_outcomes(choices: Sequence[Choice], schema: Schema, table: Table) -> None:
    """A rating that people gave each option explains their choices, and leaves nothing to learn."""
    picks = [(c.options, c.options[c.chosen]) for c in choices if isinstance(c.chosen, int)]
    for name in (feature.name for feature in schema.features if feature.type == "number"):
        values = [(pick[name], {each[name] for each in options}) for options, pick in picks]
        tops = [value == max(offered) for value, offered in values if len(offered) > 1]
        if len(tops) >= _TELLING_CHOICES and sum(tops) >= _NEARLY_ALWAYS * len(tops):
            table.warn(
                f"the chosen option nearly always has the highest {name}; if that is people's own "
                "rating, take it out of `features`"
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


def counting_base(answers: Sequence[Answer], codes: Mapping[str, str], table: Table) -> int | None:
    """What a table counts its options from. None when its numbers are labels, or have `codes`."""
    if any(code.isdecimal() and means not in MEANINGS for code, means in codes.items()):
        return None
    picks = {pick for pick in _numbered_picks(answers) if str(pick[0]) not in codes}
    if all(str(number) in labels for number, labels in picks):
        return None
    has_zero = any(number == 0 for number, _ in picks)
    base = int(not has_zero and any(number == len(labels) for number, labels in picks))
    if not has_zero or any("1" in labels and "0" not in labels for _, labels in picks):
        table.warn(f"the options are taken to be counted from {base} (see --chosen-base)")
    return base


def _numbered_picks(answers: Sequence[Answer]) -> Iterator[tuple[int, tuple[str, ...]]]:
    for answer in answers:
        if answer.labels:
            comparisons, ranking = answer.parts.get("feature_choices"), answer.parts.get("ranking")
            cells = [answer.parts.get("chosen"), answer.parts.get("worst")]
            cells += comparisons.values() if isinstance(comparisons, Mapping) else ()
            cells += [] if ranking is None or isinstance(ranking, Marks) else places_in(ranking)
            for cell in cells:
                if not isinstance(cell, list | None) and (number := bare_number(cell)) is not None:
                    yield number, tuple(answer.labels)


def warn_of_unmarked(answers: Sequence[Answer], table: Table) -> None:
    """Tasks with 0 for every option may have been skipped, or be answers of "none of these"."""
    marks = [cell for answer in answers if isinstance(cell := answer.parts.get("chosen"), Marks)]
    unmarked = sum(all(mark_of(c) == 0 and not is_missing(c) for c in each) for each in marks)
    if unmarked:
        table.warn(
            f"{unmarked:,} of the tasks mark no option, and count as unanswered; if they mean "
            "none of these, put `survey: {unmarked: none}` in the schema"
        )


def settle_weights(choices: list[Choice], table: Table) -> list[Choice]:
    """A person's weight and facts may stand in only some of their rows."""
    weights = {c.person: c.weight for c in choices if c.weight is not None}
    facts = {c.person: c.facts for c in choices if c.facts}
    if not (weights or facts):
        return choices
    settled = []
    for choice in choices:
        known = {"weight": weights.get(choice.person), "facts": facts.get(choice.person)}
        gaps = {k: v for k, v in known.items() if v is not None and getattr(choice, k) is None}
        settled.append(choice.model_copy(update=gaps) if gaps and choice.person else choice)
    if weights and (lacking := sum(choice.weight is None for choice in settled)):
        table.warn(f"{lacking:,} of the choices have no survey weight, though others have")
    return settled
