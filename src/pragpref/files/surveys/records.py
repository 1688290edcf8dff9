"""A choice as it was written, and the rows that hold a whole one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from pragpref.core.choice import Choice
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.tables.cells import as_text, is_blank
from pragpref.files.tables.columns import (
    find_column,
    find_comparisons,
    find_roles,
)
from pragpref.files.tables.table import Row

PARSE_FIELDS = ("mask", "mentions", "status")
# Fields of our own records, which are read by their names in any table.
RECORD_FIELDS = (*PARSE_FIELDS, "feature_choices", "source", "facts", "labels")
_OWN_NAMES = ("ranking", "worst", "weight", "facts", "labels", "extra", "option_extra")
PLAIN_FIELDS = frozenset(("id", "person", "options", "chosen", "reason"))


class Record(NamedTuple):
    """A choice with its fields found, but not yet checked.

    Attributes:
        rows: Its row in the file or, from a table, each option's.
        fields: As a `Choice` has them, with the values as they were written.
        labels: What a table calls each option. Its picks are positions already. None otherwise.
        fault: The row and the cause, if its rows don't make a choice.
    """

    rows: Sequence[int]
    fields: dict[str, Any]
    labels: Sequence[str] | None = None
    fault: tuple[int, str] | None = None

    def text(self, field: str) -> str:
        return as_text(self.fields.get(field)).strip()


def options_of(records: Iterable[Record]) -> Iterator[Mapping[str, Any]]:
    """Every option that is an object. What isn't is refused when its choice is made."""
    lists = (each for r in records if isinstance(each := r.fields.get("options"), list))
    return (option for option in chain.from_iterable(lists) if isinstance(option, Mapping))


def extra_key(name: str) -> str:
    """The key for a field of the user's own, which must not pass for one of ours."""
    return f"input_{name}" if name in Choice.model_fields and name != "prompt" else name


def split_nested(
    rows: Iterable[Row], reading: ReadOptions, values: OptionReader | None, keep_extra: bool = False
) -> tuple[list[Record], list[Row]]:
    """The records of the rows that hold their options or are statements, and the other rows."""
    keys_of = lru_cache(maxsize=256)(lambda keys: _find_keys(keys, reading, values))

    def record_of(row: Row, keys: _Keys) -> Record | None:
        fields = _fields(row.values, keys)
        if fields and keep_extra and keys.unknown:
            fields["extra"] = {extra_key(key): row.values[key] for key in keys.unknown}
        return Record((row.number,), fields) if fields else None

    records, flat = [], []
    for row in rows:
        keys = keys_of(tuple(row.values))
        if keys.plain and row.values["options"]:
            records.append(Record((row.number,), dict(row.values)))
        elif keys.nests and (record := record_of(row, keys)):
            records.append(record)
        else:
            flat.append(row)
    # Among rows that hold their options, a statement may have keys of the user's own too.
    shapes = [keys_of(tuple(row.values)) for row in flat] if records else []
    if shapes and all(keys.spoken for keys in shapes):
        found = list(map(record_of, flat, shapes))
        records = sorted([*records, *filter(None, found)], key=lambda each: each.rows[0])
        flat = [row for row, record in zip(flat, found, strict=True) if not record]
    return records, flat


class _Keys(NamedTuple):
    """What a row's keys hold: its `fields`, and the members of `objects` such as `facts`.

    The row is `plain` if it has only the commonest fields, under our names, and `spoken` if it has
    a text and no sign of an option. It `nests` if it is no row of a wide or a long table.
    """

    fields: dict[str, str]
    objects: dict[str, dict[str, str]]
    unknown: list[str]
    plain: bool
    spoken: bool
    nests: bool


def _find_keys(keys: tuple[str, ...], reading: ReadOptions, values: OptionReader | None) -> _Keys:
    comparisons = find_comparisons(keys, values.name_of) if values else {}
    fields = find_roles([key for key in keys if key not in comparisons.values()], reading)
    fields |= {name: name for name in _OWN_NAMES if name in keys}
    fields |= {"weight": "survey_weight"} if "survey_weight" in keys else {}
    fields.pop("option", None)
    if fields.keys().isdisjoint(("mask", "mentions")):
        fields.pop("status", None)
    names = [fact.name for fact in values.schema.facts] if values else []
    facts = {name: key for name in names if (key := find_column(name, keys))}
    known = {*fields.values(), *comparisons.values(), *facts.values()}
    unknown = [key for key in keys if key not in known]
    objects = {"feature_choices": comparisons, "facts": facts}
    plain = "options" in keys and fields == {k: k for k in keys} and PLAIN_FIELDS.issuperset(keys)
    spoken = "reason" in fields and not (values and any(map(values.may_describe, unknown)))
    bare = spoken and "person" in fields and {"backend", "confidence", "error"}.issuperset(unknown)
    nests = bare or "options" in fields or "rejected" in fields
    return _Keys(fields, {k: v for k, v in objects.items() if v}, unknown, plain, spoken, nests)


def _fields(cells: Mapping[str, Any], keys: _Keys) -> dict[str, Any] | None:
    fields = {name: cells[key] for name, key in keys.fields.items()}
    for name, members in keys.objects.items():
        if is_blank(fields.get(name)):
            fields[name] = {member: cells[key] for member, key in members.items()}
    chosen, others = fields.get("chosen"), fields.get("rejected")
    if fields.get("options") != [] and not is_blank(fields.get("options")):
        return fields
    if isinstance(chosen, Mapping):
        options = [chosen, *(others if isinstance(others, list) else [others])]
        return fields | {"options": options, "chosen": "a"}
    # In a table that nests only some rows, the others have their options in further columns.
    tabled = "options" in fields and any(not is_blank(cells[key]) for key in keys.unknown)
    silent = tabled and fields["options"] != []
    return None if silent or not is_blank(chosen) else fields | {"options": []}
