"""What the trainable layer sees of a sentence: the tagger's and lexicon's readings, and context."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from pragpref.core.parse import Mention, Stance, Strength, stances_of
from pragpref.core.query import Query
from pragpref.core.schema import Schema
from pragpref.parsing.cleaning import clean
from pragpref.parsing.encoder import Vectors
from pragpref.parsing.learned.evidence import Evidence, Inputs, Sentence, Words, quoted_share
from pragpref.parsing.learned.option_differences import OptionDifferences
from pragpref.parsing.learned.segments import Span, clauses, sentences
from pragpref.parsing.learned.stance_layer import BY_WORDING, PREDICTORS
from pragpref.parsing.learned.tag_head import SIGNS
from pragpref.parsing.learned.tagger import SCORES, Tagged, Tagger
from pragpref.parsing.learned.tagger_inputs import Reworded, reword
from pragpref.parsing.lexicon.reader import Lexicon

Columns = dict[str, Any]  # By predictor: a number, or an array with one for each feature.
_WordArrays = tuple[NDArray[Any], ...]  # The fields of `Words`, for one sentence.

# The log-odds that a unit of cosine, and the choice, each give to a category's value.
_BY_SIMILARITY, _BY_CHOICE = 15.0, 1.5
# The shares of the tagger's attention that are spread evenly, so that training can move it.
_SPREAD_OF_CLAUSES, _SPREAD_OF_WORDS = 0.1, 0.4
# What each unknown word in a clause leaves of the lexicon's understanding.
_PER_UNKNOWN, _ALL_UNDERSTOOD = 0.5, 0.9
_SURE_OF_STRENGTH = 1.0  # Log-odds against `normal`.
_DIRECTIONS: tuple[Stance, ...] = ("more", "less")
_STRENGTHS: tuple[Strength, ...] = ("weak", "strong")


class _Untagged(NamedTuple):
    """A sentence before the tagger has read it. Places are in the whole cleaned text."""

    query: Query
    span: Span
    reworded: Reworded
    foreign: bool
    named: list[Mention]


class Predictors:
    """Reads each sentence by itself, so that a long account is read as well as a short reason.

    Args:
        schema: The features.
        taggers: The file of the taggers. Each is loaded when a text first needs it.
        use_lexicon: False leaves only the taggers to go by.
    """

    def __init__(self, schema: Schema, taggers: bytes, use_lexicon: bool = True) -> None:
        self._schema, self._use_lexicon = schema, use_lexicon
        self.lexicon = Lexicon(schema)
        self._tagger = cache(partial(Tagger, schema, taggers))
        grouped = {name for members in schema.exclusive.values() for name in members}
        self._in_group = np.array([name in grouped for name in schema.names])
        self._constants = {
            "one": 1.0,
            "features": math.log(min(max(len(schema.features), 3), 12)),
            "better": np.array([SIGNS.get(each.better or "", 0.0) for each in schema.features]),
            "has_better": np.array([bool(each.better) for each in schema.features]),
        }

    def gather(self, queries: Sequence[Query]) -> Evidence:
        texts = [clean(query.text) for query in queries]
        split = [
            list(self._split(replace(query, text=cleaned.text)))
            for query, cleaned in zip(queries, texts, strict=True)
        ]
        flat = [each for parts in split for each in parts]
        tags = {
            foreign: self._tagger("multilingual" if foreign else "english").tag(
                [each.reworded.text for each in flat if each.foreign == foreign]
            )
            for foreign in {each.foreign for each in flat}
        }
        read = [self._read(each, tags[each.foreign][each.reworded.text]) for each in flat]
        found, vectors, predictors, words = zip(*read, strict=True)
        remaining = iter(found)
        by_text = [[next(remaining) for _ in parts] for parts in split]
        counts = [sum(len(each.clauses) for each in parts) for parts in by_text]
        in_clause, word_vectors, shares = zip(*words, strict=True)
        firsts = accumulate((len(each.clauses) for each in found), initial=0)
        in_batch = [first + each for first, each in zip(firsts, in_clause, strict=False)]
        inputs = Inputs(
            len(queries),
            torch.repeat_interleave(torch.tensor(counts)),
            _joined(vectors),
            _joined(predictors),
            Words(_joined(in_batch), _joined(word_vectors), _joined(shares)),
        )
        return Evidence(inputs, texts, by_text)

    def _split(self, query: Query) -> Iterator[_Untagged]:
        spans, foreign = sentences(query.text), self.lexicon.is_foreign(query.text)
        starts, named = [start for start, _ in spans], [list[Mention]() for _ in spans]
        for mention in self.lexicon.read_query(query) if self._use_lexicon else []:
            # A quote may begin in the sentence before the one that it is about.
            named[max(bisect_right(starts, (mention.end or 1) - 1) - 1, 0)].append(mention)
        for (start, end), mentions in zip(spans, named, strict=True):
            reworded = reword(replace(query, text=query.text[start:end]), self._schema.name)
            yield _Untagged(query, (start, end), reworded, foreign, mentions)

    def _read(
        self, sentence: _Untagged, tagged: Tagged
    ) -> tuple[Sentence, Vectors, Vectors, _WordArrays]:
        """The sentence, its clauses' vectors and [clauses, features, PREDICTORS], and its words."""
        parts = clauses(sentence.query.text, sentence.span)
        # Each token's last character in the text, which is -1 for a marker.
        origins = np.array([*(sentence.span[0] + at for at in sentence.reworded.origins), -1])
        places = origins[np.maximum(tagged.tokens.spans[:, 1] - 1, -1)]
        membership = (_within(parts, places) | (len(parts) == 1)).astype(np.float32)
        focus = membership @ tagged.attention.T + 1e-6
        focus /= focus.sum(0)

        named = [self._as_direction(each) for each in sentence.named]
        understood = np.zeros(len(self._schema.features))
        on_names: Any = 0.0
        if self._use_lexicon and not sentence.foreign:
            start, end = sentence.span
            naming, unknown = self.lexicon.spans(sentence.query.text[start:end])
            misses = _within(parts, np.array([start + at for at, _ in unknown])).sum(1)
            understood = _PER_UNKNOWN**misses @ focus
            on_names = tagged.attention @ _within(naming, places - start).any(0) * bool(named)
        all_understood = understood > _ALL_UNDERSTOOD
        columns, values = self._from_options(sentence, tagged, all_understood)
        columns |= self._constants | self._from_lexicon(sentence, named, parts, focus)
        # Bounded, so that the lexicon can always overrule them, and on the others' scale.
        columns |= dict(zip(SCORES, 3 * np.tanh(tagged.scores / 6), strict=True))
        # What seems to go against `better` is too often a misread complaint, as "I hate getting
        # wet" is for `waterproof`. So it gets a direction only if the lexicon finds one too.
        doubtful = (columns["better"] * columns["tagged_more"] < 0) & (columns["named_more"] == 0)
        columns["against_better"] = doubtful
        columns["foreign"] = sentence.foreign
        columns["tagged, foreign"] = sentence.foreign * columns["tagged"]
        columns["tagged_more, has_better"] = columns["has_better"] * columns["tagged_more"]
        columns["named, in a group"] = self._in_group * columns["named"]
        columns["named_value, foreign"] = sentence.foreign * columns["named_value"]
        columns["named_value, all understood"] = all_understood * columns["named_value"]
        columns["tagged_more, foreign"] = sentence.foreign * columns["tagged_more"]
        columns["focus"] = np.log(
            (1 - _SPREAD_OF_CLAUSES) * focus + _SPREAD_OF_CLAUSES / len(parts)
        )
        columns["on_other_names"] = (1 - columns["named"]) * on_names
        columns |= {f"{name}, understood": understood * columns[name] for name in BY_WORDING}

        table = np.empty((*focus.shape, len(PREDICTORS)), np.float32)
        for position, name in enumerate(PREDICTORS):
            table[..., position] = columns[name]
        in_clause = membership.argmax(0)  # Punctuation and markers go with the first.
        shares = (1 - _SPREAD_OF_WORDS) * tagged.attention.T + _SPREAD_OF_WORDS / len(places)
        shares /= ((in_clause == np.arange(len(parts))[:, None]) @ shares)[in_clause]
        words = in_clause, _unit(tagged.tokens.vectors), shares
        vectors = _unit(membership @ tagged.tokens.vectors)
        strengths = {
            self._schema.names[column]: _STRENGTHS[tagged.strengths[column].argmax()]
            for column in np.flatnonzero(tagged.strengths.max(1) > _SURE_OF_STRENGTH)
        }
        return Sentence(parts, named, values, strengths), vectors, table, words

    def _as_direction(self, mention: Mention) -> Mention:
        """A wish for an ordered category's high or low level is a wish for more or less."""
        feature = self._schema.by_name[mention.feature]
        if not (feature.ordered and mention.value and mention.stance in SIGNS):
            return mention
        side = feature.values.index(mention.value) - (len(feature.values) - 1) / 2
        stance = "more" if side * SIGNS[mention.stance] > 0 else "less"
        return mention.model_copy(update={"stance": stance, "value": None}) if side else mention

    def _from_lexicon(
        self, sentence: _Untagged, found: list[Mention], parts: list[Span], focus: Vectors
    ) -> Columns:
        """Where the lexicon explains the words otherwise, its silence counts too."""
        stances = stances_of(found)
        amounts = {each.feature for each in found if each.amount is not None}
        values = {each.feature for each in found if each.value is not None}
        named, indifferent, sign, amount, value = np.array(
            [
                (
                    said is not None,
                    said == "indifferent",
                    SIGNS.get(said or "", 0.0),
                    name in amounts,
                    name in values,
                )
                for name in self._schema.names
                for said in [stances.get(name)]
            ]
        ).T
        quotes = list({mention.quote for mention in found})
        explained = [quoted_share(sentence.query.text[start:end], quotes) for start, end in parts]
        return {
            "named": named,
            "named_indifferent": indifferent,
            "named_directed": abs(sign),
            "named_more": sign,
            "named_amount": amount * (1 - abs(sign)),
            "named_value": value,
            "others_named": (1 - named) * bool(found),
            "explained_otherwise": (1 - named) * (explained @ focus),
        }

    def _from_options(
        self, sentence: _Untagged, tagged: Tagged, all_understood: NDArray[np.bool_]
    ) -> tuple[Columns, dict[tuple[str, Stance], str]]:
        """The predictors from the choice, and each category's likeliest value under each stance."""
        references, features = sentence.reworded.references, self._schema.features
        differences = OptionDifferences(sentence.query, references)
        difference = np.array([differences.of(f) if f.has_direction else 0.0 for f in features])
        sure, values = np.ones(len(features)), dict[tuple[str, Stance], str]()
        for column, similarity in tagged.values.items():
            feature, scores = features[column], _BY_SIMILARITY * similarity
            if named := [m.value for m in sentence.named if m.feature == feature.name and m.value]:
                scores[feature.values.index(named[0])] += _BY_SIMILARITY
            elif all_understood[column]:  # Then no word can be hinting at a value.
                scores[:] = 0
            by_value = np.array([differences.of(feature, value) for value in feature.values])
            chances = np.exp(scores) / np.exp(scores).sum()
            difference[column], sure[column] = chances @ by_value, chances.max()
            for stance in _DIRECTIONS:
                best = (scores + _BY_CHOICE * SIGNS[stance] * by_value).argmax()
                values[feature.name, stance] = feature.values[best]
        columns = {"difference": difference, "sure_of_value": sure}
        return columns | {"difference_of_referent": difference * bool(references)}, values


def _joined(arrays: Sequence[NDArray[Any]]) -> torch.Tensor:
    return torch.from_numpy(np.concatenate(arrays))


def _unit(vectors: NDArray[Any]) -> Vectors:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12))


def _within(spans: Sequence[Span], places: NDArray[Any]) -> NDArray[np.bool_]:
    """[spans, places]: whether each span holds each place."""
    first, last = np.array(spans).reshape(-1, 2).T[..., None]
    return np.asarray((places >= first) & (places < last))
