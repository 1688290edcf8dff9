"""What an answer column's cells stand for, where they aren't simply the options' labels."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import permutations

from pragpref.core.errors import shown
from pragpref.core.survey import Column, Role
from pragpref.files.surveys.answers import (
    PickReader,
    bare_number,
    code_of,
    is_none,
    mark_of,
    option_nouns,
)
from pragpref.files.surveys.roles.findings import FAULTS, Findings
from pragpref.files.surveys.roles.hints import hints_at
from pragpref.files.surveys.roles.tasks import marks_in
from pragpref.files.surveys.sheet import Groups, Sheet
from pragpref.files.tables.columns import is_name, words_of

# A code or a gap that is rarer than this is a lost answer, and not a way to say "none of these".
RARE = 0.02
_LOST = {0, 9, 98, 99, 999, 9999}
_MOST_PERMUTED = 6
_MOST_ANSWERS = 200


def names_options(sheet: Sheet, header: str, labels: Sequence[str]) -> bool:
    """Whether nearly all of a column's cells name an option, or several in order."""
    counts = sheet.counts(header)
    ranks = hints_at(header, "rank")
    if not counts or (len(counts) > _MOST_ANSWERS and not ranks):
        return False
    reader = PickReader(base=None, nouns=option_nouns(counts, labels))

    def fits(text: str) -> bool:
        if (number := bare_number(text)) is not None:
            return number <= len(labels) + 1 or str(number) in labels or number in _LOST - {9}
        try:
            read = reader.ranking if ranks else reader.pick
            read(text, len(labels), labels)
        except ValueError:
            return ranks and text.startswith("[")
        return True

    fitting = sum(times for text, times in counts.items() if fits(text))
    return fitting >= (1 - FAULTS) * counts.total() and not all(map(is_none, counts))


def explain_answers(found: Findings, tasks: Groups, labels: Sequence[str]) -> None:
    """Find the feature whose values the answers give, or else what their numbers mean."""
    roles: tuple[Role, ...] = ("answer", "worst")
    for role in roles:
        hinted = (header for header in found.free if hints_at(header, role))
        for header in found.having(role) or list(hinted):
            column = found.columns.get(header, Column(role=role))
            if not column.option and (name := _feature_given(found, header, tasks, labels)):
                found.columns[header] = column.model_copy(update={"name": name})
    long = not any(column.option for column in found.columns.values())
    answers = [
        header
        for header in found.having("answer")
        if not (found.columns[header].option or found.columns[header].name)
        if not (long and marks_in(found.sheet, header))
    ]
    if not long and len(answers) == 1 and (codes := yes_no_codes(found, answers[0], labels)):
        found.answers |= codes
        listing = ", ".join(f"{code} is {label}" for code, label in sorted(codes.items()))
        found.notes.append(f"under {shown(answers[0])}, {listing} (see `survey.answers`)")
    else:
        _find_codes(found, answers, labels, wide=not long)


def yes_no_codes(found: Findings, header: str, labels: Sequence[str]) -> dict[str, str]:
    """Each answer's option under a header such as `chose_left`, where 1 and 0 count nothing."""
    words = re.sub(r"(?<=[^\W\d_])(?=\d)", "_", words_of(header))
    named = [label for label in labels if f"_{label}_" in f"_{words}_"]
    marks = {code_of(text): mark_of(text) for text in found.sheet.counts(header)}
    if len(labels) != 2 or len(named) != 1 or not set(marks.values()) <= {0, 1}:
        return {}
    if found.reading.chosen_base is not None or marks.keys() <= set(labels):
        return {}
    [other] = set(labels) - {*named}
    return {code: named[0] if mark else other for code, mark in marks.items()}


def _feature_given(
    found: Findings, header: str, tasks: Groups, labels: Sequence[str]
) -> str | None:
    """The feature of which each answer is a value that was on offer, as `Acme` is a brand."""
    sheet = found.sheet
    if found.having("alternative") and is_on_offer(
        sheet, header, found.having("alternative"), tasks
    ):
        return None
    if names_options(sheet, header, labels) or marks_in(sheet, header):
        return None
    task = found.columns[header].task if header in found.columns else None
    features: dict[str, list[str]] = {}
    # In a long table's draft, the features have no role yet.
    for other in found.having("feature") or [h for h in found.free if h != header]:
        column = found.columns.get(other, Column(role="feature"))
        if column.task == task:
            features.setdefault(column.name or words_of(other), []).append(other)
    name = next(
        (name for name in features if is_on_offer(sheet, header, features[name], tasks)), None
    )
    if name and not task:
        found.notes.append(f"{shown(header)} is read as naming an option by its {name}")
    return name


