"""A choice as it was written, and the rows that hold a whole one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, explain
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.clean import FIELDS
from pragpref.files.tables.cells import as_text, is_blank
from pragpref.files.tables.columns import find_column, find_comparisons, find_roles
from pragpref.files.tables.table import Row, Table

PARSE_FIELDS = ("mask", "mentions", "status")
_RECORD_FIELDS = (*PARSE_FIELDS, "feature_choices", "source", "facts", "labels")
_OWN_NAMES = ("ranking", "worst", "weight", "facts", "labels", "extra", "option_extra")


class OptionError(ValueError):
    """A fault in the option `at` this position, which in a long table has a row of its own."""

    def __init__(self, at: int, cause: str) -> None:
        super().__init__(cause)
        self.at = at


class Record(NamedTuple):
    """A choice with its fields found, but not yet checked.

    Attributes:
        rows: Its row in the file or, from a table, each option's.
        fields: As a `Choice` has them, with the values as they were written.
        labels: What a table calls each option. Its picks are positions already. None otherwise.
        fault: Why its rows make no choice, if they don't.
        choice: Its choice, if it was clean as it came. `fields` are then that choice's own.
    """

    rows: Sequence[int]
    fields: dict[str, Any]
    labels: Sequence[str] | None = None
    fault: ValueError | None = None
    choice: Choice | None = None

    def text(self, field: str) -> str:
        return as_text(self.fields.get(field)).strip()

    def error(self, fault: ValueError, source: str | None) -> InputError:
        row = self.rows[fault.at if isinstance(fault, OptionError) else 0]
        return InputError(explain(fault), source=source, row=row)


def record_columns(headers: Sequence[str]) -> dict[str, str]:
    """The columns that hold fields of our own records, such as `mask`, by field."""
    found = {name: header for name in _RECORD_FIELDS if (header := find_column(name, headers))}
    if found.keys().isdisjoint(("mask", "mentions")):  # Then a `status` is the survey's own.
        found.pop("status", None)
    return found


def options_of(records: Iterable[Record]) -> Iterator[Mapping[str, Any]]:
    """Every option that is an object. What isn't is refused when its choice is made."""
    lists = (each for r in records if isinstance(each := r.fields.get("options"), list))
    return (option for option in chain.from_iterable(lists) if isinstance(option, Mapping))


def extra_key(name: str) -> str:
    """The key for a field of the user's own, which must not pass for one of ours."""
    return f"input_{name}" if name in Choice.model_fields and name != "prompt" else name


def split_nested(
    table: Table, reading: ReadOptions, values: OptionReader | None, keep_extra: bool = False
) -> tuple[list[Record], list[Row]]:
    """The records of the rows that hold their options or are statements, and the other rows."""
    keys_of = lru_cache(maxsize=256)(lambda keys: _find_keys(keys, reading, values))
    clean = values.clean_choice if values and not reading.chosen_base else lambda _: None
    # Flags, and facts that are named like our fields, give those fields other meanings.
    literal = keys_of(FIELDS).plain and not reading.rename
    records: list[Record] = []

    def take(number: int, written: Mapping[str, Any] | str) -> bool:
        if choice := clean(written):
            records.append(Record((number,), vars(choice), None, None, choice))
        return choice is not None

    def add(row: Row, keys: _Keys) -> bool:
        if not (fields := _fields(row.values, keys)):
            return False
        if keep_extra and keys.unknown:
            fields["extra"] = {extra_key(key): row.values[key] for key in keys.unknown}
        if not (taken := take(row.number, fields)):
            records.append(Record((row.number,), fields))
        # After a clean row, the next is probably clean too, and is checked as it is decoded.
        table.takes_line = take if taken and literal and keys.plain else None
        return True

    flat = []
    for row in table.rows:
        keys = keys_of(tuple(row.values))
        if not (keys.nests and add(row, keys)):
            flat.append(row)
    # Among rows that hold their options, a statement may have keys of the user's own too.
    shapes = [keys_of(tuple(row.values)) for row in flat] if records else []
    if shapes and all(keys.spoken for keys in shapes):
        flat = [row for row, keys in zip(flat, shapes, strict=True) if not add(row, keys)]
        records.sort(key=lambda each: each.rows[0])
    return records, flat


class _Keys(NamedTuple):
    """What a row's keys hold: its `fields`, and the members of `objects` such as `facts`.

    The row is `plain` if it has only fields, under our names, and `spoken` if it has a text and no
    sign of an option. It `nests` if it is no row of a wide or a long table.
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
    plain = fields == {key: key for key in keys} and not facts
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
