"""A table by its columns, to ask what its structure is."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, groupby

from pragpref.files.tables.cells import as_text, is_missing
from pragpref.files.tables.columns import words_of
from pragpref.files.tables.table import Row

# For each row, the group that it belongs to, such as its task or its person.
Groups = Sequence[Hashable]


class Sheet:
    """Rows that all have the same columns. `texts` are trimmed, and "" where a value is missing."""

    def __init__(self, rows: Sequence[Row]) -> None:
        shapes = dict.fromkeys(tuple(row.values) for row in rows)
        spelling = _spellings(shapes)
        self.headers = list(dict.fromkeys(spelling.values()))
        if len(shapes) > 1:
            blank = dict.fromkeys(self.headers)
            rows = [Row(n, blank | {spelling[k]: v for k, v in row.items()}) for n, row in rows]
        self.rows = rows
        self._texts: dict[str, list[str]] = {}
        self._counts: dict[str, Counter[str]] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def texts(self, header: str) -> list[str]:
        if header not in self._texts:
            cells = [row.values[header] for row in self.rows]
            written = [cell if type(cell) is str else as_text(cell) for cell in cells]
            trimmed = {text: _trimmed(text) for text in set(written)}
            self._texts[header] = [trimmed[text] for text in written]
        return self._texts[header]

    def counts(self, header: str) -> Counter[str]:
        """How often each value occurs, without the missing ones."""
        if header not in self._counts:
            self._counts[header] = Counter(filter(None, self.texts(header)))
        return self._counts[header]

    def groups(self, headers: Iterable[str]) -> Groups:
        """Rows that agree in all these columns are one group."""
        columns = [self.texts(header) for header in headers]
        return list(zip(*columns, strict=True)) if columns else [()] * len(self)

    def is_constant(self, header: str, groups: Groups) -> bool:
        """Whether no group has two values in this column."""
        seen: dict[Hashable, str] = {}
        pairs = zip(groups, self.texts(header), strict=True)
        return all(not text or seen.setdefault(group, text) == text for group, text in pairs)

    def is_prose(self, header: str) -> bool:
        """Whether a column holds what people typed, and not levels that they were shown."""
        counts = self.counts(header)
        phrases = sum(text.count(" ") > 1 and text[0].isalpha() for text in counts)
        varied = len(counts) > min(25, counts.total() / 2)
        return varied and phrases >= max(3, len(counts) / 3)


def _trimmed(text: str) -> str:
    if is_missing(text) and text.strip().lower() != "none":
        return ""
    return text.strip().removesuffix(".0")  # pandas writes whole numbers so, beside a gap.


def _spellings(shapes: Iterable[tuple[str, ...]]) -> dict[str, str]:
    """Objects may spell one key in two ways, as long as none of them has both."""
    clashing = {w for keys in shapes for w, n in Counter(map(words_of, keys)).items() if n > 1}
    first: dict[str, str] = {}
    return {
        key: key if words_of(key) in clashing else first.setdefault(words_of(key), key)
        for key in dict.fromkeys(chain.from_iterable(shapes))
    }


def run_lengths(groups: Groups) -> list[int]:
    return [len(list(run)) for _, run in groupby(groups)]


def is_contiguous(groups: Groups) -> bool:
    """Whether each group's rows stand together."""
    return len(run_lengths(groups)) == len(set(groups))


def members(groups: Groups) -> list[list[int]]:
    """The positions of each group's rows."""
    found: dict[Hashable, list[int]] = {}
    for position, group in enumerate(groups):
        found.setdefault(group, []).append(position)
    return list(found.values())


def tasks_by_restart(people: Groups, labels: Sequence[str]) -> list[int]:
    """Without a column for the task, a new one starts where a person's alternative comes again."""
    shown: dict[Hashable, tuple[int, set[str]]] = {}
    tasks = []
    for position, (person, label) in enumerate(zip(people, labels, strict=True)):
        if person not in shown or (label and label in shown[person][1]):
            shown[person] = position, set()
        shown[person][1].add(label)
        tasks.append(shown[person][0])
    return tasks
