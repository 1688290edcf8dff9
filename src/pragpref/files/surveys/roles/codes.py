"""What the numbers in an answer column stand for, where they aren't simply the options' labels."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations

from pragpref.files.surveys.answers import bare_number, mark_of
from pragpref.files.surveys.roles.findings import Findings
from pragpref.files.tables.columns import is_name

# A code or a gap that is rarer than this is a lost answer, and not a way to say "none of these".
RARE = 0.02
_LOST = {0, 9, 98, 99, 999, 9999}
_MOST_PERMUTED = 6


def find_codes(found: Findings, answers: Sequence[str], labels: Sequence[str]) -> None:
    """Settle the codes of named alternatives and, in a draft, those that name no option."""
    codes: Counter[int] = Counter()
    for header in answers:
        for text, times in found.sheet.counts(header).items():
            if (number := bare_number(text)) is not None:
                codes[number] += times
    wide = any(column.option for column in found.columns.values())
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
    if not (named or any(meanings.values()) or found.reading.chosen_base is not None):
        return
    order = _order(found, answers[0], labels, base) if named else labels
    meanings |= dict(enumerate(order, base))
    if wide or all(str(code) == label for code, label in enumerate(order, base)):
        shown = {str(code): means for code, means in sorted(meanings.items()) if means}
    else:  # In a long table, each task may have its own alternatives.
        shown = {str(k): means for k, means in meanings.items() if means in ("none", "unanswered")}
    found.answers |= {code: means for code, means in shown.items() if code != means}
    if listing := ", ".join(f"{code} is {means}" for code, means in shown.items()):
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
