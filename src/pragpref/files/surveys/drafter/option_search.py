"""Finding the options in a wide table's headers.

A header such as `price_b`, `alt1.price` or `TRAIN_TT` has two parts, in either order: an option's
*label*, and a *stem* that says what the column holds. Every way to cut the headers in two is tried.
The labels that share a stem make a grid, and the answers and the cells choose among the grids.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from statistics import fmean, pvariance
from typing import NamedTuple

from pragpref.core.errors import shown
from pragpref.files.surveys.answers import bare_number, code_of, is_none, is_tie
from pragpref.files.surveys.attributes import OptionReader
from pragpref.files.surveys.drafter.hints import hints_at
from pragpref.files.tables.columns import in_order, is_name, label_of, option_words, split_label
from pragpref.files.tables.numbers import numbers_in

# For each option's label, in order: the stem of each of its columns, and that column.
OptionColumns = dict[str, dict[str, str]]

# The variance of the logarithms of columns' sizes, for one quantity in several options.
ALIKE = 0.5
MANY_ANSWERS = 50
_MOST_NAMES, _LONGEST_LABEL = 100, 40
_QUESTION = re.compile(r"q|v|qid|question|column|unnamed|(q|qid)?_?\d[\d_]*|why|reason|comment")
_SIDES = {"left", "right"}, {"first", "second"}, {"chosen", "rejected"}
# Where a header may be cut, the likeliest first: between words, beside a number, or anywhere.
_GAP, _NUMBER, _ANYWHERE = "_", r"_|(?<=[^\d_])(?=\d)|(?<=\d)(?=[^\W\d_])", r"(?<=[^_])(?=[^_])"
# Each with whether a label loses its noun, so that `laptop_a` is `a`.
_PASSES = (_GAP, True), (_NUMBER, True), (_NUMBER, False), (_ANYWHERE, False)


class _Cut(NamedTuple):
    """One way to read a header. A cut at a gap, and with a short label, has a low `cost`."""

    header: str
    label: str
    stem: str
    cost: tuple[bool, int]


def stems_of(options: OptionColumns) -> Counter[str]:
    return Counter(stem for own in options.values() for stem in own)


class OptionSearch:
    """The grids in some headers.

    Args:
        headers: The columns that may describe options.
        counts: Gives a column's values.
        values: The reader of the schema's features. None in a draft, where any stem may be one.
        answers: The values of the column that is named like the answer, if there is one.
    """

    def __init__(
        self,
        headers: Sequence[str],
        counts: Callable[[str], Counter[str]],
        values: OptionReader | None,
        answers: Counter[str],
    ) -> None:
        self._words, self._counts, self._values = option_words(headers), counts, values
        self._answers, self._codes = answers, _codes(answers)
        named = (_codes(counts(h)) for h in headers if len(counts(h)) <= _MOST_NAMES)
        self._names = [self._codes] if any(map(is_name, self._codes)) else [self._codes, *named]
        self._size = cache(self._find_size)
        self._is_feature = cache(lambda stem: bool(values and values.name_of(stem)))

    def best(self, *, guess_names: bool = True) -> OptionColumns:
        """The likeliest grid, or none. Without `guess_names`, answers must give any names.

        Raises:
            ValueError: Two of its columns have the same label and stem.
        """
        found: list[tuple[int, OptionColumns, list[_Cut]]] = []
        for order, (gap, short) in enumerate(_PASSES):
            for cuts in self._grids(list(self._cuts(gap, short=short))):
                grid: OptionColumns = {}
                for cut in sorted(cuts, key=lambda cut: hints_at(cut.stem, "available")):
                    grid.setdefault(cut.label, {}).setdefault(cut.stem, cut.header)
                if self._is_plausible(grid, guess_names, run_together=gap == _ANYWHERE):
                    found.append((order, {label: grid[label] for label in in_order(grid)}, cuts))
        # A grid gives way to a larger one around it whose options the answers count exactly.
        counted = [{c.header for c in cuts} for _, g, cuts in found if len(g) == len(self._codes)]
        found = [f for f in found if not any({c.header for c in f[2]} < own for own in counted)]
        # Of the rest, only those compete that explain most of what the surest kinds do.
        sure = [g for _, g, _ in found if self._named(g) or (_lettered(g) and len(stems_of(g)) > 1)]
        largest = max(map(self._weight, sure or [grid for _, grid, _ in found]), default=0)
        found = [each for each in found if self._weight(each[1]) >= 0.7 * largest]
        _, grid, cuts = max(found, key=lambda each: self._rank(*each), default=(0, {}, []))
        for header, label, stem, _ in cuts:
            if grid[label][stem] != header:
                both = f"{shown(grid[label][stem])} and {shown(header)}"
                raise ValueError(f"{both} name the same thing")
        return grid

    def _cuts(self, gap: str, *, short: bool) -> Iterator[_Cut]:
        # Without a `rejected_price`, `chosen_price` is a comparison.
        paired = any("rejected" in words for words in self._words.values())
        for header, words in self._words.items():
            for found in re.finditer(gap, words):
                head, tail = words[: found.start()], words[found.end() :]
                for written, stem in (head, tail), (tail, head):
                    if len(written) > _LONGEST_LABEL:
                        continue
                    label = label_of(written) if short else written
                    asked = is_name(label) and hints_at(label, "available", "rank", "answer")
                    if asked or (label == "chosen" and not paired):
                        continue
                    if name := self._stem_name(stem, written):
                        yield _Cut(header, label, name, (not found[0], len(written)))

    def _stem_name(self, stem: str, label: str) -> str | None:
        """What the rest of a header stands for beside this label, or None if it can't be a stem."""
        if stem.isdecimal():  # It may number a feature in `left_1` or `a1`, but not in `price_1`.
            if label not in {"a", "b", "c", "d", "middle", "third"}.union(*_SIDES):
                return None
            stem = f"feature_{stem}"
        if self._values and (feature := self._values.name_of(stem)):
            return feature
        swapped = is_name(label) and not is_name(stem)
        return None if swapped or _QUESTION.fullmatch(stem) else stem

    def _grids(self, cuts: list[_Cut]) -> Iterator[list[_Cut]]:
        """For each set of labels that share a stem, the cuts of those options' columns."""
        labels_of: dict[str, set[str]] = defaultdict(set)
        by_label = defaultdict(list)
        for cut in cuts:
            labels_of[cut.stem].add(cut.label)
            by_label[cut.label].append(cut)
        positions = {header: at for at, header in enumerate(self._words)}

        def belongs(stem: str, labels: set[str]) -> bool:
            if self._is_feature(stem):
                return True
            if not _lettered(labels):
                return len(labels_of[stem] & labels) > 1 or not self._values
            # Beside options 1 and 2, `trust_1` to `trust_5` are a battery of questions.
            return len(labels_of[stem] & labels) > 1 and all(map(is_name, labels_of[stem] - labels))

        def columns(labels: set[str]) -> list[_Cut]:
            def likelihood(cut: _Cut) -> tuple[bool, int, tuple[bool, int], str]:
                shared = len(labels_of[cut.stem] & labels)
                return not self._is_feature(cut.stem), -shared, cut.cost, cut.label

            own = sorted((cut for label in labels for cut in by_label[label]), key=likelihood)
            best = {cut.header: cut for cut in reversed(own)}
            kept = (cut for cut in best.values() if belongs(cut.stem, labels))
            return sorted(kept, key=lambda cut: positions[cut.header])

        seeds = (own for s, own in labels_of.items() if self._is_feature(s) or not self._values)
        for seed in dict.fromkeys(frozenset(own) for own in seeds if len(own) > 1):
            labels, named = set(seed), self._named(seed)
            letters = {label for label in labels if not is_name(label)}
            if len(letters) > 1:  # A status quo beside them is an option only if people chose it.
                spare = sum(map(str.isdecimal, self._codes)) > len(letters)
                labels = (
                    letters | named | {k for k in labels if spare and hints_at(k, "status quo")}
                )
            # An option that no answer names must have most of what the others have.
            stems = Counter(cut.stem for cut in columns(labels))
            shared = [labels_of[stem] for stem in stems if stems[stem] > 1]
            doubtful = letters if len(letters) > 1 else labels if named else set()
            doubtful = set() if self._values else doubtful - named - self._codes
            thin = {k for k in doubtful if 2 * sum(k in own for own in shared) <= len(shared)}
            yield columns(labels - thin)

    def _named(self, labels: Collection[str]) -> set[str]:
        """The labels that one column's values name, as `gc` and `Option B` do. Numbers don't."""
        hits = ((codes.intersection(labels), len(codes)) for codes in self._names)
        worded = (
            own for own, count in hits if not all(map(str.isdecimal, own)) and 2 * len(own) >= count
        )
        best = max(worded, key=len, default=set[str]())
        return best if len(best) > 1 else set()

    def _is_plausible(self, grid: OptionColumns, guess_names: bool, *, run_together: bool) -> bool:
        stems, count = stems_of(grid), len(self._codes)
        if max(stems.values(), default=0) < 2 or not (self._values or self._answers_reach(grid)):
            return False
        if self._named(grid):
            return True
        if run_together and (len(stems) < 2 or min(stems.values()) < len(grid)):
            return False
        if _lettered(grid) or not guess_names:
            return _lettered(grid)
        if self._values or len(stems) == 1:
            return bool(self._values) or len(grid) == count
        if count or any(hints_at(stem, "rank", "answer") for stem in stems):
            return True
        # With no column named like an answer, one must count the options.
        numbers = {str(number) for number in range(1, len(grid) + 1)}
        columns = map(self._counts, self._words)
        return any(own.keys() == numbers and own.total() >= MANY_ANSWERS for own in columns)

    def _answers_reach(self, labels: Collection[str]) -> bool:
        """False for many more options than a long run of numbered answers ever reaches."""
        highest = max(filter(None, map(bare_number, self._codes)), default=0)
        few = self._answers.total() < MANY_ANSWERS or highest < 2
        return few or len(labels) <= max(4, 1.5 * highest)

    def _weight(self, grid: OptionColumns) -> int:
        """How many columns a grid explains. Under a schema, only its features count."""
        stems = stems_of(grid).items()
        return sum(count for stem, count in stems if self._is_feature(stem) or not self._values)

    def _rank(self, order: int, grid: OptionColumns, cuts: list[_Cut]) -> tuple[float, ...]:
        """What speaks for a grid, the strongest evidence first."""
        stems, lettered, spread = stems_of(grid), _lettered(grid), self.size_variance(grid)
        named, spare = len(self._named(grid)), len(self._codes) - len(grid)
        evident = lettered and len(stems) > 1 and spread < ALIKE and _PASSES[order][0] != _ANYWHERE
        return (
            2 if set(grid) in _SIDES else named,
            len(cuts) == stems.total(),  # No two columns name the same thing.
            evident,
            evident or named > 0 or spare in (0, 1),  # One further code may be "none".
            spread < ALIKE,
            lettered,
            self._weight(grid),
            stems.total(),
            -order * lettered,
            spare == 0,
            not any(stem.startswith("feature_") for stem in stems),
            0 if lettered else -spread,
        )

    def size_variance(self, grid: OptionColumns) -> float:
        """How much the columns of one stem differ in size. Prices are like prices in any option."""
        shared = (stem for stem, count in stems_of(grid).items() if count > 1)
        sizes = ([self._size(own[s]) for own in grid.values() if s in own] for s in shared)
        return fmean(map(pvariance, sizes))

    def _find_size(self, header: str) -> float:
        numbers = numbers_in(dict(self._counts(header).most_common(20))).values()
        return math.log1p(fmean(map(abs, numbers))) if numbers else -3


def _lettered(labels: Collection[str]) -> bool:
    """Whether options go by letters, numbers or sides, and not by names."""
    return sum(not is_name(label) for label in labels) > 1


def _codes(answers: Collection[str]) -> set[str]:
    """The distinct answers that may stand for an option."""
    codes = {code_of(text) for text in answers if not (is_tie(text) or is_none(text))}
    parts = [split_label(code) for code in codes if not code.startswith("-")]
    if len({noun for noun, _ in parts}) == 1:
        return {label for _, label in parts}
    return {code for code in codes if not code.startswith("-")}
