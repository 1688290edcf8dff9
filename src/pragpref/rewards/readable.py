"""Weights and trade-offs in people's own units and words."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import NormalDist

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, shown
from pragpref.core.schema import fold
from pragpref.core.units import amount, currency_symbol
from pragpref.core.weights import Tradeoff, Weight
from pragpref.rewards.arrays import Array
from pragpref.rewards.design import Design, Term
from pragpref.rewards.encoding import Encoding
from pragpref.rewards.samples import PosteriorSamples

_Z90 = NormalDist().inv_cdf(0.95)
_QUOTES = 5
_MAX_STEP_LOG_ODDS = 20


def describe_weights(
    posterior: PosteriorSamples, answers: Iterable[Choice], design: Design
) -> list[Weight]:
    """One weight per term, with intervals unless the posterior is a point."""
    mean = posterior.mean
    quotes, bounds = _quotes(answers), [(None, None)] * len(mean)
    if not posterior.is_point:
        draws = in_display_units(posterior.draws(2 * len(posterior.weights)), design)
        bounds = np.quantile(draws, [0.05, 0.95], axis=0).T.tolist()
    weights = []
    for term, weight, span, (low, high) in zip(
        design.terms, in_display_units(mean, design), _spans(design), bounds, strict=True
    ):
        label, said = term_label(term, design), Counter[str]()
        name, value, unit = label, None, None
        if term.kind == "feature":
            name, value = design.columns[term.columns[0]]
            said = quotes[name, value] + quotes[name, None] if value else quotes[name, None]
            unit = design.domain.by_name[name].unit
        weights.append(
            Weight(
                feature=name,
                value=value,
                label=label,
                unit=unit,
                span=span,
                weight=weight,
                low=low,
                high=high,
                quotes=[quote for quote, _ in said.most_common(_QUOTES)],
            )
        )
    return weights


def describe_tradeoffs(
    posterior: PosteriorSamples, design: Design, against: str | None
) -> list[Tradeoff]:
    """Price each other column in a number: `against`, else money, else the weightiest.

    Raises:
        InputError: `against` is not a number feature.
    """
    weights = describe_weights(PosteriorSamples.point(posterior.mean), (), design)[: design.width]
    base = _currency(weights, design, against)
    if base is None:
        return []
    errors = in_display_units(posterior.samples - posterior.weights @ posterior.samples, design)
    variances, covariances = (
        posterior.weights @ errors**2,
        posterior.weights * errors[:, base] @ errors,
    )
    money, tradeoffs = weights[base], []
    for column, weight in enumerate(weights):
        if column == base:
            continue
        size = step_of(weight) if weight.feature in design.scaling else 1.0
        pair, cross = np.array([weight.weight, money.weight]), covariances[column]
        # Both point to the better, so that the ratio is a willingness to pay.
        scales = np.copysign([size, 1.0], pair)
        covariance = np.array([[variances[column], cross], [cross, variances[base]]])
        worth, low, high = _fieller(pair * scales, covariance * np.outer(scales, scales))
        change = _change(weight, design)
        text = f"{change} has no clear price: {money.label} itself may not matter"
        if worth is not None:
            text = f"{change} is worth {amount(worth, money.unit)}"
            text += "" if currency_symbol(money.unit) else f" of {money.label}"
        if posterior.is_point:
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
    step = 1.0 if 1 < weight.span < 30 else 10.0 ** math.floor(math.log10(weight.span / 3))
    # Prices may span millions, while the choices turn on tens.
    while step > 1 and abs(weight.weight) * step > _MAX_STEP_LOG_ODDS:
        step /= 10
    return step


def in_display_units(coefficients: Array, design: Design) -> Array:
    """[..., terms] per unit that people speak in. Values of a group are less their average.

    Choices show only the differences within a category or an exclusive group.
    """
    weights, schema = coefficients / _spans(design), design.domain
    groups = [
        [design.column_of[name, None] for name in members] for members in schema.exclusive.values()
    ]
    # For each side of each term: the terms that differ from it in that side's value alone.
    siblings = defaultdict(list)
    for position, (kind, columns) in enumerate(design.terms):
        for side, column in enumerate(columns):
            others = columns[:side] + columns[side + 1 :]
            siblings[kind, side, design.owners[column], others].append(position)
    groups += [siblings[key] for key in sorted(siblings)]
    for group in groups:
        if len(group) > 1:
            weights[..., group] -= weights[..., group].mean(axis=-1, keepdims=True)
    return weights


def term_label(term: Term, design: Design) -> str:
    """Such as `price`, `brand: acme`, `price²`, `price × brand: acme` or `none of these`."""
    labels = [
        design.domain.by_name[name].label + (f": {value}" if value else "")
        for name, value in (design.columns[column] for column in term.columns)
    ]
    return f"{labels[0]}²" if term.kind == "curvature" else " × ".join(labels) or "none of these"


def _spans(design: Design) -> list[float]:
    spans = {name: design.display_span(name) for name in design.domain.names}
    return [
        math.prod((spans[design.columns[column][0]] for column in term.columns), start=1.0)
        for term in design.terms
    ]


def _quotes(answers: Iterable[Choice]) -> dict[tuple[str, str | None], Counter[str]]:
    quotes: dict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)
    for choice in answers:
        for mention in choice.mentions or ():
            # "Sony" beside the weight of Sony tells a reader nothing.
            if mention.quote and not (mention.value and fold(mention.quote) == fold(mention.value)):
                quotes[mention.feature, mention.value][mention.quote] += 1
    return quotes


def _currency(weights: Sequence[Weight], encoding: Design, against: str | None) -> int | None:
    if against is not None:
        feature = encoding.domain.find(against)
        if feature is None or feature.type != "number":
            raise InputError(f"trade-offs are priced in a number feature, not {shown(against)}")
        return encoding.column_of[feature.name, None]
    # By the differences within tasks where they are known, which a declared range does not change.
    scale = encoding.scale or [1.0] * len(weights)
    return max(
        (encoding.column_of[name, None] for name in encoding.scaling),
        key=lambda n: (
            bool(currency_symbol(weights[n].unit)),
            abs(weights[n].weight * weights[n].span * scale[n]),
        ),
        default=None,
    )


def _fieller(
    means: Array, covariance: Array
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
