"""A tuned encoder and its head, set up for one schema."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from pragpref.core.schema import Schema
from pragpref.parsing.encoder import Tokens, Vectors
from pragpref.parsing.learned.tag_head import SIGNS, Phrases, type_of
from pragpref.parsing.learned.tagger_file import load_tagger
from pragpref.parsing.learned.tagger_inputs import describe, domain_of, spellings

SCORES = ("tagged", "tagged_indifferent", "tagged_directed", "tagged_more")
# The head compares each token of a batch with each word of the schema. This bounds their product.
_PAIRS_AT_ONCE = 4_000_000
_TOKENS_AT_ONCE = 512


class Tagged(NamedTuple):
    """What a tagger makes of one sentence."""

    tokens: Tokens
    attention: Vectors  # [features, tokens]: where it speaks of each feature.
    scores: Vectors  # [SCORES, features]: log-odds.
    strengths: NDArray[np.float32]  # [features, 2]: the log-odds of `weak` and of `strong`.
    values: dict[int, Vectors]  # By a category's position: each value's cosine with the words.


class Tagger:
    """The tagger for one language of a file that `tagger_file` describes. Threads may share it."""

    def __init__(self, schema: Schema, file: bytes, language: str) -> None:
        self._encoder, self._head = load_tagger(file, language)
        features = schema.features
        *described, domain = self._encode([*describe(schema), domain_of(schema)])
        self._targets = self._head.targets(
            Phrases.of(described),
            domain,
            torch.tensor([type_of(each) for each in features]),
            torch.tensor([SIGNS.get(each.better or "", 0.0) for each in features]),
        )
        self._values = {
            column: self._head.topics(Phrases.of(self._encode(spellings(feature))).means())
            for column, feature in enumerate(features)
            if not feature.has_direction
        }

    def tag(self, sentences: Sequence[str]) -> dict[str, Tagged]:
        """Tag each distinct sentence once."""
        distinct = list(dict.fromkeys(sentences))
        encoded = dict(zip(distinct, self._encoder.tokens(distinct), strict=True))
        most = min(_TOKENS_AT_ONCE, _PAIRS_AT_ONCE // self._targets.words.mask.numel())
        tagged: dict[str, Tagged] = {}
        waiting = sorted(distinct, key=lambda each: len(encoded[each].vectors), reverse=True)
        while waiting:
            size = max(most // len(encoded[waiting[0]].vectors), 1)
            batch, waiting = waiting[:size], waiting[size:]
            tagged.update(zip(batch, self._tag([encoded[each] for each in batch]), strict=True))
        return tagged

    def _tag(self, batch: list[Tokens]) -> Iterator[Tagged]:
        phrases = Phrases.of([torch.from_numpy(each.vectors) for each in batch])
        tags = self._head(phrases, self._targets)
        directed, matters, indifferent = tags.kinds.unbind(-1)
        indifference = indifferent - torch.logaddexp(directed, matters)
        scores = torch.stack([tags.mentioned, indifference, directed - matters, tags.direction], 1)
        values = {
            column: self._head.topics((tags.attention[:, [column]] @ phrases.tokens)[:, 0]) @ each.T
            for column, each in self._values.items()
        }
        for row, tokens in enumerate(batch):
            yield Tagged(
                tokens,
                tags.attention[row].numpy()[:, : len(tokens.vectors)],
                scores[row].numpy(),
                tags.strength[row].numpy(),
                {column: each[row].numpy() for column, each in values.items()},
            )

    def _encode(self, phrases: Sequence[str]) -> list[Tensor]:
        return [torch.from_numpy(each.vectors) for each in self._encoder.tokens(phrases)]
