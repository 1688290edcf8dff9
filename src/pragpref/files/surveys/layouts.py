"""Rows to answers, whether the options are nested, wide, long or chosen/rejected."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pragpref.core.errors import shown
from pragpref.core.schema import Schema
from pragpref.core.survey import Column, Survey
from pragpref.files.surveys.answers import MEANINGS, Marks, code_of, is_none, is_tie, mark_of
from pragpref.files.surveys.roles.findings import FIELD_ROLES, RECORD_FIELDS, FeatureOf
from pragpref.files.surveys.sheet import Sheet, tasks_by_restart
from pragpref.files.tables.cells import as_text, is_blank, is_missing
from pragpref.files.tables.columns import find_column, in_order, label_of, words_of
from pragpref.files.tables.table import Row

_PARTS = {role: part for part, role in FIELD_ROLES.items()} | {
    "rank": "ranking",
    "statement": "reason",
}
_PICKS = ("chosen", "worst")
_PARSE_PARTS = ("mask", "mentions", "status")


@dataclass(slots=True)
class Answer:
    """A choice with its parts found, but its values still as they were written.

    `labels` are the options' names in a table. They are None where the options came as a list,
    which is always counted from 0. `numbers` has each option's row, where they differ. `fault` is
    the row and the cause, if its rows don't make a choice. `implied` has each option's values
    that follow from its label.
    """

    number: int
    parts: dict[str, Any]
    options: Any
    labels: list[str] | None = None
    numbers: list[int] | None = None
    fault: tuple[int, str] | None = None
    implied: list[dict[str, Any]] | None = None

    def filled(self, at: int) -> Any:
        """An option with the values that no column holds."""
        return self.options[at] | self.implied[at] if self.implied else self.options[at]

    def text(self, role: str) -> str:
        """A part as trimmed text, which is empty where the part is absent."""
        return as_text(self.parts.get(role)).strip()


@dataclass
class Layout:
    """The columns of one task.

    Attributes:
        parts: The columns of each field of a record.
        features: By option's label, each feature's column. A long table has the one label "".
        marks: For a field that has a column for each option, these columns by label.
        objects: The columns of `facts` and `feature_choices`, by name.
        by_value: For an answer that gives a value of the option, that feature.
    """

    parts: dict[str, list[str]] = field(default_factory=dict)
    features: dict[str, dict[str, str]] = field(default_factory=dict)
    marks: dict[str, dict[str, str]] = field(default_factory=dict)
    objects: dict[str, dict[str, str]] = field(default_factory=dict)
    by_value: dict[str, str] = field(default_factory=dict)

    def add(self, header: str, column: Column, feature_of: FeatureOf) -> None:
        part, name = _PARTS.get(column.role, column.role), column.name or header
        label = label_of_option(column.option)
        if column.role == "feature" and (feature := feature_of(name)):
            if (other := self.features.setdefault(label, {}).setdefault(feature, header)) != header:
                raise ValueError(f"{shown(other)} and {shown(header)} name the same feature")
        elif column.role in ("fact", "comparison"):
            whole = "facts" if column.role == "fact" else "feature_choices"
            self.objects.setdefault(whole, {})[name] = header
        elif column.role in ("feature", "ignored"):
            return
        elif column.option:
            self.marks.setdefault(part, {})[label] = header
        else:
            self.parts.setdefault("rank" if column.role == "rank" else part, []).append(header)
            if column.name and part in _PICKS:
                self.by_value[part] = feature_of(column.name) or column.name

    def parts_of(self, values: Mapping[str, Any]) -> dict[str, Any]:
        parts = {part: values[headers[0]] for part, headers in self.parts.items()}
        for part, headers in self.parts.items():
            if len(headers) > 1:
                parts[part] = _combined(part, [values[header] for header in headers])
        for part, headers_by_name in self.objects.items():
            if is_blank(parts.get(part)):
                parts[part] = {name: values[header] for name, header in headers_by_name.items()}
        return parts


def _combined(part: str, cells: list[Any]) -> Any:
    if part == "ranking":
        return cells
    return ("\n" if part == "reason" else "-").join(
        filter(None, (as_text(c).strip() for c in cells))
    )


def layouts_of(survey: Survey, headers: Sequence[str], feature_of: FeatureOf) -> dict[str, Layout]:
    """The layout of each task in a row. A table with a task a row, or less, has one, under ""."""
    tasks = dict.fromkeys(column.task for column in survey.columns.values() if column.task)
    layouts = {task: Layout() for task in tasks or [""]}
    for header, column in survey.columns.items():
        for layout in [layouts[column.task]] if column.task else layouts.values():
            layout.add(header, column, feature_of)
    parsed = not {"mask", "mentions"}.isdisjoint(headers)
    free = [
        h for h in headers if h not in survey.columns or (parsed and h in survey.having("ignored"))
    ]
    fields = {part: [name] for part in RECORD_FIELDS if (name := find_column(part, free))}
    if is_partly_parsed(survey, headers):
        fields = {part: found for part, found in fields.items() if part not in _PARSE_PARTS}
    for layout in layouts.values():
        layout.parts |= fields
        if len(layout.features) == 1 and "" not in layout.features:
            # Where one option's columns hold differences, the other has none.
            others = (label_of_option(m) for m in survey.answers.values() if m not in MEANINGS)
            layout.features = {label: {} for label in others} | layout.features
        layout.features = {label: layout.features[label] for label in in_order(layout.features)}
        for part in {"chosen", "worst", "weight", "option"} & layout.parts.keys():
            if len(layout.parts[part]) > 1:
                first, second, *_ = map(shown, layout.parts[part])
                raise ValueError(f"{first} and {second} have the same role; ignore one of them")
    return layouts


def is_partly_parsed(survey: Survey, headers: Sequence[str]) -> bool:
    """Whether a row holds `parse`'s output for one of several reasons, with no sign of which."""
    return len(survey.having("reason")) > 1 and set(_PARSE_PARTS) <= set(headers)


