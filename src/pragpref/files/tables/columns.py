"""What a column's name says about its contents."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import islice

from pragpref.core.errors import listed as listed
from pragpref.core.errors import shown
from pragpref.files.options import ReadOptions

# For each part of a row, the names that it goes by, best first. docs/files.md lists them.
_ROLES = {
    "id": "id choice_id task_id question_id pair_id choice_set task",
    "person": "person person_id respondent respondent_id participant participant_id user user_id",
    "chosen": "chosen choice (is_)?(chosen|selected|picked|preferred)(_option)? pick preference "
    "selection answer decision winner which.*",
    "reason": "reason text utterance why why_.* reasons?(_.*)? explanation comments? .*_why(_.*)?",
    "option": "option alternative alt option_id alternative_id alt_id",
    **{
        name: name
        for name in (
            "options",
            "rejected",
            "feature_choices",
            "mask",
            "mentions",
            "source",
            "status",
        )
    },
}
_HEADER_NAMES = {"id", "text", "reason", "chosen", "person", "options"}

_PLACES = {"left": 0, "right": 9, "middle": 1, "first": 0, "second": 1, "third": 2}
_LABEL = rf"(?P<label>[a-z]|\d{{1,4}}|chosen|rejected|{'|'.join(_PLACES)})"
_OPTION = r"(?:option|opt|alternative|alt)"
_WIDE_FORMS = [
    re.compile(form)
    for form in (
        rf"(?:{_OPTION}s?_?)?{_LABEL}_(?P<feature>.+)",
        rf"(?P<feature>.+?)_(?:{_OPTION}_?)?{_LABEL}",
        rf"[^\W\d_]+(?:_|(?=\d)){_LABEL}_(?P<feature>.+)",
        rf"(?P<feature>.*\D)(?=\d){_LABEL}",
        rf"(?P<feature>.+)_[^\W\d_]+(?:_|(?=\d)){_LABEL}",
    )
]
_LABEL_ALONE = re.compile(rf"(?:{_OPTION}_?|(?P<noun>[^\W\d_]+)(?:_|(?=\d)))?{_LABEL}")
_PREFERS = r"(?:feature_choices?|choice|chosen|prefer|preferred|preference|better)"
_COMPARISON = re.compile(rf"{_PREFERS}_(.+)|(.+?)_{_PREFERS}")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]{1,20})[)\]]")
_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|[\s_.,:;/?*()\[\]\u200b-]+")
_LONGEST_NAME = 500


def unit_of(column: str) -> str | None:
    """The unit in `Price (USD)`. The brackets of `Price (A)` name an option instead."""
    for inside in _BRACKETS.findall(column):
        if not re.fullmatch(rf"(?i:{_OPTION}) ?\w+|[A-Fab]|\d+|(?i:left|right)", inside):
            return str(inside)
    return None


def words_of(column: str) -> str:
    """`Screen size (in)`, `screenSize` and `SCREEN-SIZE` are all `screen_size`."""
    return _words_of(column[:_LONGEST_NAME])


@lru_cache(maxsize=4096)
def _words_of(column: str) -> str:
    unit = unit_of(column)
    bare = _BRACKETS.sub(lambda found: " " if found[1] == unit else found[0], column)
    words = _WORD_BREAK.sub("_", unicodedata.normalize("NFKC", bare)).strip("_").casefold()
    return words or column


def find_column(name: str, columns: Sequence[str]) -> str | None:
    if name in columns:
        return name
    return next((column for column in columns if words_of(column) == words_of(name)), None)


def find_roles(columns: Sequence[str], options: ReadOptions) -> dict[str, str]:
    """The column that holds each part of a row: the one named by a flag, or by a usual name."""
    named = {role: find_column(name, columns) for role, name in options.role_columns.items()}
    roles = {role: column for role, column in named.items() if column}
    free = [column for column in columns if column not in roles.values()]
    for role in _ROLES.keys() - named.keys():
        for name in _ROLES[role].split():
            found = [column for column in free if re.fullmatch(name, words_of(column))]
            if name in found or len(found) == 1:
                roles[role] = name if name in found else found[0]
                break
    return roles


def is_header(cells: Sequence[str], options: ReadOptions) -> bool:
    """Whether a row has no number, and a name that is hardly ever anything but a column's."""
    given = map(words_of, [*options.role_columns.values(), *options.renames])
    named = not _HEADER_NAMES.union(given).isdisjoint(map(words_of, cells))
    return named and not any(re.fullmatch(r"\s*\d[\d.,]*\s*", cell) for cell in cells)


