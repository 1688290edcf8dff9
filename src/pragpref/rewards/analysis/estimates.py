"""Any function of the coefficients, for each person or on average, with 90% intervals."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from pragpref.rewards.analysis.segments import Segment
from pragpref.rewards.arrays import Array
from pragpref.rewards.model import RewardModel
from pragpref.rewards.readable import Estimate
from pragpref.rewards.samples import PosteriorSamples, log_normals

# From [draws, terms] to [draws, results].
Statistic = Callable[[Array], Array]

_REPLICATES = 400


def each_person(
    model: RewardModel, statistic: Statistic, *, choosing: bool = False
) -> Iterator[tuple[str, Estimate]]:
    """Each person's posterior mean of the statistic, in no particular order. See `averages`."""
    for person, posterior in _posteriors(model, choosing):
        value = posterior.weights @ statistic(posterior.samples)
        draws = None if posterior.is_point else statistic(posterior.draws(_REPLICATES))
        yield person, Estimate.within(value, draws)


def averages(
    groups: Sequence[Segment],
    statistic: Statistic,
    *,
    choosing: bool = False,
    intervals: bool = True,
) -> list[Estimate]:
    """Each segment's mean of its people's statistics, by their survey weights.

    An interval is for the population that the segment stands for. In each replicate, everyone takes
    a draw of their own posterior, and all move together by a draw of the error in the segment's
    mean and in the scale. The spread of people's point estimates would leave those errors out.

    Args:
        groups: As `segments` gives them, with everyone first.
        statistic: What to average.
        choosing: Whether it is of picks, which also depend on how consistent a person is.
        intervals: False saves their cost.
    """
    model = groups[0].model
    memberships = defaultdict(list)
    for position, group in enumerate(groups):
        for person, share in zip(group.model.people, group.shares, strict=True):
            memberships[person].append((position, share))
    errors = (
        [_shared_error(group.model) for group in groups]
        if intervals and model.learner.has_intervals
        else []
    )
    size = statistic(model.vectors[model.people[0]][None]).shape[1]
    values, replicates = np.zeros((len(groups), size)), np.zeros((len(errors), _REPLICATES, size))
    for seed, (person, posterior) in enumerate(_posteriors(model, choosing), 1):
        value = posterior.weights @ statistic(posterior.samples)
        own = _unscaled(posterior).draws(_REPLICATES, seed) if errors else None
        for position, share in memberships[person]:
            values[position] += share * value
            if own is not None:
                shift, factor = errors[position]
                replicates[position] += share * statistic((own + shift) * factor)
    return [Estimate.within(v, replicates[n] if errors else None) for n, v in enumerate(values)]


def _posteriors(model: RewardModel, choosing: bool) -> Iterator[tuple[str, PosteriorSamples]]:
    for person, posterior in model.posteriors(model.people):
        if choosing:
            samples = (posterior.samples.T * posterior.consistency).T
            posterior = replace(posterior, samples=samples, consistency=1.0)
        yield person, posterior


def _shared_error(model: RewardModel) -> tuple[Array, Array]:
    """Draws of what is wrong for all these people at once: a shift, and a factor."""
    posterior = model.posterior()
    # Seed 0 orders the shifts, and 1 and up each person's draws.
    rng = np.random.default_rng([0, 1])
    factors = log_normals(_REPLICATES, posterior.log_scale_variance, rng)
    # One person's own posterior is already all the error in their mean.
    shift = (_unscaled(posterior).draws(_REPLICATES) - posterior.mean) * (len(model.people) > 1)
    return shift, factors[:, None]


def _unscaled(posterior: PosteriorSamples) -> PosteriorSamples:
    return replace(posterior, log_scale_variance=0.0)
