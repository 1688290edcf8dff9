"""Cross-validation of a fit, beside its twin without reasons, a pooled logit and guessing."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError
from pragpref.core.schema import Schema
from pragpref.rewards.analysis.holdout import Holdout, has_top_pick
from pragpref.rewards.analysis.scores import Outcome, Predictor, calibration_table, score_table
from pragpref.rewards.arrays import Array
from pragpref.rewards.design import Design
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.learner import ReasonVectors
from pragpref.rewards.people import ANONYMOUS, best_of, by_person, independent_answers
from pragpref.rewards.pooled import pooled_logit
from pragpref.rewards.settings import FitSettings, Method

POOLED, GUESSING = Predictor("pooled logit"), Predictor("guessing")
_WITH_REASONS: dict[Method, Method] = {"rlhf": "prag-rlhf", "fp": "prag-fp"}


class Validation(NamedTuple):
    """What was held out, and the tables that `pragpref.validate` gives."""

    holdout: Holdout
    scores: pl.DataFrame
    calibration: pl.DataFrame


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
    fits = _fits(settings, bool(vectors) or any(each.mentions or each.mask for each in answers))
    outcomes: dict[Predictor, list[Outcome]] = defaultdict(list)
    owners: list[str] = []
    for held in holdout.split(people, settings.seed):
        kept = [choice for n, choice in enumerate(answers) if n not in held]
        # Only bayes has a "none", and only if it has seen one. Otherwise those picks are untested.
        none = settings.method == "bayes" and any(choice.chosen == "none" for choice in kept)
        tested = [answers[n] for n in sorted(held) if has_top_pick(answers[n])]
        tested = [choice for choice in tested if none or choice.chosen != "none"]
        picks = [-1 if (best := best_of(choice)) is None else best for choice in tested]
        for predictor, own in fits.items():
            told = kept if predictor.reasons else list(map(_without_reason, kept))
            model = fit_model(told, schema, own, vectors if predictor.reasons else None)
            ranked = model.rank(map(_without_reason, tested))
            chances = (np.array([*r.probabilities, *[r.none] * none]) for r in ranked)
            outcomes[predictor] += map(Outcome.of, chances, picks)
        outcomes[POOLED] += map(Outcome.of, _pooled(kept, tested, schema, none), picks)
        sizes = (len(choice.options) + none for choice in tested)
        outcomes[GUESSING] += map(Outcome.of, (np.full(size, 1 / size) for size in sizes), picks)
        owners += [choice.person or ANONYMOUS for choice in tested]
        if len(owners) >= enough:
            break
    if not owners:
        raise InputError(f'every held-out answer is "none", which {settings.method} can\'t predict')
    return Validation(holdout, score_table(outcomes, owners), calibration_table(outcomes))


def _fits(settings: FitSettings, reasons: bool) -> dict[Predictor, FitSettings]:
    """The fit that was asked for, and then its twin on the other side of the reasons."""
    method = settings.method
    if not reasons:
        return {Predictor(method): settings}
    if twin := _WITH_REASONS.get(method):
        with_reasons = settings.model_copy(update={"method": twin})
        return {Predictor(method): settings, Predictor(twin, reasons=True): with_reasons}
    return dict.fromkeys(
        [Predictor(method, True), Predictor(f"{method} without reasons")], settings
    )


def _without_reason(choice: Choice) -> Choice:
    if choice.reason is None and choice.mentions is None and choice.mask is None:
        return choice
    return choice.model_copy(update={"reason": None, "mentions": None, "mask": None})


def _pooled(
    kept: Sequence[Choice], tested: Sequence[Choice], schema: Schema, none: bool
) -> Iterator[Array]:
    kept = [choice for choice in kept if none or choice.chosen != "none"]
    encoding = Encoding.of(schema, [option for choice in kept for option in choice.options])
    design = Design.measured(encoding, kept)
    logit = pooled_logit(kept, design)
    return (logit.probabilities(design.offered(choice.options)) for choice in tested)
