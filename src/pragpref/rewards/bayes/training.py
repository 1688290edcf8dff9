"""Learning all that people share: the population, then wording, then trust."""

import random
from collections import Counter
from dataclasses import replace
from itertools import accumulate

from pragpref.rewards.bayes.contests import batches, gather
from pragpref.rewards.bayes.learner import SAMPLE_ANSWERS, Learner, sampled
from pragpref.rewards.bayes.population import Batch, learn_population, usual_population
from pragpref.rewards.bayes.posterior import Posterior
from pragpref.rewards.bayes.readings import Trust
from pragpref.rewards.bayes.trust import learn_trust
from pragpref.rewards.design import Design
from pragpref.rewards.learner import ReasonVectors
from pragpref.rewards.people import People, covariate_rows, is_picked, measure_covariates
from pragpref.rewards.reason_check import ReasonCheck
from pragpref.rewards.settings import FitSettings

MAX_CORRELATED = 100
_TRUST_ANSWERS = 3_000


def train(
    people: People, design: Design, settings: FitSettings, vectors: ReasonVectors | None
) -> tuple[Learner, People, ReasonCheck | None]:
    """Fit a learner to these people.

    Returns:
        The learner, the people with the shift that each reason's wording makes, and whether the
        reasons helped, if there were enough to tell.
    """
    pickers = [answers for answers in people if any(map(is_picked, answers))]
    pooled = len(pickers) > 1 and not settings.independent
    sample = sampled(pickers, design, settings.seed, SAMPLE_ANSWERS)
    covariates = measure_covariates(sample, design.domain) if pooled else []
    groups = ([sample[person] for person in batch] for batch in batches(sample, design))
    picks = [
        Batch(Posterior(gather(own, design)), covariate_rows(own, covariates)) for own in groups
    ]
    usual = usual_population(picks, len(covariates), len(design.terms), correlated_terms(design))
    learner = Learner(design, settings, covariates, learn_population(picks, usual, pooled), Trust())

    if vectors and pooled and settings.word_trust != 0:
        learner, people = _with_wording(learner, people, vectors)
    speakers = [own for own in people if any(c.reason or c.mentions or c.mask for c in own)]
    trust, check = learn_trust(learner, sampled(speakers, design, settings.seed, _TRUST_ANSWERS))
    return replace(learner, trust=trust), people, check


def _with_wording(
    learner: Learner, people: People, vectors: ReasonVectors
) -> tuple[Learner, People]:
    """Those who taught the map get held-out shifts, and the others get the map's own."""
    from pragpref.rewards.bayes.wording_fit import learn_wording  # Only it needs SciPy.

    teachers = [
        person
        for person, own in enumerate(people)
        if any(map(is_picked, own)) and any(vectors.reasons.get(c.reason or "") for c in own)
    ]
    random.Random(learner.settings.seed).shuffle(teachers)
    before = accumulate((len(people[person]) for person in teachers), initial=0)
    teachers = [one for one, used in zip(teachers, before, strict=False) if used < SAMPLE_ANSWERS]
    learned = learn_wording(learner, [people[person] for person in teachers], vectors)
    if learned is None:
        return learner, people
    wording, taught = learned[0], dict(zip(teachers, learned[1], strict=True))
    worded = [taught.get(n) or wording.attach(own, vectors) for n, own in enumerate(people)]
    return replace(learner, wording=wording), worded


def correlated_terms(design: Design) -> list[int]:
    """The terms with a full covariance: all, or else those of the features with fewest values."""
    owners = [tuple(design.owners[column] for column in term.columns) for term in design.terms]
    counts = Counter(owners)
    sizes = [counts[owner] for owner in owners]
    ordered = sorted(sizes)
    limit = ordered[MAX_CORRELATED] if len(sizes) > MAX_CORRELATED else len(sizes) + 1
    return [term for term, size in enumerate(sizes) if size < limit]
