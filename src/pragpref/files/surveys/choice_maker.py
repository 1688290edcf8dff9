"""The `Choice` that a record makes under a schema."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from statistics import median_low
from typing import Any

from pragpref.core.choice import Choice, Option
from pragpref.core.errors import InputError, shown
from pragpref.core.limits import MAX_OPTIONS
from pragpref.core.schema import Schema
from pragpref.files.surveys.answers import AnswerReader, option_nouns
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.records import PARSE_FIELDS, OptionError, Record, options_of
from pragpref.files.tables.cells import as_mask, as_text, is_blank, is_missing


class ChoiceMaker:
    """Checks the `records` of one file. `base` is what numbers count from beside a list."""

    def __init__(
        self,
        values: OptionReader,
        records: Sequence[Record],
        base: int | None = 0,
        *,
        keep_extra: bool = False,
    ) -> None:
        self._values, self._records, self._keep_extra = values, records, keep_extra
        cells = {c for r in records if type(c := r.fields.get("chosen")) is str}
        self._positions = AnswerReader(0, nouns=option_nouns(cells, [values.schema.name]))
        self._written = self._positions._replace(base=base or 0)
        self._typical = cache(self._find_typical)

    def each(self, source: str | None) -> Iterator[tuple[Record, Choice | InputError]]:
        """Each record with its choice or its fault, but for tasks that offered only one option."""
        for position, record in enumerate(self._records, 1):
            if record.labels is not None and len(record.labels) < 2 and not record.fault:
                continue
            try:
                choice = record.choice or self.choice(record)
                yield (
                    record,
                    choice if choice.id else choice.model_copy(update={"id": str(position)}),
                )
            except ValueError as error:
                yield record, record.error(error, source)

    def choice(self, record: Record) -> Choice:
        """The choice, or a ValueError."""
        if record.fault:
            raise record.fault
        given, values = record.fields, self._values
        if record.labels and (clean := values.clean_choice(given)):
            return clean
        options = self._options(record)
        reason = as_text(given.get("reason")).replace("\r\n", "\n")
        fields = {name: record.text(name) or None for name in ("id", "person", "source")}
        choice = Choice(
            **fields,
            **self._picks(record, len(options)),
            **_parse(record, values.schema),
            **self._beyond_features(record),
            options=options,
            reason=reason if reason.strip() else None,
            weight=values.weight(given.get("weight")),
            facts=values.facts(given.get("facts")),
        )
        try:
            mentions = choice.mentions and [each.checked(values.schema) for each in choice.mentions]
        except ValueError as error:
            raise ValueError(f"mentions: {error}") from None
        same = mentions == choice.mentions
        return choice if same else choice.model_copy(update={"mentions": mentions})

    def _options(self, record: Record) -> list[Option]:
        written = record.fields.get("options") or []
        if not isinstance(written, list | tuple):
            raise ValueError(f"`options` must be a list of objects, not {shown(written)}")
        if not written and any(map(record.text, ("reason", "mask", "mentions"))):
            return []
        if not 2 <= len(written) <= MAX_OPTIONS:
            raise ValueError(f"a choice has 2 to {MAX_OPTIONS:,} options, not {len(written):,}")
        exclusive = not record.text("source")
        with suppress(ValueError):
            return [self._values.read(option, exclusive=exclusive) for option in written]
        options = []
        for at, option in enumerate(self._with_unshown(written)):
            try:
                options.append(self._values.read(option, exclusive=exclusive))
            except ValueError as error:
                if len(set(record.rows)) > 1:
                    raise OptionError(at, str(error)) from None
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

    def _picks(self, record: Record, count: int) -> dict[str, Any]:
        given, labels = record.fields, [""] * count
        picks = self._written if record.labels is None else self._positions
        chosen = picks.pick("chosen", given.get("chosen"), labels)
        fields: dict[str, Any] = {"chosen": chosen}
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

    def _beyond_features(self, record: Record) -> dict[str, Any]:
        """What the options were called and, on request, the keys that nothing reads."""
        given, name_of = record.fields, self._values.name_of
        options, labels = given.get("options") or [], given.get("labels")
        if isinstance(labels, list) and len(labels) == len(options):
            labels = list(map(as_text, labels))
        else:
            names = [as_text(each.get("name")).strip() for each in options if not name_of("name")]
            labels = names if names and all(names) else None
        if not self._keep_extra:
            return {"labels": labels}
        own = [{k: v for k, v in option.items() if not name_of(str(k))} for option in options]
        kept = next((each for each in (own, given.get("option_extra")) if any(each or ())), None)
        return {"labels": labels, "extra": given.get("extra") or None, "option_extra": kept}


def _parse(record: Record, schema: Schema) -> dict[str, Any]:
    """The mask and the mentions. A parse that failed, or had no text to read, gives neither."""
    mask, mentions, status = map(record.fields.get, PARSE_FIELDS)
    mask = None if is_blank(mask) else as_mask(mask, schema)
    silent = status == "ok" and not (record.text("reason") or mentions or any(mask or ()))
    if silent or (status == "failed" and mask is None):
        return {}
    return {"mask": mask, "mentions": None if is_blank(mentions) else mentions}
