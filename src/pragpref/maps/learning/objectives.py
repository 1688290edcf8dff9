"""The three kinds of feedback, each as an objective over a minibatch, for `feedback.optimize`."""

import math
from collections.abc import Callable, Sequence
from functools import cache

import torch
from torch import Tensor
from torch.nn.functional import pad
from torch.nn.utils.rnn import pad_sequence

from pragpref.feedback.bandit import BanditLog
from pragpref.feedback.objectives import ramp, ramp_tokens
from pragpref.feedback.optimize import Objective
from pragpref.maps.parser.model import Example, Hypothesis, Model
from pragpref.maps.statements import statements
from pragpref.maps.words.masking import Masked

# Whether these tokens give the right answer to the question at this position.
Judge = Callable[[int, tuple[str, ...]], bool]

BATCH_SIZE = 32
_BEAM = 16
_NARROW_BEAM = 2
_STEPS_PER_SNAPSHOT = 100


def likelihood(examples: Sequence[Example]) -> Objective[Model]:
    """Supervised learning, from questions with their queries."""
    return lambda model, batch, _: model.log_probs([examples[at] for at in batch]).sum(1).mean()


def with_rehearsal(
    objective: Objective[Model], known: Callable[[], Sequence[Example]], weight: float
) -> Objective[Model]:
    """Adds the likelihood of a few `known` pairs to each step, so that they are not forgotten."""

    def rehearsing(model: Model, batch: Tensor, step: int) -> Tensor:
        return objective(model, batch, step) + weight * model.log_probs(known()).sum(1).mean()

    return rehearsing


def response_based(
    questions: Sequence[Masked], judge: Judge, name: str, margin: float
) -> Objective[Model]:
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


def counterfactual(
    shown: Sequence[Example], ticks: Sequence[Sequence[bool | None]], name: str
) -> Objective[Model]:
    """An objective for a deterministic log, from a tick or None for each parse's statements."""
    rows = [torch.tensor(token_ticks(*each)) for each in zip(shown, ticks, strict=True)]
    marks = pad_sequence(rows, batch_first=True, padding_value=math.nan)
    log = BanditLog(torch.zeros_like(marks, dtype=torch.long), marks, torch.zeros_like(marks))

    def policy(model: Model, batch: Tensor) -> Tensor:
        """Only the tokens that were shown are needed, so each is its position's one choice."""
        log_probs = model.log_probs([shown[at] for at in batch])
        return pad(log_probs, (0, marks.shape[1] - log_probs.shape[1]))[..., None]

    return log.objective(name, policy, _STEPS_PER_SNAPSHOT)


def token_ticks(shown: Example, ticks: Sequence[bool | None]) -> list[float]:
    """Each token gets its statement's tick. Those on a question's further parts have no tokens."""
    pairs = zip(statements(shown.tokens, shown.question.fills), ticks, strict=False)
    return [math.nan if t is None else float(t) for said, t in pairs for _ in said.positions]


def _only_in(examples: list[Example], others: list[Example]) -> Tensor:
    """Marks the tokens of each parse that its counterpart lacks."""
    pairs = zip(examples, others, strict=True)
    marks = ([token not in other.tokens for token in each.tokens] for each, other in pairs)
    return pad_sequence(list(map(torch.tensor, marks)), batch_first=True)
