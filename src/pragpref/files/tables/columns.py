"""What a column's name says about its contents."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache

from pragpref.files.options import ReadOptions

# For each part of a row, the names that it goes by, best first. docs/files.md lists them.
_ROLES = {
    "id": "id choice_id task_id question_id pair_id choice_set task",
    "person": "person person_id respondent respondent_id participant participant_id user user_id",
    "chosen": "chosen choice (is_)?(chosen|selected|picked|preferred)(_option)? pick preference "
    "selection answer decision winner which.*",
    "reason": "reason text utterance why why_.* reasons?(_.*)? explanation comments? .*_why(_.*)?",
    "option": "option alternative alt option_id alternative_id alt_id",
}
_ROLES |= {name: name for name in ("options", "rejected", "feature_choices", "source")}
_ROLES |= {name: name for name in ("mask", "mentions", "status")}
_HEADER_NAMES = {"id", "text", "reason", "chosen", "person", "options"}

_PLACES = {"left": 0, "right": 9, "middle": 1, "first": 0, "second": 1, "third": 2}
_LABEL = rf"(?P<label>[a-z]|\d{{1,4}}|chosen|rejected|{'|'.join(_PLACES)})"
_OPTION = r"(?:option|opt|alternative|alt)"
_OPTION_NOUN = re.compile(rf"(?<![^_]){_OPTION}s?_?(?={_LABEL}(_|$))")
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


def in_order(labels: Collection[str]) -> list[str]:
    """Letters, numbers and sides in their own order, and names as they come."""
    if any(map(is_name, labels)):
        return list(labels)
    return sorted(labels, key=lambda label: (_PLACES.get(label, 0), len(label), label))


def option_words(columns: Sequence[str]) -> dict[str, str]:
    """Each column's words, for finding options in: `alt1.price` is `1_price`.

    Brackets that alone set columns apart, as in `Flat A [Rent]` and `Flat A [Size]`, hold no unit,
    and so their words are kept.
    """
    parts = {c: found for c in columns if (found := re.fullmatch(r"(.*)[(\[](.*)[)\]]", c))}
    before = Counter(found[1] for found in parts.values())
    opened = {c: f"{found[1]} {found[2]}" for c, found in parts.items() if before[found[1]] > 1}
    return {c: _OPTION_NOUN.sub("", words_of(opened.get(c, c))) for c in columns}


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
