"""Willingness to pay: weights as amounts of one number, such as the price."""

import logging
from collections.abc import Mapping

import numpy as np
import polars as pl

from pragpref.core.errors import InputError, shown
from pragpref.core.units import currency_symbol
from pragpref.files.tables.columns import listed
from pragpref.rewards.analysis import frames
from pragpref.rewards.analysis.contrasts import Contrasts
from pragpref.rewards.analysis.estimates import QUANTILES, Estimate, draws_of
from pragpref.rewards.analysis.partworths import mean_of
from pragpref.rewards.analysis.segments import PERSON, ModelSource, Segment, opened, segments
from pragpref.rewards.arrays import Array
from pragpref.rewards.model import RewardModel
from pragpref.rewards.samples import PosteriorSamples

# Without a posterior, a weight counts as zero below this share of the mean size of them all.
_NEGLIGIBLE = 0.1

_log = logging.getLogger(__name__)


def willingness_to_pay(
    model: ModelSource,
    against: str | None = None,
    *,
    by: str | None = None,
    base: Mapping[str, str] | None = None,
) -> pl.DataFrame:
    """What people would give up of one number for a unit of each other feature.

    It is the ratio of the mean weights. The mean of people's own ratios has no finite value once
    anyone's weight on the price may be zero.

    Args:
        model: A model, or its file.
        against: The number to pay in. By default one in a currency, or else the weightiest.
        by: A fact, for everyone and then each of its segments; or "person".
        base: For a category, the value to measure the others from, in place of their average.

    Returns:
        A row per feature or value: `feature`, `value`, `versus`, `unit`, `wtp` with its 90%
        interval from `low` to `high`, the `median` of people's own ratios, and the feature that
        they are in, `against`. Segments add `segment` and `people`. By person, there is a row each
        and a column per term. Amounts are null for those who may not mind paying.

    Raises:
        InputError: The model can't be read, or an argument names something that it lacks.
    """
    model = opened(model)
    if by != PERSON:
        frame = worth_by_segment(model, against, by, base)
        if len(blank := frame.filter(pl.col("wtp").is_null())):
            who = listed(blank["segment"].unique(maintain_order=True)) if by else "these people"
            _warn(who, frame["against"][0])
        return frame
    price = _Price(model, against, base)
    posteriors = model.posteriors(model.people)
    own = {
        person: price.estimate(model.vectors[person], posterior) for person, posterior in posteriors
    }
    if count := sum(np.isnan(each.value).all() for each in own.values()):
        _warn(f"{count:,} of {len(own):,} people", price.name)
    return frames.by_person(model, [price.contrasts.names[n] for n in price.others], own.items())


def worth_by_segment(
    model: RewardModel, against: str | None, by: str | None, base: Mapping[str, str] | None
) -> pl.DataFrame:
    """`willingness_to_pay`'s table, for a caller that explains the blanks itself."""
    price, groups, tables = _Price(model, against, base), segments(model, by), []
    labels = {key: [own[n] for n in price.others] for key, own in price.contrasts.labels.items()}
    for group in groups:
        estimate = price.estimate(mean_of(group), group.model.posterior())
        median = np.where(np.isnan(estimate.value), np.nan, price.median(group))
        table = frames.estimated("wtp", estimate)
        tables.append({**labels, **table, "median": median, "against": price.name})
    return frames.by_segment(groups, tables)


def price_feature(model: RewardModel) -> str | None:
    """The number to pay in by default: one in a currency, or else the weightiest, if any."""
    design, mean = model.encoding, mean_of(segments(model, None)[0])

    def claim(name: str) -> tuple[bool, float]:
        money = currency_symbol(design.domain.by_name[name].unit) is not None
        return money, abs(mean[design.column_of[name, None]])

    return max(design.scaling, key=claim, default=None)


def _warn(who: str, price: str) -> None:
    _log.warning(
        f"Willingness to pay is blank for {who}: their weight on {price} may be zero, or of the "
        "other sign. If it can't be, give the feature a `sign` in the schema."
    )


def _find_number(model: RewardModel, against: str | None) -> str:
    numbers = list(model.encoding.scaling)
    if not numbers or len(model.schema.features) == 1:
        raise InputError("willingness to pay needs a number to pay in, and another feature")
    feature = model.schema.find(against or price_feature(model) or "")
    if feature is None or feature.name not in numbers:
        raise InputError(
            f"willingness to pay is in a number feature, not {shown(against)}; "
            f"the model has {listed(numbers)}"
        )
    return feature.name


class _Price:
    """Divides weights by that of one number, in the direction that people mind on average."""

    def __init__(
        self, model: RewardModel, against: str | None, base: Mapping[str, str] | None
    ) -> None:
        self.name, self.contrasts = _find_number(model, against), Contrasts(model.encoding, base)
        self._column = model.encoding.column_of[self.name, None]
        self.others = [n for n in range(model.encoding.width) if n != self._column]
        self._sign = np.sign(mean_of(segments(model, None)[0])[self._column])

    def estimate(self, mean: Array, posterior: PosteriorSamples) -> Estimate:
        """All NaN unless the interval of the price's weight lies on the usual side of zero."""
        draws = draws_of(posterior)
        if draws is None:
            clear = self._sign * mean[self._column] > _NEGLIGIBLE * abs(mean).mean()
        else:
            clear = (self._sign * draws[:, self._column] <= 0).mean() < QUANTILES[0]
        if not clear:
            return Estimate.within(np.full(len(self.others), np.nan), None)
        if draws is None:
            return Estimate.within(self._ratios(mean), None)
        ends = np.quantile(self._ratios(draws), QUANTILES, axis=0, method="inverted_cdf")
        return Estimate(self._ratios(mean), *ends)

    def median(self, group: Segment) -> Array:
        ratios = self._ratios(np.array(list(group.model.vectors.values())))
        median = np.quantile(ratios, 0.5, axis=0, weights=group.shares, method="inverted_cdf")
        return np.where(np.isfinite(median), median, np.nan)

    def _ratios(self, coefficients: Array) -> Array:
        """Whoever doesn't mind paying would pay without limit for what they like."""
        weights = self.contrasts(coefficients)
        gains, costs = weights[..., self.others], self._sign * weights[..., [self._column]]
        unlimited = np.where(gains == 0, 0.0, np.copysign(np.inf, gains))
        return np.divide(gains, costs, out=unlimited, where=costs > 0)
