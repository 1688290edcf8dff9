"""Learning all that people share: the population, then wording, then what words mean."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pragpref.rewards.arrays import Array
from pragpref.rewards.bayes.careless import position_is_arbitrary
from pragpref.rewards.bayes.empirical_bayes import learn_population
from pragpref.rewards.bayes.evidence import COLUMNS, REGRESSORS, has_mentions, regressors
from pragpref.rewards.bayes.model import Model
from pragpref.rewards.bayes.population import Batch, default_population, learn_scale
from pragpref.rewards.bayes.posterior import Posterior
from pragpref.rewards.bayes.regression import (
    INTERCEPTS,
    Fold,
    FoldBatch,
    Regression,
    fixed_coefficients,
    folds_of,
    has_words,
    learn_coefficients,
    misfit_to_own_picks,
)
from pragpref.rewards.bayes.wording import Wording
from pragpref.rewards.choice_sets import batches, gather
from pragpref.rewards.design import Design
from pragpref.rewards.learner import ReasonVectors
from pragpref.rewards.people import People, covariate_rows, is_picked, measure_covariates, sample_of
from pragpref.rewards.settings import FitSettings
from pragpref.rewards.terms import Terms

_SAMPLE_ANSWERS = 12_000
# With this many picks, the population's mean has half of what people's words say on average.
_PICKS_FOR_HALF = 200
# Reasons that go against their own picks show among this many people.
_MAX_CHECKED = 300


def train(
    people: People,
    design: Design,
    settings: FitSettings,
    vectors: ReasonVectors | None,
    wording: Wording | None = None,
) -> tuple[Model, People]:
    """The model of these people, and their answers with the shift that each one's wording makes.

    `wording` is one that was learned before, whose shifts the answers already carry.
    """
    terms, pickers = Terms(design), [own for own in people if any(map(is_picked, own))]
    pooled = len(pickers) > 1 and not settings.independent
    sample = sampled(pickers, design, settings.seed)
    covariates = measure_covariates(sample, design.domain) if pooled else []
    groups = ([sample[person] for person in batch] for batch in batches(sample, design))
    picks = [
        Batch(Posterior(gather(own, terms)), covariate_rows(own, covariates)) for own in groups
    ]
    population = default_population(picks, terms)
    if pooled:
        some = [choice for own in sample[:100] for choice in own[:10]]
        population = learn_population(picks, population, terms, position_is_arbitrary(some, terms))
    elif picks:
        population = learn_scale(picks, population, terms)
    model = Model(terms, covariates, population, Regression({}), wording, count_picks(people))

    if vectors and pooled and settings.word_trust != 0:
        from pragpref.rewards.bayes.wording_fit import learn_wording  # It is slow to import.

        wording, people = learn_wording(model, people, sample, vectors)
        model = replace(model, wording=wording)
    speakers = sampled([own for own in people if any(map(has_words, own))], design, settings.seed)
    return _with_regression(model, speakers, settings, pooled), people


def _with_regression(model: Model, speakers: People, settings: FitSettings, pooled: bool) -> Model:
    fixed, centres = fixed_coefficients(settings), {}
    if pooled and (named := [own for own in speakers if any(map(has_mentions, own))]):
        picks = model.picks or 0
        means = _mean_regressors(named, model.terms) * picks / (picks + _PICKS_FOR_HALF)
        means[:, INTERCEPTS] = 0
        means[:, COLUMNS["named"]] *= settings.silence_trust is None
        centres = {name: means[:, n] for name, n in COLUMNS.items() if means[:, n].any()}
    model = replace(model, regression=Regression({}, centres))

    rng, folds, left = random.Random(settings.seed), [], _SAMPLE_ANSWERS
    for person, answers in enumerate(speakers):
        if left > 0:
            folds += (more := list(folds_of(person, answers, rng)))
            left -= len(more) * len(answers)
    own = [
        Fold(person, answers, [], list(answers))
        for person, answers in enumerate(speakers[:_MAX_CHECKED])
        if any(is_picked(choice) and has_words(choice) for choice in answers)
    ]
    misfit = misfit_to_own_picks(fold_batches(model, speakers[:_MAX_CHECKED], own), model.units)
    held_out = fold_batches(model, speakers, folds)
    found, converged = learn_coefficients(held_out, model.units, fixed, misfit)
    coefficients = dict(zip(REGRESSORS, found.tolist(), strict=True))
    return replace(model, regression=Regression(coefficients, centres, converged))


def fold_batches(model: Model, people: People, folds: Sequence[Fold]) -> list[FoldBatch]:
    """These people's folds in batches, under the model's population."""
    careful, slopes = np.ones(len(people)), np.zeros((len(people), model.terms.count))
    if folds and model.population.uncertainty.any():
        for batch, posterior, _ in model.posteriors(people, words=False):
            careful[batch], slopes[batch] = 1 - model.careless(posterior), posterior.slope
    found = []
    for batch in batches([fold.known + fold.held_out for fold in folds], model.terms.design):
        own = [folds[number] for number in batch]
        who = [fold.person for fold in own]
        # As in `empirical_bayes.py`, the mean is that which the other people would give.
        base = model.base_prior([people[person] for person in who])
        base = base._replace(mean=base.mean - model.population.uncertainty * slopes[who])
        known = model.choice_sets([fold.known for fold in own])
        found.append(
            FoldBatch(
                Posterior(model.choice_sets([fold.known + fold.held_out for fold in own])),
                Posterior(known) if known.losers.any() else None,
                base,
                model.evidence([fold.said for fold in own]),
                careful[who],
            )
        )
    return found


def _mean_regressors(people: People, terms: Terms) -> Array:
    parts = (people[start : start + 100] for start in range(0, len(people), 100))
    return np.sum([regressors(part, terms).sum(axis=0) for part in parts], axis=0) / len(people)


def count_picks(people: People) -> int:
    """How many answers set one alternative above another."""
    return sum(is_picked(choice) for answers in people for choice in answers)


def sampled(people: People, design: Design, seed: int) -> People:
    """Those from whom to learn what people share. More would cost time and change little."""
    return sample_of(people, _SAMPLE_ANSWERS, len(design.terms), seed)
