"""The words that the tagger is given, for a feature and for a text."""

import re
from typing import NamedTuple

from pragpref.core.query import Query
from pragpref.core.schema import Feature
from pragpref.parsing.references import references

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
# The encoder knows few words in capitals.
_SHOUTED = re.compile(r"\b[A-ZÀ-ÞА-Я]{3,}\b")
_NAMES = {True: "A", False: "B", None: "X"}
_MOST_VALUES, _MOST_SYNONYMS = 8, 4


class Reworded(NamedTuple):
    """`origins` has, for each character of `text`, its place in the original."""

    text: str
    origins: list[int]


def label_of(feature: Feature) -> str:
    return _CAMEL.sub(" ", feature.label).lower()


def meaning_of(feature: Feature) -> str:
    """What the schema says of a feature besides its name, which may be nothing."""
    words = [*feature.synonyms[:_MOST_SYNONYMS], *feature.more[:2], *feature.less[:2]]
    return ", ".join(filter(None, [feature.description, *feature.values[:_MOST_VALUES], *words]))


def describe(feature: Feature) -> str:
    """A feature's name and meaning, in one phrase."""
    return ": ".join(filter(None, [label_of(feature), meaning_of(feature)]))


def spellings(feature: Feature) -> list[str]:
    """A phrase for each of a category's values."""
    return [
        ", ".join(
            [value.replace("_", " "), *feature.value_synonyms.get(value, ())[:_MOST_SYNONYMS]]
        )
        for value in feature.values
    ]


def reword(query: Query) -> Reworded:
    """The text with the chosen option called A, a rejected one B, and one that may be either X."""
    text = _SHOUTED.sub(lambda word: word[0].lower(), query.text)
    pieces, origins, done = list[str](), list[int](), 0
    # With no pick, only the references by position are left undecided.
    by_position = references(Query(query.text, query.options))
    picked = {each.start: each.chosen for each in references(query)}
    for each in by_position:
        if each.chosen is None:
            pieces += [text[done : each.start], _NAMES[picked.get(each.start)]]
            origins += range(done, each.start + 1)
            done = each.end
    return Reworded("".join(pieces) + text[done:], [*origins, *range(done, len(text))])
