"""Counterfactual learning: from the ticks on the one parse that each person was shown."""

import copy
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from statistics import mean
from typing import get_args

import torch
from torch import Tensor

from pragpref.core.parse import Parse
from pragpref.core.schema import Schema
from pragpref.feedback.bandit import NEED_REWARD_MODEL, BanditLog
from pragpref.feedback.log import FeedbackEntry
from pragpref.feedback.objectives import dpm_tokens
from pragpref.feedback.optimize import maximise
from pragpref.feedback.settings import LogObjective, TrainSettings
from pragpref.feedback.ticks import bandit_log, decisions, verdict
from pragpref.parsing.learned.network import Network, log_probs_of, minimise
from pragpref.parsing.learned.reader import Learned

_REWARD_MODEL_ANCHOR = 0.3


class LogTrainer:
    """Log entries. An entry's judged decisions are its tokens, and the others are left out."""

    objectives = get_args(LogObjective)
    measure = "share of parses right"

    def __init__(self, parser: Learned, entries: Sequence[FeedbackEntry]) -> None:
        self._start = parser.network
        self._inputs = parser.gather([entry.query for entry in entries]).inputs
        self._log = bandit_log(entries, parser.schema)
        fixes = (chain.from_iterable(each.corrections.values()) for each in entries)
        self._corrections = decisions(map(list, fixes), parser.schema)
        self._is_corrected = torch.tensor(
            [[name in each.corrections for name in parser.schema.names] for each in entries]
        )

    def learn(self, settings: TrainSettings) -> Network:
        name = settings.objective_among(self.objectives)
        log = self._with_reward_model if name in NEED_REWARD_MODEL else self._log
        from_ticks = log.objective(name, self._policy)

        def with_corrections(network: Network, batch: Tensor, step: int) -> Tensor:
            """A correction is a label, whatever the objective."""
            log_probs = log_probs_of(self._policy(network, batch), self._corrections[batch])
            likelihood = dpm_tokens(log_probs, self._is_corrected[batch])
            return from_ticks(network, batch, step) + likelihood

        objective = with_corrections if self._is_corrected.any() else from_ticks
        return maximise(self._start, self._inputs.size, objective, settings)

    @staticmethod
    def score(entries: Sequence[FeedbackEntry], parses: Sequence[Parse], schema: Schema) -> float:
        """The share of parses that the ticks show to be right. One they leave open counts half."""
        verdicts = map(verdict, entries, parses)
        return mean(0.5 if right is None else float(right) for right in verdicts)

    def _policy(self, network: Network, batch: Tensor) -> Tensor:
        return network.forward(self._inputs.select(batch))

    @cached_property
    def _with_reward_model(self) -> BanditLog:
        """The log with each decision's chance of being ticked right, from a copy of the parser."""
        network, inputs = copy.deepcopy(self._start), self._inputs
        minimise(
            network,
            lambda: -self._log.value("dpm+t+wrong", network(inputs)) * inputs.size,
            _REWARD_MODEL_ANCHOR,
        )
        return self._log._replace(chances=network(inputs).detach().exp())
