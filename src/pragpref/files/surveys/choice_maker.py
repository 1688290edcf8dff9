"""The `Choice` that a record makes under a schema."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from statistics import median_low
from string import ascii_lowercase
from typing import Any

from pydantic import TypeAdapter

from pragpref.core.choice import Choice, Option
from pragpref.core.errors import explain, shown
from pragpref.core.limits import MAX_OPTIONS
from pragpref.core.parse import Mention
from pragpref.files.surveys.answers import AnswerReader, option_nouns
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.records import PARSE_FIELDS, PLAIN_FIELDS, Record, options_of
from pragpref.files.tables.cells import as_mask, as_text, is_blank, is_missing
from pragpref.files.tables.columns import (
    is_name,
    label_of,
)

_SIDE = re.compile(r"\b(left|right|middle)\b", re.IGNORECASE)
_MENTIONS = TypeAdapter(list[Mention])


class RowError(ValueError):
    """A fault in one option, which in a long table has a row of its own."""

    def __init__(self, number: int, cause: str) -> None:
        super().__init__(cause)
        self.number = number


class ChoiceMaker:
    """Checks the `records` of one file. `base` is what numbers count from beside a list."""

    def __init__(
        self,
        values: OptionReader,
        records: Sequence[Record],
        base: int = 0,
        *,
        keep_extra: bool = False,
    ) -> None:
        self._values, self._records, self._keep_extra = values, records, keep_extra
        cells = {c for r in records if type(c := r.fields.get("chosen")) is str}
        self._positions = AnswerReader(0, nouns=option_nouns(cells, [values.schema.name]))
        self._written = self._positions._replace(base=base)
        # An option with no more keys than this has nothing but features.
        self._clean_keys = 0 if keep_extra else len(values.schema.features)
        self._typical = cache(self._find_typical)

    def choice(self, record: Record, default_id: str | None) -> Choice:
        """The choice, or a ValueError."""
        if record.fault:
            raise RowError(*record.fault)
        given = record.fields
        picks = self._written if record.labels is None else self._positions
        reason = as_text(given.get("reason")).replace("\r\n", "\n")
        options = self._options(record)
        chosen = given.get("chosen")
        if not (type(chosen) is int and picks.base == 0 and 0 <= chosen < len(options)):
            chosen = picks.pick("chosen", chosen, [""] * len(options))
        fields: dict[str, Any] = {
            "id": as_text(given.get("id")).strip() or default_id,
            "person": as_text(given.get("person")).strip() or None,
            "options": options,
            "chosen": chosen,
            "reason": reason if reason.strip() else None,
        }
        if not PLAIN_FIELDS.issuperset(given):
            fields |= self._other_picks(given, picks, len(options), chosen)
            fields |= self._other_fields(record, reason)
        if options and (record.labels or max(map(len, given["options"])) > self._clean_keys):
            fields |= self._beyond_features(record, fields.get("labels"))
        return Choice.model_validate(fields)

    def _options(self, record: Record) -> list[Option]:
        written = record.fields.get("options") or []
        if not isinstance(written, list | tuple):
            raise ValueError(f"`options` must be a list of objects, not {shown(written)}")
        if not written and any(map(record.text, ("reason", "mask", "mentions"))):
            return []
        if not 2 <= len(written) <= MAX_OPTIONS:
            raise ValueError(f"a choice has 2 to {MAX_OPTIONS:,} options, not {len(written):,}")
        exclusive = "source" not in record.fields or not record.text("source")
        try:
            return self._values.read_all(written, exclusive=exclusive)
        except ValueError:
            options = []
        for at, option in enumerate(self._with_unshown(written)):
            try:
                options.append(self._values.read(option, exclusive=exclusive))
            except ValueError as error:
                if len(set(record.rows)) > 1:
                    raise RowError(record.rows[at], str(error)) from None
                where = f"option {record.labels[at].upper()}" if record.labels else f"options[{at}]"
                raise ValueError(f"{where}: {error}") from None
        return options

    def _with_unshown(self, options: Sequence[Any]) -> Sequence[Any]:
        """A feature that a task shows for no option gets one value for all, which cancels out."""
        if not all(isinstance(option, Mapping) for option in options):
            return options
        given = {
            self._values.name_of(str(key))
            for option in options
            for key, cell in option.items()
            if not is_missing(cell) or self._values.is_level(str(key), cell)
        }
        schema = self._values.schema
        for group, members in schema.exclusive.items():
            given |= set(members) if given & {group, *members} else set()
        typical = {name: self._typical(name) for name in schema.names if name not in given}
        filled = {name: value for name, value in typical.items() if value is not None}
        if given.isdisjoint(schema.names):
            return options
        return [
            {k: v for k, v in option.items() if self._values.name_of(str(k)) not in filled} | filled
            for option in options
        ]

    def _find_typical(self, name: str) -> bool | float | str | None:
        """The median or the commonest of a feature's values in the file, if it has any."""
        feature, key_of = self._values.schema.by_name[name], cache(self._values.name_of)
        options, values = options_of(self._records), []
        for cell in (c for option in options for k, c in option.items() if key_of(str(k)) == name):
            with suppress(ValueError):
                values.append(self._values.value(feature, cell))
        if values and feature.type == "number":
            return median_low(values)
        return Counter(values).most_common(1)[0][0] if values else None

    def _other_picks(
        self, given: Mapping[str, Any], picks: AnswerReader, count: int, chosen: Any
    ) -> dict[str, Any]:
        labels, fields = [""] * count, dict[str, Any]()
        if given.get("ranking") and (ranking := picks.ranking(given["ranking"], labels)):
            fields |= {"ranking": ranking, "chosen": ranking[0] if chosen is None else chosen}
        if isinstance(worst := picks.pick("worst", given.get("worst"), labels), int):
            fields["worst"] = worst
        comparisons = {} if is_missing(cell := given.get("feature_choices")) else cell
        if not isinstance(comparisons, Mapping):
            raise ValueError(f"`feature_choices` must be an object, not {shown(comparisons)}")
        for key, cell in comparisons.items():
            name = self._values.name_of(str(key))
            if name is None or name not in self._values.schema.by_name:
                raise ValueError(f"`feature_choices` names {shown(key)}, which is not a feature")
            if (pick := picks.pick(name, cell, labels)) not in (None, "none"):
                fields.setdefault("feature_choices", {})[name] = pick
        return fields

    def _other_fields(self, record: Record, reason: str) -> dict[str, Any]:
        given, schema = record.fields, self._values.schema
        fields: dict[str, Any] = {
            "source": record.text("source") or None,
            "weight": self._values.weight(given.get("weight")),
            "facts": self._values.facts(given.get("facts")),
        }
        if isinstance(labels := given.get("labels"), list) and len(labels) == len(given["options"]):
            fields["labels"] = list(map(as_text, labels))
        if self._keep_extra:
            fields["extra"] = given.get("extra") or None
            fields["option_extra"] = own if any(own := given.get("option_extra") or ()) else None
        mask, mentions, status = map(given.get, PARSE_FIELDS)
        mask = None if is_blank(mask) else as_mask(mask, schema)
        # A parse that failed, or had no text to read, gives neither a mask nor mentions.
        silent = status == "ok" and not (reason.strip() or mentions or any(mask or ()))
        if silent or (status == "failed" and mask is None):
            return fields
        try:
            parsed = None if is_blank(mentions) else _MENTIONS.validate_python(mentions)
            return fields | {
                "mask": mask,
                "mentions": parsed and [m.checked(schema) for m in parsed],
            }
        except ValueError as error:
            raise ValueError(f"mentions: {explain(error)}") from None

    def _beyond_features(self, record: Record, labels: list[str] | None) -> dict[str, Any]:
        """What the options were called and, on request, their keys that aren't features."""
        options, name_of = record.fields["options"], self._values.name_of
        if record.labels is not None:
            # Sides count only for a reason that speaks of them, so that others stay cached.
            sided = bool(_SIDE.search(record.text("reason")))
            return {"labels": labels or _telling(tuple(record.labels), sided)}
        names = [as_text(option.get("name")).strip() for option in options]
        fields: dict[str, Any] = {"labels": labels or (names if all(names) else None)}
        if self._keep_extra:
            own = [{k: v for k, v in option.items() if not name_of(str(k))} for option in options]
            fields["option_extra"] = own if any(own) else record.fields.get("option_extra")
        return fields


@lru_cache(maxsize=1024)
def _telling(names: tuple[str, ...], sided: bool) -> list[str] | None:
    """A table's names for the options, unless they only say where each stands."""
    labels = list(map(label_of, names))
    lettered = all(len(label) == 1 and label in ascii_lowercase for label in labels)
    other_letters = lettered and "".join(labels) != ascii_lowercase[: len(labels)]
    telling = other_letters or any(map(is_name, labels)) or (sided and "left" in labels)
    return list(names) if telling and all(names) else None
