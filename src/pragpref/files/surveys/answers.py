"""Which option a cell names: by its letter, its label, its number, or a mark on its row."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from string import ascii_lowercase
from typing import Any, Literal, NamedTuple

from pragpref.core.choice import Pick
from pragpref.core.errors import listed, shown
from pragpref.files.tables.cells import as_boolean, as_text, is_blank, is_missing, is_no_answer
from pragpref.files.tables.columns import is_name, label_of, split_label, words_of

Picked = Pick | Literal["none"] | None

# What an answer's code may stand for, besides an option.
MEANINGS: dict[str, Picked] = {"none": "none", "tie": "tie", "unanswered": None}
_TIE = re.compile(
    r"(about_|roughly_)?(the_)?(tie|tied|equal|same|both|either|draw|neutral|indifferent)"
    r"|no_(preference|difference)|(both_)?(are_)?equally_\w+|(tie_)?both_?(good|bad)|a=b|0_5"
)
# The words of a graded answer, around its option: `A is much better`, `Slightly prefer B`.
_DEGREE = (
    r"(?:strongly|slightly|somewhat|much|far|definitely|probably|clearly|significantly"
    r"|a (?:little|bit|lot))"
)
_THAN = r"(?: (?:than|over) (?:\S+ )?\S+)?"
_GRADE = re.compile(
    rf"^{_DEGREE} (?:prefer )?| (?:is )?(?:{_DEGREE} )?(?:better|preferred){_THAN}$"
    r"|(?<=\w) ?>+ ?\w$",
    re.IGNORECASE,
)
_WORSE = re.compile(rf"(?i)(.{{1,40}}?)(?: (?:is )?(?:{_DEGREE} )?worse{_THAN}| ?<+ ?\w)")
_NONE = re.compile(
    r"((option_)?\w_)?(none|neither)"
    r"(_(one|option|alternative|of_.+|(\w+_)?\w_nor_(\w+_)?\w|i_would.*))?"
    r"|no_?(choice|buy|purchase|option)|opt_?out|outside_(good|option)|nothing"
    r"|(i_)?would(_not|n.?t)_\w+_(any|either)(_of_.+)?|i_would_\w+_(none|neither)(_of_.+)?"
    r"|kein(e[rs]?|s)(_davon|_von_.+)?|ningun[oa](_de_.+)?|aucune?(_des?_.+)?|nessun[oa]|geen"
)
_PLACES = {"first": 0, "second": 1, "third": 2} | {c: n for n, c in enumerate(ascii_lowercase)}
_SIDES = {"left": 0, "right": 1}
_WHOLE = re.compile(r"([-+]?\d{1,9})(?:[.,]0+)?")
_NOUNS = {"choice", "concept", "profile", "product", "card", "item", "plan", "package", "offer"}
_AGAINST = re.compile(
    r"no[trn]?|never|neither|except|but|without|anti|avoid|reject(ed)?|dislike|hate|worst|least"
    r"|\w+n['’]t|dont|cannot|less|worse|nicht|keine?|ohne|pas|sauf|ni|sin|nunca|niet|não|не"
)
# What sets a label off from its wording, as in `B: $900, black`, `B) Bus` or Stata's `2. Bus`.
_WORDING = re.compile(r"\s*(?:[:)]\s*|\.\s+|\s[-–—]\s+|\s\()(?=\S)")
_MARKS = {
    **dict.fromkeys(["chosen", "selected", "best", "most"], 1),
    **dict.fromkeys(["not chosen", "not selected", "unchosen", "unselected"], 0),
    **dict.fromkeys(["-1", "-1.0", "worst", "least"], -1),
}


def is_tie(cell: Any) -> bool:
    return isinstance(cell, str) and bool(_TIE.fullmatch(words_of(cell)))


def is_none(cell: Any) -> bool:
    """Whether a cell says that no option would do."""
    return isinstance(cell, str) and bool(_NONE.fullmatch(words_of(cell)))


def bare_number(cell: Any) -> int | None:
    """The number in a cell that has nothing else, and so doesn't say how it counts."""
    if type(cell) is int:
        return cell
    found = _WHOLE.fullmatch(as_text(cell).strip().replace("−", "-"))
    return int(found[1]) if found else None


def is_zero_or_blank(cell: Any) -> bool:
    """Whether a feature's cell is blank, 0 or "none", as those of an opt-out are."""
    return is_missing(cell) or bare_number(cell) == 0 or is_none(cell)


def code_of(cell: Any) -> str:
    """The same for every way to write one answer."""
    number = bare_number(cell)
    return words_of(as_text(cell)) if number is None else str(number)


