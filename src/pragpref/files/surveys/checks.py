"""What can be read from a file of choices, but is probably not what its author meant."""

from collections.abc import Hashable, Sequence
from itertools import compress
from operator import itemgetter

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.errors import shown
from pragpref.core.schema import Schema
from pragpref.files.surveys.records import Record
from pragpref.files.tables.table import Table

# Without a range, a value is far out at this many times the spread of the middle 80%.
_FAR_SPREADS = 10
_FEWEST_VALUES, _SAMPLE_VALUES = 20, 2_000
# Ids name choices if at least this share of them have one content.
_UNIQUE_IDS = 0.95


def first_copies(ids: Sequence[Hashable], contents: Sequence[Hashable]) -> list[bool]:
    """False for each item that repeats an earlier one and its id, as in a file appended twice.

    If the ids don't tell the other items apart, equal ones are only equal answers, and all stay.
    """
    first: dict[Hashable, int] = {}
    items = enumerate(zip(ids, contents, strict=True))
    kept = [first.setdefault(item, at) == at for at, item in items]
    return kept if len(set(ids)) >= _UNIQUE_IDS * len(first) else [True] * len(ids)


def without_repeats(records: list[Record], table: Table) -> list[Record]:
    """Count a row once if it comes again with the same id."""
    ids = [(str(r.fields.get("person")), str(r.fields.get("id") or r.rows)) for r in records]
    if len(set(ids)) == len(ids):
        return records
    kept = first_copies(ids, [repr(record.fields) for record in records])
    warn_of_repeats(kept, table)
    return list(compress(records, kept))


def warn_of_repeats(kept: list[bool], table: Table) -> None:
    if count := kept.count(False):
        table.warn(f"{count:,} of the rows repeat earlier ones, with the same ids, and count once")


def drop_foreign_sources(records: Sequence[Record], table: Table) -> None:
    """Drop a survey's own `source`, such as "email": it would mark all its rows as augmented."""
    sourced = [each for each in records if each.fields.get("source") is not None]
    sourced = [each for each in sourced if each.text("source")]
    if not sourced:
        return
    originals = {
        (each.text("person"), each.text("id")) for each in records if not each.text("source")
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
        for record in sourced:
            del record.fields["source"]
    elif len(sourced) > 1:
        table.warn(f"{example}. Its rows count as augmented; if they are not, --rename it")


def warn_of_far_values(choices: Sequence[Choice], schema: Schema, table: Table) -> None:
    """A value far from the rest is a typo or in other units, and distorts every weight."""
    options = [option for choice in choices for option in choice.options]
    numbers = [feature for feature in schema.features if feature.type == "number"]
    if not (options and numbers):
        return
    cells = map(itemgetter(*(feature.name for feature in numbers)), options)
    matrix = np.fromiter(cells, (float, (len(numbers),)), len(options))
    for feature, values in zip(numbers, matrix.T, strict=True):
        sample = np.sort(values[:: len(values) // _SAMPLE_VALUES + 1])
        low, high = feature.range or (sample[len(sample) // 10], sample[-1 - len(sample) // 10])
        if not feature.range and (len(values) < _FEWEST_VALUES or high == low):
            continue
        reach = (high - low) * (1 if feature.range else _FAR_SPREADS)
        for value in sorted({values.min(), values.max()}):
            if not low - reach <= value <= high + reach:
                choice = next(c for c in choices for o in c.options if o[feature.name] == value)
                owner = f" of {shown(choice.person)}" if choice.person else ""
                table.warn(
                    f"{feature.name} reaches {value}, far outside its "
                    f"{'range' if feature.range else 'usual'} {low:g} to {high:g}, "
                    f"in choice {shown(choice.id)}{owner}"
                )


def with_facts_shared(choices: list[Choice], table: Table) -> list[Choice]:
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
