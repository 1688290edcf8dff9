"""Counterfactual learning by the objective's name, for any model that chooses tokens.

Only the output that was shown is judged, which is known as bandit feedback. A policy is
[outputs, tokens, choices]: the model's log-probability of each choice for each token.
"""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

from pragpref.feedback import objectives
from pragpref.feedback.optimize import Network, Objective

NEED_REWARD_MODEL = ("dr", "dc", "cdr", "cdc")
_SNAPSHOT_BATCH = 256


class BanditLog(NamedTuple):
    """The outputs that were shown, as [outputs, tokens].

    Attributes:
        shown: Each token's position among its choices.
        ticks: Each token's reward, from 0 for wrong to 1 for right. NaN if nobody judged it.
        logged: The log of the probability with which each token was shown.
        chances: A reward model's δ̂ for every choice of each token, shaped as a policy.
    """

    shown: Tensor
    ticks: Tensor
    logged: Tensor
    chances: Tensor = torch.empty(0)

    @property
    def rewards(self) -> Tensor:
        """δ for each output: 1 if every token that was judged is right."""
        return self.joint(self.ticks)

    def joint(self, chances: Tensor, rows: Tensor | slice = slice(None)) -> Tensor:
        """From the chance that each token is right, the chance that all the judged ones are."""
        return chances.masked_fill(self.ticks[rows].isnan(), 1).prod(1)

    def value(self, name: str, policy: Tensor, rows: Tensor | slice = slice(None)) -> Tensor:
        """The objective of this name, for a policy on these rows of the log."""
        log_probs, ticks = self._judged(policy, rows), self.ticks[rows]
        rewards = self.joint(ticks, rows)
        # The other objectives take the log as deterministic.
        logged = self.logged[rows] * (name in ("ips", "ips+r", "dr", "cdr"))
        match name:
            case "ips" | "dpm":
                return objectives.ips(log_probs, rewards, logged)
            case "ips+r" | "dpm+r":
                return objectives.reweighted(log_probs, rewards, logged)
            case "b2s":
                return objectives.bandit_to_supervised(log_probs, rewards)
            case "dpm+t":
                return objectives.dpm_tokens(log_probs, ticks.nan_to_num(0))
            case "dpm+t+wrong":
                wrong = objectives.wrong_tokens(log_probs, ticks == 0)
                return self.value("dpm+t", policy, rows) + wrong
        predicted = self.joint(self.chances.gather(2, self.shown[..., None])[..., 0])
        expected = self.joint((self.chances[rows] * policy.exp()).sum(2), rows)
        scale = objectives.control_scale(self.rewards, predicted) if name[0] == "c" else 1.0
        return objectives.doubly_robust(
            log_probs, rewards, predicted[rows], expected, logged, scale
        )

    def objective(
        self, name: str, policy: Callable[[Network, Tensor], Tensor], steps_late: int = 25
    ) -> Objective[Network]:
        """What to train by. `policy` gives a network's policy on some rows of the log.

        With +osl, the whole log's probabilities are worked out again every `steps_late` steps.
        """
        snapshot = torch.empty(0)

        def objective(network: Network, batch: Tensor, step: int) -> Tensor:
            nonlocal snapshot
            value = self.value(name.removesuffix("+osl"), policy(network, batch), batch)
            if not name.endswith("+osl"):
                return value
            if step % steps_late == 0:
                with torch.no_grad():
                    batches = torch.arange(len(self.ticks)).split(_SNAPSHOT_BATCH)
                    snapshot = torch.cat([self._judged(policy(network, b), b) for b in batches])
            return objectives.one_step_late(value, snapshot)

        return objective

    def _judged(self, policy: Tensor, rows: Tensor | slice) -> Tensor:
        """The log-probabilities of the tokens that were shown, and 0 where there is no tick."""
        log_probs = policy.gather(2, self.shown[rows, :, None])[..., 0]
        return log_probs.masked_fill(self.ticks[rows].isnan(), 0)
