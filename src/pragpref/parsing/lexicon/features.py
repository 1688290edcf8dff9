"""The phrases that name each feature of a schema, from the most certain to the least."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from pragpref.core.schema import Feature, Schema
from pragpref.parsing.lexicon.english import CUES, GENERIC, phrases
from pragpref.parsing.lexicon.measures import (
    ATTRIBUTES,
    CONTEXT_ATTRIBUTES,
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
    """A feature, with what general English knows of it."""

    feature: Feature
    attributes: tuple[Attribute, ...]
    unit: Unit | None
    dimension: str
    better: int
    group: str | None
    inverted: bool = False
    # Whether `better` is only a guess from the name, on a feature where tastes often differ.
    matter_of_taste: bool = False

    @classmethod
    def of(cls, feature: Feature, group: str | None, *, in_context: bool) -> Self:
        words = name_words(feature.name)
        attributes = tuple(
            dict.fromkeys(_ATTRIBUTES[key] for key in map(stem, words) if key in _ATTRIBUTES)
        )
        if in_context and "rate" in words:
            # It shares its stem with "rating", but a rate is as often a cost.
            attributes = tuple(each for each in attributes if "rating" not in each.names)
        inverted = len(words) > 1 and (not INVERTERS.isdisjoint(words) or _qualifies(words))
        if in_context and feature.type == "number" and not inverted:
            attributes += tuple(
                each
                for each in CONTEXT_ATTRIBUTES
                if not set(phrases(each.names)).isdisjoint(words)
            )
        written = words_of(feature.unit) if feature.unit else words
        spellings = (" ".join(written), *written)
        unit = next((UNITS[spelling] for spelling in spellings if spelling in UNITS), None)
        implied = next((each.dimension for each in attributes if each.dimension), feature.unit)
        dimension = unit.dimension if unit else implied or ""
        better = min((each.better for each in attributes if each.better), default=0)
        if in_context and feature.better:
            better = 1 if feature.better == "more" else -1
        elif in_context and (inverted or feature.type != "number"):
            better = 0
        taste = not (feature.better or TASTES.isdisjoint(words))
        return cls(feature, attributes, unit, dimension, better, group, inverted, taste)


class Meaning(NamedTuple):
    """One thing that a phrase can mean: a feature, perhaps with a direction or a value."""

    info: FeatureInfo
    rank: int
    direction: int = 0
    value: str | None = None
    complaint: bool = False
    # Whether it is one word of several that name the feature, as "cab" is of `crew_cab`.
    partial: bool = False


_ATTRIBUTES = {stem(name): each for each in ATTRIBUTES for name in phrases(each.names)}


def _qualifies(words: Words) -> bool:
    """Whether a name is of something done to a common attribute, as `noise_filtering` is."""
    return (
        stem(words[-2]) in _ATTRIBUTES
        and words[-1].endswith("ing")
        and stem(words[-1]) not in _ATTRIBUTES
    )


def feature_infos(schema: Schema, *, in_context: bool = False) -> list[FeatureInfo]:
    """What is known of each feature. `in_context` adds `Feature.better` and more attributes."""
    groups = {member: group for group, members in schema.exclusive.items() for member in members}
    return [
        FeatureInfo.of(feature, groups.get(feature.name), in_context=in_context)
        for feature in schema.features
    ]


def feature_phrases(schema: Schema, infos: list[FeatureInfo]) -> Iterator[tuple[Words, Meaning]]:
    # The name of the things being chosen, or of a group, singles out no feature.
    shared = {stem(word) for name in (schema.name, *schema.exclusive) for word in name_words(name)}
    described = [_content(words_of(info.feature.description or ""), shared) for info in infos]
    uses = Counter(key for words in described for key in set(map(stem, words)))
    for info, description in zip(infos, described, strict=True):
        feature = info.feature
        meanings = [*_stated(info), *_name_parts(info, shared), *_common(info)]
        yield from meanings
        yield from _opposites(meanings)
        if not (feature.synonyms or feature.more or feature.less):
            own = (word for word in description if uses[stem(word)] == 1)
            yield from (((word,), Meaning(info, DESCRIBED)) for word in own)


def _stated(info: FeatureInfo) -> Iterator[tuple[Words, Meaning]]:
    feature = info.feature
    for direction, listed in ((1, feature.more), (-1, feature.less)):
        yield from ((words_of(phrase), Meaning(info, STATED, direction)) for phrase in listed)
    for value in feature.values:
        for words in (name_words(value), words_of(value)):
            yield words, Meaning(info, STATED, value=value)
        for phrase in feature.value_synonyms.get(value, ()):
            yield words_of(phrase), Meaning(info, RELATED, value=value)
    for words in (name_words(feature.name), *map(words_of, (feature.name, *feature.synonyms))):
        yield words, Meaning(info, STATED)


def _name_parts(info: FeatureInfo, shared: set[str]) -> Iterator[tuple[Words, Meaning]]:
    """Such as "battery" for `battery_life`, "pets" for `pets_allowed`, or a unit of "nits"."""
    feature = info.feature
    words = name_words(feature.name)
    # In `no_fee` or `low_noise`, the part by itself means the opposite of the whole.
    opposed = feature.type == "boolean" and any(
        CUES[word].role == "not" or CUES[word].sign < 0 for word in words if word in CUES
    )
    parts = _content(words, shared) or [word for word in words[:1] if word in UNITS]
    if len(parts) > 1:
        yield tuple(parts), Meaning(info, RELATED, -opposed)
    if feature.unit and not info.unit:
        parts += _content(words_of(feature.unit), shared)
    meaning = Meaning(info, RELATED, -opposed, partial=len(parts) > 1)
    yield from (((part,), meaning) for part in parts)
    for value in feature.values:
        for part in _content(name_words(value), shared)[:1]:
            yield (part,), Meaning(info, DESCRIBED, value=value)


def _common(info: FeatureInfo) -> Iterator[tuple[Words, Meaning]]:
    if info.feature.type == "boolean":
        return
    for attribute in info.attributes:
        complaint = Meaning(info, COMMON, complaint=True)
        yield from ((words_of(phrase), complaint) for phrase in phrases(attribute.complaints))
        for direction, listed in (
            (0, attribute.synonyms),
            (1, attribute.more),
            (-1, attribute.less),
        ):
            meaning = Meaning(info, COMMON, direction if info.feature.type == "number" else 0)
            yield from ((words_of(phrase), meaning) for phrase in phrases(listed))


def _opposites(meanings: list[tuple[Words, Meaning]]) -> Iterator[tuple[Words, Meaning]]:
    """The negations that English makes from one word: "unlit", "inefficient", "smoke-free"."""
    for words, meaning in meanings:
        boolean = meaning.info.feature.type == "boolean"
        if len(words) == 1 and (boolean or meaning.direction):
            opposite = Meaning(meaning.info, DESCRIBED, -(meaning.direction or 1))
            yield (f"un{words[0]}",), opposite
            yield (words[0], "free") if boolean else (f"in{words[0]}",), opposite


def _content(words: Words, shared: set[str]) -> list[str]:
    return [
        word
        for word in words
        if len(word) > 1
        and word.isalpha()
        and stem(word) not in shared
        and not any(word in listed for listed in (CUES, GENERIC, UNITS, NUMBERS))
    ]
