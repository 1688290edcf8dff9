"""Which variables describe the options, and their codes for no value."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import compress

from pragpref.core.errors import listed, shown
from pragpref.files.surveys.answers import is_none, is_zero_or_blank
from pragpref.files.surveys.drafter.assignment import FAULTS, Roles
from pragpref.files.surveys.drafter.hints import hints_at, is_identifier
from pragpref.files.surveys.long_table import LongTable, Variable
from pragpref.files.surveys.sheet import Texts, mapped, share_varying
from pragpref.files.tables.columns import is_name, words_of
from pragpref.files.tables.numbers import numbers_in

_FEWEST_TASKS = 5
_MISSING_CODE = re.compile(r"-?(9+[789]?|88+|77+|66+)|-[1278]")
_NOT_SHOWN = re.compile(r"0|not[ _](shown|displayed|applicable)|hidden|omitted", re.IGNORECASE)


def find_features(roles: Roles, table: LongTable) -> None:
    """Features describe an option: they have a column for each, or differ within a task."""
    features = {}
    for variable in roles.open:
        name = roles.values.name_of(variable.name) if roles.values else words_of(variable.name)
        own = variable.has_options and not table.is_long
        if roles.drafting and not (own or (variable.varies and not _names_rows(variable))):
            continue
        if name and variable.has_options:
            features[variable] = name if own else None
        elif own:
            roles.assign("ignored", variable, name=variable.name)
    labels = table.keys
    opt_out = _opt_out(features, labels) if roles.drafting else None
    if opt_out:
        roles.answers[opt_out] = "none"
        roles.notes.append(f"alternative {opt_out} is read as none of these (see `survey.answers`)")
    for variable, name in features.items():
        missing = _missing_levels(roles, variable, [label != opt_out for label in labels])
        roles.assign("feature", variable, name=name, missing=missing)


def _names_rows(variable: Variable) -> bool:
    """Whether a column only numbers the rows, the tasks, or a task's options."""
    if counts_rows(variable.table.sheet.texts(variable.header)):
        return True
    # One mistyped cell makes a task's number differ among its options.
    if (
        is_identifier(variable.name)
        and share_varying(variable.texts, variable.table.tasks) <= FAULTS
    ):
        return True
    distinct = variable.distinct / len(variable.texts)
    return hints_at(variable.name, "alternative", "row number") and distinct >= 1 - FAULTS


def counts_rows(texts: Texts) -> bool:
    """Whether a column only numbers the rows, from 0 or from 1."""
    start = int(texts[0] == "1")
    return len(texts) >= 10 and all(text == str(n) for n, text in enumerate(texts, start))


def _opt_out(features: Collection[Variable], labels: Sequence[str]) -> str | None:
    """The label that says "none", or the place at which no task has a value of any feature."""
    described = set()
    for variable in features:
        count = len(variable.table.sizes)
        if count < _FEWEST_TASKS or len(set(labels)) < 3:
            return None
        given = list(compress(labels, mapped(variable.texts, lambda t: not is_zero_or_blank(t))))
        # A dummy that only sets one alternative apart is its constant, and no value.
        if not (len(set(given)) == 1 and len(given) == count and len(variable.counts) < 3):
            described |= set(given)
    empty = [k for k in set(labels) if is_none(k) or not (is_name(k) or k in described)]
    return empty[0] if len(empty) == 1 else None


def _missing_levels(roles: Roles, variable: Variable, offered: Sequence[bool]) -> list[str]:
    """A feature's codes for no value, and for not being shown, which hold for a whole task."""
    counts, values = variable.counts, roles.values
    codes = [t for t in counts if _NOT_SHOWN.fullmatch(t) or _missing_code(t)]
    if values:  # A schema says which levels there are, and 0 is a number like any other.
        feature = values.schema.find(variable.name)
        known = feature.values if feature and feature.values else ("0",)
        codes = [code for code in codes if code not in known]
    if not codes or not variable.varies:
        return []
    cells = variable.table.by_task(on and t for t, on in zip(variable.texts, offered, strict=True))
    tasks = Counter(frozenset(filter(None, own)) for own in cells)

    def hides(code: str) -> bool:
        whole = all(len(own) == 1 for own in tasks if code in own)
        return whole and tasks[frozenset([code])] >= _FEWEST_TASKS

    # A price of 999 is a price, unless the others are many times smaller.
    found = [c for c in codes if hides(c) or (len(c) > 2 and is_far_code(c, counts, times=20))]
    if found:
        note = f"in {shown(variable.name)}, {listed(found)} is read as no value (see `missing`)"
        roles.notes.append(note)
    return found


def _missing_code(text: str) -> int | None:
    """The number in a cell such as -99 or 999, which surveys write for no value."""
    found = numbers_in([text], units=False) if len(text) < 12 and not text[0].isalpha() else {}
    number = f"{found[text]:g}" if found else ""
    return int(number) if _MISSING_CODE.fullmatch(number) else None


def is_far_code(text: str, counts: Counter[str], times: float) -> bool:
    """Whether a code is negative unlike a column's other values, or so many `times` the largest."""
    if (code := _missing_code(text)) is None:
        return False
    others = [other for other in counts if _missing_code(other) is None]
    numbers = numbers_in(others).values() or [9]
    if code < 0:  # With just 0 and 1, a -1 may be a third level.
        return bool(others) and min(numbers) >= 0 and (code != -1 or max(numbers) > 1)
    return len(others) > 1 and code >= times * max(numbers)