def mark_of(cell: Any) -> int | None:
    """1 on the chosen option, -1 on the worst, 0 on another, and None for what is no mark."""
    text = str(cell).strip().lower().removeprefix("0. ").removeprefix("1. ")
    truth = False if is_missing(cell) else as_boolean(text)
    return _MARKS.get(text) if truth is None else int(truth)


def marks_options(tasks: Collection[Sequence[str | None]]) -> bool:
    """Whether these cells of tasks mark an option's own row, rather than naming the option."""
    if any({0, 1} <= {mark_of(cell) for cell in cells if cell} for cells in tasks):
        return True
    written = {cell for cells in tasks for cell in cells if not (is_missing(cell) or is_tie(cell))}
    return all(map(mark_of, written)) and any(any(cells) and not all(cells) for cells in tasks)


def count_unmarked(tasks: Counter[tuple[str | None, ...]]) -> int:
    """How many of these tasks have 0 for every option, and not just blanks."""
    return sum(n for cells, n in tasks.items() if any(cells) and {*map(mark_of, cells)} == {0})


def task_answer(cells: Sequence[str | None]) -> str | None:
    """A task's one answer, which may stand in any of its rows, with blanks or zeros in the rest."""
    given = list(filter(None, cells))
    return next((cell for cell in given if mark_of(cell) != 0), given[0] if given else None)


def places_in(ranking: Any) -> list[Any]:
    """What a ranking has in each place: a list's items, or the parts of `B > A > C`."""
    if isinstance(ranking, list | tuple):
        return list(ranking)
    return [] if is_missing(ranking) else re.split(r"\s*[>,;|]\s*", as_text(ranking).strip())


def _noun_and_label(text: str) -> tuple[str | None, str]:
    """`Laptop B`, `I prefer B` and `Laptop B: $900` have the label `b`, after other words."""
    head, *wording = _WORDING.split(text := _GRADE.sub("", text.strip()), maxsplit=1)
    described = wording and is_name(label_of(wording[0])) and not _AGAINST.fullmatch(wording[0])
    for part in (head, text) if described else (text,):
        noun, label = split_label(part)
        phrase, _, last = label.rpartition("_")
        if not is_name(label):
            return noun, label
        if phrase and last and not is_name(last):
            return phrase, last
    return None, label


def option_nouns(cells: Iterable[str], names: Iterable[str]) -> set[str]:
    """The words that a file puts before its labels: `Laptop B` is B, but `avoid B` isn't.

    Such words stand before several labels. A single one may also be among the `names` of the
    columns or the schema, or be in every answer.
    """
    labels: dict[str | None, set[str]] = {}
    for cell in cells:
        if not (is_missing(cell) or is_tie(cell) or is_none(cell) or is_no_answer(cell)):
            noun, label = _noun_and_label(cell)
            labels.setdefault(noun, set()).add(label)
    known = {word.removesuffix("s") for name in names for word in words_of(name).split("_")}

    def is_neutral(words: list[str], used: set[str]) -> bool:
        prefix = len(words) == 1 and all(map(str.isdecimal, used))  # As in `c2`, but not `A or B`.
        others = [word for word in words if word != "i" and not is_name(word)]
        return not any(map(_AGAINST.fullmatch, words)) and (prefix or not others)

    return {
        noun
        for noun, used in labels.items()
        if noun and is_neutral(noun.split("_"), used)
        if len(used) > 1
        or noun.removesuffix("s") in known
        or (len(labels) == 1 and "_" not in noun)
    }


