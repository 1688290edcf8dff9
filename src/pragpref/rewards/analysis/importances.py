"""How much each feature can move a person's reward, as a share of what all can."""

import statistics
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl
from scipy.linalg import pinvh
from scipy.special import chdtrc, expit, ndtr

from pragpref.rewards.analysis import frames
from pragpref.rewards.analysis.diagnostics import untested_features
from pragpref.rewards.analysis.estimates import averages, each_person, spread_errors
from pragpref.rewards.analysis.levels import Level, levels_shown, range_of
from pragpref.rewards.analysis.segments import PERSON, ModelSource, load_model, segments
from pragpref.rewards.arrays import Array
from pragpref.rewards.design import Design
from pragpref.rewards.encoding import Attribute
from pragpref.rewards.model import RewardModel

_CURVE_POINTS = 21
# Each of two tests may miss a zero this often, as one end of a 90% interval does.
_SIGNIFICANCE = 0.025


def importance(model: ModelSource, *, by: str | None = None) -> pl.DataFrame:
    """Each feature's range of reward over the levels that were shown, as a share of their sum.

    It is worked out for each person and then averaged, so a feature that divides people counts
    even where its mean weight is zero. An exclusive group is one feature. Where options are just
    items from one list, as in MaxDiff, each item gets a score instead, and those add up to 100.

    Args:
        model: A model, or its file.
        by: A fact, for everyone and then each of its segments; or "person".

    Returns:
        A row per feature: `feature`, `importance`, and its 90% interval from `low` to `high`.
        Segments add `segment` and `people`. By person, it has a row each and a column per feature.
        A list of items has a row per `value`, and `score` in place of `importance`.

    Raises:
        InputError: The model can't be read, or has no fact `by`.
    """
    model = load_model(model)
    if is_item_list(model):
        return _item_scores(model, by)
    return feature_importance(model, by)


def is_item_list(model: RewardModel) -> bool:
    """Whether each option is just one item from a list, as in MaxDiff."""
    first, *others = model.encoding.attributes
    return not others and len(first.columns) > 1


def feature_importance(model: RewardModel, by: str | None, intervals: bool = True) -> pl.DataFrame:
    """`importance`, by feature even for a list of items. Without `intervals` it is quicker."""
    shown, known = levels_shown(model), model.encoding.attributes
    if model.rater:  # Texts have no set levels, and one odd text would decide a whole range.
        options = [each for choice in model.choices for each in choice.options]
        for name in model.encoding.scaling if options else ():
            values = np.array([option[name] for option in options])
            shown[name] = {values.mean() - values.std(), values.mean() + values.std()}
    rewards = [_rewards(attribute, shown, model.encoding) for attribute in known]
    names = [attribute.name for attribute in known]
    tested = np.isin(names, untested_features(model), invert=True)

    def shares(coefficients: Array) -> Array:
        ranges = np.column_stack([np.ptp(each(coefficients), axis=1) for each in rewards]) * tested
        ranges[~ranges.any(axis=1)] = 1.0  # To someone who minds nothing, all are alike.
        return ranges / ranges.sum(axis=1, keepdims=True)

    if by == PERSON:
        frame = frames.per_person(model, names, each_person(model, shares))
    else:
        groups = segments(model, by)
        tables = []
        for group, found in zip(groups, averages(groups, shares, intervals=intervals), strict=True):
            if intervals:
                # If these features have no effect, then what they were given is the others'.
                doubtful = np.isin(range(len(names)), _may_not_matter(model, group.model, rewards))
                found.low[doubtful] = 0
                rest = found.value[~doubtful].sum() or 1
                found.high[~doubtful] = (found.high[~doubtful] / rest).clip(max=1)
            tables.append({"feature": names, **frames.estimated("importance", found)})
        frame = frames.by_segment(groups, tables)
    return frames.without_untested(frame, model)


def _may_not_matter(
    everyone: RewardModel, segment: RewardModel, rewards: Sequence[Callable[[Array], Array]]
) -> list[int]:
    """The features whose mean rewards could be level, and on which people may not differ.

    Noise can only add to a range, so replicates never reach the zero that such a feature may have.
    """
    if not everyone.learner.has_intervals:
        return []
    posterior, found = segment.posterior(), []
    for position, (_, spread_error) in enumerate(spread_errors(everyone)):
        levels = rewards[position](np.vstack([posterior.mean, posterior.samples]))
        gaps = levels[:, 1:] - levels[:, :1]
        covariance = np.atleast_2d(np.cov(gaps[1:].T)) if gaps.size else np.zeros((0, 0))
        inverse, rank = pinvh(covariance, rtol=1e-9, return_rank=True)
        is_level = not rank or chdtrc(rank, gaps[0] @ inverse @ gaps[0]) > _SIGNIFICANCE
        if is_level and ndtr(-1 / spread_error) > _SIGNIFICANCE:
            found.append(position)
    return found


def _item_scores(model: RewardModel, by: str | None) -> pl.DataFrame:
    """Each item's chance of being best in a task of average rivals, scaled to add up to 100."""
    [(name, _, columns)] = model.encoding.attributes
    sizes = [len(choice.options) for choice in model.choices if choice.options] or [2]
    rivals, items = statistics.mode(sizes) - 1, list(map(str, columns))

    def scores(coefficients: Array) -> Array:
        rewards = coefficients[:, list(columns.values())]
        chances = expit(rewards - rewards.mean(axis=1, keepdims=True) - np.log(rivals))
        return 100 * chances / chances.sum(axis=1, keepdims=True)

    return frames.averaged(model, by, scores, "score", {"feature": name, "value": items})


def _rewards(
    attribute: Attribute, shown: dict[str, set[Level]], design: Design
) -> Callable[[Array], Array]:
    """From [draws, terms] to the [draws, levels] rewards, with other features at their average."""
    name, feature, columns = attribute
    if feature is None or feature.values:
        seen = [
            column
            for value, column in columns.items()
            if (value in shown[name] if feature else True in shown[str(value)])
        ]
        return lambda coefficients: coefficients[:, seen]
    terms = [n for n, term in enumerate(design.terms) if set(term.columns) == {columns[None]}]
    levels = np.linspace(*range_of(shown[name]), _CURVE_POINTS if terms[1:] else 2)
    anything = {other: next(iter(values)) for other, values in shown.items()}
    rows = design.rows([anything | {name: level} for level in levels.tolist()])[:, terms]
    return lambda coefficients: coefficients[:, terms] @ rows.T
