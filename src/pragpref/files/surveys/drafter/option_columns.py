"""Which columns of a wide table describe which option, be it lettered, numbered or named."""

import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from statistics import fmean, pvariance

from pragpref.files.surveys.answers import bare_number, code_of, is_none, is_tie
from pragpref.files.surveys.drafter.assignment import Layout, Roles
from pragpref.files.surveys.drafter.hints import hints_at, is_identifier
from pragpref.files.surveys.drafter.long_tasks import find_labels
from pragpref.files.surveys.long_table import LongTable, Place, Variable
from pragpref.files.surveys.sheet import Sheet, run_lengths, share_varying
from pragpref.files.tables.columns import find_wide, in_order, is_name, label_of, words_of
from pragpref.files.tables.numbers import numbers_in

# For each option's label, in order: the stem of each of its columns' names, and that column.
OptionColumns = dict[str, dict[str, str]]
FeatureOf = Callable[[str], str | None]
Split = Callable[[str], tuple[str, str] | None]

_MOST_NAMES = 100
_MANY_ANSWERS = 50
_LONGEST_NAME = 40
# The variance of the logarithms of columns' sizes, for one quantity in several options.
_ALIKE = 0.5
_QUESTION = re.compile(r"q|v|qid|question|column|unnamed|(q|qid)?_?\d[\d_]*|why|reason|comment")


def stem_reader(roles: Roles) -> FeatureOf:
    """What the rest of a header means once the option's label is taken out, if anything."""

    def stem_of(stem: str) -> str | None:
        if roles.values is None:
            return None if _QUESTION.fullmatch(stem) else stem
        kinds = "available", "answer", "worst", "rank", "follow-up"
        return roles.values.name_of(stem) or (
            stem if hints_at(stem, *kinds) and stem.count("_") < 2 else None
        )

    return stem_of


def layout_of(sheet: Sheet, tasks: dict[str, OptionColumns]) -> Layout:
    """The layout in which each of a row's tasks has these options' columns."""
    table = LongTable(
        sheet, [(task, label) for task, options in tasks.items() for label in options]
    )
    headers: dict[str, dict[Place, str]] = {}
    for task, label in table.places:
        for stem, header in tasks[task][label].items():
            headers.setdefault(stem, {})[task, label] = header
    # `choice_car` answers for the whole task.
    stems = [stem for stem in headers if len(headers[stem]) > 1 or not hints_at(stem, "answer")]
    return Layout(table, [Variable(table, stem, headers[stem]) for stem in stems])


def transposed(options: OptionColumns) -> OptionColumns:
    """The other reading of names such as `C.1.2`, where either number may be the option's."""
    other: OptionColumns = {}
    for label, own in options.items():
        for stem, header in own.items():
            found = re.fullmatch(r"(\D*)(\d+)", stem)
            if not (found and label.isdecimal()):
                return {}
            other.setdefault(found[2], {})[found[1] + label] = header
    return other if len(other) > 1 and len(stems_of(other)) == len(options) else {}


def mixes_features(layout: Layout) -> bool:
    """Whether most variables have no value that all options, or all tasks, have in common."""

    def is_mixed(variable: Variable, axis: int) -> bool:
        values: dict[str, set[str]] = {}
        for place, header in variable.headers.items():
            values.setdefault(place[axis], set()).update(layout.table.sheet.counts(header))
        return not set.intersection(*values.values())

    mixed = [is_mixed(each, 0) or is_mixed(each, 1) for each in layout.variables]
    return 2 * sum(mixed) > len(mixed)


def _size(options: OptionColumns) -> int:
    return sum(map(len, options.values()))


def find_option_columns(roles: Roles) -> OptionColumns:
    """The reading of the headers that accounts for most columns. Empty if the table isn't wide."""
    batteries = _about_people(roles)
    headers = [header for header in roles.free if header not in batteries]
    stem_of = stem_reader(roles)
    if numbered := _numbered_features(roles, headers):
        return numbered
    by_answers = (
        named_by_answers(roles.sheet.counts(answer), [h for h in headers if h != answer], stem_of)
        for answer in filter(None, [roles.usual("chosen")] if roles.usual("chosen") else headers)
    )
    try:
        lettered = find_wide(headers, stem_of)
    except ValueError:  # `heinz32` and `hunts32` aren't both option 32, if answers name them.
        if named := max(by_answers, key=_size, default={}):
            return named
        raise
    if roles.drafting:
        lettered = _agreed(lettered, roles)
    elif roles.values and any(map(roles.values.name_of, stems_of(lettered))):
        return _with_status_quo(lettered, roles, stem_of)
    else:
        lettered = {}
    named = max(by_answers, key=_size, default={})
    if not named and len(stems_of(lettered)) < 2:
        named = _by_headers(roles, headers, stem_of)
    if _size(named) < _size(lettered):
        named = _with_status_quo(lettered, roles, stem_of)
    if roles.drafting and (each := _a_column_each(roles, named)):
        roles.notes.append(
            "each column of numbers is read as one option's `value`; rename that feature to what "
            "it is, such as price"
        )
        return each
    return named


