"""Weights and trade-offs in people's own units and words."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, shown
from pragpref.core.units import currency_symbol, with_unit
from pragpref.core.weights import Tradeoff, Weight
from pragpref.rewards.bayes.gaussian import Belief
from pragpref.rewards.encoding import Encoding

_Z90 = NormalDist().inv_cdf(0.95)
_QUOTES = 5


def describe_weights(
    mean: NDArray[np.float64], belief: Belief | None, answers: Iterable[Choice], encoding: Encoding
) -> list[Weight]:
    """One weight per column, with intervals where there is a `belief`."""
    contrasts, quotes = _contrasts(encoding), _quotes(answers)
    bounds = [(None, None)] * len(mean) if belief is None else belief.interval(contrasts).tolist()
    weights = []
    for (name, value), weight, (low, high) in zip(
        encoding.columns, contrasts @ mean, bounds, strict=True
    ):
        feature = encoding.domain.by_name[name]
        said = quotes[name, value] + quotes[name, None] if value else quotes[name, None]
        weights.append(
            Weight(
                feature=name,
                value=value,
                label=f"{feature.label}: {value}" if value else feature.label,
                unit=feature.unit,
                span=encoding.display_span(name),
                weight=weight,
                low=low,
                high=high,
                quotes=[quote for quote, _ in said.most_common(_QUOTES)],
            )
        )
    return weights


def describe_tradeoffs(
    mean: NDArray[np.float64], belief: Belief | None, encoding: Encoding, against: str | None
) -> list[Tradeoff]:
    """Price each other column in a number: `against`, else money, else the weightiest."""
    weights, contrasts = describe_weights(mean, belief, (), encoding), _contrasts(encoding)
    base = _currency(weights, encoding, against)
    if base is None:
        return []
    money, tradeoffs = weights[base], []
    for column, weight in enumerate(weights):
        if column == base:
            continue
        size = step_of(weight) if weight.feature in encoding.scaling else 1.0
        # Both point to the better, so that the ratio is a willingness to pay.
        scales = np.copysign([size, 1.0], [weight.weight, money.weight])
        pair = contrasts[[column, base]] * scales[:, None]
        covariance = np.zeros((2, 2)) if belief is None else belief.covariance(pair)
        worth, low, high = _fieller(pair @ mean, covariance)
        change = _change(weight, encoding)
        text = f"{change} has no clear price: {money.label} itself may not matter"
        if worth is not None:
            text = f"{change} is worth {amount(worth, money.unit)}"
            text += "" if currency_symbol(money.unit) else f" of {money.label}"
        if belief is None:
            low = high = None
        elif low is not None and high is not None:
            text += f" ({amount(low, money.unit)} to {amount(high, money.unit)})"
        tradeoffs.append(
            Tradeoff(
                feature=weight.feature,
                value=weight.value,
                change=change,
                against=money.feature,
                worth=worth,
                low=low,
                high=high,
                text=text,
            )
        )
    return tradeoffs


def step_of(weight: Weight) -> float:
    """A round amount of a number that is easy to picture: 1 stop, $100 of a laptop."""
    return 1.0 if 1 < weight.span < 30 else 10.0 ** math.floor(math.log10(weight.span / 3))


def amount(number: float, unit: str | None) -> str:
    """A number to about three figures, with its unit."""
    return with_unit(f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}", unit)


def _contrasts(encoding: Encoding) -> NDArray[np.float64]:
    """Rows that take weights to display units. Choices show only differences within a group."""
    schema = encoding.domain
    contrasts = np.diag([1 / encoding.display_span(name) for name, _ in encoding.columns])
    groups: list[list[tuple[str, str | None]]]
    groups = [[(name, None) for name in members] for members in schema.exclusive.values()]
    groups += [[(each.name, value) for value in each.values] for each in schema.features]
    for group in groups:
        if len(group) > 1:
            columns = [encoding.column_of[key] for key in group]
            contrasts[np.ix_(columns, columns)] -= 1 / len(columns)
    return contrasts


def _quotes(answers: Iterable[Choice]) -> dict[tuple[str, str | None], Counter[str]]:
    quotes: dict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)
    for choice in answers:
        for mention in choice.mentions or ():
            if mention.quote:
                quotes[mention.feature, mention.value][mention.quote] += 1
    return quotes


def _currency(weights: Sequence[Weight], encoding: Encoding, against: str | None) -> int | None:
    if against is not None:
        feature = encoding.domain.find(against)
        if feature is None or feature.type != "number":
            raise InputError(f"trade-offs are priced in a number feature, not {shown(against)}")
        return encoding.column_of[feature.name, None]
    return max(
        (encoding.column_of[name, None] for name in encoding.scaling),
        key=lambda n: (
            bool(currency_symbol(weights[n].unit)),
            abs(weights[n].weight * weights[n].span),
        ),
        default=None,
    )


def _fieller(
    means: NDArray[np.float64], covariance: NDArray[np.float64]
) -> tuple[float, float, float] | tuple[None, None, None]:
    """The ratio of two normal variables and its 90% interval, if that is bounded (Fieller 1954)."""
    (top, cross), (_, bottom) = np.outer(means, means) - _Z90**2 * covariance
    if bottom <= 0:
        return None, None, None
    reach = math.sqrt(max(cross**2 - top * bottom, 0))
    return means[0] / means[1], (cross - reach) / bottom, (cross + reach) / bottom


def _change(weight: Weight, encoding: Encoding) -> str:
    if weight.feature in encoding.scaling:
        size = amount(step_of(weight), weight.unit)
        return f"{weight.label} {'up' if weight.weight > 0 else 'down'} by {size}"
    return weight.label if weight.weight > 0 else f"avoiding {weight.label}"
