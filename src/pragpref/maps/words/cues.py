"""Plain words that carry meaning, such as "how many", "north" and "not", from `words.txt`."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from pragpref.maps.words.text import data_lines, folded_words

NEVER, NOTHING, OPINION = "never", "nothing", "opinion"
BEFORE_A_KIND, AFTER_A_PREPOSITION = "before", "after"
_LONGEST = 7


class Cue(NamedTuple):
    """The words at `positions` are accounted for by a parse that has one of `needs`.

    `asks` is the token for what they ask, if they are a question's own words, as "how many" is.
    """

    positions: tuple[int, ...]
    needs: tuple[str, ...]
    asks: str | None


def cues_in(words: Sequence[str]) -> list[Cue]:
    """The longest cues, from left to right. A placeholder is given as in `@KIND1`."""
    generic = [word.rstrip("0123456789") if word[0] == "@" else word for word in words]
    cues: list[Cue] = []
    taken: set[int] = set()
    for first in range(len(words)):
        for last in range(min(first + _LONGEST, len(words)), first, -1):
            own = tuple(at for at in range(first, last) if generic[at][0] != "@")
            if taken.isdisjoint(own) and (needs := _table().get(tuple(generic[first:last]))):
                asks = needs[0][1:] if needs[0][0] == "?" else None
                cues.append(Cue(own, (asks or needs[0], *needs[1:]), asks))
                taken.update(own)
                break
    return cues


@cache
def cue_words() -> set[str]:
    return {word for phrase in _table() for word in phrase}


@cache
def neutral_words(position: str) -> set[str]:
    """The words that say nothing of the place sought, though they stand in this position."""
    return {word for needs, (word, *_) in _rows() if needs == [position]}


def is_content_word(word: str) -> bool:
    """Whether the word narrows a question in a way that only a name or a tag can account for."""
    return _table().get((word,)) == [NEVER]


@cache
def _table() -> dict[tuple[str, ...], list[str]]:
    positions = ([BEFORE_A_KIND], [AFTER_A_PREPOSITION])
    return {phrase: needs for needs, phrase in _rows() if needs not in positions}


def _rows() -> Iterator[tuple[list[str], tuple[str, ...]]]:
    for line in data_lines("words.txt"):
        needs, phrases = line.split(" | ")
        for phrase in phrases.split(", "):
            words = (w if w[0] == "@" else folded_words(w)[0] for w in phrase.split())
            yield needs.split(), tuple(words)
