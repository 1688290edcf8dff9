"""The network above a tuned encoder, which tags each token with the feature that it speaks of.

It sees one sentence's words, never the options, and serves any schema: a feature is only the
vectors of its description.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize
from torch.nn.utils.rnn import pad_sequence

from pragpref.core.schema import Feature
from pragpref.parsing.encoder import WIDTH

_TYPES = ("number", "boolean", "category")
SIGNS = {"more": 1.0, "less": -1.0}
_HIDDEN = 128
_SHARPNESS = 20.0  # The inverse temperature that turns cosines into logits.
_STATISTICS = 9
_MOST_WORDS = 48  # So many of a description's tokens are compared with each of a sentence's.


def type_of(feature: Feature) -> int:
    """A code for the feature's type. An ordered category is spoken of as a number is."""
    return _TYPES.index("number" if feature.ordered else feature.type)


class Phrases(NamedTuple):
    """The token vectors of some phrases, padded to one length."""

    tokens: Tensor  # [phrases, longest, WIDTH]
    mask: Tensor  # [phrases, longest]: False for padding.

    @classmethod
    def of(cls, phrases: Sequence[Tensor]) -> Self:
        lengths = torch.tensor([len(each) for each in phrases])
        tokens = pad_sequence(list(phrases), batch_first=True)
        return cls(tokens, torch.arange(tokens.shape[1]) < lengths[:, None])

    def means(self) -> Tensor:
        return self.tokens.sum(1) / self.mask.sum(1, keepdim=True)


class Targets(NamedTuple):
    """A schema as the head needs it. All but `domain` are [features, ...]."""

    topics: Tensor  # [.., WIDTH]: the whole description's unit vector.
    words: Phrases  # A unit vector for each of its tokens.
    domain: Tensor  # [WIDTH]: the unit vector of the schema's name, which is no feature.
    bias: Tensor  # Higher for a feature that much falls under.
    meaning: Tensor  # [.., 2 * _HIDDEN]
    usual: Tensor  # The log-odds that most people want more, from the description.
    better: Tensor  # From -1 to 1: the schema's `better`, or else a guess from `usual`.


class Tags(NamedTuple):
    """All but `tokens` are [sentences, features, ...]."""

    tokens: Tensor  # [sentences, longest, 1 + features]: log-probabilities, no feature first.
    attention: Tensor  # [.., longest]: where a sentence speaks of a feature.
    mentioned: Tensor  # Log-odds.
    kinds: Tensor  # [.., 3]: the logits of a direction, `matters` and `indifferent`.
    direction: Tensor  # The log-odds of `more` against `less`.
    strength: Tensor  # [.., 2]: the logits of `weak` and `strong`, where `normal` has 0.


class TagHead(nn.Module):
    """Weights that an older head lacks are loaded as zeros, so each new term must vanish at 0."""

    def __init__(self) -> None:
        super().__init__()
        self.topic = nn.Linear(WIDTH, WIDTH)
        self.no_feature, self.generality = nn.Linear(WIDTH, 1), nn.Linear(WIDTH, 1)
        for correction in self.topic, self.no_feature, self.generality:
            nn.init.zeros_(correction.weight)
            nn.init.zeros_(correction.bias)
        self.whole_text, self.closest_word, self.domain = (
            nn.Parameter(torch.zeros(())) for _ in range(3)
        )
        self.wording, self.meaning = nn.Linear(WIDTH, 2 * _HIDDEN), nn.Linear(WIDTH, 2 * _HIDDEN)
        self.types = nn.Embedding(len(_TYPES), _HIDDEN)
        nn.init.normal_(self.types.weight, std=0.1)
        self.usual = nn.Linear(WIDTH, 1)
        self.stance = nn.Linear(_HIDDEN, 7)
        self.mention = nn.Sequential(nn.Linear(_STATISTICS, 32), nn.GELU(), nn.Linear(32, 1))

    def topics(self, vectors: Tensor) -> Tensor:
        """Unit vectors that are close when they are about the same thing."""
        return normalize(vectors + self.topic(vectors), dim=-1)

    def targets(self, features: Phrases, domain: Tensor, types: Tensor, better: Tensor) -> Targets:
        """Prepare a schema, given the tokens of its features' descriptions and of its name.

        `types` come from `type_of`. `better` is 1 for more, -1 for less and 0 for unknown.
        """
        means = features.means()
        usual = self.usual(means)[:, 0]
        return Targets(
            topics=self.topics(means),
            words=Phrases(
                self.topics(features.tokens[:, :_MOST_WORDS]), features.mask[:, :_MOST_WORDS]
            ),
            domain=self.topics(domain.mean(0)),
            bias=self.generality(means)[:, 0],
            meaning=self.meaning(means) + nn.functional.pad(self.types(types), (0, _HIDDEN)),
            usual=usual,
            better=torch.where(better != 0, better, (usual / 2).tanh()),
        )

    def forward(self, sentences: Phrases, targets: Targets) -> Tags:
        topics = self.topics(sentences.tokens)
        # Cosines, [sentences, longest, features]: with a description, and with its closest word.
        similarity = topics @ targets.topics.T
        by_word = torch.einsum("std,fwd->stfw", topics, targets.words.tokens)
        closest = by_word.masked_fill(~targets.words.mask, -1).amax(-1)
        overall = self.topics(sentences.means()) @ targets.topics.T
        generic = topics @ targets.domain[:, None]

        # The features compete for each token, with one another and with "no feature".
        scores = similarity + self.closest_word * closest + self.whole_text * overall[:, None]
        none = self.no_feature(sentences.tokens) + _SHARPNESS * (0.25 + self.domain * generic)
        tagged = torch.cat([none, _SHARPNESS * scores + targets.bias], dim=-1).log_softmax(-1)
        claims = tagged[..., 1:].masked_fill(~sentences.mask[..., None], -torch.inf).mT
        attention, best = claims.softmax(-1), claims.amax(-1)

        def attended(cosines: Tensor) -> Tensor:
            return 4 * (attention * cosines.mT).sum(-1)

        # A second look at the tokens that each feature won says whether it is mentioned.
        statistics = [
            best / 3,
            claims.logsumexp(-1) / 3,
            best.exp(),
            attended(similarity),
            4 * overall,
            sentences.mask.sum(1, keepdim=True).log().expand_as(best) / 3,
            attended(closest),
            attended(generic),
            attended(similarity.amax(-1, keepdim=True) - similarity),
        ]
        mentioned = best + 1 + self.mention(torch.stack(statistics, dim=-1))[..., 0]

        said, said_gate = (attention @ self.wording(sentences.tokens)).chunk(2, dim=-1)
        meant, meant_gate = targets.meaning.chunk(2, dim=-1)
        hidden = gelu(said + meant + said_gate * meant_gate)
        kinds, outright, approval, strength = self.stance(hidden).split([3, 1, 1, 2], dim=-1)
        # Praise and complaint point the way that is better.
        direction = outright[..., 0] + (1 + approval[..., 0]) * targets.better
        return Tags(tagged, attention, mentioned, kinds, direction, strength)
