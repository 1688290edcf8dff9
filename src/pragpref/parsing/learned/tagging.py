"""Running the taggers over many texts about one schema."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import torch
from torch import Tensor

from pragpref.core.schema import Schema
from pragpref.parsing.learned.encoder import Packing
from pragpref.parsing.learned.likeness import Likeness
from pragpref.parsing.learned.tagger import SIGNS, TYPES, Features, Tagger
from pragpref.parsing.learned.taggers import Taggers
from pragpref.parsing.learned.wording import describe, spellings

SCORES = ("tagged", "tagged_indifferent", "tagged_directed", "tagged_more")
_TEXTS_AT_ONCE = 32
# Between these log-odds of a mention, a further opinion often changes the answer.
_UNSURE, _VERY_UNSURE = (-2.0, 0.5), (-1.5, 0.0)


class Tagged(NamedTuple):
    tokens: Tensor  # [tokens, WIDTH]
    starts: Tensor  # [tokens]: each one's place in the text.
    attention: Tensor  # [features, tokens]: where the text speaks of each feature.
    scores: Tensor  # [SCORES, features]: log-odds.
    values: dict[int, Tensor]  # By a category's position: each value's likeness to the words.
    likeness: Tensor | None = None  # [LIKENESS, features], where the English tagger is unsure.
    foreign: bool = False


class Tagging:
    """Gives each text to the tagger for its language.

    Further opinions on English cost as much as the first and twice as much, so they are asked
    only where that one is unsure.
    """

    def __init__(self, schema: Schema, taggers: Taggers, is_foreign: Callable[[str], bool]) -> None:
        self._multilingual, self._english = (_Prepared(schema, each) for each in taggers)
        self._likeness = Likeness(schema, taggers.english.encoder)
        self._is_foreign = is_foreign

    def tag(self, texts: Iterable[str]) -> dict[str, Tagged]:
        """Tag each distinct text once."""
        distinct = sorted(dict.fromkeys(texts), key=len)
        tagged = self._english.tag([text for text in distinct if not self._is_foreign(text)])
        unsure = [text for text in tagged if _is_within(tagged[text], *_UNSURE)]
        for text, likeness in zip(unsure, self._likeness.of(unsure), strict=True):
            tagged[text] = tagged[text]._replace(likeness=likeness)
        wanted = [t for t in distinct if t not in tagged or _is_within(tagged[t], *_VERY_UNSURE)]
        for text, second in self._multilingual.tag(wanted).items():
            if first := tagged.get(text):
                tagged[text] = first._replace(scores=(first.scores + second.scores) / 2)
            else:
                tagged[text] = second._replace(foreign=True)
        return tagged


class _Prepared:
    """A frozen tagger, with a schema's features and values encoded."""

    def __init__(self, schema: Schema, tagger: Tagger) -> None:
        self._tagger = tagger
        self._features = Features(
            self._means([describe(each) for each in schema.features]),
            torch.tensor([TYPES.index(each.type) for each in schema.features]),
            torch.tensor([SIGNS.get(each.better or "", 0.0) for each in schema.features]),
        )
        self._values = {
            column: tagger.topics(self._means(spellings(feature)))
            for column, feature in enumerate(schema.features)
            if feature.values
        }

    def tag(self, texts: Sequence[str]) -> dict[str, Tagged]:
        """Tag texts that are in order of length."""
        encoded = self._encode(texts)
        batches = (encoded[at : at + _TEXTS_AT_ONCE] for at in range(0, len(texts), _TEXTS_AT_ONCE))
        return dict(zip(texts, chain.from_iterable(map(self._tag, batches)), strict=True))

    def _tag(self, batch: list[tuple[Tensor, Tensor]]) -> Iterator[Tagged]:
        packing = Packing([len(tokens) for tokens, _ in batch])
        tags = self._tagger(torch.cat([tokens for tokens, _ in batch]), packing, self._features)
        directed, matters, indifferent = tags.kinds.unbind(-1)
        indifference = indifferent - torch.logaddexp(directed, matters)
        scores = torch.stack([tags.mentioned, indifference, directed - matters, tags.direction], 1)
        for (tokens, starts), padded, row in zip(batch, tags.attention, scores, strict=True):
            attention = padded[:, : len(tokens)]
            values = {
                column: vectors @ self._tagger.topics(attention[column] @ tokens)
                for column, vectors in self._values.items()
            }
            yield Tagged(tokens, starts, attention, row, values)

    def _means(self, phrases: Sequence[str]) -> Tensor:
        return torch.stack([tokens.mean(0) for tokens, _ in self._encode(phrases)])

    def _encode(self, texts: Sequence[str]) -> list[tuple[Tensor, Tensor]]:
        return self._tagger.encoder.encode(texts, list(self._tagger.upper))


def _is_within(tagged: Tagged, low: float, high: float) -> bool:
    mentioned = tagged.scores[0]
    return bool(((mentioned > low) & (mentioned < high)).any())
