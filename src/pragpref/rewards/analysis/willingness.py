"""Willingness to pay: weights as amounts of one number, such as the price."""

import logging
from collections.abc import Mapping

import numpy as np
import polars as pl

from pragpref.core.errors import InputError, listed
from pragpref.rewards.analysis import frames
from pragpref.rewards.analysis.segments import PERSON, ModelSource, load_model, segments
from pragpref.rewards.model import RewardModel
from pragpref.rewards.prices import Price, price_feature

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
    model = load_model(model)
    name = price_feature(model.average, model.encoding, against)
    if name is None or len(model.schema.features) == 1:
        raise InputError("willingness to pay needs a number to pay in, and another feature")
    if by == PERSON:
        price = Price(model.average, model.encoding, name, base)
        own = {person: price.estimate(each) for person, each in model.posteriors(model.people)}
        names = [price.contrasts.names[n] for n in price.others]
        frame = frames.without_untested(frames.per_person(model, names, own.items()), model)
        count = sum(np.isnan(each.value).all() for each in own.values())
        blank = f"{count:,} of {len(own):,} people" if count else ""
    else:
        frame = worth_by_segment(model, name, by, base)
        rows = frame.filter(pl.col("wtp").is_null().all().over("segment" if by else 1))
        blank = listed(dict.fromkeys(rows["segment"])) if by else "these people" * (len(rows) > 0)
    if blank:
        _log.warning(
            f"Willingness to pay is blank for {blank}: their weight on {name} may be zero, or of "
            "the other sign. If it can't be, give the feature a `sign` in the schema."
        )
    return frame


def worth_by_segment(
    model: RewardModel, against: str, by: str | None, base: Mapping[str, str] | None
) -> pl.DataFrame:
    """`willingness_to_pay`'s table, for a caller that explains the blanks itself."""
    price = Price(model.average, model.encoding, against, base)
    labels = {key: [own[n] for n in price.others] for key, own in price.contrasts.labels.items()}
    groups, tables = segments(model, by), []
    for group in groups:
        estimate = price.estimate(group.model.posterior())
        ratios = price.ratios(np.array(list(group.model.vectors.values())))
        median = np.quantile(ratios, 0.5, axis=0, weights=group.shares, method="inverted_cdf")
        median[np.isinf(median) | np.isnan(estimate.value)] = np.nan
        table = frames.estimated("wtp", estimate)
        tables.append({**labels, **table, "median": median, "against": against})
    return frames.without_untested(frames.by_segment(groups, tables), model)