def is_on_offer(sheet: Sheet, header: str, columns: Sequence[str], tasks: Groups) -> bool:
    """Whether nearly every cell is one of several values that the task has in these columns."""
    offered: dict[Hashable, set[str]] = {task: set() for task in tasks}
    for column in columns:
        codes = {text: code_of(text) for text in sheet.counts(column)}
        for task, text in zip(tasks, sheet.texts(column), strict=True):
            offered[task].add(codes.get(text, ""))
    codes = {text: code_of(text) for text in sheet.counts(header) if not is_none(text)}
    given = [
        (codes[t], offered[k])
        for k, t in zip(tasks, sheet.texts(header), strict=True)
        if t in codes
    ]
    hits = sum(code in values for code, values in given)
    return hits >= (1 - FAULTS) * len(given) and any(len(values) > 1 for _, values in given)


def _find_codes(
    found: Findings, answers: Sequence[str], labels: Sequence[str], *, wide: bool
) -> None:
    """Settle the codes of named alternatives and, in a draft, those that name no option."""
    codes: Counter[int] = Counter()
    for header in answers:
        for text, times in found.sheet.counts(header).items():
            if (number := bare_number(text)) is not None and str(number) not in found.answers:
                codes[number] += times
    named = wide and any(map(is_name, labels))
    if not codes or not (named or found.drafting) or set(map(str, codes)) <= set(labels):
        return
    base = _base(found, codes, labels)
    meanings = {code: "" for code in sorted(codes) if not base <= code < base + len(labels)}
    for code in list(meanings):
        common = codes[code] >= RARE * codes.total()
        if code == base + len(labels) or (common and code in _LOST):
            meanings[code] = "none"
        elif code < 0 or code in _LOST:
            meanings[code] = "unanswered"
    if "" in meanings.values():  # Codes that nothing explains may mean that options were missed.
        meanings = {code: means for code, means in meanings.items() if means != "none"}
    if not (named or any(meanings.values()) or found.reading.chosen_base is not None):
        return
    order = _order(found, answers[0], labels, base) if named else labels
    meanings |= dict(enumerate(order, base))
    if wide or all(str(code) == label for code, label in enumerate(order, base)):
        said = {str(code): means for code, means in sorted(meanings.items()) if means}
    else:  # In a long table, each task may have its own alternatives.
        said = {str(k): means for k, means in meanings.items() if means in ("none", "unanswered")}
    found.answers |= {code: means for code, means in said.items() if code != means}
    if listing := ", ".join(f"{code} is {means}" for code, means in said.items()):
        found.notes.append(f"check the answers' codes: {listing} (see `survey.answers`)")


def _base(found: Findings, codes: Counter[int], labels: Sequence[str]) -> int:
    if found.reading.chosen_base is not None:
        return found.reading.chosen_base
    first, last = codes[0], codes[len(labels)]
    if not (first and last):
        return int(not first)
    if labels[0] in ("0", "1"):
        return int(labels[0])
    if min(first, last) < RARE * codes.total():
        return int(first < last)
    raise ValueError(
        f"the answers run from 0 to {len(labels)}, for {len(labels)} options; "
        "say which number is the first option with --chosen-base 0 or 1"
    )


def _order(found: Findings, answer: str, labels: Sequence[str], base: int) -> Sequence[str]:
    """The columns' order, unless just one other has nobody choose what was not available."""
    sheet = found.sheet
    if any(map(str.isdecimal, labels)):  # Beside options 1 and 2, the status quo is 0 or 3.
        return sorted(labels, key=lambda label: label.isdecimal() != bool(base))
    barred: set[tuple[int | None, str | None]] = set()
    for header in found.having("available"):
        pairs = set(zip(sheet.texts(answer), sheet.texts(header), strict=True))
        label = found.columns[header].option
        barred |= {(bare_number(code), label) for code, on in pairs if not mark_of(on)}
    if len(labels) > _MOST_PERMUTED:
        return labels
    possible = [
        order for order in permutations(labels) if barred.isdisjoint(enumerate(order, base))
    ]
    return possible[0] if len(possible) == 1 else labels