def label_of_option(option: str | None) -> str:
    return words_of(option) if option else ""


def wide_answers(sheet: Sheet, layouts: Mapping[str, Layout]) -> Iterator[Answer]:
    for position, row in enumerate(sheet.rows, 1):
        for task, layout in layouts.items():
            answer = _wide_answer(row, layout)
            if task:
                if all(is_missing(cell) for side in answer.options for cell in side.values()):
                    continue  # This person wasn't shown this task.
                answer.parts["person"] = answer.text("person") or answer.text("id") or position
                answer.parts["id"] = task
            yield answer


def _wide_answer(row: Row, layout: Layout) -> Answer:
    values = row.values
    parts = layout.parts_of(values)
    sides = [{f: values[h] for f, h in side.items()} for side in layout.features.values()]
    while len(sides) > 2 and not layout.marks and all(map(is_missing, sides[-1].values())):
        sides.pop()
    labels = list(layout.features)[: len(sides)]
    for part, headers in layout.marks.items():
        default = 1 if part == "available" else None
        parts[part] = Marks(values[headers[k]] if k in headers else default for k in labels)
    if "rejected" in layout.features and not is_tie(parts.get("chosen")):
        parts["chosen"] = "chosen"
    return _marked_by_value(Answer(row.number, parts, sides, labels), layout)


def _marked_by_value(answer: Answer, layout: Layout) -> Answer:
    """Turn an answer such as `Acme` into a mark on the option of that brand."""
    for part, feature in layout.by_value.items():
        cell = answer.parts.get(part)
        marks = Marks(int(code_of(each.get(feature)) == code_of(cell)) for each in answer.options)
        if sum(marks) == 1 and not is_blank(cell):
            answer.parts[part] = marks
        elif not (is_missing(cell) or is_none(cell) or is_tie(cell)):
            cause = f"{part}: {shown(cell)} is the {feature} of {sum(marks)} options, not of one"
            answer.fault = answer.fault or (answer.number, cause)
    return answer


