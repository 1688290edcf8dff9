"""A table's records, given the role of each column. Nothing here guesses a role."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import compress
from string import ascii_lowercase
from typing import Any

from pragpref.core.errors import listed, shown
from pragpref.core.schema import Feature
from pragpref.core.survey import Role, Survey
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.answers import (
    AnswerReader,
    code_of,
    count_unmarked,
    is_zero_or_blank,
    marks_options,
    option_nouns,
)
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.long_table import Variable, reshape
from pragpref.files.surveys.records import PARSE_FIELDS, Record, extra_key, record_columns
from pragpref.files.surveys.sheet import Sheet, Texts, mapped
from pragpref.files.surveys.task_answers import Task, TaskReader, shared_cell
from pragpref.files.tables.cells import is_missing
from pragpref.files.tables.columns import is_name, label_of, words_of
from pragpref.files.tables.jsons import unpacked
from pragpref.files.tables.numbers import NumberReader
from pragpref.files.tables.table import Table

_SIDE = re.compile(r"\b(left|right|middle)\b", re.IGNORECASE)
_SINGLE = ("answer", "worst", "rank", "weight", "alternative", "follow_up", "feature")


class TableReader:
    """Reads one sheet of a `source`. Without `values`, as for a draft, options stay as written.

    Raises:
        ValueError: The roles contradict each other.
    """

    def __init__(
        self, sheet: Sheet, survey: Survey, source: Table, values: OptionReader | None = None
    ) -> None:
        self._sheet, self._survey, self._source, self._values = sheet, survey, source, values
        self._table = reshape(sheet, survey)
        self._variables = self._find_variables()
        self._fields = self._find_record_fields()
        self._faults: dict[int, ValueError] = {}

    def _find_variables(self) -> dict[Role, list[Variable]]:
        """For each role, its columns of the long table. What the schema lacks is `ignored`."""
        found: dict[Role, dict[tuple[str, int], Variable]] = {}
        strays: dict[str, None] = {}
        for header, column in self._survey.columns.items():
            role, name = column.role, column.name or header
            # A header may come again for each task of a row, or where its columns aren't read.
            if header in self._source.repeated and not (column.task or role in ("ignored", "fact")):
                cause = f"more than one column is named {shown(header)}; give each its own name"
                raise ValueError(cause)
            if role not in ("feature", "fact", "comparison", "ignored"):
                name = role
            elif role != "ignored" and (known := self._known(role, name)):
                name = known
            else:
                strays |= {name: None} if role == "feature" else {}
                role = "ignored"
            place = column.task or "", words_of(column.option or "")
            own, at = found.setdefault(role, {}), 0
            while (name, at) in own and place in own[name, at].headers:
                if role in _SINGLE:
                    both = f"{shown(own[name, at].headers[place])} and {shown(header)}"
                    raise ValueError(f"{both} name the same thing; ignore one of them")
                at += 1
            variable = own.setdefault((name, at), Variable(self._table, name, {place: header}))
            variable.headers[place] = header
        if strays:
            self._source.warn(
                f"not read, since the schema's `features` lack them: {listed(strays)}"
            )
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
        found = record_columns(free)
        if len(survey.having("reason", "statement")) < 2 or not {*PARSE_FIELDS} <= {*headers}:
            return found
        if self._values:
            self._source.warn(
                "`mask` and `mentions` cover only one of a row's reasons, and are not read: "
                "every reason is parsed again, with this command's --backend"
            )
        return {name: header for name, header in found.items() if name not in PARSE_FIELDS}

    def _having(self, *roles: Role) -> list[Variable]:
        return [each for role in roles for each in self._variables.get(role, [])]

    def _cells(self, variable: Variable, default: str | None = None) -> Texts:
        """A variable as written, but blank where it has a code for a missing value."""
        cells = variable.cells(self._sheet.written, default)
        columns = map(self._survey.columns.get, variable.headers.values())
        codes = {code_of(code) for column in columns if column for code in column.missing}
        return mapped(cells, lambda c: None if code_of(c) in codes else c) if codes else cells

    def _each(self, function: Callable[..., Any], *columns: Sequence[Any]) -> list[Any]:
        """A function of each task's cells, called once for each distinct task.

        Where it raises a ValueError, that is the task's fault, and the result is False.
        """

        @cache
        def tried(*cells: Any) -> Any:
            try:
                return function(*cells)
            except ValueError as error:
                return error.with_traceback(None)

        results = list(map(tried, *columns))
        for task, result in enumerate(results):
            if isinstance(result, ValueError):
                self._faults.setdefault(task, result)
                results[task] = False
        return results

    def records(self, reading: ReadOptions, *, keep_extra: bool = False) -> list[Record]:
        """A record for each task, and then one for each person's statement."""
        table, known = self._table, self._values.schema.by_name if self._values else {}
        features = {}
        for each in self._having("feature"):
            lacking = ("none" if known[each.name].values else "0") if each.name in known else None
            features[each.name] = self._cells(each, lacking)
        if self._values:
            numeric = [name for name in features if name in known and known[name].type == "number"]
            own = [v for v in self._having("feature", "weight") if v.name in (*numeric, "weight")]
            cells = (c for v in own for h in v.headers.values() for c in self._sheet.cells[h])
            semicolons = self._source.semicolons
            self._values.numbers = NumberReader(reading.decimal, cells, semicolons=semicolons)
        shared = self._shared_fields()
        numbers = table.by_task(table.of_rows(self._sheet.numbers))
        statements = list(self._statements(shared, numbers))
        # A parse in the table is the statement's, if it has one.
        for key in ("statement", *(PARSE_FIELDS if self._having("statement") else ())):
            shared.pop(key, None)
        per_option = {"options": table.by_task(self._options(features))}
        if keep_extra:
            shared["extra"], per_option["option_extra"] = self._extras()
        names, records = table.by_task(table.names), []
        for task, answer in enumerate(self._answers(features)):
            fields = {key: column[task] for key, column in shared.items()}
            rows, fault = numbers[task], self._faults.get(task)
            if answer is None and fields["reason"]:
                records.append(Record(rows[:1], fields | {"options": []}))
            elif answer is not None:
                kept, picks = answer or ([True] * len(rows), {})
                fields |= picks
                for key, column in per_option.items():
                    fields[key] = list(compress(column[task], kept))
                labels = tuple(compress(names[task], kept))
                # Sides count only for a reason that speaks of them, so that others stay cached.
                sided = bool(_SIDE.search(fields["reason"] or ""))
                fields["labels"] = fields.get("labels") or _informative(labels, sided)
                records.append(
                    Record(rows if fault else [*compress(rows, kept)], fields, labels, fault)
                )
        return records + statements

    def _shared(self, variable: Variable) -> list[Any]:
        """Each task's cell of something that its options share."""
        table, cells = self._table, variable.cells(self._sheet.written)
        if not table.is_long or variable.name in ("person", "task"):
            return table.first(cells)
        found = self._each(partial(shared_cell, variable.name), table.by_task(cells))
        return [cell or None for cell in found]

    def _joined(self, role: Role, gap: str) -> list[Any]:
        parts = list(map(self._shared, self._having(role))) or [[None] * len(self._table.sizes)]
        each = (gap.join(map(str.strip, filter(None, own))) for own in zip(*parts, strict=True))
        return parts[0] if len(parts) == 1 else [text or None for text in each]

    def _shared_fields(self) -> dict[str, list[Any]]:
        """The fields that aren't about one option, each with a value for every task."""
        table = self._table
        people, ids = self._joined("person", "-"), self._joined("task", "-")
        if table.has_several_tasks:  # A row with several tasks is one person's.
            rows = table.first(table.of_rows(range(1, len(self._sheet) + 1)))
            people = [p or own or str(row) for p, own, row in zip(people, ids, rows, strict=True)]
            ids = table.first([task for task, _ in table.places] * len(self._sheet))
        elif self._having("fact") and not self._having("person"):
            people = _people_by_facts(ids, [table.first(v.texts) for v in self._having("fact")])
        for task, size in enumerate(table.sizes if table.is_long else ()):
            if self._having("task") and not ids[task]:
                cause = "with a row per option, each row needs its choice's id (see --id-column)"
                self._faults[task] = ValueError(cause)
            elif size == 1:
                self._faults[task] = ValueError(
                    f"no other row has the id {shown(ids[task] or people[task])} and this person; "
                    "with a row per option, a choice's rows share both (see --id-column)"
                )
        fields = {"id": ids, "person": people}
        fields |= {role: self._joined(role, "\n") for role in ("reason", "statement")}
        fields |= {name: self._record_field(name) for name in self._fields}
        return fields | self._about_people(people, fields.get("facts"))

    def _record_field(self, name: str) -> list[Any]:
        table = self._table
        cells = table.of_rows(self._sheet.written(self._fields[name]))
        found = table.first(cells)
        for variable in self._having("reason", "statement")[: name in PARSE_FIELDS]:
            # `parse` gives a row without the text an empty mask, which is not the choice's.
            texts = self._cells(variable)
            spoken = table.first([t and (c,) for t, c in zip(texts, cells, strict=True)])
            found = [own[0] if own else cell for own, cell in zip(spoken, found, strict=True)]
        return mapped(found, unpacked)

    def _about_people(self, people: Texts, given: list[Any] | None) -> dict[str, list[Any]]:
        """Each task's `weight` and `facts`, which may stand in any one of a person's rows."""

        def spread(variable: Variable, feature: Feature | None) -> list[Any]:
            pairs = list(zip(people, self._table.first(self._cells(variable)), strict=True))
            known = {person: cell for person, cell in reversed(pairs) if person and cell}
            return self._converted(feature, [c or known.get(p or "") for p, c in pairs], variable)

        fields = {each.name: spread(each, OptionReader.WEIGHT) for each in self._having("weight")}
        facts = {
            each.name: spread(each, self._values.fact_of(each.name) if self._values else None)
            for each in self._having("fact")
        }
        if facts:
            found = mapped(
                list(zip(*facts.values(), strict=True)),
                lambda row: {k: v for k, v in zip(facts, row, strict=True) if v is not None},
            )
            fields["facts"] = [own or each for own, each in zip(given or found, found, strict=True)]
        return fields

    def _converted(self, feature: Feature | None, cells: Texts, variable: Variable) -> list[Any]:
        """Each distinct cell is read once. One that can't be stays, for its record to refuse."""
        if not ((values := self._values) and feature):
            return list(cells)
        # A DataFrame's 1.234 has no thousands, whatever the decimal mark of its texts is.
        typed = feature.type == "number" and float in map(type, self._sheet.cells[variable.header])

        def value(cell: str) -> Any:
            try:
                return values.value(feature, float(cell) if typed else cell)
            except ValueError:
                return cell

        return mapped(cells, value)

    def _options(self, features: dict[str, Texts]) -> list[dict[str, Any]]:
        table, known = self._table, self._values.schema.by_name if self._values else {}
        columns = {
            each.name: self._converted(known.get(each.name), features[each.name], each)
            for each in self._having("feature")
        }
        # A category that has no column may be the options' names, which gives each a constant.
        for feature in (each for each in known.values() if each.name not in columns):
            values = {words_of(value): value for value in feature.values}
            named = {n: values.get(words_of(n)) or values.get(label_of(n)) for n in {*table.names}}
            if any(named.values()):
                columns[feature.name] = list(map(named.get, table.names))
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def _answers(self, features: dict[str, Texts]) -> list[Any]:
        """For each task, what `TaskReader.read` gives."""
        table, survey, count = self._table, self._survey, len(self._table.sizes)
        answers = {text for each in self._having("answer", "worst") for text in each.counts}
        words = [self._values.schema.name if self._values else "", *self._sheet.headers]
        picks = AnswerReader(
            survey.chosen_base,
            {code_of(code): words_of(means) for code, means in survey.answers.items()},
            option_nouns(answers, words),
            "none" if survey.unmarked == "none" else None,
            ", or give its meaning in the schema's `survey.answers`",
        )
        declines = next(
            (survey.columns[each.header].none for each in self._having("follow_up")), ()
        )
        reader = TaskReader(table, picks, declines, [v.name for v in self._having("comparison")])

        def all_are(test: Callable[[str], bool]) -> list[tuple[bool, ...]]:
            passed = (mapped(cells, test, True) for cells in features.values())
            return table.by_task(map(all, zip(*passed, strict=True)))

        def per_option(role: Role, default: str | None = None) -> Sequence[Texts]:
            found = (table.by_task(self._cells(each, default)) for each in self._having(role))
            return next(found, [()] * count)

        def per_task(role: Role) -> Sequence[Texts]:
            return list(zip(*map(self._shared, self._having(role)), strict=True)) or [()] * count

        # A draft hasn't yet dropped the constant by which an opt-out may be set apart.
        checked = self._values and "none" in survey.answers.values()
        return self._each(
            lambda *cells: reader.read(Task(*cells)),
            table.by_task(table.labels),
            all_are(is_missing),
            all_are(is_zero_or_blank) if checked else [(True,) * max(table.sizes)] * count,
            per_option("available", default="1"),
            self._picks("answer", features, reader),
            self._picks("worst", features, reader),
            per_option("rank"),
            per_option("follow_up"),
            per_task("ranking"),
            per_task("comparison"),
        )

    def _picks(self, role: Role, features: dict[str, Texts], reader: TaskReader) -> list[Any]:
        """For each task, a mark for each option, or the one cell that names an option."""
        table, survey = self._table, self._survey
        if not self._having(role):
            return [None] * len(table.sizes)
        [variable] = self._having(role)
        cells, name = self._cells(variable), survey.columns[variable.header].name
        if not name and marks_own_rows(variable, survey):
            unsaid = role == "answer" and self._values and not survey.unmarked
            if unsaid and (count := count_unmarked(variable.patterns)):
                self._source.warn(
                    f"{count:,} of the tasks mark no option, and count as unanswered; if they mean "
                    "none of these, put `survey: {unmarked: none}` in the schema"
                )
            return table.by_task(cells)
        if table.is_long and survey.answers.get("0") == "unanswered":
            cells = mapped(cells, lambda cell: None if code_of(cell) == "0" else cell)
        advice = "; an answer marks a row with 1, names an option or ranks them"
        one = self._each(lambda own: shared_cell(role, own, code_of, advice), table.by_task(cells))
        picks = [cell or None for cell in one]
        if not name:
            return picks
        feature = self._known("feature", name) or name
        values = table.by_task(features.get(feature, [None] * len(cells)))
        return self._each(partial(reader.by_value, role, feature), picks, values)

    def _statements(
        self, shared: dict[str, list[Any]], numbers: Sequence[Sequence[int]]
    ) -> Iterator[Record]:
        tasks: dict[str | None, dict[str, int]] = {}
        for task, text in enumerate(shared["statement"]):
            if not is_missing(text):
                tasks.setdefault(shared["person"][task], {}).setdefault(text.strip(), task)
        for own in tasks.values():
            first = min(own.values())
            keys = ("person", "weight", "facts", *(PARSE_FIELDS if len(own) == 1 else ()))
            fields = {key: shared[key][first] for key in keys if key in shared}
            fields |= {"id": "statement", "options": [], "reason": "\n".join(own)}
            yield Record(numbers[first][:1], fields)

    def _extras(self) -> tuple[list[dict[str, Any]], list[tuple[dict[str, Any], ...]]]:
        """The cells that nothing reads: those of each task, and those of each of its options."""
        table, sheet = self._table, self._sheet
        unlisted = [table.variable(h) for h in sheet.headers if h not in self._survey.columns]
        tasks: list[dict[str, Any]] = [{} for _ in table.sizes]
        options: list[dict[str, Any]] = [{} for _ in table.tasks]
        for variable in [*self._having("ignored"), *unlisted]:
            if variable.header in self._fields.values():
                continue
            own = variable.varies if table.is_long else variable.has_options
            key = variable.name if own else extra_key(variable.name)
            targets = options if own else map(tasks.__getitem__, table.tasks)
            # In a tuple, a blank cell is told apart from a column that isn't there.
            cells = variable.cells(lambda header: list(zip(sheet.cells[header], strict=True)))
            for target, cell in zip(targets, cells, strict=True):
                if cell and target.get(key) in (None, ""):
                    [target[key]] = cell
        return tasks, table.by_task(options)


