"""Trust in each kind of evidence, from how well it predicts picks that were held out.

A pick is held out together with its own reason and its repeats, which would give it away. The
population stays as it is, so only the people who gave reasons are fitted again.
"""

import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pragpref.core.choice import Choice
from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.contests import batches, gather
from pragpref.rewards.bayes.gaussian import moderation
from pragpref.rewards.bayes.learner import Learner
from pragpref.rewards.bayes.posterior import Posterior
from pragpref.rewards.bayes.readings import Said, Trust, direction_claims
from pragpref.rewards.people import People, is_picked
from pragpref.rewards.reason_check import ReasonCheck

FOLDS = 5
MIN_PICKS = 10
# With fewer people than this, the standard error is over picks, and speaks of these people only.
_MIN_PEOPLE = 8
_TRIED = np.array([0, 0.15, 0.5, 0.85, 1])
# A set of reasons tends to be sound or to be noise, so the prior on a trust favours both ends.
_LEVELS = np.linspace(0, 1, 21)
_BETWEEN = [0.3 / 19] * 19
_PRIORS = {
    "wording": [0.6, *_BETWEEN, 0.1],
    "directions": [0.15, *_BETWEEN, 0.55],
    "unchosen": [0.15, *_BETWEEN, 0.55],
    "bare": [0.15, *_BETWEEN, 0.55],
    "silence": [0.22, *_BETWEEN, 0.48],
}
_MAX_WORDING = 2.0


class _Fold(NamedTuple):
    person: int
    kept: list[Choice]
    held: list[Choice]


class _Trial:
    """A batch of folds, whose picks are fitted once and then combined with any trust."""

    def __init__(self, learner: Learner, people: People, folds: Sequence[_Fold]) -> None:
        design, self.learner = learner.design, learner
        self.kept, whole = [fold.kept for fold in folds], [people[fold.person] for fold in folds]
        self.held = gather([fold.held for fold in folds], design)
        self.scored = self.held.rivals.any(axis=2)
        self.people = np.repeat([fold.person for fold in folds], self.scored.sum(axis=1))
        self.posterior = Posterior(learner.contests(self.kept))
        self.prior = learner.prior(whole, worded=False)
        self.shift = learner.shifts(self.kept)
        self.said = learner.said(self.kept)
        own = direction_claims(whole, design, learner.calibration)
        self.with_own_reasons = self.said._replace(directions=own)
        self.settle(0)

    def has(self, kind: str) -> bool:
        return bool(self.shift.any()) if kind == "wording" else self.said.has(kind)

    def settle(self, wording: float) -> None:
        self.shifted = self.prior._replace(mean=self.prior.mean + wording * self.shift)
        self.posterior.settle(self.shifted)
        self.marginals = self.posterior.marginals()

    def scores(self, trust: Trust, said: Said | None = None) -> Array:
        """[2, held-out picks]: the log-probability of each, and whether it was the likeliest."""
        prior = self.prior._replace(mean=self.prior.mean + trust.wording * self.shift)
        self.posterior.solve(self.learner.read(said or self.said, trust, self.marginals, prior))
        rows, rivals = self.held.rows, self.held.rivals[self.scored]
        margins = self.posterior.margins(rows.reshape(len(rows), -1, rows.shape[3]))
        leads = (margins.mean * moderation(margins.variance)).reshape(rows.shape[:3])[self.scored]
        leads = np.where(rivals, leads, np.inf)
        hits = (leads > -1e-9).all(axis=1) / (1 + (leads < 1e-9).sum(axis=1))
        return np.array([-np.logaddexp(0, np.logaddexp.reduce(-leads, axis=1)), hits])


