"""Rows to answers, whether the options are nested, wide, long or chosen/rejected."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from pragpref.core.errors import InputError, shown
from pragpref.files.options import ReadOptions
from pragpref.files.surveys.answers import is_tie
from pragpref.files.tables.cells import as_boolean, as_text, is_blank, is_missing
from pragpref.files.tables.columns import find_comparisons, find_roles, find_wide, label_of, listed
from pragpref.files.tables.rows import Row, Table

FeatureOf = Callable[[str], str | None]
_PARSE_PARTS = ("mask", "mentions", "status")


@dataclass(slots=True)
class Answer:
    """A choice with its parts found, but its values still as they were written.

    `labels` are the options' names in a table. They are None where the options came as a list,
    which is always counted from 0. `numbers` has each option's row, where they differ.
    """

    number: int
    parts: dict[str, Any]
    options: Any
    labels: list[str] | None = None
    numbers: list[int] | None = None

    def text(self, role: str) -> str:
        """A part as trimmed text, which is empty where the part is absent."""
        return as_text(self.parts.get(role)).strip()


class Layout(NamedTuple):
    """Which columns hold what."""

    roles: dict[str, str]
    wide: dict[str, dict[str, str]]
    features: dict[str, str]
    comparisons: dict[str, str]
    unread: Sequence[str] = ()

    def parts(self, values: Mapping[str, Any]) -> dict[str, Any]:
        parts = {role: values[column] for role, column in self.roles.items()}
        if self.comparisons and is_blank(parts.get("feature_choices")):
            parts["feature_choices"] = {f: values[c] for f, c in self.comparisons.items()}
        return parts


def find_layout(columns: Sequence[str], feature_of: FeatureOf, options: ReadOptions) -> Layout:
    named = {column: name for column in columns if (name := feature_of(column))}
    wide = find_wide([column for column in columns if column not in named], feature_of)
    # Only a long table has columns named like the features, and there a feature may be `source`.
    features = {} if wide or "options" in columns else named
    taken = {*features, *(column for side in wide.values() for column in side.values())}
    free = [column for column in columns if column not in taken]
    comparisons = find_comparisons(free, feature_of)
    free = [column for column in free if column not in comparisons.values()]
    roles = find_roles(free, options)
    unread = [column for column in free if column not in roles.values()]
    return Layout(roles, wide, features, comparisons, unread)


def read_answers(table: Table, feature_of: FeatureOf, options: ReadOptions) -> list[Answer]:
    layout_of = lru_cache(maxsize=256)(lambda keys: find_layout(keys, feature_of, options))
    answers: list[Answer] = []
    groups: dict[tuple[str, str], list[Answer]] = {}
    for row in table.rows:
        try:
            layout = layout_of(tuple(row.values))
            parts = layout.parts(row.values)
            if not (answers or groups) and "options" not in parts:
                _warn_of_unread(layout, table)
            if answer := one_row_answer(row, parts, layout):
                answers.append(answer)
            else:
                groups.setdefault(_group_of(row, parts, layout), []).append(
                    Answer(row.number, parts, {c: row.values[c] for c in layout.features})
                )
        except ValueError as error:
            raise InputError(str(error), source=table.name, row=row.number) from None
    marked = _marks_rows(list(groups.values()))
    return answers + [_joined(group, marked, table.name) for group in groups.values()]


def _warn_of_unread(layout: Layout, table: Table) -> None:
    """A survey's own headers may hide its people or reasons, and a fit would run without them."""
    flags = {"person": "--person-column", "reason": "--text-column"}
    missing = {role: flag for role, flag in flags.items() if role not in layout.roles}
    if missing and layout.unread and "chosen" in layout.roles:
        table.warn(
            f"found no {' and no '.join(missing)} (see {' and '.join(missing.values())}); "
            f"these columns are not read: {listed(layout.unread)}"
        )


def one_row_answer(row: Row, parts: dict[str, Any], layout: Layout) -> Answer | None:
    """The answer of a row that holds all its options."""
    if not is_blank(parts.get("options")):
        return Answer(row.number, parts, parts["options"])
    if isinstance(parts.get("chosen"), Mapping):
        rejected = parts.get("rejected")
        others = rejected if isinstance(rejected, list) else [rejected]
        return Answer(row.number, parts | {"chosen": "a"}, [parts["chosen"], *others])
    if not layout.wide:
        return None
    sides = [{f: row.values[c] for f, c in side.items()} for side in layout.wide.values()]
    while len(sides) > 2 and all(map(is_missing, sides[-1].values())):
        sides.pop()
    if "rejected" in layout.wide and not is_tie(parts.get("chosen")):
        parts["chosen"] = "chosen"
    return Answer(row.number, parts, sides, list(layout.wide)[: len(sides)])


def _group_of(row: Row, parts: dict[str, Any], layout: Layout) -> tuple[str, str]:
    if not layout.features:
        raise ValueError(
            "found no options: give an `options` list, columns such as a_FEATURE and b_FEATURE, "
            "or a row per option with the schema's features as columns (see --rename); "
            f"it has {listed(row.values)}"
        )
    if is_blank(parts.get("id")):
        raise ValueError("with a row per option, each row needs its choice's id (see --id-column)")
    return as_text(parts.get("person")).strip(), as_text(parts["id"]).strip()


def _marks_rows(groups: list[list[Answer]]) -> bool:
    """Whether `chosen` marks the chosen option's own row, rather than naming the option."""
    cells = [[row.text("chosen") for row in group] for group in groups]
    if any({True, False} <= set(map(as_boolean, group)) for group in cells):
        return True
    written = {cell for group in cells for cell in group if not (is_missing(cell) or is_tie(cell))}
    return all(map(as_boolean, written)) and any("" in group and any(group) for group in cells)


def _joined(rows: list[Answer], marked: bool, name: str | None) -> Answer:
    """One answer from the rows of its options. What they share may stand in any or all."""
    if len(rows) == 1:
        cause = (
            f"no other row has the id {shown(rows[0].parts['id'])} and this person; "
            "with a row per option, a choice's rows share both (see --id-column)"
        )
        raise InputError(cause, source=name, row=rows[0].number)
    labels = [label_of(as_text(row.parts.pop("option", None))) for row in rows]
    spoken = any(not is_blank(row.parts.get("reason")) for row in rows)
    parts: dict[str, Any] = {}
    comparisons: dict[str, Any] = {}
    for row in rows:
        # `parse` gives a row without the reason an empty mask, which is not the choice's.
        own = _PARSE_PARTS if spoken and is_blank(row.parts.get("reason")) else ()
        shared = {role: cell for role, cell in row.parts.items() if role not in own}
        if marked:
            shared.pop("chosen", None)
        try:
            if isinstance(shared.get("feature_choices"), Mapping):
                _merge(comparisons, shared.pop("feature_choices"))
            _merge(parts, shared)
        except ValueError as error:
            raise InputError(str(error), source=name, row=row.number) from None
    parts.setdefault("feature_choices", comparisons)
    if marked:
        parts["chosen"] = [row.parts.get("chosen") for row in rows]
    numbers = [row.number for row in rows]
    return Answer(rows[0].number, parts, [row.options for row in rows], labels, numbers)


def _merge(known: dict[str, Any], cells: Mapping[str, Any]) -> None:
    for key, cell in cells.items():
        if is_blank(cell):
            continue
        earlier = known.setdefault(key, cell)
        if as_text(earlier).strip() != as_text(cell).strip():
            raise ValueError(
                f"{key} is {shown(cell)}, but {shown(earlier)} in an earlier row of this choice"
            )
