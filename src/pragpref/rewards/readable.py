"""Weights in people's own units and words."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable

from pragpref.core.choice import Choice
from pragpref.core.schema import fold
from pragpref.core.weights import Weight
from pragpref.rewards.arrays import Array
from pragpref.rewards.contrasts import Contrasts
from pragpref.rewards.design import Design
from pragpref.rewards.samples import PosteriorSamples

# By feature and value.
Quotes = dict[tuple[str, str | None], list[str]]

# Words that fewer people used could be traced to someone.
MIN_SPEAKERS = 3
_QUOTES = 5
_MAX_STEP_LOG_ODDS = 20


def describe_weights(
    posterior: PosteriorSamples, design: Design, said: Quotes | None = None
) -> list[Weight]:
    """One weight per term, with intervals unless the posterior is a point."""
    contrasts, weights = Contrasts(design), []
    estimate = posterior.estimate(contrasts)
    for term, span, weight, low, high in zip(design.terms, contrasts.spans, *estimate, strict=True):
        name = label = design.label(term)
        value = unit = None
        if term.kind == "feature":
            name, value = design.columns[term.columns[0]]
            unit = design.domain.by_name[name].unit
        weights.append(
            Weight(
                feature=name,
                value=value,
                label=label,
                unit=unit,
                span=span,
                weight=weight,
                low=None if posterior.is_point else low,
                high=None if posterior.is_point else high,
                quotes=(said or {}).get((name, value), []),
            )
        )
    return weights


def quotes(answers: Iterable[Choice], least_people: int = 1) -> Quotes:
    """For each feature and value, the words that most people used, if at least so many did."""
    speakers: dict[tuple[str, str | None, str], set[str | None]] = defaultdict(set)
    times: dict[tuple[str, str | None, str], Counter[str]] = defaultdict(Counter)
    for choice in answers:
        for mention in choice.mentions or ():
            # "Sony" beside the weight of Sony tells a reader nothing.
            if mention.quote and fold(mention.quote) != fold(mention.value or ""):
                key = mention.feature, mention.value, fold(mention.quote)
                speakers[key].add(choice.person)
                times[key][mention.quote] += 1
    found: Quotes = defaultdict(list)
    for key in sorted(speakers, key=lambda key: (-len(speakers[key]), -times[key].total())):
        if len(speakers[key]) >= least_people and len(found[key[:2]]) < _QUOTES:
            found[key[:2]].append(times[key].most_common(1)[0][0])
    return dict(found)


def step_of(weight: Weight) -> float:
    """A round amount of a number that is easy to picture: 1 stop, $100 of a laptop."""
    step = 1.0 if 1 < weight.span < 30 else 10.0 ** math.floor(math.log10(weight.span / 3))
    # Prices may span millions, while the choices turn on tens.
    while step > 1 and abs(weight.weight) * step > _MAX_STEP_LOG_ODDS:
        step /= 10
    return step


def ideal_points(mean: Array, design: Design) -> dict[str, float]:
    """Where the reward peaks, in display units, for each number that has a curvature."""
    peaks = {}
    for position, (kind, columns) in enumerate(design.terms):
        if kind == "curvature" and mean[position] < 0:
            name = design.columns[columns[0]][0]
            peak = design.centre[columns[0]] - mean[columns[0]] / (2 * mean[position])
            low, high = design.scaling[name]
            peaks[name] = design.domain.by_name[name].to_display(low + peak * (high - low))
    return peaks
