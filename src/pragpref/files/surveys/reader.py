"""A table's records, given the role of each column. Nothing here guesses a role."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import compress
from string import ascii_lowercase
from typing import Any

import polars as pl

from pragpref.core.errors import shown
from pragpref.core.schema import Feature
from pragpref.core.survey import Role, Survey
from pragpref.files.surveys.answers import (
    AnswerReader,
    code_of,
    is_none,
    is_nothing,
    is_tie,
    marks_options,
    option_nouns,
)
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.long_table import Variable, reshape
from pragpref.files.surveys.records import PARSE_FIELDS, RECORD_FIELDS, Record, extra_key
from pragpref.files.surveys.sheet import Sheet, frame, mapped, only
from pragpref.files.surveys.task_answers import Offer, TaskAnswer, read_answer
from pragpref.files.tables.cells import is_missing
from pragpref.files.tables.columns import find_column, is_name, label_of, words_of
from pragpref.files.tables.jsons import unpacked

_SIDE = re.compile(r"\b(left|right|middle)\b", re.IGNORECASE)
_NAMED: tuple[Role, ...] = ("feature", "fact", "comparison")
_TEXTS: tuple[Role, ...] = ("reason", "statement")
_SINGLE: tuple[Role, ...] = ("answer", "worst", "rank", "weight", "alternative", "follow_up")


class TableReader:
    """Reads one sheet. Without `values`, as for a draft, the options stay as they were written.

    Raises:
        ValueError: The roles contradict each other.
    """

    def __init__(self, sheet: Sheet, survey: Survey, values: OptionReader | None = None) -> None:
        self._sheet, self._survey, self._values = sheet, survey, values
        self._table = reshape(sheet, survey)
        self._variables = self._find_variables()
        self._fields = self._find_record_fields()
        self._faults: dict[int, tuple[int, str]] = {}
        self._numbers = pl.Series(sheet.numbers).gather(self._table.rows)

    def _find_variables(self) -> dict[Role, list[Variable]]:
        """For each role, its columns of the long table. What the schema lacks is `ignored`."""
        found: dict[Role, dict[tuple[str, int], Variable]] = {}
        for header, column in self._survey.columns.items():
            role, name = column.role, column.name or header
            if role in _NAMED and (known := self._known(role, name)):
                name = known
            elif role in _NAMED or role == "ignored":
                role = "ignored"
            else:
                name = role
            place = column.task or "", words_of(column.option or "")
            own, at = found.setdefault(role, {}), 0
            while (name, at) in own and place in own[name, at].headers:
                if role in (*_SINGLE, "feature"):
                    both = f"{shown(own[name, at].headers[place])} and {shown(header)}"
                    raise ValueError(f"{both} name the same thing; ignore one of them")
                at += 1
            variable = own.setdefault((name, at), Variable(self._table, name, {place: header}))
            variable.headers[place] = header
        return {role: list(own.values()) for role, own in found.items()}

    def _known(self, role: Role, name: str) -> str | None:
        if self._values is None:
            return words_of(name)
        if role == "fact":
            return fact.name if (fact := self._values.fact_of(name)) else None
        return self._values.name_of(name)

    def _find_record_fields(self) -> dict[str, str]:
        """The columns that pragpref wrote itself, such as `mask`, by field."""
        headers, survey = self._sheet.headers, self._survey
        parsed = not {"mask", "mentions"}.isdisjoint(headers)
        free = [h for h in headers if h not in survey.columns] + survey.having("ignored") * parsed
        unread = PARSE_FIELDS if is_partly_parsed(survey, headers) else ("status",) * (not parsed)
        found = {name: find_column(name, free) for name in RECORD_FIELDS if name not in unread}
        return {name: header for name, header in found.items() if header}

    def _having(self, role: Role) -> list[Variable]:
        return self._variables.get(role, [])

    def _cells(self, variable: Variable) -> pl.Series:
        """A variable as written, but with null for its codes of missing values."""
        cells = variable.written
        columns = map(self._survey.columns.__getitem__, variable.headers.values())
        codes = {code_of(code) for column in columns for code in column.missing}
        return only(cells, ~mapped(cells, code_of).is_in(codes)) if codes else cells

    def records(self, *, keep_extra: bool = False) -> list[Record]:
        """A record for each task, and then one for each person's statement."""
        table = self._table
        features = {each.name: self._cells(each) for each in self._having("feature")}
        shared = self._shared_fields()
        options, names = self._options(features), table.by_task(table.names)
        extras = self._extras() if keep_extra else None
        numbers = table.by_task(self._numbers)
        # A parse in the table is the statement's, if it has one.
        apart = ("statement", *PARSE_FIELDS) if self._having("statement") else ("statement",)
        own_fields = [(key, column) for key, column in shared.items() if key not in apart]
        records = []
        for task, answer in enumerate(self._answers(features)):
            start, end = table.spans[task]
            fields = {key: column[task] for key, column in own_fields}
            fault = self._faults.get(task)
            if isinstance(answer, str):
                records.append(
                    Record(numbers[task], fields, (), fault or (numbers[task][0], answer))
                )
            elif answer is None:  # No options: a row of facts, or a task that wasn't shown.
                if (fields.get("reason") or "").strip():
                    records.append(Record(numbers[task][:1], fields | {"options": []}))
            else:
                kept, picks = answer
                labels = list(compress(names[task], kept))
                fields |= picks | {"options": list(compress(options[start:end], kept))}
                # Sides count only for a reason that speaks of them, so that others stay cached.
                sided = bool(_SIDE.search(fields["reason"] or ""))
                fields["labels"] = fields.get("labels") or _telling(tuple(labels), sided)
                if extras:
                    own = list(compress(extras[1][start:end], kept))
                    fields |= {"extra": extras[0][task], "option_extra": own}
                records.append(Record(list(compress(numbers[task], kept)), fields, labels, fault))
        return records + list(self._statements(shared))

    def _fault(self, wrong: pl.Series, cause: str, *cells: pl.Series) -> None:
        """Refuse the tasks of the `wrong` options. `cause` has a `{}` for each of `cells`."""
        rows = frame(self._table.tasks, self._numbers, *cells).filter(wrong)
        for task, number, *values in rows.unique("0", keep="first").iter_rows():
            self._faults.setdefault(task, (number, cause.format(*map(shown, values))))

    def _one(self, name: str, variable: Variable) -> pl.Series:
        """Each task's cell of something that its options share. It may stand in any or all."""
        table, cells = self._table, variable.written
        if not table.is_long:
            return table.first(cells)
        texts = variable.texts
        first = table.first(texts).gather(table.tasks)
        cause = f"{name} is {{}}, but {{}} in an earlier row of this choice"
        self._fault(texts != first, cause, texts, first)
        return table.first(only(cells, texts.is_not_null() | first.is_null()))

    def _joined(self, role: Role, gap: str) -> pl.Series:
        parts = [self._one(role, each) for each in self._having(role)]
        if not parts:
            return pl.repeat(None, len(self._table.sizes), dtype=pl.String, eager=True)
        if len(parts) == 1:
            return parts[0]
        whole = pl.concat_str(pl.all().str.strip_chars(), separator=gap, ignore_nulls=True)
        return frame(*parts).select(whole.replace("", None)).to_series()

    def _shared_fields(self) -> dict[str, list[Any]]:
        """The fields that aren't about one option, each with a value for every task."""
        table = self._table
        people, ids = self._joined("person", "-"), self._joined("task", "-")
        if table.has_several_tasks:  # A row with several tasks is one person's.
            rows = table.first(table.rows + 1).cast(pl.String)
            people = people.fill_null(ids).fill_null(rows)
            ids = table.first(pl.Series([task for task, _ in table.places]).gather(table.slots))
        elif self._having("fact") and not self._having("person"):
            facts = [table.first(each.texts) for each in self._having("fact")]
            people = _people_by_facts(ids, facts)
        if table.is_long:
            self._check_groups(people, ids)
        fields = {"id": ids.to_list(), "person": people.to_list()}
        fields |= {role: self._joined(role, "\n").to_list() for role in _TEXTS}
        fields |= {name: self._record_field(name) for name in self._fields}
        return fields | self._about_people(people, fields.get("facts"))

    def _record_field(self, name: str) -> list[Any]:
        table = self._table
        cells = table.variable(self._fields[name]).written
        texts = [each.written for role in _TEXTS for each in self._having(role)]
        if texts and name in PARSE_FIELDS:
            # `parse` gives a row without the text an empty mask, which is not the choice's.
            silent = table.first(texts[0]).is_null().gather(table.tasks)
            cells = only(cells, texts[0].is_not_null() | silent)
        return list(map(cache(unpacked), table.first(cells).to_list()))

    def _check_groups(self, people: pl.Series, ids: pl.Series) -> None:
        tasks = self._table.tasks
        if self._having("task"):
            cause = "with a row per option, each row needs its choice's id (see --id-column)"
            self._fault(ids.is_null().gather(tasks), cause)
        cause = (
            "no other row has the id {} and this person; with a row per option, a choice's rows "
            "share both (see --id-column)"
        )
        self._fault(tasks.is_unique(), cause, ids.fill_null(people).gather(tasks))

    def _about_people(self, people: pl.Series, given: list[Any] | None) -> dict[str, list[Any]]:
        """Each task's `weight` and `facts`, which may stand in any one of a person's rows."""

        def spread(variable: Variable, feature: Feature | None) -> list[Any]:
            cells = self._table.first(self._cells(variable))
            known = frame(people, cells).select(pl.col("1").drop_nulls().first().over("0"))
            cells = cells.fill_null(only(known.to_series(), people.is_not_null()))
            return self._converted(feature, cells, variable)

        fields = {each.name: spread(each, OptionReader.WEIGHT) for each in self._having("weight")}
        facts = {
            each.name: spread(each, self._values.fact_of(each.name) if self._values else None)
            for each in self._having("fact")
        }
        if facts:
            as_facts = cache(
                lambda row: {k: v for k, v in zip(facts, row, strict=True) if v is not None}
            )
            found = list(map(as_facts, zip(*facts.values(), strict=True)))
            fields["facts"] = [own or each for own, each in zip(given or found, found, strict=True)]
        return fields

    def _converted(
        self, feature: Feature | None, cells: pl.Series, variable: Variable
    ) -> list[Any]:
        """Each distinct cell is read once. One that can't be stays, for its record to refuse."""
        written: list[Any] = cells.to_list()
        if not (self._values and feature):
            return written
        # A DataFrame's 1.234 has no thousands, whatever the decimal mark of its texts is.
        typed = feature.type == "number" and float in map(type, self._sheet.cells[variable.header])
        values = {}
        for cell in cells.drop_nulls().unique(maintain_order=True).to_list():
            with suppress(ValueError):
                values[cell] = self._values.value(feature, float(cell) if typed else cell)
        return list(map(values.get, written, written))

    def _options(self, features: dict[str, pl.Series]) -> list[dict[str, Any]]:
        table, known = self._table, self._values.schema.by_name if self._values else {}
        columns = {}
        for variable in self._having("feature"):
            feature, cells = known.get(variable.name), features[variable.name]
            if feature:
                cells = cells.set(variable.lacking, "none" if feature.values else "0")
            columns[variable.name] = self._converted(feature, cells, variable)
        # A category that has no column may be the options' names, which gives each a constant.
        for feature in known.values():
            if feature.values and feature.name not in columns:
                values = {words_of(value): value for value in feature.values}
                named = mapped(table.names, words_of), table.labels
                first, second = (mapped(each, values.get) for each in named)
                if (cells := first.fill_null(second)).is_not_null().any():
                    columns[feature.name] = cells.to_list()
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def _answers(self, features: dict[str, pl.Series]) -> Iterator[Any]:
        """For each task, what `read_answer` gives, or its fault. Most tasks' answers recur."""
        table, survey = self._table, self._survey
        named = (each.counts for role in ("answer", "worst") for each in self._having(role))
        words = [self._values.schema.name if self._values else "", *self._sheet.headers]
        picks = AnswerReader(
            survey.chosen_base,
            {code_of(code): words_of(means) for code, means in survey.answers.items()},
            option_nouns({text for counts in named for text in counts}, words),
            "none" if survey.unmarked == "none" else None,
        )
        blank = _all_are(is_missing, features.values())
        # A draft hasn't yet dropped the constant by which an opt-out may be set apart.
        checked = self._values and "none" in survey.answers.values()
        empty = _all_are(is_nothing, features.values()) if checked else blank | True
        available = self._per_option("available", default="1")
        offers = zip(*map(table.by_task, (table.labels, blank, empty)), available, strict=True)
        answer, marked = self._picks("answer", features)
        if any(label == "rejected" for _, label in table.places):
            answer = [own if is_tie(own[0]) else ("chosen",) for own in answer]
        worst, worst_marked = self._picks("worst", features)
        follow_up = next((survey.columns[each.header] for each in self._having("follow_up")), None)
        names = [each.name for each in self._having("comparison")]
        cells = zip(
            answer,
            worst,
            self._per_option("rank"),
            self._per_task("ranking"),
            self._per_option("follow_up"),
            self._per_task("comparison"),
            strict=True,
        )
        rules = partial(
            read_answer,
            picks=picks,
            marked=(marked, worst_marked),
            declines=follow_up.none if follow_up else (),
            compared=names,
            table=table,
        )

        @cache
        def read(offer: tuple[Any, ...], own: tuple[Any, ...]) -> Any:
            try:
                return rules(Offer(*offer), TaskAnswer(*own))
            except ValueError as error:
                return str(error)

        return map(read, offers, cells)

    def _per_option(self, role: Role, default: str | None = None) -> list[tuple[Any, ...]]:
        """Each task's cell for each option. An option with no column gets the `default`."""
        table = self._table
        for variable in self._having(role):
            return table.by_task(self._cells(variable).set(variable.lacking, default))
        return [()] * len(table.sizes)

    def _per_task(self, role: Role) -> list[tuple[Any, ...]]:
        """Each task's cell of each variable."""
        columns = [self._one(each.name, each).to_list() for each in self._having(role)]
        return list(zip(*columns, strict=True)) if columns else [()] * len(self._table.sizes)

    def _picks(
        self, role: Role, features: dict[str, pl.Series]
    ) -> tuple[list[tuple[Any, ...]], bool]:
        """Each task's cells of an answer, and whether they mark options or name one."""
        table = self._table
        if not self._having(role):
            return [(None,)] * len(table.sizes), False
        [variable] = self._having(role)
        name = self._survey.columns[variable.header].name
        feature = name and (self._known("feature", name) or name)
        if not feature and marks_own_rows(variable, self._survey):
            return self._per_option(role), True
        cells = self._cells(variable)
        if table.is_long and self._survey.answers.get("0") == "unanswered":
            cells = only(cells, mapped(cells, code_of) != "0")
        codes = mapped(only(cells, variable.texts.is_not_null()), code_of)
        first = table.first(codes).gather(table.tasks)
        advice = "an answer marks a row with 1, names an option or ranks them"
        cause = f"{role} is {{}}, but {{}} in an earlier row of this choice; {advice}"
        self._fault(codes != first, cause, codes, first)
        cells = table.first(cells).gather(table.tasks)
        if feature:  # An answer such as `Acme` stands for the option of that brand.
            hits = (
                mapped(features.get(feature, cells.clear(len(cells))), code_of) == first
            ).fill_null(False)
            count = frame(table.tasks, hits).select(pl.sum("1").over("0")).to_series()
            other = mapped(cells, partial(_names_no_value, self._survey), pl.Boolean)
            cause = f"{role}: {{}} is the {feature} of {{}} options, not of one"
            self._fault((count != 1) & ~other, cause, cells, count)
            found = table.first(only("option " + table.positions, hits & (count == 1)))
            return list(zip(found.fill_null(table.first(cells)).to_list(), strict=True)), False
        return list(zip(table.first(cells).to_list(), strict=True)), False

    def _statements(self, shared: dict[str, list[Any]]) -> Iterator[Record]:
        tasks: dict[str | None, dict[str, int]] = {}
        for task, text in enumerate(shared["statement"]):
            if not is_missing(text):
                tasks.setdefault(shared["person"][task], {}).setdefault(text.strip(), task)
        for own in tasks.values():
            first = min(own.values())
            keys = ("person", "weight", "facts", *(PARSE_FIELDS if len(own) == 1 else ()))
            fields = {key: shared[key][first] for key in keys if key in shared}
            fields |= {"id": "statement", "options": [], "reason": "\n".join(own)}
            yield Record([self._numbers[self._table.spans[first][0]]], fields)

    def _extras(self) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
        """The cells that nothing reads: those of each task, and those of each option."""
        table, sheet = self._table, self._sheet
        unlisted = [table.variable(h) for h in sheet.headers if h not in self._survey.columns]
        tasks: list[dict[str, Any]] = [{} for _ in table.sizes]
        options: list[dict[str, Any]] = [{} for _ in table.rows]
        for variable in [*self._having("ignored"), *unlisted]:
            if variable.header in self._fields.values():
                continue
            own = variable.varies if table.is_long else variable.has_options
            headers = list(map(variable.header_at, table.places))
            key = variable.name if own else extra_key(variable.name)
            for at, (task, row, slot) in enumerate(
                frame(table.tasks, table.rows, table.slots).rows()
            ):
                target = options[at] if own else tasks[task]
                if (header := headers[slot]) is not None and target.get(key) in (None, ""):
                    target[key] = sheet.cells[header][row]
        return tasks, options


