"""A linear model over n-best lists, tuned from outcomes or a log by `feedback`'s objectives."""

import zlib
from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple, Self

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from pragpref.experiments.maps.candidates import Candidate
from pragpref.feedback.bandit import BanditLog
from pragpref.feedback.objectives import ramp
from pragpref.feedback.optimize import maximise
from pragpref.feedback.settings import TrainSettings
from pragpref.maps.words.text import folded_words

_BUCKETS = 2**15
# Turns a mean log-probability back into about that of a sentence.
_SCORE_WEIGHT = 10.0
_RIDGE = 30.0
_FOLDS = 4


class Lists(NamedTuple):
    """`scores` is [sources, candidates], and `features` adds hashed indicators, padded with 0."""

    scores: Tensor
    features: Tensor

    @classmethod
    def of(cls, sources: Sequence[str], lists: Sequence[Sequence[Candidate]]) -> Self:
        scores = torch.tensor([[each.score for each in row] for row in lists])
        pairs = zip(sources, lists, strict=True)
        rows = [_features(source, each.text) for source, row in pairs for each in row]
        return cls(scores, pad_sequence(rows, batch_first=True).view(*scores.shape, -1))

    def select(self, rows: Tensor) -> "Lists":
        return Lists(self.scores[rows], self.features[rows])


class Reranker(nn.Module):
    """At first it prefers what the translation model prefers."""

    def __init__(self) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(_BUCKETS))

    def forward(self, lists: Lists) -> Tensor:
        """Each candidate's log-probability within its list."""
        learnt = self.weights.index_select(0, lists.features.flatten()).view_as(lists.features)
        scores = _SCORE_WEIGHT * lists.scores + (learnt * (lists.features > 0)).sum(2)
        return scores.log_softmax(1)


def tuned_on_outcomes(lists: Lists, is_right: Tensor, settings: TrainSettings) -> Reranker:
    """The ramp loss, where `is_right` marks the candidates that lead to the right answer."""
    useful = (is_right.any(1) & ~is_right.all(1)).nonzero()[:, 0]

    def objective(reranker: Reranker, batch: Tensor, _: int) -> Tensor:
        policy, right = reranker(lists.select(useful[batch])), is_right[useful[batch]]
        hope, fear = (
            policy.masked_fill(other, -torch.inf).amax(1, True) for other in (~right, right)
        )
        return ramp(hope, fear, settings.margin)

    return maximise(Reranker(), len(useful), objective, settings) if len(useful) else Reranker()


def tuned_on_log(lists: Lists, shown: Tensor, rewards: Tensor, settings: TrainSettings) -> Reranker:
    """Counterfactual learning from the reward of the one candidate that was `shown` of each list.

    The objective is ips+r or cdr if the start's choice was sampled, and else dpm+r or cdc.
    """
    start, shown = Reranker(), shown[:, None]
    chances = _reward_model(lists, shown, rewards)[:, None]
    log = BanditLog(shown, rewards[:, None], start(lists).detach().gather(1, shown), chances)

    def policy(reranker: Reranker, batch: Tensor) -> Tensor:
        return reranker.forward(lists.select(batch))[:, None]  # A translation is one token.

    return maximise(start, len(rewards), log.objective(str(settings.objective), policy), settings)


def _features(source: str, translation: str) -> Tensor:
    """Words and pairs of words, which source words they go with, and the change in length."""
    german, english = folded_words(source), folded_words(translation)
    named: set[object] = {
        *english,
        *pairwise(["", *english, ""]),
        *product(german, english, ["with"]),
    }
    named |= {("length", len(english) - len(german)), ("copied", len({*german} & {*english}))}
    return torch.tensor(sorted({1 + zlib.crc32(repr(n).encode()) % (_BUCKETS - 1) for n in named}))


def _reward_model(lists: Lists, shown: Tensor, rewards: Tensor) -> Tensor:
    """δ̂ for every candidate, by ridge regression on other folds of the log than its own."""
    rows = torch.arange(len(rewards))
    seen = torch.zeros(len(rewards), _BUCKETS).scatter_(1, lists.features[rows, shown[:, 0]], 1.0)
    seen[:, 0] = 0
    kernel, estimates = seen @ seen.T, torch.zeros_like(lists.scores)
    for fold in range(_FOLDS):
        known = rows % _FOLDS != fold
        level, ridge = rewards[known].mean(), _RIDGE * torch.eye(int(known.sum()))
        duals = torch.linalg.solve(kernel[known][:, known] + ridge, rewards[known] - level)
        estimates[~known] = level + (duals @ seen[known])[lists.features[~known]].sum(2)
    return estimates.clamp(0, 1)
