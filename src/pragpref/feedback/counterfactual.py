"""Counterfactual learning: from the ticks on the one parse that each person was shown."""

import copy
from collections.abc import Sequence
from functools import cached_property
from statistics import mean
from typing import get_args

import torch
from torch import Tensor

from pragpref.core.parse import Parse
from pragpref.core.schema import Schema
from pragpref.feedback import objectives
from pragpref.feedback.log import FeedbackEntry
from pragpref.feedback.optimize import ascend
from pragpref.feedback.settings import LogObjective, TrainSettings
from pragpref.feedback.ticks import Ticks, verdict
from pragpref.parsing.learned.network import Network, log_probs_of, minimise
from pragpref.parsing.learned.reader import Learned

_STEPS_PER_SNAPSHOT = 25
_REWARD_MODEL_ANCHOR = 0.3


class LogTrainer:
    """Log entries. An entry's judged decisions are its tokens, and the others are left out."""

    objectives = get_args(LogObjective)
    measure = "share of parses right"

    def __init__(self, parser: Learned, entries: Sequence[FeedbackEntry]) -> None:
        self._start = parser.network
        self._inputs = parser.gather([entry.query for entry in entries]).inputs
        self._ticks = Ticks.of(entries, parser.schema)

    def learn(self, settings: TrainSettings) -> Network:
        name = settings.objective or self.objectives[-1]
        snapshot = torch.empty(0)

        def objective(network: Network, batch: Tensor, step: int) -> Tensor:
            nonlocal snapshot
            policy, ticks = network(self._inputs.select(batch)), self._ticks.select(batch)
            value = self._value(name.removesuffix("+osl"), policy, ticks, batch)
            if name.endswith("+osl"):
                if step % _STEPS_PER_SNAPSHOT == 0:
                    snapshot = _shown(network(self._inputs).detach(), self._ticks)
                value = objectives.one_step_late(value, snapshot)
            # A correction is a label, whatever the objective.
            corrections = log_probs_of(policy, ticks.corrections)
            return value + objectives.dpm_tokens(corrections, ticks.corrected)

        return ascend(self._start, self._inputs.size, objective, settings)

    @staticmethod
    def score(entries: Sequence[FeedbackEntry], parses: Sequence[Parse], schema: Schema) -> float:
        """The share of parses that the ticks show to be right. One they leave open counts half."""
        verdicts = map(verdict, entries, parses)
        return mean(0.5 if right is None else float(right) for right in verdicts)

    def _value(self, name: str, policy: Tensor, ticks: Ticks, batch: Tensor) -> Tensor:
        shown, rewards = _shown(policy, ticks), ticks.rewards
        logged = ticks.logged if name in ("ips+r", "dr", "cdr") else None
        match name:
            case "ips":
                return objectives.ips(shown, rewards, ticks.logged)
            case "ips+r":
                return objectives.reweighted(shown, rewards, logged)
            case "dpm" | "dpm+r" | "b2s" | "dpm+t" | "dpm+t+wrong":
                return objectives.from_ticks(name, shown, ticks.right, ticks.wrong)
        chances, predicted = self._reward_model
        expected = ticks.joint((chances[batch] * policy.exp()).sum(-1))
        controlled = name in ("cdc", "cdr")
        scale = objectives.control_scale(self._ticks.rewards, predicted) if controlled else 1.0
        return objectives.doubly_robust(shown, rewards, predicted[batch], expected, logged, scale)

    @cached_property
    def _reward_model(self) -> tuple[Tensor, Tensor]:
        """Each decision's chance of being ticked right, and δ̂ of each shown parse."""
        network, ticks = copy.deepcopy(self._start), self._ticks
        minimise(
            network,
            lambda: -_tick_likelihood(network(self._inputs), ticks) * self._inputs.size,
            _REWARD_MODEL_ANCHOR,
        )
        log_chances = network(self._inputs).detach()
        return log_chances.exp(), _shown(log_chances, ticks).sum(1).exp()


def _shown(policy: Tensor, ticks: Ticks) -> Tensor:
    return log_probs_of(policy, ticks.shown) * ticks.judged


def _tick_likelihood(policy: Tensor, ticks: Ticks) -> Tensor:
    return objectives.from_ticks("dpm+t+wrong", _shown(policy, ticks), ticks.right, ticks.wrong)
