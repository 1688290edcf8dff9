"""Willingness to pay: weights as amounts of one number, such as the price."""

import logging
from collections.abc import Mapping

import numpy as np
import polars as pl

from pragpref.core.errors import InputError
from pragpref.files.tables.columns import listed
from pragpref.rewards.analysis import frames
from pragpref.rewards.analysis.contrasts import Contrasts
from pragpref.rewards.analysis.segments import PERSON, ModelSource, Segment, opened, segments
from pragpref.rewards.arrays import Array
from pragpref.rewards.model import RewardModel
from pragpref.rewards.readable import price_feature, price_ratios, priced
from pragpref.rewards.samples import Estimate, PosteriorSamples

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
        if len(blank := frame.filter(pl.col("wtp").is_null().all().over("segment" if by else 1))):
            who = listed(blank["segment"].unique(maintain_order=True)) if by else "these people"
            _warn(who, frame["against"][0])
        return frame
    price = _Price(model, against, base)
    own = {person: price.estimate(each) for person, each in model.posteriors(model.people)}
    if count := sum(np.isnan(each.value).all() for each in own.values()):
        _warn(f"{count:,} of {len(own):,} people", price.name)
    names = [price.contrasts.names[n] for n in price.others]
    return frames.without_untested(frames.by_person(model, names, own.items()), model)


def worth_by_segment(
    model: RewardModel, against: str | None, by: str | None, base: Mapping[str, str] | None
) -> pl.DataFrame:
    """`willingness_to_pay`'s table, for a caller that explains the blanks itself."""
    price, groups, tables = _Price(model, against, base), segments(model, by), []
    labels = {key: [own[n] for n in price.others] for key, own in price.contrasts.labels.items()}
    for group in groups:
        estimate = price.estimate(group.model.posterior())
        median = np.where(np.isnan(estimate.value), np.nan, price.median(group))
        table = frames.estimated("wtp", estimate)
        tables.append({**labels, **table, "median": median, "against": price.name})
    return frames.without_untested(frames.by_segment(groups, tables), model)


def _warn(who: str, price: str) -> None:
    _log.warning(
        f"Willingness to pay is blank for {who}: their weight on {price} may be zero, or of the "
        "other sign. If it can't be, give the feature a `sign` in the schema."
    )


class _Price:
    """Divides weights by that of one number, in the direction that people mind on average."""

    def __init__(
        self, model: RewardModel, against: str | None, base: Mapping[str, str] | None
    ) -> None:
        design, mean = model.encoding, model.average
        name = price_feature(mean, design, against)
        if name is None or len(model.schema.features) == 1:
            raise InputError("willingness to pay needs a number to pay in, and another feature")
        self.name, self.contrasts = name, Contrasts(design, base)
        self._column = design.column_of[name, None]
        self.others = [n for n in range(design.width) if n != self._column]
        self._sign = np.sign(mean[self._column])

    def estimate(self, posterior: PosteriorSamples) -> Estimate:
        estimate = priced(posterior, self.contrasts, self._column, self._sign)
        return Estimate(*(each[self.others] for each in estimate))

    def median(self, group: Segment) -> Array:
        weights = self.contrasts(np.array(list(group.model.vectors.values())))
        ratios = price_ratios(weights, self._column, self._sign)[:, self.others]
        median = np.quantile(ratios, 0.5, axis=0, weights=group.shares, method="inverted_cdf")
        return np.where(np.isfinite(median), median, np.nan)