def marks_own_rows(variable: Variable, survey: Survey) -> bool:
    """Whether an answer's cells mark each option, as opposed to naming one."""
    if not variable.table.is_long:
        return variable.has_options
    return survey.answers.get("0") != "unanswered" and marks_options(variable.patterns)


def is_partly_parsed(survey: Survey, headers: Sequence[str]) -> bool:
    """Whether a row holds `parse`'s output for one of several texts, with no sign of which."""
    return len(survey.having("reason", "statement")) > 1 and set(PARSE_FIELDS) <= set(headers)


@lru_cache(maxsize=1024)
def _telling(names: tuple[str, ...], sided: bool) -> list[str] | None:
    """A table's names for the options, unless they only say where each stands."""
    labels = list(map(label_of, names))
    lettered = all(len(label) == 1 and label in ascii_lowercase for label in labels)
    other_letters = lettered and "".join(labels) != ascii_lowercase[: len(labels)]
    telling = other_letters or any(map(is_name, labels)) or (sided and "left" in labels)
    return list(names) if telling and all(names) else None


def _all_are(test: Callable[[str], bool], columns: Iterable[pl.Series]) -> pl.Series:
    """For each row, whether the test holds in every column that isn't blank there."""
    passed = frame(*(mapped(column, test, pl.Boolean) for column in columns))
    return passed.select(pl.all_horizontal(pl.all().fill_null(True))).to_series()


def _names_no_value(survey: Survey, cell: str) -> bool:
    return is_missing(cell) or is_none(cell) or is_tie(cell) or code_of(cell) in survey.answers


def _people_by_facts(ids: pl.Series, facts: list[pl.Series]) -> pl.Series:
    """With no column of people, facts that differ are other people's.

    An id stands for a person unless its facts differ. Then it is a task's number, and the next
    person begins where a number comes again or the facts change.
    """
    named = frame(ids, *facts).drop_nulls("0")
    if named.n_unique() == named["0"].n_unique():
        return ids.fill_null(pl.int_range(1, len(ids) + 1, eager=True).cast(pl.String))
    people, person, last, seen = [], 0, None, set[str]()
    for name, *own in frame(ids, *facts).iter_rows():
        if name in seen or own != last:
            person, last, seen = person + 1, own, set()
        seen.add(name)
        people.append(str(person))
    return pl.Series(people)
