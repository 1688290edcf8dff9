"""How the chosen option differs from the rejected ones, which is what praise and blame refer to."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from pragpref.core.query import Query
from pragpref.core.schema import Feature
from pragpref.parsing.references import Reference

Option = Mapping[str, bool | float | str]


class OptionDifferences:
    """Each runs from -1, if the chosen option has less than every other, to 1, if it has more.

    The others are the rejected options that the text names, or else all. With no pick it is 0.
    """

    def __init__(self, query: Query, found: Sequence[Reference]) -> None:
        self._options: list[Option] = []
        if query.options and query.chosen is not None:
            named = {each.option for each in found if each.option is not None} - {query.chosen}
            others = named or set(range(len(query.options))) - {query.chosen}
            self._options = [query.options[each] for each in (query.chosen, *others)]

    def of(self, feature: Feature, value: str | None = None) -> float:
        """The difference in a feature that has a direction, or in having a category's value."""
        levels = [_level(option.get(feature.name), feature, value) for option in self._options]
        if len(levels) < 2 or None in levels:
            return 0.0
        own, *others = (each for each in levels if each is not None)
        return fmean((own > other) - (own < other) for other in others)


def _level(held: bool | float | str | None, feature: Feature, value: str | None) -> float | None:
    """None where an option doesn't show the feature."""
    if held is None:
        return None
    if value is not None:
        return held == value
    if feature.ordered:
        return feature.values.index(held) if held in feature.values else None
    return float(held)