def find_wide(
    columns: Sequence[str], feature_of: Callable[[str], str | None]
) -> dict[str, dict[str, str]]:
    """For each option's label, in order, its features and their columns. Empty if not wide."""
    words = _words_in_grids(columns)
    readings = [
        {
            column: (found["label"], feature)
            for column in columns
            if (found := form.fullmatch(words[column]))
            and (feature := feature_of(found["feature"]))
        }
        for form in _WIDE_FORMS
    ]
    # The form that pairs up most columns gives the labels. Other columns may use another form.
    readings.sort(key=lambda reading: len(_paired_labels(reading)), reverse=True)
    wide: dict[str, dict[str, str]] = {label: {} for label in _paired_labels(readings[0])}
    for column in columns:
        fitting = (r[column] for r in readings if column in r and r[column][0] in wide)
        for label, feature in islice(fitting, 1):
            if (other := wide[label].setdefault(feature, column)) != column:
                raise ValueError(f"{shown(other)} and {shown(column)} name the same thing")
    if "rejected" not in wide:
        wide.pop("chosen", None)  # Then `chosen_price` is a feature comparison.
    return {label: wide[label] for label in in_order(wide)}


def in_order(labels: Collection[str]) -> list[str]:
    """Letters, numbers and sides in their own order, and names as they come."""
    if any(map(is_name, labels)):
        return list(labels)
    return sorted(labels, key=lambda label: (_PLACES.get(label, 0), len(label), label))


def _words_in_grids(columns: Sequence[str]) -> dict[str, str]:
    """Each column's words. In a form's `Flat A [Rent]`, `Flat A [Size]`, no bracket is a unit."""
    parts = {column: column.rpartition("[") for column in columns if column.endswith("]")}
    stems = Counter(stem for stem, _, _ in parts.values())
    rows = {column: f"{stem} {row}" for column, (stem, _, row) in parts.items() if stems[stem] > 1}
    return {column: words_of(rows.get(column, column)) for column in columns}


def _paired_labels(reading: dict[str, tuple[str, str]]) -> list[str]:
    """The label of each column whose feature is in another column too."""
    counts = Counter(feature for _, feature in reading.values())
    return [label for label, feature in reading.values() if counts[feature] > 1]


def find_comparisons(
    columns: Iterable[str], feature_of: Callable[[str], str | None]
) -> dict[str, str]:
    """The features that have a column such as `price_choice`, and those columns."""
    comparisons = {}
    for column in columns:
        found = _COMPARISON.fullmatch(words_of(column))
        if found and (feature := feature_of(found[1] or found[2])):
            comparisons[feature] = column
    return comparisons


def label_of(text: str) -> str:
    """`Option A` and `a` are the label `a`."""
    return split_label(text)[1]


def split_label(text: str) -> tuple[str | None, str]:
    """The noun and the label in `Laptop B`. The noun may as well be the `not` of `not B`."""
    words = words_of(text.removesuffix(".0"))
    found = _LABEL_ALONE.fullmatch(words)
    return (found["noun"], found["label"]) if found else (None, words)


def is_name(label: str) -> bool:
    """Whether a label says what an option is, as `train` does, and not just where it stands."""
    return bool(label) and not re.fullmatch(rf"{_LABEL}|\d+", label)
