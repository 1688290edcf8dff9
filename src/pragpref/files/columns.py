"""What a column's name says about its contents."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import islice

from pragpref.core.errors import shown
from pragpref.files.options import ReadOptions

# For each part of a row, the names that it goes by, best first. docs/files.md lists them.
_ROLES = {
    "id": "id choice_id task_id question_id pair_id choice_set task",
    "person": "person person_id respondent respondent_id participant participant_id user user_id",
    "chosen": "chosen choice chosen_option selected picked pick preferred winner which.*",
    "reason": "reason text utterance why explanation comments? why_.* reasons?(_.*)?",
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
_LABEL_ALONE = re.compile(rf"(?:{_OPTION}_?|[^\W\d_]+_)?{_LABEL}")
_PREFERS = r"(?:feature_choices?|choice|chosen|prefer|preferred|preference|better)"
_COMPARISON = re.compile(rf"{_PREFERS}_(.+)|(.+?)_{_PREFERS}")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]{1,20})[)\]]")
_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|[\s_.,:;/?*()\[\]\u200b-]+")
_LISTED_COLUMNS = 12


def unit_of(column: str) -> str | None:
    """The unit in `Price (USD)`. The brackets of `Price (A)` name an option instead."""
    for inside in _BRACKETS.findall(column):
        if not re.fullmatch(rf"(?i:{_OPTION}) ?\w+|[A-Fab]|\d+|(?i:left|right)", inside):
            return str(inside)
    return None


@lru_cache(maxsize=4096)
def words_of(column: str) -> str:
    """`Screen size (in)`, `screenSize` and `SCREEN-SIZE` are all `screen_size`."""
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


def is_header(cells: Iterable[str], options: ReadOptions) -> bool:
    """Whether a row has a name that is hardly ever anything but a column's."""
    given = map(words_of, [*options.role_columns.values(), *options.renames])
    return not _HEADER_NAMES.union(given).isdisjoint(words_of(cell[:200]) for cell in cells)


def find_wide(
    columns: Sequence[str], feature_of: Callable[[str], str | None]
) -> dict[str, dict[str, str]]:
    """For each option's label, in order, its features and their columns. Empty if not wide."""
    readings = []
    for form in _WIDE_FORMS:
        labelled: dict[str, dict[str, list[str]]] = {}
        for column in columns:
            found = form.fullmatch(words_of(column))
            if found and (feature := feature_of(found["feature"])):
                labelled.setdefault(feature, {}).setdefault(found["label"], []).append(column)
        readings.append({name: labels for name, labels in labelled.items() if len(labels) > 1})
    wide: dict[str, dict[str, str]] = {}
    for feature, labels in max(readings, key=lambda found: sum(map(len, found.values()))).items():
        for label, (column, *others) in labels.items():
            if others:
                raise ValueError(f"{shown(column)} and {shown(others[0])} name the same thing")
            wide.setdefault(label, {})[feature] = column
    if "rejected" not in wide:
        wide.pop("chosen", None)  # Then `chosen_price` is a feature comparison.
    order = sorted(wide, key=lambda label: (_PLACES.get(label, 0), len(label), label))
    return {label: wide[label] for label in order}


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
    words = words_of(text)
    found = _LABEL_ALONE.fullmatch(words)
    return found["label"] if found else words


def listed(names: Iterable[str]) -> str:
    """Names for a message, cut to a readable number."""
    first = [shown(name) for name in islice(names, _LISTED_COLUMNS + 1)]
    return ", ".join(first[:_LISTED_COLUMNS]) + (", …" if len(first) > _LISTED_COLUMNS else "")