def long_answers(sheet: Sheet, layout: Layout, survey: Survey) -> Iterator[Answer]:
    people = sheet.groups(layout.parts.get("person", ()))
    tasks: Sequence[Any]
    if "id" in layout.parts:
        tasks = list(zip(people, sheet.groups(layout.parts["id"]), strict=True))
    elif survey.rows_per_task:
        tasks = [(person, row // survey.rows_per_task) for row, person in enumerate(people)]
    else:
        labels = sheet.texts(layout.parts["option"][0]) if "option" in layout.parts else None
        tasks = tasks_by_restart(people, labels or [""] * len(sheet))
    features = layout.features[""]
    groups: dict[Any, list[Answer]] = {}
    for task, (number, values) in zip(tasks, sheet.rows, strict=True):
        option = {feature: values[header] for feature, header in features.items()}
        parts = layout.parts_of(values)
        if survey.answers.get("0") == "unanswered":
            parts |= {part: None for part in _PICKS if code_of(parts.get(part)) == "0"}
        groups.setdefault(task, []).append(Answer(number, parts, option))
    own = [part for part in _PICKS if _marks_rows(groups.values(), part, layout)]
    own += [part for part in ("rank", "available") if part in layout.parts]
    answers = (_joined(rows, own, numbered="id" in layout.parts) for rows in groups.values())
    return (_marked_by_value(answer, layout) for answer in answers)


def _marks_rows(groups: Iterable[list[Answer]], part: str, layout: Layout) -> bool:
    """Whether a part marks an option's own row, rather than naming the option."""
    if part not in layout.parts or part in layout.by_value:
        return False
    cells = {frozenset(row.text(part) for row in group) for group in groups}
    if any({0, 1} <= {mark_of(cell) for cell in group if cell} for group in cells):
        return True
    written = {cell for group in cells for cell in group if not (is_missing(cell) or is_tie(cell))}
    return all(map(mark_of, written)) and any("" in group and any(group) for group in cells)


def _joined(rows: list[Answer], own: Sequence[str], *, numbered: bool) -> Answer:
    """One answer from the rows of its options. What they share may stand in any or all."""
    written = [as_text(row.parts.pop("option", None)).strip() for row in rows]
    labels = list(map(label_of, written))
    if any(labels) and len(set(labels)) < len(labels):
        labels = list(map(words_of, written))
    numbers = [row.number for row in rows]
    parts: dict[str, Any] = {"names": written}
    for part in own:
        parts["ranking" if part == "rank" else part] = Marks(row.parts.pop(part) for row in rows)
    answer = Answer(numbers[0], parts, [row.options for row in rows], labels, numbers)
    spoken = any(not is_blank(row.parts.get("reason")) for row in rows)
    for row in rows:
        if spoken and is_blank(row.parts.get("reason")):
            # `parse` gives a row without the reason an empty mask, which is not the choice's.
            row.parts = {k: cell for k, cell in row.parts.items() if k not in _PARSE_PARTS}
        try:
            _merge(parts, row.parts)
        except ValueError as error:
            answer.fault = answer.fault or (row.number, str(error))
    if numbered and not answer.text("id"):
        cause = "with a row per option, each row needs its choice's id (see --id-column)"
        answer.fault = answer.number, cause
    elif len(rows) == 1:
        cause = (
            f"no other row has the id {shown(answer.text('id') or answer.text('person'))} and this "
            "person; with a row per option, a choice's rows share both (see --id-column)"
        )
        answer.fault = answer.number, cause
    return answer


def _merge(known: dict[str, Any], cells: Mapping[str, Any]) -> None:
    for key, cell in cells.items():
        earlier = known.get(key)
        if cell == earlier or is_blank(cell):
            continue
        if key in ("feature_choices", "facts") and isinstance(cell, dict):
            if isinstance(inner := known.setdefault(key, {}), dict):
                _merge(inner, cell)
        elif earlier is None or (is_missing(earlier) and not is_missing(cell)):
            known[key] = cell
        elif as_text(earlier).strip() != as_text(cell).strip() and not is_missing(cell):
            raise ValueError(
                f"{key} is {shown(cell)}, but {shown(earlier)} in an earlier row of this choice"
                + "; an answer marks a row with 1, names an option or ranks them" * (key in _PICKS)
            )


def fill_gaps(
    answers: Sequence[Answer], layout: Layout, schema: Schema, *, zeros: bool
) -> list[str]:
    """Give each option what no column holds: its name as a constant, and 0 for another's feature.

    Returns the features that got a 0.
    """
    given = {name for side in layout.features.values() for name in side}
    absent = [f for f in schema.features if f.type == "category" and f.name not in given]
    values = {f.name: {words_of(value): value for value in f.values} for f in absent}
    gaps = {
        label: {
            f.name: "none" if f.type == "category" else 0
            for f in schema.features
            if zeros and f.name in given and f.name not in side
        }
        for label, side in layout.features.items()
    }

    @cache
    def implied(label: str, name: str) -> dict[str, Any]:
        named = {f: known.get(words_of(name)) or known.get(label) for f, known in values.items()}
        return gaps.get(label, {}) | {feature: value for feature, value in named.items() if value}

    if values or any(gaps.values()):
        for answer in answers:
            labels = answer.labels or []
            names = answer.parts.get("names", labels)
            answer.implied = list(map(implied, labels, names))
    return list(dict.fromkeys(name for gap in gaps.values() for name in gap))
