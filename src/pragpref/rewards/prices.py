"""Weights as amounts of one number, such as the price."""

import math
from collections.abc import Mapping

import numpy as np

from pragpref.core.errors import InputError, listed, shown
from pragpref.core.units import amount, currency_symbol
from pragpref.core.weights import Tradeoff
from pragpref.rewards.arrays import Array
from pragpref.rewards.contrasts import Contrasts, least_liked
from pragpref.rewards.design import Design
from pragpref.rewards.readable import describe_weights, step_of
from pragpref.rewards.samples import QUANTILES, Estimate, PosteriorSamples

# Without intervals, a weight counts as zero below this share of the mean size of them all.
_NEGLIGIBLE = 0.1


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


class Price:
    """Divides weights by that of the number `name`, in the direction that it is minded in `mean`.

    Attributes:
        others: The columns that are priced.
    """

    def __init__(
        self, mean: Array, design: Design, name: str, base: Mapping[str, str] | None
    ) -> None:
        self.contrasts, self._column = Contrasts(design, base), design.column_of[name, None]
        self.others = [column for column in range(design.width) if column != self._column]
        self._sign = np.sign(mean[self._column])

    def ratios(self, coefficients: Array) -> Array:
        """[..., others]. Whoever doesn't mind paying would pay without limit."""
        weights = self.contrasts(coefficients)
        weights, costs = weights[..., self.others], self._sign * weights[..., [self._column]]
        unlimited = np.where(weights == 0, 0.0, np.copysign(np.inf, weights))
        return np.divide(weights, costs, out=unlimited, where=costs > 0)

    def estimate(self, posterior: PosteriorSamples) -> Estimate:
        """All is NaN unless the price is surely minded, since a ratio could then be anything."""
        mean, draws = posterior.mean, posterior.draws()
        costs = self._sign * draws[:, self._column]
        if posterior.is_point and costs[0] > _NEGLIGIBLE * abs(mean).mean():
            return Estimate.within(self.ratios(mean), None)
        if posterior.is_point or (costs <= 0).mean() >= QUANTILES[0]:
            return Estimate.within(np.full(len(self.others), np.nan), None)
        ends = np.quantile(self.ratios(draws), QUANTILES, axis=0, method="inverted_cdf")
        return Estimate(self.ratios(mean), *ends)


def describe_tradeoffs(
    posterior: PosteriorSamples, design: Design, against: str | None
) -> list[Tradeoff]:
    """Price each other column in a number. A group's values are priced against its least liked.

    Raises:
        InputError: `against` is not a number feature.
    """
    mean, tradeoffs = posterior.mean, []
    if (name := price_feature(mean, design, against)) is None:
        return []
    money, bases = design.domain.by_name[name], least_liked(mean, design)
    price = Price(mean, design, name, bases)
    weights, labels = describe_weights(PosteriorSamples.point(mean), design), price.contrasts.labels
    for column, *estimate in zip(price.others, *price.estimate(posterior), strict=True):
        weight, base = weights[column], bases.get(labels["feature"][column] or "")
        if base and base == labels["value"][column]:
            continue
        size, wanted = 1.0, base or weight.weight > 0
        change = weight.label if wanted else f"avoiding {weight.label}"
        if base:
            change += f" instead of {base if weight.value else design.domain.by_name[base].label}"
        elif weight.feature in design.scaling:
            size = step_of(weight)
            change = f"{weight.label} {'up' if wanted else 'down'} by {amount(size, weight.unit)}"
        worth, *ends = (each * (size if wanted else -size) for each in estimate)
        worth, low, high = (None if math.isnan(each) else each for each in (worth, *sorted(ends)))
        text = f"{change} has no clear price: {money.label} itself may not matter"
        if worth is not None:
            text = f"{change} is worth {amount(worth, money.unit)}"
            text += "" if currency_symbol(money.unit) else f" in {money.label}"
        if low is not None and high is not None:
            text += f" ({amount(low, money.unit)} to {amount(high, money.unit)})"
        tradeoffs.append(
            Tradeoff(
                feature=weight.feature,
                value=weight.value,
                change=change,
                against=name,
                worth=worth,
                low=low,
                high=high,
                text=text,
            )
        )
    return tradeoffs
