"""The phrases that name each feature of a schema, from the most certain to the least."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from pragpref.core.schema import Feature, Schema
from pragpref.parsing.lexicon.english import CUES, GENERIC, NEUTRAL, phrases
from pragpref.parsing.lexicon.measures import (
    ATTRIBUTES,
    INVERTERS,
    NUMBERS,
    TASTES,
    UNITS,
    Attribute,
    Unit,
)
from pragpref.parsing.lexicon.words import name_words, stem, words_of

Words = tuple[str, ...]
# How a phrase came to name a feature. The lowest wins when it could name several.
STATED, RELATED, COMMON, DESCRIBED = range(4)


@dataclass(frozen=True, eq=False, slots=True)
class FeatureInfo:
    """A feature, with what general English knows of it.

    `better` is the direction that most people want, or 0. `group` is its `exclusive` group.
    """

    feature: Feature
    attributes: tuple[Attribute, ...]
    unit: Unit | None
    dimension: str
    better: int
    group: str | None
    boolean: bool
    numeric: bool
    # Whether it is a number or an ordered category, so that there can be more or less of it.
    graded: bool
    # Whether the schema itself gives `better`.
    declared: bool
    # Whether more of it is less of what its name is about, as with `noise_damping`.
    inverted: bool
    # Whether `better` is only a guess from the name, on a feature where tastes often differ.
    matter_of_taste: bool

    @classmethod
    def of(cls, feature: Feature, group: str | None) -> Self:
        words = name_words(feature.name)
        boolean, numeric = feature.type == "boolean", feature.type == "number"
        graded = numeric or feature.ordered
        inverted = len(words) > 1 and (not INVERTERS.isdisjoint(words) or _qualifies(words))
        attributes = tuple(dict.fromkeys(filter(None, map(_attribute, words))))
        written = words_of(feature.unit) if feature.unit else words
        spellings = (" ".join(written), *written)
        unit = next((UNITS[spelling] for spelling in spellings if spelling in UNITS), None)
        implied = next((each.dimension for each in attributes if each.dimension), feature.unit)
        dimension = unit.dimension if unit else implied or ""
        better = min((each.better for each in attributes if each.better), default=0)
        if feature.better:
            better = 1 if feature.better == "more" else -1
        elif inverted or not graded:
            better = 0
        taste = not (feature.better or TASTES.isdisjoint(words))
        traits = boolean, numeric, graded, bool(feature.better), inverted, taste
        return cls(feature, attributes, unit, dimension, better, group, *traits)

    def level(self, value: str | None) -> int:
        """Whether a value of an ordered category is in its upper half (1) or its lower (-1)."""
        values = self.feature.values
        if not (self.feature.ordered and value):
            return 0
        from_middle = 2 * values.index(value) - (len(values) - 1)
        return (from_middle > 0) - (from_middle < 0)


class Meaning(NamedTuple):
    """One thing that a phrase can mean: a feature, perhaps with a direction or a value."""

    info: FeatureInfo
    rank: int
    direction: int = 0
    value: str | None = None
    complaint: bool = False
    # Whether it is one word of several that name the feature, as "cab" is of `crew_cab`.
    partial: bool = False


_ATTRIBUTES = {name: each for each in ATTRIBUTES for name in phrases(each.names)}
# The rest of a description's sentence after one of these is what the feature is the absence of.
_NEGATION = re.compile(r"\b(?:no|not|without|free of)\b([^.;:()]*)", re.IGNORECASE)


def _attribute(word: str) -> Attribute | None:
    # Not by stem, which would take a `rate` for a `rating`, and `light` for `lightness`.
    return _ATTRIBUTES.get(word) or _ATTRIBUTES.get(word.removesuffix("s"))


def _qualifies(words: Words) -> bool:
    """Whether a name is of something done to a common attribute, as `noise_filtering` is."""
    return bool(_attribute(words[-2]) and words[-1].endswith("ing") and not _attribute(words[-1]))


def feature_infos(schema: Schema) -> list[FeatureInfo]:
    groups = {member: group for group, members in schema.exclusive.items() for member in members}
    return [FeatureInfo.of(feature, groups.get(feature.name)) for feature in schema.features]


def feature_phrases(schema: Schema, infos: list[FeatureInfo]) -> Iterator[tuple[Words, Meaning]]:
    """Each phrase that may name a feature, with what it would mean."""
    # The name of the things being chosen, or of a group, singles out no feature.
    shared = {stem(word) for name in (schema.name, *schema.exclusive) for word in name_words(name)}
    name_uses = Counter(key for name in schema.names for key in set(map(stem, name_words(name))))
    described = [list(_described(info, shared)) for info in infos]
    uses = Counter(key for listed in described for key in {word for word, _ in listed})
    for info, listed in zip(infos, described, strict=True):
        meanings = [*_stated(info), *_name_parts(info, shared, name_uses), *_common(info, shared)]
        yield from meanings
        yield from _opposites(meanings)
        yield from (((word,), meaning) for word, meaning in listed if uses[word] == 1)


def _described(info: FeatureInfo, shared: set[str]) -> Iterator[tuple[str, Meaning]]:
    """The words of a feature's description and of its longer synonyms."""
    description = info.feature.description or ""
    denied = words_of(" ".join(_NEGATION.findall(description))) if info.graded else ()
    for word in _content(words_of(" ".join((description, *info.feature.synonyms))), shared):
        if word not in NEUTRAL:
            yield word, Meaning(info, DESCRIBED, -(word in denied))


