"""Did the reasons help? Cross-validation of a fit with them against one without."""

import math
import random
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from pragpref.core.choice import Choice
from pragpref.core.schema import Schema
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.people import by_person, independent_answers
from pragpref.rewards.settings import FitSettings, Method

FOLDS = 5
MIN_PICKS = 10
_MAX_ANSWERS = 5_000
# With fewer people than this, the interval is over picks, and speaks of these people only.
_MIN_PEOPLE = 8
_WITH_REASONS: dict[Method, Method] = {"rlhf": "prag-rlhf", "fp": "prag-fp"}


class Validation(NamedTuple):
    """The share of held-out picks that were predicted, and a 90% interval on the gain."""

    method: Method
    picks: int
    with_reasons: float
    without_reasons: float
    low: float
    high: float

    @property
    def verdict(self) -> Literal["helped", "hurt", "unclear"]:
        return "helped" if self.low > 0 else "hurt" if self.high < 0 else "unclear"


def validate_reasons(
    choices: Sequence[Choice], schema: Schema, settings: FitSettings
) -> Validation | None:
    """None when there are no reasons, or too few picks to hold out.

    A held-out pick's own reason is never seen. Augmented rows are dropped before the split, and a
    method that augments does so within each fold.
    """
    answers = _sample(choices, settings.seed)
    tested = [n for n, choice in enumerate(answers) if isinstance(choice.chosen, int)]
    if len(tested) < MIN_PICKS or not any(choice.mentions or choice.mask for choice in answers):
        return None
    method = _WITH_REASONS.get(settings.method, settings.method)
    settings = settings.model_copy(update={"method": method})
    bare = [choice.model_copy(update={"mentions": None, "mask": None}) for choice in answers]
    told, untold = (_hits(each, tested, schema, settings) for each in (answers, bare))

    gains = told - untold
    people = np.unique([answers[n].person or "" for n in tested], return_inverse=True)[1]
    units = people if people.max() + 1 >= _MIN_PEOPLE else np.arange(len(gains))
    totals = np.bincount(units, gains - gains.mean())
    error = totals.std(ddof=1) * math.sqrt(len(totals)) / len(gains)
    reach = stats.t.ppf(0.95, len(totals) - 1) * error
    low, high = gains.mean() - reach, gains.mean() + reach
    return Validation(method, len(tested), told.mean(), untold.mean(), low, high)


def _sample(choices: Sequence[Choice], seed: int) -> list[Choice]:
    """Shuffled answers, a person's together, so that dealing them out spreads each over folds."""
    draw = random.Random(seed)
    people = list(map(independent_answers, by_person(choices).values()))
    draw.shuffle(people)
    return [choice for own in people for choice in draw.sample(own, len(own))][:_MAX_ANSWERS]


def _hits(
    answers: Sequence[Choice], tested: Sequence[int], schema: Schema, settings: FitSettings
) -> NDArray[np.float64]:
    """For each tested pick, 1 if it was predicted, or its share of a tie for best."""
    hits = np.zeros(len(answers))
    for fold in range(FOLDS):
        held = tested[fold::FOLDS]
        kept = sorted(set(range(len(answers))) - set(held))
        model = fit_model([answers[n] for n in kept], schema, settings)
        for n, ranking in zip(held, model.rank(answers[n] for n in held), strict=True):
            best = np.isclose(ranking.scores, max(ranking.scores))
            hits[n] = (np.flatnonzero(best) == answers[n].chosen).mean()
    return hits[list(tested)]