def _numbered_features(roles: Roles, headers: Sequence[str]) -> OptionColumns:
    """In `left_1` and `right_1`, or `a1` and `b1`, the numbers may be features and not options."""
    options: OptionColumns = {}
    for header in headers:
        if found := re.fullmatch(r"(.+?)_?(\d+)", words_of(header)):
            options.setdefault(label_of(found[1]), {})[f"feature_{found[2]}"] = header
    options = {label: own for label, own in options.items() if len(own) > 1}
    placed = {*options} in ({"left", "right"}, {"first", "second"}, {"chosen", "rejected"})
    codes = {code_of(text) for text in _answer_counts(roles) if not (is_tie(text) or is_none(text))}
    # Numbered answers tell only where they count the letters, and not the numbers.
    counted = len(codes) == len(options) < len(stems_of(options))
    named = bool(codes) and set(map(label_of, codes)) <= {*options}
    lettered = "".join(options) in ("ab", "abc", "abcd") and (named or counted)
    known = not roles.values or any(map(roles.values.name_of, stems_of(options)))
    return {k: options[k] for k in in_order(options)} if known and (placed or lettered) else {}


def _answer_counts(roles: Roles) -> Counter[str]:
    """The values of the column that is named like the answer."""
    answer = roles.likely_answer()
    return roles.sheet.counts(answer) if answer else Counter()


def task_numbers(roles: Roles) -> dict[str, list[float]]:
    """The values of each column of numbers that may describe an option, and not a person."""
    sheet, person, answer = roles.sheet, roles.likely_person(), roles.likely_answer()
    numbers = {}
    for header in roles.free:
        if header == answer or is_identifier(header) or hints_at(header, "bookkeeping", "paradata"):
            continue
        values = numbers_in(sheet.counts(header))
        varies = not person or share_varying(sheet.texts(header), sheet.texts(person))
        if varies and len(values) == len(sheet.counts(header)) > 1:
            numbers[header] = list(values.values())
    return numbers


def _a_column_each(roles: Roles, options: OptionColumns) -> OptionColumns:
    """Shelf prices have a column of any name for each product, and answers that count them."""
    answers = _answer_counts(roles)
    codes = sorted(code for code in map(bare_number, answers) if code is not None)
    counts = codes in (list(range(len(answers))), list(range(1, len(answers) + 1)))
    if not counts or len(codes) < max(3, len(options) + 2) or answers.total() < _MANY_ANSWERS:
        return {}
    headers, answer = list(task_numbers(roles)), roles.likely_answer()
    # In a long table, the answer is the same for all of a task's rows, or ranks them.
    runs = run_lengths(roles.sheet.texts(answer or ""))
    if len(headers) != len(codes) or 1 not in runs or find_labels(roles):
        return {}
    each = {words_of(header): {"value": header} for header in headers}
    alike = _unlikeness(roles.sheet, each) < _ALIKE
    return each if alike and len(set(answers.values())) > 1 else {}


def _outnumber(labels: Collection[str], answers: Counter[str]) -> bool:
    """Thirty statements to agree with are no options, if hundreds of answers have three values."""
    codes = [code for code in map(bare_number, answers) if code is not None and code >= 0]
    telling = answers.total() >= _MANY_ANSWERS and max(codes, default=0) > 1
    return telling and len(labels) > max(4, 1.5 * max(codes))


