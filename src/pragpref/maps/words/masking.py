"""A question with placeholders in it, and moving queries to and from those placeholders."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from pragpref.maps.language.terms import keyval, term
from pragpref.maps.language.tokens import linearised
from pragpref.maps.osm.building import ANY_VALUE
from pragpref.maps.words.amounts import DISTANCE, NUMBER
from pragpref.maps.words.lexicon import KEY, KIND, QUALITY
from pragpref.maps.words.spans import AREA, NAME, PLAIN, UNKNOWN, WORD, Span
from pragpref.maps.words.text import squashed

_NAME_TAG = "tag:name="
# By type of span, the classes of token that it can stand for.
USES = {
    **dict.fromkeys((KIND, NAME, AREA, WORD, UNKNOWN), ("tag",)),
    QUALITY: ("tag", "key"),
    KEY: ("key", "tag"),
    DISTANCE: ("maxdist",),
    NUMBER: ("topx",),
}


@dataclass(frozen=True)
class Masked:
    """What the parser reads.

    Attributes:
        words: Folded words, and placeholders such as `@KIND1`.
        fills: The tokens that a placeholder token, such as `tag:@KIND1`, stands for.
        pieces: Every word or placeholder of the question, with its span.
        further: The tokens of each qtype that the question asks after its first part.
    """

    words: tuple[str, ...]
    fills: dict[str, tuple[str, ...]]
    pieces: tuple[tuple[str, Span], ...] = ()
    further: tuple[tuple[str, ...], ...] = ()

    @cached_property
    def spans(self) -> dict[str, Span]:
        """By placeholder, what it replaced."""
        return {word: span for word, span in reversed(self.pieces) if span.type != PLAIN}

    def filled(self, tokens: Iterable[str]) -> list[str]:
        return [each for token in tokens for each in self.fills.get(token, (token,))]

    def abstracted(self, tokens: Sequence[str]) -> list[str]:
        """A query's tokens, with a placeholder wherever one stands for the same."""
        longest_first = sorted(self.fills.items(), key=lambda each: -len(each[1]))
        fills = [(token, comparable(fill)) for token, fill in longest_first]
        rest, done = comparable(tokens), []
        while rest:
            literal = tokens[-len(rest)], rest[:1]
            token, fill = next((each for each in fills if rest[: len(each[1])] == each[1]), literal)
            done.append(token)
            rest = rest[len(fill) :]
        return done


def is_placeholder(token: str) -> bool:
    return token.partition(":")[2].startswith("@") and "=" not in token


def comparable(tokens: Iterable[str]) -> list[str]:
    """With names squashed, since a question seldom spells one exactly as the map does."""
    return list(map(_comparable, tokens))


def placeholders(types: Iterable[str]) -> list[str]:
    """Each type's placeholders are numbered in order."""
    seen: Counter[str] = Counter()
    numbered = []
    for each in types:
        seen[each] += 1
        numbered.append(f"@{each}{seen[each]}")
    return numbered


def masked(spans: Sequence[Span]) -> Masked:
    pieces = []
    fills: dict[str, tuple[str, ...]] = {}
    for span, placeholder in zip(spans, placeholders(each.type for each in spans), strict=True):
        pieces.append((span.text if span.type == PLAIN else placeholder, span))
        for use in USES.get(span.type, ()):
            fills.setdefault(f"{use}:{placeholder}", _fill(span, use))
    return Masked(tuple(word for word, _ in pieces), fills, tuple(pieces))


def _fill(span: Span, use: str) -> tuple[str, ...]:
    if use == "tag":
        implied = keyval(span.key, ANY_VALUE) if span.key else keyval("name", span.text)
        return tuple(linearised(term("nwr", *span.conditions or [implied])))[1:]
    return (f"{use}:{span.key if use == 'key' else span.number}",)


def _comparable(token: str) -> str:
    name = token.removeprefix(_NAME_TAG)
    return _NAME_TAG + (squashed(name) or name) if name != token else token