class AnswerReader(NamedTuple):
    """Reads the answers of one file.

    Attributes:
        base: What bare numbers count from. None where they are the options' labels.
        codes: What the schema says that answers mean, by `code_of`.
        nouns: The file's words for an option.
        unmarked: What a task means in which no option is marked.
        advice: The end of the message for an answer that names no option.
    """

    base: int | None = 0
    codes: Mapping[str, str] = {}
    nouns: Collection[str] = ()
    unmarked: Literal["none"] | None = None
    advice: str = ""

    def pick(self, what: str, cell: Any, labels: Sequence[str]) -> Picked:
        """The position of the option that a cell names, or a ValueError about `what`."""
        if is_blank(cell):
            return None
        if type(cell) is int and self.base == 0 and 0 <= cell < len(labels) and not self.codes:
            return cell
        code = code_of(cell)
        if (meaning := self.codes.get(code)) in MEANINGS:
            return MEANINGS[meaning]
        if meaning and meaning not in labels:
            raise ValueError(
                f"{what}: {shown(cell)} stands for {shown(meaning)}, which is no option here"
            )
        if meaning or (is_name(code) and code in labels and bare_number(cell) is None):
            return labels.index(meaning or code)
        if is_none(cell):
            return "none"
        if is_missing(cell) or is_no_answer(cell):
            return None
        try:
            return "tie" if is_tie(cell) else self._position(cell, labels)
        except ValueError as error:
            raise ValueError(f"{what}: {error}") from None

    def ranking(self, cell: Any, labels: Sequence[str]) -> list[int]:
        """Positions, best first, from a list or from `B > A > C`."""
        picks = [self.pick("ranking", each, labels) for each in places_in(cell)]
        while picks and picks[-1] is None:
            picks.pop()
        if not all(isinstance(pick, int) for pick in picks):
            raise ValueError(
                f"ranking: {shown(cell)} must name an option for each place, best first"
            )
        return [pick for pick in picks if isinstance(pick, int)]

    def _position(self, cell: Any, labels: Sequence[str]) -> int:
        number, count = bare_number(cell), len(labels)
        if number is not None and self.base is not None:
            if not 0 <= number - self.base < count:
                raise ValueError(
                    f"{number} is not one of the {count} options, counted from {self.base} "
                    "(in a file, see --chosen-base)"
                )
            return number - self.base
        text = as_text(cell).removeprefix("@")
        if count == 2 and (loser := _WORSE.fullmatch(text.strip())):
            return 1 - self._position(loser[1], labels)
        named = [part for part in map(words_of, _WORDING.split(text, maxsplit=1)) if part in labels]
        if named and is_name(named[0]) and text[0].isdecimal():
            return labels.index(named[0])
        noun, label = _noun_and_label(text) if number is None else (None, str(number))
        if not noun or noun in _NOUNS or noun in self.nouns:
            if label in labels:
                return labels.index(label)
            # Whoever writes "Option 1" means the first.
            places = _PLACES | _SIDES if count == 2 else _PLACES
            index = int(label) - 1 if label.isdecimal() else places.get(label, -1)
            if 0 <= index < count and number is None:
                return index
        known = (
            f"one of {listed(labels)}" if any(map(is_name, labels)) else "its letter, its number"
        )
        cause = f"{shown(cell)} names none of the {count} options"
        raise ValueError(f"{cause}; write {known}, tie or none{self.advice}")

    def marked(self, cells: Sequence[Any]) -> Picked:
        """The position of the option whose own cell has a mark, or a ValueError."""
        if any(map(is_tie, cells)):
            return "tie"
        marks = list(map(mark_of, cells))
        if None in marks:
            raise ValueError(f"chosen: {shown(cells[marks.index(None)])} is neither yes nor no")
        if marks.count(1) == len(marks):
            return "tie"
        if marks.count(1) > 1:
            raise ValueError("several options are marked; mark one, or all of them for a tie")
        if 1 in marks:
            return marks.index(1)
        return None if -1 in marks or all(map(is_missing, cells)) else self.unmarked


def worst_of(marks: Sequence[Any], *, own_column: bool) -> int | None:
    """The option marked as the worst: in a column for that, or with -1 among the answer's marks."""
    found = list(map(mark_of, marks))
    if own_column and None in found:
        raise ValueError(f"{shown(marks[found.index(None)])} is neither yes nor no")
    worst = [n for n, mark in enumerate(found) if mark == -1 or (own_column and mark)]
    if len(worst) > 1:
        raise ValueError("several options are marked as the worst")
    return worst[0] if worst else None


def in_rank_order(ranks: Sequence[int | None]) -> list[int] | None:
    """Positions, best first, without those that have no rank, 0, or a shared last place.

    None unless the ranks run from 1, with no gap and no other repeat.
    """
    given = sorted((rank, at) for at, rank in enumerate(ranks) if rank)
    if len(given) > 2 and given[-1][0] == given[-2][0] > 1:
        given = [(rank, at) for rank, at in given if rank < given[-1][0]] or given
    whole = [rank for rank, _ in given] == list(range(1, len(given) + 1))
    return [at for _, at in given] if whole else None


def by_rank(cells: Sequence[Any]) -> list[int]:
    """Positions, best first, from each option's rank, or a ValueError."""
    ranks = [0 if is_missing(cell) else bare_number(cell) for cell in cells]
    if None in ranks or (order := in_rank_order(ranks)) is None:
        raise ValueError(f"the ranks {shown(list(cells))} must run from 1, with no gap or repeat")
    return order
