"""A packaged network, which tags each token with the feature that it speaks of, and how.

It is an encoder's upper layers, tuned, and a small head. It sees the words alone, never the
options, and serves any schema: a feature is only the vector of its description.
"""

import copy
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, normalize

from pragpref.parsing.learned.encoder import WIDTH, Encoder, Packing

TYPES = ("number", "boolean", "category")
SIGNS = {"more": 1.0, "less": -1.0}
_HIDDEN = 128
_SHARPNESS = 20.0
_STATISTICS = 6


class Features(NamedTuple):
    vectors: Tensor  # [features, WIDTH]
    types: Tensor  # [features]: positions in TYPES.
    better: Tensor  # [features]: 1 for more, -1 for less, 0 where the schema doesn't say.


class Tags(NamedTuple):
    """All but `tokens` and `usual` are [texts, features, ...]."""

    tokens: Tensor  # [tokens, 1 + features]: the log-probability of no feature, and of each.
    attention: Tensor  # [.., longest]: where a text speaks of a feature.
    mentioned: Tensor  # Log-odds.
    kinds: Tensor  # [.., 3]: the logits of a direction, `matters` and `indifferent`.
    direction: Tensor  # The log-odds of `more` against `less`.
    usual: Tensor  # [features]: the log-odds that most people want more, from the description.


class Tagger(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.upper = nn.ModuleList(copy.deepcopy(encoder.upper)).requires_grad_()
        self.topic = nn.Linear(WIDTH, WIDTH)
        self.no_feature, self.generality = nn.Linear(WIDTH, 1), nn.Linear(WIDTH, 1)
        for correction in self.topic, self.no_feature, self.generality:
            nn.init.zeros_(correction.weight)
            nn.init.zeros_(correction.bias)
        self.whole_text = nn.Parameter(torch.zeros(()))
        self.wording, self.meaning = nn.Linear(WIDTH, 2 * _HIDDEN), nn.Linear(WIDTH, 2 * _HIDDEN)
        self.types = nn.Embedding(len(TYPES), _HIDDEN)
        nn.init.normal_(self.types.weight, std=0.1)
        self.usual = nn.Linear(WIDTH, 1)
        self.stance = nn.Linear(_HIDDEN, 5)
        self.mention = nn.Sequential(nn.Linear(_STATISTICS, 32), nn.GELU(), nn.Linear(32, 1))

    def topics(self, vectors: Tensor) -> Tensor:
        """Unit vectors that are close when they are about the same thing."""
        return normalize(vectors + self.topic(vectors), dim=-1)

    def forward(self, tokens: Tensor, packing: Packing, features: Features) -> Tags:
        """Tag texts, given their tokens' vectors from the upper layers."""
        targets = self.topics(features.vectors)
        similarity = self.topics(tokens) @ targets.T
        overall = self.topics(packing.mean(tokens)) @ targets.T
        scores = _SHARPNESS * (similarity + self.whole_text * overall[packing.owners])
        scores = scores + self.generality(features.vectors).T
        none = self.no_feature(tokens) + _SHARPNESS / 4
        tagged = torch.cat([none, scores], dim=1).log_softmax(1)

        padded = packing.pad(tagged[:, 1:]).masked_fill(~packing.mask[..., None], -torch.inf).mT
        attention = padded.softmax(-1)
        best, mass = padded.amax(-1), padded.logsumexp(-1)
        statistics = [
            best / 3,
            mass / 3,
            best.exp(),
            4 * (attention * packing.pad(similarity).mT).sum(-1),
            4 * overall,
            packing.lengths.log()[:, None].expand_as(best) / 3,
        ]
        mentioned = best + 1 + self.mention(torch.stack(statistics, dim=-1))[..., 0]

        said, said_gate = (attention @ packing.pad(self.wording(tokens))).chunk(2, dim=-1)
        meant, meant_gate = self.meaning(features.vectors).chunk(2, dim=-1)
        hidden = gelu(said + meant + said_gate * meant_gate + self.types(features.types))
        kinds, outright, approval = self.stance(hidden).split([3, 1, 1], dim=-1)
        # Praise and complaint point the usual way, which the schema may know better.
        usual = self.usual(features.vectors)[:, 0]
        better = torch.where(features.better != 0, features.better, (usual / 2).tanh())
        direction = outright[..., 0] + (1 + approval[..., 0]) * better
        return Tags(tagged, attention, mentioned, kinds, direction, usual)