def _with_status_quo(options: OptionColumns, roles: Roles, stem_of: FeatureOf) -> OptionColumns:
    """Add a named option to lettered ones, as `price_sq` to `price_a`, if people chose it."""
    stems, codes = list(stems_of(options)), set(map(code_of, _answer_counts(roles)))
    spare = sum(code.isdecimal() for code in codes) > len(options)
    taken = {header for own in options.values() for header in own.values()}
    for first in (True, False) if stems else ():
        split = _splitter(stems, first=first, gap="_", are_labels=False)
        more: OptionColumns = {}
        for header in (header for header in roles.free if header not in taken):
            if (part := split(words_of(header))) and is_name(part[0]):
                more.setdefault(part[0], {})[stem_of(part[1]) or part[1]] = header
        for label, own in more.items():
            if label in codes or (spare and hints_at(label, "status quo")):
                both = options | {label: own}
                starts = {k: min(map(roles.sheet.headers.index, both[k].values())) for k in both}
                return {k: both[k] for k in sorted(both, key=starts.__getitem__)}
    return options


def stems_of(options: OptionColumns) -> Counter[str]:
    return Counter(stem for own in options.values() for stem in own)


def _about_people(roles: Roles) -> set[str]:
    """A battery of questions such as `trust_1` to `trust_5` has one answer for each person."""
    sheet = roles.sheet
    if not (person := roles.drafting and roles.likely_person()):
        return set()
    batteries: dict[str, list[str]] = {}
    for header in roles.free:
        batteries.setdefault(re.sub(r"\d+", "#", header), []).append(header)
    people = sheet.texts(person)
    return {
        header
        for battery in batteries.values()
        if len(battery) > 1
        and all(
            len(sheet.counts(h)) > 1 and not share_varying(sheet.texts(h), people) for h in battery
        )
        for header in battery
    }


def _agreed(options: OptionColumns, roles: Roles) -> OptionColumns:
    """Keep the labels that most stems have, or that the answers need, and stems that pair up."""
    labels = {
        stem: frozenset(k for k in options if stem in options[k]) for stem in stems_of(options)
    }
    sets = Counter(each for each in labels.values() if len(each) > 1)
    answers = _answer_counts(roles)
    picked = set(map(label_of, answers))
    sets = Counter({k: n for k, n in sets.items() if not _outnumber(k, answers)})
    if not sets:
        return {}
    usual = max(sets, key=lambda each: (each == picked, sets[each], len(each)))
    kept = {stem for stem, each in labels.items() if len(each) > 1 and each <= usual}
    return {
        label: {stem: header for stem, header in own.items() if stem in kept}
        for label, own in options.items()
        if label in usual
    }


def _gathered(headers: Sequence[str], split: Split, stem_of: FeatureOf) -> OptionColumns:
    """Every label with a stem that another label has too, in the order of its first feature."""
    options: OptionColumns = {}
    parts = {header: part for header in headers if (part := split(words_of(header)))}
    for header in sorted(parts, key=lambda header: hints_at(parts[header][1], "available")):
        label, written = parts[header]
        if label and written and (stem := stem_of(written)):
            options.setdefault(label, {}).setdefault(stem, header)
    stems = stems_of(options)
    options = {label: own for label, own in options.items() if max(map(stems.__getitem__, own)) > 1}
    return options if len(options) > 1 else {}


def _splitter(known: Sequence[str], *, first: bool, gap: str, are_labels: bool) -> Split:
    """Split a name at one of the `known` labels or stems, which comes `first` or last in it."""
    either = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
    pattern = re.compile(
        rf"(?P<known>{either}){gap}(?P<rest>.+)"
        if first
        else rf"(?P<rest>.+?){gap}(?P<known>{either})"
    )
    order = ("known", "rest") if are_labels else ("rest", "known")
    return lambda words: (m[order[0]], m[order[1]]) if (m := pattern.fullmatch(words)) else None


def named_by_answers(
    answers: Collection[str], headers: Sequence[str], stem_of: FeatureOf
) -> OptionColumns:
    """The reading in which a column's values, such as `gc`, are in the headers: `ic.gc`."""
    if len(answers) > _MOST_NAMES:
        return {}
    names = {code_of(text) for text in answers if not (is_tie(text) or is_none(text))}
    if not names or not all(map(is_name, names)):
        return {}
    for first, gap in (False, "_"), (True, "_"), (False, ""), (True, ""):
        split = _splitter([*names], first=first, gap=gap, are_labels=True)
        if not (options := _gathered(headers, split, stem_of)) or 2 * len(options) < len(names):
            continue
        # An alternative that nobody chose has the same stems as the others.
        shared = [stem for stem, count in stems_of(options).items() if count > 1]
        split = _splitter(shared, first=not first, gap=gap, are_labels=False)
        more = _gathered(headers, split, stem_of)
        labels = [*options, *(k for k, own in more.items() if 2 * len(own) > len(shared))]
        return _gathered(headers, _splitter(labels, first=first, gap=gap, are_labels=True), stem_of)
    return {}