def _stated(info: FeatureInfo) -> Iterator[tuple[Words, Meaning]]:
    feature = info.feature
    for direction, listed in ((1, feature.more), (-1, feature.less)):
        yield from ((words_of(phrase), Meaning(info, STATED, direction)) for phrase in listed)
    for value in feature.values:
        for words in (name_words(value), words_of(value)):
            yield words, Meaning(info, STATED, info.level(value), value)
        for phrase in feature.value_synonyms.get(value, ()):
            yield words_of(phrase), Meaning(info, RELATED, info.level(value), value)
    for words in (name_words(feature.name), *map(words_of, (feature.name, *feature.synonyms))):
        yield words, Meaning(info, STATED)


def _name_parts(
    info: FeatureInfo, shared: set[str], uses: Counter[str]
) -> Iterator[tuple[Words, Meaning]]:
    """Such as "battery" for `battery_life`, "pets" for `pets_allowed`, or a unit of "nits"."""
    feature = info.feature
    words = name_words(feature.name)
    # In `no_fee` or `low_noise`, the part by itself means the opposite of the whole.
    opposed = info.boolean and any(
        CUES[word].role == "not" or CUES[word].sign < 0 for word in words if word in CUES
    )
    parts = _content(words, shared)
    if len(parts) > 1:
        yield tuple(parts), Meaning(info, RELATED, -opposed)
    if all(uses[stem(part)] > 1 for part in parts):
        # With no word of its own, as in `year_built`, even its commonplace words name it.
        parts += [
            word
            for word in words
            if (_is_generic(word) or word == words[0] in UNITS) and uses[stem(word)] == 1
        ]
    if feature.unit and not info.unit:
        parts += _content(words_of(feature.unit), shared)
    meaning = Meaning(info, RELATED, -opposed, partial=len(parts) > 1)
    for part in parts:
        # In `indoors_vs_outdoors`, each part is also in the levels at its own end of the scale.
        end = sum(info.level(value) for value in feature.values if part in name_words(value))
        yield (part,), meaning._replace(direction=1 if end > 0 else -1) if end else meaning
    for value in feature.values:
        for part in _content(name_words(value), shared)[:1]:
            if part not in NEUTRAL:
                yield (part,), Meaning(info, DESCRIBED, info.level(value), value)


def _common(info: FeatureInfo, shared: set[str]) -> Iterator[tuple[Words, Meaning]]:
    """The words of the common attributes in a feature's name, such as "cheap" for `price`."""
    if info.boolean:
        return
    partial = len(_content(name_words(info.feature.name), shared)) > 1
    for attribute in info.attributes:
        complaint = Meaning(info, COMMON, complaint=True)
        yield from ((words_of(phrase), complaint) for phrase in phrases(attribute.complaints))
        for direction, listed in (
            (0, attribute.synonyms),
            (1, attribute.more),
            (-1, attribute.less),
        ):
            meaning = Meaning(info, COMMON, direction if info.graded else 0, partial=partial)
            yield from ((words_of(phrase), meaning) for phrase in phrases(listed))


def _opposites(meanings: list[tuple[Words, Meaning]]) -> Iterator[tuple[Words, Meaning]]:
    """The negations that English makes from one word: "unlit", "inefficient", "smoke-free"."""
    for words, meaning in meanings:
        boolean = meaning.info.boolean
        if len(words) == 1 and (boolean or meaning.direction) and not meaning.value:
            opposite = Meaning(meaning.info, DESCRIBED, -(meaning.direction or 1))
            yield (f"un{words[0]}",), opposite
            yield (words[0], "free") if boolean else (f"in{words[0]}",), opposite


def _is_generic(word: str) -> bool:
    return word in GENERIC or word.removesuffix("s") in GENERIC


def _content(words: Words, shared: set[str]) -> list[str]:
    return [
        word
        for word in words
        if len(word) > 1
        and word.isalpha()
        and stem(word) not in shared
        and not _is_generic(word)
        and not any(word in listed for listed in (CUES, UNITS, NUMBERS))
    ]
