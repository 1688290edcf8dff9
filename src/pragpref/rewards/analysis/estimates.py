"""Any function of the coefficients, for each person or on average, with 90% intervals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pragpref.rewards.analysis.segments import Segment, segments
from pragpref.rewards.arrays import Array
from pragpref.rewards.contrasts import Contrasts
from pragpref.rewards.model import RewardModel
from pragpref.rewards.samples import (
    Estimate,
    PosteriorSamples,
    Statistic,
    log_normals,
    normal_quantiles,
)

_REPLICATES = 400
# However little the picks show, the prior keeps a variance within about this share of itself.
_MAX_SPREAD_ERROR = 2.0


def each_person(model: RewardModel, statistic: Statistic) -> Iterator[tuple[str, Estimate]]:
    """Each person's posterior mean of the statistic, in no particular order."""
    for person, posterior in model.posteriors(model.people):
        value = statistic(posterior.samples).mean(axis=0)
        draws = None if posterior.is_point else statistic(posterior.draws(_REPLICATES))
        yield person, Estimate.within(value, draws)


def averages(
    groups: Sequence[Segment], statistic: Statistic, *, intervals: bool = True
) -> list[Estimate]:
    """Each segment's mean of its people's statistics, by their shares of it.

    An interval is for the population that the segment stands for. In each replicate, everyone takes
    a draw of their own posterior. Then all move together, by draws of the errors in the segment's
    mean, in each feature's spread and in the scale, which people's own posteriors leave out.

    Args:
        groups: As `segments` gives them, with everyone first.
        statistic: What to average.
        intervals: False saves their cost.
    """
    model = groups[0].model
    memberships = defaultdict(list)
    for position, group in enumerate(groups):
        for person, share in zip(group.model.people, group.shares, strict=True):
            memberships[person].append((position, share))
    errors = []
    if intervals and model.learner.has_intervals:
        spreads = _spread_factors(model)
        errors = [_shared_error(group.model, spreads) for group in groups]
    size = statistic(model.average[None]).shape[1]
    values, replicates = np.zeros((len(groups), size)), np.zeros((len(errors), _REPLICATES, size))
    for seed, (person, posterior) in enumerate(model.posteriors(model.people), 1):
        value = statistic(posterior.samples).mean(axis=0)
        own = _unscaled(posterior).draws(_REPLICATES, seed) if errors else None
        for position, share in memberships[person]:
            values[position] += share * value
            if own is not None:
                factors, shifts = errors[position]
                replicates[position] += share * statistic(own * factors + shifts)
    return [Estimate.within(v, replicates[n] if errors else None) for n, v in enumerate(values)]


def spread_errors(model: RewardModel) -> list[tuple[list[int], float]]:
    """Each feature's terms, and the relative standard error of their variance among people.

    If a share r of that variance shows in the estimates of n people, on d free weights, the error
    is sqrt(2 / (n d)) / r, as for any variance component. It is large where the picks can't tell
    whether people differ at all.
    """
    if len(model.people) < 2 or model.settings.independent:
        return []
    design, shares = model.encoding, segments(model, None)[0].shares
    contrasts = Contrasts(design)
    estimates = np.array(list(model.vectors.values())) - model.average
    shown = shares @ contrasts(estimates) ** 2
    whole = contrasts(model.learner.newcomer(model.average).samples).var(axis=0)
    errors = []
    for attribute in design.attributes:
        terms = list(attribute.columns.values())
        reliability = min(shown[terms].sum() / max(whole[terms].sum(), 1e-300), 1)
        information = reliability**2 * max(len(terms) - 1, 1) / (2 * shares @ shares)
        errors.append((terms, float(information + _MAX_SPREAD_ERROR**-2) ** -0.5))
    return errors


def _spread_factors(model: RewardModel) -> Array:
    """[replicates, terms]: draws of a factor on people's distances from the mean."""
    spreads, rng = np.ones((_REPLICATES, len(model.average))), np.random.default_rng([0, 2])
    for terms, error in spread_errors(model):
        variances = 1 + error * rng.permutation(normal_quantiles(_REPLICATES))
        spreads[:, terms] = np.sqrt(variances.clip(min=0))[:, None]
    return spreads


def _shared_error(model: RewardModel, spreads: Array) -> tuple[Array, Array]:
    """Draws of what is wrong for all these people at once: a factor, and then a shift."""
    posterior = model.posterior()
    # Seed 0 orders the errors of the mean, and 1 and up each person's draws.
    scales = log_normals(_REPLICATES, posterior.log_scale_variance, np.random.default_rng([0, 1]))
    # One person's own posterior is already all the error in their mean.
    means = _unscaled(posterior).draws(_REPLICATES) if model.people[1:] else posterior.mean
    return scales[:, None] * spreads, scales[:, None] * (means - spreads * posterior.mean)


def _unscaled(posterior: PosteriorSamples) -> PosteriorSamples:
    return replace(posterior, log_scale_variance=0.0)
