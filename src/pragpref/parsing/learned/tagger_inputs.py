"""The words that the tagger is given, for a feature and for a text."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from pragpref.core.query import Query
from pragpref.core.schema import Feature, Schema, fold
from pragpref.parsing.references import Reference, references

_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
# The encoder knows few words in capitals.
_SHOUTED = re.compile(r"\b[A-ZÀ-ÞА-Я]{3,}\b")
_NAMES = {True: "A", False: "B", None: "X"}
_MOST_VALUES, _MOST_SYNONYMS = 8, 4


class Reworded(NamedTuple):
    """`origins` has, for each character of `text`, its place in the original."""

    text: str
    origins: list[int]
    references: list[Reference]


def label_of(feature: Feature) -> str:
    return _CAMEL.sub(" ", feature.label).lower()


def describe(schema: Schema) -> list[str]:
    """Each feature's name and meaning, in one phrase.

    A value that two features share, such as "Moderate", is left out: it points to neither.
    """
    uses = Counter(fold(value) for feature in schema.features for value in feature.values)
    phrases = []
    for each in schema.features:
        values = [value for value in each.values if uses[fold(value)] == 1][:_MOST_VALUES]
        words = [*values, *each.synonyms[:_MOST_SYNONYMS], *each.more[:2], *each.less[:2]]
        meaning = ", ".join(filter(None, [each.description, *words]))
        phrases.append(": ".join(filter(None, [label_of(each), meaning])))
    return phrases


def domain_of(schema: Schema) -> str:
    """What the options are, as far as the schema's name tells."""
    return schema.name.replace("_", " ")


def spellings(feature: Feature) -> list[str]:
    """A phrase for each of a category's values."""
    return [
        ", ".join(
            [value.replace("_", " "), *feature.value_synonyms.get(value, ())[:_MOST_SYNONYMS]]
        )
        for value in feature.values
    ]


def reword(query: Query, kind: str) -> Reworded:
    """The text with the chosen option called A, a rejected one B, and one that may be either X.

    `kind` is the schema's name, by which "the second hotel" is known for an option.
    """
    text = _SHOUTED.sub(lambda word: word[0].lower(), query.text)
    pieces, origins, done = list[str](), list[int](), 0
    # With no pick, only the references by position are left undecided.
    by_position = references(replace(query, chosen=None), kind)
    found = by_position if query.chosen is None else references(query, kind)
    picked = {each.start: each.chosen for each in found}
    for each in by_position:
        if each.chosen is None:
            pieces += [text[done : each.start], _NAMES[picked.get(each.start)]]
            origins += range(done, each.start + 1)
            done = each.end
    return Reworded("".join(pieces) + text[done:], [*origins, *range(done, len(text))], found)
