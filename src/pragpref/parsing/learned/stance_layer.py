"""The trainable layer: four yes-or-no questions about each feature, linear in the predictors."""

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, pad

from pragpref.parsing.decisions import DECISIONS
from pragpref.parsing.encoder import WIDTH
from pragpref.parsing.learned.evidence import Inputs
from pragpref.parsing.learned.network import Network

# Each is asked once the one before has gone on to it.
QUESTIONS = ("mentioned", "indifferent", "directed", "more")
# Predictors whose worth depends on how much of the wording the lexicon understood, and the
# questions that each may answer.
BY_WORDING = {
    "one": QUESTIONS,
    "tagged": ("mentioned",),
    "tagged_indifferent": ("indifferent",),
    "tagged_directed": ("directed",),
    "tagged_more": ("more",),
    "named": ("mentioned", "indifferent", "directed"),
    "named_indifferent": ("mentioned", "indifferent"),
    "named_directed": ("directed",),
    "named_more": ("more",),
    "others_named": ("mentioned",),
}
# All the predictors, in order. The choice tells only which way a direction points, so that it can
# never add a mention or a direction.
PREDICTORS = {
    **BY_WORDING,
    **{f"{name}, understood": questions for name, questions in BY_WORDING.items()},
    "tagged, foreign": ("mentioned",),
    "foreign": ("mentioned", "directed"),
    "sure_of_value": ("directed",),
    "named_amount": ("directed",),
    "explained_otherwise": ("mentioned",),
    "on_other_names": ("mentioned",),
    "features": ("mentioned",),
    "difference": ("more",),
    "difference_of_referent": ("more",),
    "focus": (),
    "has_better": ("directed",),
    "tagged_more, has_better": ("more",),
    "tagged_more, foreign": ("more",),
    "named, in a group": ("mentioned",),  # Only the lexicon reads "and I hate the rest".
    "named_value, foreign": ("mentioned",),  # A name such as "Sony" is the same in any language.
    "named_value, all understood": ("mentioned",),  # The taggers don't know every brand.
    "against_better": ("directed",),
}
_ALLOWED = torch.tensor([[each in feeds for each in QUESTIONS] for feeds in PREDICTORS.values()])
# The focus is the log of a clause's share in its sentence's odds, so its weight is always 1.
_FIXED = torch.tensor(
    [[(name, each) == ("focus", "mentioned") for each in QUESTIONS] for name in PREDICTORS]
)
_MORE, _LESS, _MATTERS, _INDIFFERENT = range(1, len(DECISIONS))
# F1 is best when the threshold is half of it.
_SURE_OF_MENTION = 0.4
# A backwards stance harms a fit far more than `matters` does.
_SURE_OF_DIRECTION = 0.7
# All weights are held to their start alike. This gain lets those for single words move further.
_WORD_GAIN, _MOST_LOG_ODDS = 2.5, 25.0


class StanceLayer(Network):
    """`shared` weights serve any feature of any schema. Each feature's `own` weights start at 0.

    A feature is mentioned when that has a probability over `threshold`, which is saved too.
    """

    threshold: Tensor

    def __init__(self, features: int) -> None:
        super().__init__()
        self.shared = nn.ParameterDict(
            {
                "predictors": torch.zeros(_ALLOWED.shape),
                "clause": torch.zeros(WIDTH, len(QUESTIONS)),
            }
        )
        self.own = nn.Parameter(torch.zeros(WIDTH, features, len(QUESTIONS)))
        self.own_words = nn.Parameter(torch.zeros(WIDTH, features))
        self.own_bias = nn.Parameter(torch.zeros(features, len(QUESTIONS)))
        self.register_buffer("threshold", torch.tensor(_SURE_OF_MENTION))

    def forward(self, inputs: Inputs) -> Tensor:
        scores = self._clause_scores(inputs)
        relevance = scores[..., :1]
        best = inputs.by_text(relevance.detach(), "amax")
        weights = (relevance - best[inputs.owners]).exp()
        total = inputs.by_text(weights, "sum")
        # The clauses' odds of a mention add up. Their other scores are averaged by those odds.
        pooled = [best + total.log(), inputs.by_text(weights * scores[..., 1:], "sum") / total]
        mentioned, indifferent, directed, more = torch.cat(pooled, dim=-1).unbind(-1)
        relevant = logsigmoid(mentioned) + logsigmoid(-indifferent)
        decisions = [
            logsigmoid(-mentioned),
            relevant + logsigmoid(directed) + logsigmoid(more),
            relevant + logsigmoid(directed) + logsigmoid(-more),
            relevant + logsigmoid(-directed),
            logsigmoid(mentioned) + logsigmoid(indifferent),
        ]
        return torch.stack(decisions, dim=-1)

    def relevance(self, inputs: Inputs) -> Tensor:
        return self._clause_scores(inputs)[..., 0]

    def decide(self, log_probs: Tensor) -> Tensor:
        """Each question's likelier answer in turn, but `matters` for a doubtful direction."""
        silence, more, less, matters, indifferent = log_probs.exp().unbind(-1)
        sure = torch.maximum(more, less) > _SURE_OF_DIRECTION * (more + less)
        stance = torch.where(more > less, _MORE, _LESS)
        stance = torch.where(sure & (more + less > matters), stance, _MATTERS)
        stance = torch.where(indifferent > more + less + matters, _INDIFFERENT, stance)
        return stance * (1 - silence > self.threshold)

    def _clause_scores(self, inputs: Inputs) -> Tensor:
        """[clauses, features, questions]: log-odds, with what training has added for the words."""
        wording = torch.tensordot(inputs.vectors, self.shared["clause"][:, None] + self.own, dims=1)
        weights = self.shared["predictors"] * _ALLOWED + _FIXED
        scores = inputs.predictors @ weights + wording + self.own_bias
        if inputs.words is None:
            return scores
        # Each word multiplies its share of the odds of a mention, so one telling word is enough.
        clauses, vectors, shares = inputs.words
        factors = (
            (_WORD_GAIN * vectors @ self.own_words).clamp(-_MOST_LOG_ODDS, _MOST_LOG_ODDS).exp()
        )
        odds = torch.zeros(scores.shape[:2]).index_add(0, clauses, shares * factors)
        return scores + pad(odds.clamp(min=1e-12).log()[..., None], (0, len(QUESTIONS) - 1))
