"""What an answer's cells stand for, where they aren't simply the options' labels."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, permutations
from operator import itemgetter

import numpy as np

from pragpref.core.errors import shown
from pragpref.core.survey import Role
from pragpref.files.surveys.answers import (
    MEANINGS,
    bare_number,
    code_of,
    count_unmarked,
    mark_of,
    places_in,
)
from pragpref.files.surveys.drafter.assignment import RARE, Roles
from pragpref.files.surveys.drafter.picks import (
    LOST,
    is_on_offer,
    labels_of,
    marks_of,
    names_options,
    yes_no_codes,
)
from pragpref.files.surveys.long_table import LongTable, Variable
from pragpref.files.surveys.reader import marks_own_rows
from pragpref.files.surveys.sheet import mapped
from pragpref.files.tables.columns import is_name, words_of
from pragpref.files.tables.numbers import numbers_in

_MOST_PERMUTED = 6
_MOST_LEVELS = 20
_FEW_TASKS = 10
# A scale with more steps is a slider from 0 to 100.
_MOST_GRADES = 50
_ASK = "say what each means with --answer-codes, as in '0=a,1=tie,2=b', which sets `survey.answers`"


def explain_answers(roles: Roles, table: LongTable) -> None:
    """Find the feature whose values the answers give, or else what their numbers mean."""
    labels = labels_of(table)
    kinds: tuple[Role, ...] = ("answer", "worst")
    for role in kinds:
        for variable in roles.variables(role):
            if name := _feature_given(roles, variable, labels):
                roles.assign(role, variable, name=name)
    for answer in roles.variables("answer"):
        by_value = roles.columns[answer.header].name
        if marks_own_rows(answer, roles.survey()) and not by_value:
            _settle_unmarked(roles, answer)
        elif not (by_value or roles.reading.meanings or set(roles.answers.values()) - {*MEANINGS}):
            meanings = yes_no_codes(answer, labels) if roles.reading.chosen_base is None else {}
            meanings = meanings or _number_meanings(roles, answer, labels)
            roles.answers |= {code: means for code, means in meanings.items() if code != means}
            if meanings:
                roles.notes.append(f"check the codes: {_listing(meanings)} (see `survey.answers`)")


def _listing(meanings: dict[str, str]) -> str:
    parts = []
    for means, pairs in groupby(meanings.items(), key=itemgetter(1)):
        first, *others = (code for code, _ in pairs)
        codes = f"{first} to {others[-1]}" if others else first
        parts.append(f"{codes} is {'option ' * means.isdecimal()}{means}")
    return ", ".join(parts)


def _feature_given(roles: Roles, answer: Variable, labels: Sequence[str]) -> str | None:
    """The feature of which each answer is a value that was on offer, as `Acme` is a brand."""
    if answer.varies or names_options(answer.counts, labels) or marks_of(answer) is not None:
        return None
    if is_on_offer(answer, answer.table.names):
        return None
    for feature in roles.variables("feature"):
        if is_on_offer(answer, feature.texts):
            name = roles.columns[feature.header].name or words_of(feature.name)
            roles.notes.append(f"{shown(answer.name)} is read as naming an option by its {name}")
            return name
    return None


def _settle_unmarked(roles: Roles, answer: Variable) -> None:
    """Many tasks with 0 for every option mean that "none of these" was on offer."""
    tasks = [cells for cells in answer.patterns.elements() if any(cells)]
    if unmarked := count_unmarked(answer.patterns):
        roles.unmarked = "none" if unmarked >= max(2, RARE * len(tasks)) else "unanswered"
        roles.notes.append(
            f"{unmarked:,} of the tasks mark no option, which is read as {roles.unmarked} "
            "(see `survey.unmarked`)"
        )


def _number_meanings(roles: Roles, answer: Variable, labels: Sequence[str]) -> dict[str, str]:
    """What numbers mean that grade a pair, stand for named options, or name no option."""
    codes: Counter[int] = Counter()
    for text, times in answer.counts.items():
        if (number := bare_number(text)) is not None and str(number) not in roles.answers:
            codes[number] += times
    wide = not answer.table.is_long
    named = wide and any(map(is_name, labels))
    if not codes or set(map(str, codes)) <= set(labels):
        return {}
    graded = _grades(roles, answer, codes, labels)
    if graded or not (named or roles.drafting):
        return graded
    base = _base(roles, codes, labels)
    meanings = {code: "" for code in sorted(codes) if not base <= code < base + len(labels)}
    for code in list(meanings):
        common = codes[code] >= RARE * codes.total()
        if code == base + len(labels) or (code == 0 and common):
            meanings[code] = "none"
        # A common 9 or 99 could be "none" or no answer, so it is left for the user to explain.
        elif code < 0 or (code in LOST and not common):
            meanings[code] = "unanswered"
    if sum(codes[code] for code, means in meanings.items() if not means) >= RARE * codes.total():
        found = ", ".join(map(str, sorted(codes)[:12]))
        raise ValueError(f"the answers to {len(labels)} options have the codes {found}; {_ASK}")
    if not (named or any(meanings.values())):
        return {}
    roles.chosen_base = None if wide else base  # In a long table, tasks have their own options.
    if wide:
        meanings |= dict(enumerate(_order(roles, answer, labels, base) if named else labels, base))
    return {str(code): means for code, means in sorted(meanings.items()) if means}


def _grades(
    roles: Roles, answer: Variable, codes: Counter[int], labels: Sequence[str]
) -> dict[str, str]:
    """A scale from the first option to the second, such as -3 to 3, with a tie in its middle."""
    widest = max((abs(code) for code in codes if abs(code) not in LOST), default=1)
    lost = [code for code in codes if abs(code) in LOST and abs(code) > widest + 1]
    scale = sorted(codes.keys() - lost)
    if len(labels) != 2 or len(scale) < 2 or roles.reading.chosen_base is not None:
        return {}
    low, high = scale[0], scale[-1]
    # Beside 0 and 1, a -1 may be no answer. Beside 1 and 2, a 3 may be none of these.
    signed = low < 0 < high and (0 not in scale or low < -1) and abs(low + high) <= 1
    signed &= low < -1 or high == 1
    if not (
        signed
        or (low >= 0 and len(scale) > 4 and high <= 100)
        or _ends_are_opposites(roles, answer, scale)
    ):
        if scale == [-1, 0, 1] and not any(map(is_name, labels)) and codes[-1] > codes.total() / 5:
            raise ValueError(f"the answers to 2 options have the codes -1, 0, 1; {_ASK}")
        return {}
    middle = 0 if low < 0 else 50 if high > _MOST_GRADES else (min(low, 1) + high) / 2
    sides = {-1: labels[0], 0: "tie", 1: labels[1]}
    meanings = {str(code): sides[(code > middle) - (code < middle)] for code in scale}
    return meanings | dict.fromkeys(map(str, lost), "unanswered")


def _ends_are_opposites(roles: Roles, answer: Variable, scale: Sequence[int]) -> bool:
    """Whether the options show that the lowest and the highest code are the opposite answers.

    The tasks with one code have a mean difference between their two options. Those of the two ends
    must differ clearly, and every other code's must lie between them.
    """
    table = answer.table
    if len(scale) < 3 or set(table.sizes) != {2} or not roles.variables("feature"):
        return False
    columns = [column for each in roles.variables("feature") for column in _as_numbers(each)]
    pairs = np.array([table.by_task(each) for each in columns], float).reshape(len(columns), -1, 2)
    gaps = np.ma.masked_invalid(pairs[..., 0] - pairs[..., 1]).T
    gaps = (gaps / gaps.std(0, ddof=1)).filled(0)
    codes = np.array(table.first(mapped(answer.texts, bare_number)), float)
    tasks = [gaps[codes == code] for code in scale]
    low, *inner, high = (each.mean(0) for each in tasks)
    length = (high - low) @ (high - low)
    chi_square = length / (1 / len(tasks[0]) + 1 / len(tasks[-1]))
    clear = chi_square > len(columns) + 6 * math.sqrt(2 * len(columns))
    margin = 0.15 if len(inner) == 1 else -0.25
    return clear and all(margin < (m - low) @ (high - low) / length < 1 - margin for m in inner)


def _as_numbers(feature: Variable) -> list[list[float | None]]:
    """A feature as one column of numbers, or as one of 0s and 1s for each of its levels."""
    numbers = numbers_in(feature.counts)
    if len(numbers) == len(feature.counts):
        return [mapped(feature.texts, numbers.get)]
    levels = feature.counts.most_common(_MOST_LEVELS)
    return [mapped(feature.texts, level.__eq__) for level, _ in levels]


def _base(roles: Roles, codes: Counter[int], labels: Sequence[str]) -> int:
    if roles.reading.chosen_base is not None:
        return roles.reading.chosen_base
    first, last = codes[0], codes[len(labels)]
    if not (first and last):
        return int(not first)
    if labels[0] in ("0", "1"):
        return int(labels[0])
    if min(first, last) < RARE * codes.total():
        return int(first < last)
    raise ValueError(
        f"the answers run from 0 to {len(labels)}, for {len(labels)} options; if one end is none "
        f"of these, give the first option's number with --chosen-base, or else {_ASK}"
    )


def _order(roles: Roles, answer: Variable, labels: Sequence[str], base: int) -> Sequence[str]:
    """The columns' order, unless just one other has nobody choose what was not available."""
    if any(map(str.isdecimal, labels)):  # Beside options 1 and 2, the status quo is 0 or 3.
        return sorted(labels, key=lambda label: label.isdecimal() != bool(base))
    if len(labels) > _MOST_PERMUTED:
        return labels
    barred = set()
    for available in roles.variables("available"):
        offers = (
            mapped(answer.texts, bare_number),
            answer.table.names,
            mapped(available.texts, mark_of),
        )
        barred |= {(code, name) for code, name, mark in zip(*offers, strict=True) if mark == 0}
    possible = [each for each in permutations(labels) if barred.isdisjoint(enumerate(each, base))]
    return possible[0] if len(possible) == 1 else labels


