"""Cross-validation of a fit, beside the same without reasons, a pooled logit and guessing."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.schema import Schema
from pragpref.rewards.analysis.holdout import MIN_PICKS, Holdout
from pragpref.rewards.analysis.scores import (
    Outcomes,
    Predictor,
    calibration_rows,
    outcomes_of,
    score_rows,
    standard_error,
)
from pragpref.rewards.arrays import Array
from pragpref.rewards.design import Design
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.learner import ReasonVectors
from pragpref.rewards.learners import learner_class
from pragpref.rewards.model import RewardModel
from pragpref.rewards.people import (
    ANONYMOUS,
    best_of,
    by_person,
    cites_features,
    has_top_pick,
    independent_answers,
    is_picked,
    sample_of,
)
from pragpref.rewards.pooled import pooled_logit
from pragpref.rewards.reason_check import ReasonCheck, Row
from pragpref.rewards.settings import FitSettings, Method

POOLED, GUESSING = Predictor("pooled logit"), Predictor("guessing")
# The fit without reasons, from half of each person's choices. It shows what a choice is worth.
_HALVED = Predictor("halved")
_WITH_REASONS: dict[Method, Method] = {"rlhf": "prag-rlhf", "fp": "prag-fp"}
# A quick validation costs a few fits of about this many answers, whatever the survey's size.
_QUICK_ANSWERS, _QUICK_PICKS = 10_000, 1_500
# The learning curve is followed until the choices have been multiplied by this, and no further.
_MAX_EXTRAPOLATION = 4.0
# Of each person's posterior. More would change a mean log-loss only in its fourth decimal.
_DRAWS = 128


class Validation(NamedTuple):
    """The rows of the tables that `pragpref.validate` gives, and what the reasons were worth."""

    holdout: Holdout
    scores: list[Row]
    calibration: list[Row]
    check: ReasonCheck | None


def quick_validation(
    choices: Iterable[Choice],
    schema: Schema,
    settings: FitSettings,
    vectors: ReasonVectors | None = None,
) -> Validation | None:
    """The default holdout, on a sample of a large survey. None with too few picks to hold out."""
    people = list(by_person(choices).values())
    if sum(map(len, people)) > _QUICK_ANSWERS:
        people = sample_of(people, _QUICK_ANSWERS, len(schema.features), settings.seed)
    answers = [choice for own in people for choice in independent_answers(own)]
    if sum(best_of(choice) is not None for choice in answers) < MIN_PICKS:
        return None
    return cross_validate(answers, schema, settings, Holdout(), vectors, _QUICK_PICKS)


def cross_validate(
    choices: Sequence[Choice],
    schema: Schema,
    settings: FitSettings,
    holdout: Holdout,
    vectors: ReasonVectors | None = None,
    enough: float = math.inf,
) -> Validation:
    """Fit on the rest of the answers, and predict each held-out top pick.

    A held-out pick's own reason is never seen. Augmented rows are dropped before the split, and a
    method that augments does so within each fold.

    Args:
        choices: Checked and parsed answers.
        schema: Their features.
        settings: The method to judge.
        holdout: What to hold out.
        vectors: The reasons' vectors, if the fit is to learn wording.
        enough: No further fold is run once this many picks have been predicted.

    Raises:
        InputError: There is too little to hold out, or a fit refuses the answers.
    """
    people = list(map(independent_answers, by_person(choices).values()))
    answers = [choice for own in people for choice in own]
    fits = _fits(settings, bool(vectors) or any(map(cites_features, answers)))
    folds: dict[Predictor, list[Array]] = defaultdict(list)
    owners: list[str] = []
    known: list[int] = []
    for held in holdout.split(people, settings.seed):
        kept = [choice for n, choice in enumerate(answers) if n not in held]
        silent = [_without_reason(choice) for choice in kept if not choice.is_statement]
        models = {
            who: fit_model(kept, schema, own, vectors)
            if who.reasons
            else fit_model(silent, schema, own)
            for who, own in fits.items()
        }
        # A model has a "none" only if its method does and it has seen one.
        none = all(model.encoding.none for model in models.values())
        tested = [answers[n] for n in sorted(held) if has_top_pick(answers[n])]
        tested = [_without_reason(each) for each in tested if none or best_of(each) is not None]
        if not tested:
            continue
        owners += [choice.person or ANONYMOUS for choice in tested]
        if len(models) > 1:
            [plain] = (model for who, model in models.items() if not who.reasons)
            picks = {name: sum(map(is_picked, own)) for name, own in plain.answers.items()}
            known += [picks.get(choice.person or ANONYMOUS, 0) for choice in tested]
            models[_HALVED] = _halved(plain, settings.seed)
        chances = {who: _predicted(model, tested, none) for who, model in models.items()}
        chances[POOLED] = _pooled(silent, tested, next(iter(models.values())).encoding, none)
        chances[GUESSING] = [[1.0] * (len(choice.options) + none) for choice in tested]
        picked = [-1 if none and c.chosen == "none" else best_of(c) or 0 for c in tested]
        for who, each in chances.items():
            folds[who].append(outcomes_of(each, picked))
        if len(owners) >= enough:
            break
    if not owners:
        raise InputError(f'every held-out answer is "none", which {settings.method} can\'t predict')
    outcomes = {who: np.hstack(each) for who, each in folds.items()}
    check = _check(outcomes, owners, np.array(known), schema, settings) if known else None
    outcomes.pop(_HALVED, None)
    scores, calibration = score_rows(outcomes, owners), calibration_rows(outcomes)
    for row in scores:
        row["worth_choices"] = check.worth_choices if check and row["reasons"] else None
    if check:
        check = check.model_copy(update={"scores": scores, "calibration": calibration})
    return Validation(holdout, scores, calibration, check)


def _check(
    outcomes: Outcomes, owners: list[str], known: Array, schema: Schema, settings: FitSettings
) -> ReasonCheck:
    """Compare the two fits. `known` is how many choices stood behind each held-out pick.

    Without reasons, the score after n choices a person is close to a - b log(n + c), with c half
    the number of features. The fit to half of the choices gives b. The reasons are worth the
    further choices that would gain as much along that curve.
    """
    both = sorted(list(outcomes)[:2], key=lambda who: who.reasons)
    without, given = (outcomes[who] for who in both)
    by_loss = learner_class(settings.method).weighs_reasons
    halved, plain, informed = (
        each[1] if by_loss else -each[0] for each in (outcomes[_HALVED], without, given)
    )
    check = ReasonCheck(
        people=len(set(owners)),
        picks=len(owners),
        hit_rate=(without[0].mean(), given[0].mean()),
        log_loss=(without[1].mean(), given[1].mean()),
        measure="log_loss" if by_loss else "hit_rate",
        standard_error=standard_error(plain - informed, owners),
    )
    if check.verdict != "helped" or not known.any():
        return check
    gain, reach = (halved - plain).mean(), 2 * standard_error(halved - plain, owners)
    # If more choices don't clearly help, the most that they might gives a floor on the worth.
    is_floor, start = gain <= reach, len(schema.features) / 2
    gain = max(gain, 0) + reach + 1e-9 if is_floor else gain
    growth = check.gain / gain * np.log((known + start) / (known // 2 + start)).mean()
    if growth > math.log(_MAX_EXTRAPOLATION):
        growth, is_floor = math.log(_MAX_EXTRAPOLATION), True
    worth = float((known.mean() + start) * math.expm1(growth))
    return check.model_copy(update={"worth_choices": worth, "worth_is_floor": bool(is_floor)})


def _fits(settings: FitSettings, reasons: bool) -> dict[Predictor, FitSettings]:
    """The fit that was asked for, and then its counterpart with or without the reasons."""
    method = settings.method
    if not reasons:
        return {Predictor(method): settings}
    if counterpart := _WITH_REASONS.get(method):
        with_reasons = settings.model_copy(update={"method": counterpart})
        return {Predictor(method): settings, Predictor(counterpart, reasons=True): with_reasons}
    return dict.fromkeys(
        [Predictor(method, True), Predictor(f"{method} without reasons")], settings
    )


def _without_reason(choice: Choice) -> Choice:
    if choice.reason is None and choice.mentions is None and choice.mask is None:
        return choice
    return choice.model_copy(update={"reason": None, "mentions": None, "mask": None})


def _halved(model: RewardModel, seed: int) -> RewardModel:
    """The same population, with each person fitted to a random half of their answers."""
    rng = random.Random(seed)
    halves = {name: rng.sample(own, len(own) // 2) for name, own in model.answers.items()}
    return model.with_people(halves)


def _predicted(model: RewardModel, tested: Sequence[Choice], none: bool) -> list[list[float]]:
    found = {row: chances for row, _, chances in model.predictions(tested, _DRAWS)}
    return [found[row][: len(choice.options) + none] for row, choice in enumerate(tested)]


def _pooled(
    kept: Sequence[Choice], tested: Sequence[Choice], design: Design, none: bool
) -> list[list[float]]:
    kept = [choice for choice in kept if none or choice.chosen != "none" or choice.ranking]
    if design.plain:  # The paper's methods ignore the schema's shapes, and this logit doesn't.
        design = Design.measured(design, kept)
    coefficients = pooled_logit([kept], design).coefficients
    rewards = design.rows([option for choice in tested for option in choice.options]) @ coefficients
    declined = [float(design.none_row() @ coefficients)] if none else []
    ends = list(accumulate((len(choice.options) for choice in tested), initial=0))
    tasks = (rewards[start:end].tolist() + declined for start, end in pairwise(ends))
    return [[math.exp(reward - max(task)) for reward in task] for task in tasks]