def _by_headers(roles: Roles, headers: Sequence[str], stem_of: FeatureOf) -> OptionColumns:
    """Names such as `TRAIN_TT` form a grid, with options on one side and features on the other."""
    answers = _answer_counts(roles)
    codes = {code for code in map(code_of, answers) if not code.startswith("-")}
    splits: list[Split] = [
        lambda words: (words.partition("_")[0], words.partition("_")[2]),
        lambda words: (words.rpartition("_")[2], words.rpartition("_")[0]),
        lambda words: (words.partition("_")[2], words.partition("_")[0]),
        lambda words: (words.rpartition("_")[0], words.rpartition("_")[2]),
    ]
    grids = [_gathered(headers, split, stem_of) for split in splits]
    if answers and max(len(stems_of(grid)) for grid in grids) < 2:
        grids += _run_together(headers, stem_of)
    if roles.values:
        return max(
            (g for g in grids if any(map(roles.values.name_of, stems_of(g)))), key=_size, default={}
        )
    ranked = any(hints_at(stem, "rank", "answer") for grid in grids for stem in stems_of(grid))

    def likelihood(options: OptionColumns) -> tuple[bool, bool, bool, float, int]:
        kinds = ("available", "rank", "answer")
        sound = not any(hints_at(label, *kinds) for label in options)
        counted = len(options) <= len(codes) <= len(options) + 1
        lettered = not any(map(is_name, options))
        return sound, counted, lettered, -_unlikeness(roles.sheet, options), _size(options)

    # A lone stem makes a grid only if the answers count its options.
    grids = [part for grid in grids for part in _parts(grid) if not _outnumber(part, answers)]
    grids = [
        grid for grid in grids if grid and (len(stems_of(grid)) > 1 or len(grid) == len(codes))
    ]
    largest = max(map(_size, grids), default=0)
    grids = [grid for grid in grids if _size(grid) >= 0.7 * largest]
    if not (codes or ranked):  # With no column named like an answer, one must count the options.
        numbers = [set(roles.sheet.counts(header)) for header in headers]
        counted = [grid for grid in grids if {str(n + 1) for n in range(len(grid))} in numbers]
        grids = counted if len(roles.sheet) >= _MANY_ANSWERS else []
    return max(grids, key=likelihood, default={})


def _run_together(headers: Sequence[str], stem_of: FeatureOf) -> list[OptionColumns]:
    """The largest full grid in names with no gap, such as `carcost` or `x1a`, read both ways."""
    heads: dict[str, list[str]] = {}
    for words in map(words_of, headers):
        for at in range(1, min(len(words), _LONGEST_NAME)):
            heads.setdefault(words[at:], []).append(words[:at])
    tails: dict[frozenset[str], list[str]] = {}
    for tail, each in heads.items():
        tails.setdefault(frozenset(each), []).append(tail)
    full = [starts for starts in tails if len(starts) > 1 and len(tails[starts]) > 1]
    if not full:
        return []
    starts = max(full, key=lambda each: (len(each) * len(tails[each]), max(map(len, each))))
    splits = (_splitter([*starts], first=True, gap="", are_labels=way) for way in (True, False))
    names = {start + tail for start in starts for tail in tails[starts]}
    own = [header for header in headers if words_of(header) in names]
    return [_gathered(own, split, stem_of) for split in splits]


def _parts(grid: OptionColumns) -> list[OptionColumns]:
    """The sets of labels that stems join. `trip_id` and `trip_n` are apart from `cost_bus`."""
    parts: list[set[str]] = []
    for stem in stems_of(grid):
        labels = {label for label, own in grid.items() if stem in own}
        joined = labels.union(*(part for part in parts if part & labels))
        parts = [part for part in parts if not part & labels] + [joined]
    return [{label: own for label, own in grid.items() if label in part} for part in parts]


def _unlikeness(sheet: Sheet, options: OptionColumns) -> float:
    """How much the columns of one stem differ in size. Prices are like prices in any option."""
    sizes: dict[str, list[float]] = {}
    for own in options.values():
        for stem, header in own.items():
            commonest = dict(sheet.counts(header).most_common(20))
            numbers = list(map(abs, numbers_in(commonest).values()))
            sizes.setdefault(stem, []).append(math.log1p(fmean(numbers)) if numbers else -3)
    return fmean(pvariance(each) for each in sizes.values() if len(each) > 1)