def marks_own_rows(variable: Variable, survey: Survey) -> bool:
    """Whether an answer's cells mark each option, as opposed to naming one."""
    if not variable.table.is_long:
        return variable.has_options
    return survey.answers.get("0") != "unanswered" and marks_options(variable.patterns)


@lru_cache(maxsize=1024)
def _informative(names: tuple[str, ...], sided: bool) -> list[str] | None:
    """A table's names for the options, unless they only say where each stands."""
    labels = list(map(label_of, names))
    lettered = all(len(label) == 1 and label in ascii_lowercase for label in labels)
    other_letters = lettered and "".join(labels) != ascii_lowercase[: len(labels)]
    informative = other_letters or any(map(is_name, labels)) or (sided and "left" in labels)
    return list(names) if informative and all(names) else None


def _people_by_facts(ids: Texts, facts: list[Any]) -> list[str]:
    """Each task's person, where no column names them: facts that differ are other people's.

    An id stands for a person unless its facts differ. Then it is a task's number, and the next
    person begins where a number comes again or the facts change.
    """
    tasks = list(zip(ids, *facts, strict=True))
    if len({task for task in tasks if task[0]}) == len(set(ids) - {None}):
        return [name or str(position) for position, name in enumerate(ids, 1)]
    people, person, last, seen = [], 0, None, set[str]()
    for name, *own in tasks:
        if name in seen or own != last:
            person, last, seen = person + 1, own, set()
        seen.add(name)
        people.append(str(person))
    return people
