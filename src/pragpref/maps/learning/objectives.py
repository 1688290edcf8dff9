"""The three kinds of feedback, each as an objective over a minibatch, for `feedback.optimize`."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from pragpref.feedback.objectives import from_ticks, one_step_late, ramp, ramp_tokens
from pragpref.maps.parser.model import Example, Hypothesis, Model, batches_by_length
from pragpref.maps.statements import statements
from pragpref.maps.words.masking import Masked

Objective = Callable[[Model, Tensor, int], Tensor]
# Whether these tokens give the right answer to the question at this position.
Judge = Callable[[int, tuple[str, ...]], bool]

BATCH_SIZE = 32
_BEAM = 16
_NARROW_BEAM = 2
_STEPS_PER_SNAPSHOT = 100
_SNAPSHOT_BATCH = 256


class Ticked(NamedTuple):
    """A parse that was shown, and a tick for each of its statements. None is no tick."""

    shown: Example
    ticks: Sequence[bool | None]

    @property
    def token_ticks(self) -> list[bool | None]:
        # The ticks on a question's further parts come last, and have no tokens here.
        said = statements(self.shown.tokens, self.shown.question.fills)
        pairs = zip(said, self.ticks[: len(said)], strict=True)
        return [tick for statement, tick in pairs for _ in statement.positions]


def likelihood(examples: Sequence[Example]) -> Objective:
    """Supervised learning, from questions with their queries."""
    return lambda model, batch, _: model.log_probs([examples[at] for at in batch]).sum(1).mean()


def with_rehearsal(
    objective: Objective, known: Callable[[], Sequence[Example]], weight: float
) -> Objective:
    """Adds the likelihood of a few `known` pairs to each step, so that they are not forgotten."""

    def rehearsing(model: Model, batch: Tensor, step: int) -> Tensor:
        return objective(model, batch, step) + weight * model.log_probs(known()).sum(1).mean()

    return rehearsing


def response_based(
    questions: Sequence[Masked], judge: Judge, name: str, margin: float
) -> Objective:
    """Ramp or Ramp+T. Hope is the likeliest parse whose answer is right, and fear the likeliest
    whose answer is wrong. A question that lacks either in the beam is skipped.
    """
    is_right = cache(judge)

    def beams(model: Model, batch: list[int]) -> dict[int, list[Hypothesis]]:
        """Only a question whose best parse is wrong needs a wide search, to find its hope."""
        narrow = model.search([questions[at] for at in batch], _NARROW_BEAM, margin)
        found = dict(zip(batch, narrow, strict=True))
        wrong = [at for at, beam in found.items() if beam and not is_right(at, beam[0].tokens)]
        wide = model.search([questions[at] for at in wrong], _BEAM)
        return found | dict(zip(wrong, wide, strict=True))

    def objective(model: Model, batch: Tensor, _: int) -> Tensor:
        hopes, fears = [], []
        for at, beam in beams(model, batch.tolist()).items():
            hope, fear = (
                next((each.tokens for each in beam if is_right(at, each.tokens) == outcome), None)
                for outcome in (True, False)
            )
            if hope and fear:
                hopes.append(Example(questions[at], hope))
                fears.append(Example(questions[at], fear))
        if not hopes:
            return torch.zeros(())
        hoped, feared = model.log_probs(hopes), model.log_probs(fears)
        if name == "ramp":
            return ramp(hoped, feared, margin)
        return ramp_tokens(hoped, feared, _only_in(hopes, fears), margin, _only_in(fears, hopes))

    return objective


def counterfactual(log: Sequence[Ticked], name: str) -> Objective:
    """An objective for a deterministic log. Tokens that nobody judged are left out."""
    ticks = [each.token_ticks for each in log]
    right, wrong = (_marks([[t is mark for t in row] for row in ticks]) for mark in (True, False))
    snapshot = torch.empty(0)

    def judged(model: Model, batch: list[int]) -> tuple[Tensor, Tensor, Tensor]:
        log_probs = model.log_probs([log[at].shown for at in batch])
        is_right, is_wrong = (each[batch, : log_probs.shape[1]] for each in (right, wrong))
        return log_probs * (is_right | is_wrong), is_right, is_wrong

    def objective(model: Model, batch: Tensor, step: int) -> Tensor:
        nonlocal snapshot
        value = from_ticks(name.removesuffix("+osl"), *judged(model, batch.tolist()))
        if not name.endswith("+osl"):
            return value
        if step % _STEPS_PER_SNAPSHOT == 0:
            with torch.no_grad():
                batches = batches_by_length([each.shown.question for each in log], _SNAPSHOT_BATCH)
                snapshot = torch.cat([judged(model, each)[0].sum(1, True) for each in batches])
        return one_step_late(value, snapshot)

    return objective


def _only_in(examples: list[Example], others: list[Example]) -> Tensor:
    """Marks the tokens of each parse that its counterpart lacks."""
    pairs = zip(examples, others, strict=True)
    return _marks([[token not in other.tokens for token in each.tokens] for each, other in pairs])


def _marks(rows: list[list[bool]]) -> Tensor:
    return pad_sequence(list(map(torch.tensor, rows)), batch_first=True)