def settle_counting(roles: Roles, table: LongTable) -> None:
    """Say what bare numbers count from, unless they are the options' labels or have meanings."""
    roles.answers |= roles.reading.meanings
    if roles.reading.chosen_base is not None:
        roles.chosen_base = roles.reading.chosen_base
    coded = {code_of(code): means for code, means in roles.answers.items()}
    if roles.chosen_base is not None or any(
        k.isdecimal() and coded[k] not in MEANINGS for k in coded
    ):
        return
    survey, numbers = roles.survey(), set()
    for header in roles.having("answer", "worst", "ranking", "comparison"):
        column = survey.columns[header]
        by_value = column.name and column.role != "comparison"
        if not (column.option or by_value or marks_own_rows(table.variable(header), survey)):
            cells = (cell for text in table.sheet.counts(header) for cell in places_in(text))
            numbers |= {bare_number(cell) for cell in cells if code_of(cell) not in coded} - {None}
    labels = set(table.labels)
    if set(map(str, numbers)) <= labels:
        return
    if roles.drafting and numbers.isdisjoint([0, *table.sizes]) and len(table.sizes) > _FEW_TASKS:
        raise ValueError(
            "nobody chose the first option, or nobody the last; say whether the answers count "
            "from 0 or from 1 with --chosen-base"
        )
    roles.chosen_base = int(0 not in numbers and not numbers.isdisjoint(table.sizes))
    if 0 not in numbers or ("1" in labels and "0" not in labels):
        note = f"the options are taken to be counted from {roles.chosen_base} (see --chosen-base)"
        roles.notes.append(note)
