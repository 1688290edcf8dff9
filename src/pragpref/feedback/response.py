"""Response-based learning: a parse is right when it makes the chosen option win alone."""

from collections.abc import Iterable, Sequence
from typing import get_args

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from pragpref.core.choice import Choice
from pragpref.core.parse import Mention, Parse
from pragpref.core.schema import Schema
from pragpref.feedback.objectives import ramp
from pragpref.feedback.optimize import maximise
from pragpref.feedback.settings import ChoiceObjective, TrainSettings
from pragpref.parsing.decisions import DECISIONS
from pragpref.parsing.learned.network import Network, log_probs_of
from pragpref.parsing.learned.reader import Learned
from pragpref.rewards.encoding import Encoding

_BEAM = 16
_SIGN = {"more": 1.0, "less": -1.0}
_SIGNS = torch.tensor([_SIGN.get(decision or "", 0.0) for decision in DECISIONS])
# A smaller margin is rounding error in a tie.
_MARGIN = 1e-6


class ChoiceTrainer:
    """Choices that each have a reason and a chosen option."""

    objectives = get_args(ChoiceObjective)
    measure = "share of choices right"

    def __init__(self, parser: Learned, choices: Sequence[Choice]) -> None:
        # The choice is the reward here, so the parser must not see it.
        evidence = parser.gather([choice.reason or "" for choice in choices])
        self._start, self._inputs = parser.network, evidence.inputs
        # What each feature would add to the chosen option's margin, were the parser to want more.
        more = torch.full((len(choices), len(parser.schema.features)), DECISIONS.index("more"))
        self._margins = _margins(choices, parser.mentions(evidence, more), parser.schema)

    def learn(self, settings: TrainSettings) -> Network:
        def objective(network: Network, batch: Tensor, _: int) -> Tensor:
            policy = network(self._inputs.select(batch))
            hope, fear, found = hope_and_fear(policy.detach(), self._margins[batch])
            hoped, feared = (log_probs_of(policy, each)[found] for each in (hope, fear))
            # The decisions that they share cancel, so Ramp+T is Ramp here.
            return ramp(hoped, feared, settings.margin)

        return maximise(self._start, self._inputs.size, objective, settings)

    @staticmethod
    def score(choices: Sequence[Choice], parses: Sequence[Parse], schema: Schema) -> float:
        """The share of choices whose parse makes the chosen option win alone."""
        margins = _margins(choices, (parse.mentions for parse in parses), schema)
        return _wins(margins.sum(-1)).double().mean().item()


def hope_and_fear(policy: Tensor, margins: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Of each text's likeliest parses, the first right and the first wrong, and if it has both.

    `policy` is [texts, features, decisions], and `margins` is [texts, rivals, features].
    """
    parses = _likeliest(policy)
    right = _wins(_SIGNS[parses] @ margins.mT)
    texts = torch.arange(len(parses))
    hope, fear = (parses[texts, outcome.byte().argmax(1)] for outcome in (right, ~right))
    return hope, fear, right.any(1) & ~right.all(1)


def _likeliest(policy: Tensor) -> Tensor:
    """[texts, beam, features], likeliest first. Decisions are independent, so the beam is exact."""
    scores = policy.new_zeros(len(policy), 1)
    parses = torch.zeros(len(policy), 1, 0, dtype=torch.long)
    for options in policy.unbind(1):
        extended = (scores[..., None] + options[:, None]).flatten(1)
        scores, kept = extended.topk(min(_BEAM, extended.shape[1]))
        parents = parses[torch.arange(len(policy))[:, None], kept // len(DECISIONS)]
        parses = torch.cat([parents, kept[..., None] % len(DECISIONS)], 2)
    return parses


def _margins(
    choices: Sequence[Choice], parses: Iterable[Sequence[Mention]], schema: Schema
) -> Tensor:
    """[choices, rivals, features]: what the signed stances add to the chosen option's margin."""
    encoding = Encoding.of(schema, [option for choice in choices for option in choice.options])
    column_of = {column: position for position, column in enumerate(encoding.columns)}
    margins = []
    for choice, mentions in zip(choices, parses, strict=True):
        signs = torch.zeros(len(column_of), len(schema.features))
        for mention in mentions:
            column = column_of.get((mention.feature, mention.value))
            if column is not None and mention.stance in _SIGN:
                signs[column, encoding.owners[column]] = _SIGN[mention.stance]
        scores = torch.tensor(encoding.encode(choice.options), dtype=torch.float32) @ signs
        chosen = torch.arange(len(scores)) == choice.chosen
        margins.append(scores[chosen] - scores[~chosen])
    return pad_sequence(margins, batch_first=True, padding_value=torch.nan)


def _wins(margins: Tensor) -> Tensor:
    """Whether the margin over every rival is real. NaN pads a choice that has fewer rivals."""
    return ~(margins <= _MARGIN).any(-1)
