"""Weights and trade-offs in people's own units and words."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

import numpy as np

from pragpref.core.choice import Choice
from pragpref.core.errors import InputError, shown
from pragpref.core.schema import fold
from pragpref.core.units import amount, currency_symbol
from pragpref.core.weights import Tradeoff, Weight
from pragpref.files.tables.columns import listed
from pragpref.rewards.arrays import Array
from pragpref.rewards.design import Design, Term
from pragpref.rewards.samples import QUANTILES, Estimate, PosteriorSamples

# By feature and value.
Quotes = dict[tuple[str, str | None], list[str]]

# Without intervals, a weight counts as zero below this share of the mean size of them all.
_NEGLIGIBLE = 0.1
_QUOTES = 5
_MAX_STEP_LOG_ODDS = 20


def describe_weights(
    posterior: PosteriorSamples, answers: Iterable[Choice], design: Design
) -> list[Weight]:
    """One weight per term, with intervals unless the posterior is a point."""
    said, weights = quotes(answers), []
    estimate = posterior.estimate(lambda coefficients: in_display_units(coefficients, design))
    for term, span, weight, low, high in zip(design.terms, _spans(design), *estimate, strict=True):
        name = label = term_label(term, design)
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
                low=_known(low),
                high=_known(high),
                quotes=said.get((name, value), []),
            )
        )
    return weights


def describe_tradeoffs(
    posterior: PosteriorSamples, design: Design, against: str | None
) -> list[Tradeoff]:
    """Price each other column in a number. A group's values are priced against its least liked.

    Raises:
        InputError: `against` is not a number feature.
    """
    if (name := price_feature(posterior.mean, design, against)) is None:
        return []
    weights = describe_weights(PosteriorSamples.point(posterior.mean), (), design)
    price, bases = design.column_of[name, None], least_liked(posterior.mean, design)

    def from_bases(coefficients: Array) -> Array:
        values = in_display_units(coefficients, design)
        values[..., list(bases)] -= values[..., list(bases.values())]
        return values

    money, tradeoffs = weights[price], []
    prices = priced(posterior, from_bases, price, np.sign(money.weight))
    for column, weight in enumerate(weights[: design.width]):
        if column in (price, bases.get(column)):
            continue
        size, wanted = 1.0, column in bases or weight.weight > 0
        change = weight.label if wanted else f"avoiding {weight.label}"
        if column in bases:
            change += f" instead of {weights[bases[column]].value or weights[bases[column]].label}"
        elif weight.feature in design.scaling:
            size = step_of(weight)
            change = f"{weight.label} {'up' if wanted else 'down'} by {amount(size, weight.unit)}"
        worth, *ends = (each[column] * (size if wanted else -size) for each in prices)
        low, high = map(_known, sorted(ends))
        text = f"{change} has no clear price: {money.label} itself may not matter"
        if not math.isnan(worth):
            text = f"{change} is worth {amount(worth, money.unit)}"
            text += "" if currency_symbol(money.unit) else f" of {money.label}"
        if low is not None and high is not None:
            text += f" ({amount(low, money.unit)} to {amount(high, money.unit)})"
        tradeoffs.append(
            Tradeoff(
                feature=weight.feature,
                value=weight.value,
                change=change,
                against=name,
                worth=_known(worth),
                low=low,
                high=high,
                text=text,
            )
        )
    return tradeoffs


def price_feature(mean: Array, design: Design, against: str | None = None) -> str | None:
    """The number to pay in: `against`, else one in a currency, else the weightiest, if any.

    Raises:
        InputError: `against` is not a number feature.
    """
    if against is not None:
        feature = design.domain.find(against)
        if feature is None or feature.type != "number":
            raise InputError(
                f"a price is in a number feature, not {shown(against)}; "
                f"the model has {listed(design.scaling) or 'none'}"
            )
        return feature.name
    # By the differences within tasks where they are known, which a declared range does not change.
    sizes = abs(mean * (design.scale or 1.0))

    def claim(name: str) -> tuple[bool, float]:
        is_money = currency_symbol(design.domain.by_name[name].unit) is not None
        return is_money, sizes[design.column_of[name, None]]

    return max(design.scaling, key=claim, default=None)


def priced(
    posterior: PosteriorSamples, readable: Callable[[Array], Array], price: int, sign: float
) -> Estimate:
    """Each weight as an amount of the term `price`, whose own weight usually has this `sign`.

    `readable` takes coefficients to weights. All is NaN unless the price's weight surely has that
    sign, since a ratio could otherwise be anything.
    """
    mean, draws = posterior.mean, None if posterior.is_point else posterior.draws()
    if draws is None:
        clear = sign * mean[price] > _NEGLIGIBLE * abs(mean).mean()
    else:
        clear = (sign * draws[:, price] <= 0).mean() < QUANTILES[0]
    value = price_ratios(readable(mean), price, sign) if clear else np.full(len(mean), np.nan)
    if draws is None or not clear:
        return Estimate.within(value, None)
    ratios = price_ratios(readable(draws), price, sign)
    return Estimate(value, *np.quantile(ratios, QUANTILES, axis=0, method="inverted_cdf"))


def price_ratios(weights: Array, price: int, sign: float) -> Array:
    """[..., terms] over the price's weight. Whoever doesn't mind paying would pay without limit."""
    costs = sign * weights[..., [price]]
    unlimited = np.where(weights == 0, 0.0, np.copysign(np.inf, weights))
    return np.divide(weights, costs, out=unlimited, where=costs > 0)


def least_liked(mean: Array, design: Design) -> dict[int, int]:
    """For each column of a category or an exclusive group, that of its lowest weight."""
    schema = design.domain
    groups: list[list[tuple[str, str | None]]]
    groups = [[(name, None) for name in members] for members in schema.exclusive.values()]
    groups += [[(feature.name, value) for value in feature.values] for feature in schema.features]
    bases: dict[int, int] = {}
    for group in groups:
        if len(columns := [design.column_of[key] for key in group]) > 1:
            bases |= dict.fromkeys(columns, columns[mean[columns].argmin()])
    return bases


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


def _known(number: float) -> float | None:
    return None if math.isnan(number) else float(number)