def learn_trust(learner: Learner, people: People) -> tuple[Trust, ReasonCheck | None]:
    """Each trust in turn, given those before it, and how the reasons then fare.

    Args:
        learner: With its population. Its settings may fix some of the trusts.
        people: Those who gave reasons.

    Returns:
        The trusts, and the check, which is None with fewer than 10 picks to hold out.
    """
    settings = learner.settings
    folds = list(_folds(people, random.Random(settings.seed)))
    trials = [
        _Trial(learner, people, [folds[n] for n in batch])
        for batch in batches([fold.kept for fold in folds], learner.design)
    ]
    words = dict.fromkeys(("directions", "unchosen", "bare"), settings.word_trust)
    fixed = {**words, "silence": settings.silence_trust}
    trust = Trust()
    without = [trial.scores(trust) for trial in trials]
    for kind in Trust.model_fields:
        given = fixed.get(kind)
        share = _learned(kind, trust, trials) if given is None else given
        trust = trust.model_copy(update={kind: share})
        if kind == "wording" and share:
            for trial in trials:
                trial.settle(share)
    if sum(len(trial.people) for trial in trials) < MIN_PICKS:
        return trust, None
    return trust, check_reasons(
        np.hstack(without),
        np.hstack([trial.scores(trust) for trial in trials]),
        np.concatenate([trial.people for trial in trials]),
    )


def check_reasons(without: Array, given: Array, people: Array) -> ReasonCheck:
    """Compare two [2, picks] of log-probabilities and hits. `people` numbers each pick's person."""
    gains = given[0] - without[0]
    units = np.unique(people, return_inverse=True)[1]
    if units.max() + 1 < _MIN_PEOPLE:
        units = np.arange(len(gains))
    totals = np.bincount(units, gains - gains.mean())
    return ReasonCheck(
        people=len(set(people)),
        picks=len(gains),
        log_loss=(-without[0].mean(), -given[0].mean()),
        hit_rate=(without[1].mean(), given[1].mean()),
        standard_error=totals.std(ddof=1) * math.sqrt(len(totals)) / len(gains),
    )


def _folds(people: People, rng: random.Random) -> Iterator[_Fold]:
    for person, answers in enumerate(people):
        tasks = _tasks(answers)
        rng.shuffle(tasks)
        for fold in range(min(FOLDS, len(tasks))):
            held = set().union(*tasks[fold::FOLDS])
            kept = [choice for n, choice in enumerate(answers) if n not in held]
            yield _Fold(person, kept, [answers[n] for n in sorted(held)])


def _tasks(answers: Sequence[Choice]) -> list[set[int]]:
    """The picks' positions, by task. A repeat of a task would be predicted from memory alone.

    Someone who was only ever given one task has nothing else to predict, so each pick is apart.
    """
    picks = [n for n, choice in enumerate(answers) if is_picked(choice)]
    tasks = defaultdict(set)
    for n in picks:
        tasks[frozenset(frozenset(option.items()) for option in answers[n].options)].add(n)
    return list(tasks.values()) if len(tasks) > 1 else [{n} for n in picks]


def _learned(kind: str, trust: Trust, trials: Sequence[_Trial]) -> float:
    """The posterior median of one trust."""
    top = _MAX_WORDING if kind == "wording" else 1.0
    tried = [trust.model_copy(update={kind: top * share}) for share in _TRIED]
    score = np.zeros(len(tried))
    for trial in trials:
        if trial.has(kind):
            score += [trial.scores(each)[0].sum() for each in tried]
    if kind == "directions":
        # A reason that fits its own pick proves nothing, but one that contradicts it is suspect.
        own = np.zeros(len(tried))
        for trial in trials:
            if trial.with_own_reasons.has(kind):
                own += [trial.scores(each, trial.with_own_reasons)[0].sum() for each in tried]
        score = np.minimum(score - score.max(), 0) + own - np.maximum.accumulate(own)
    mass = np.exp(np.interp(_LEVELS, _TRIED, score - score.max())) * _PRIORS[kind]
    return top * round(float(_LEVELS[np.searchsorted(mass.cumsum(), mass.sum() / 2)]), 2)
