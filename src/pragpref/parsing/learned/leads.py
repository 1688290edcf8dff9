"""How the chosen option differs from the rejected ones, which is what praise and blame refer to."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from pragpref.core.query import Query
from pragpref.core.schema import Feature
from pragpref.parsing.references import references


class Leads:
    """A lead runs from -1, if the chosen option has less than each rival, to 1, if it has more.

    The rivals are the rejected options that the text names, or else all. With no pick it is 0.
    """

    def __init__(self, query: Query) -> None:
        self.refers = False
        self._chosen: Mapping[str, bool | float | str] = {}
        self._rivals: Sequence[Mapping[str, bool | float | str]] = ()
        if query.options and query.chosen is not None:
            found = references(query)
            named = {each.option for each in found if each.option is not None} - {query.chosen}
            rivals = named or set(range(len(query.options))) - {query.chosen}
            self.refers = bool(found)
            self._chosen = query.options[query.chosen]
            self._rivals = [query.options[each] for each in rivals]

    def of(self, feature: Feature, value: str | None = None) -> float:
        """The lead on a number or a boolean, or in having one value of a category."""
        if not self._rivals:
            return 0.0
        own, *others = (
            float(option[feature.name] if value is None else option[feature.name] == value)
            for option in (self._chosen, *self._rivals)
        )
        return fmean((own > other) - (own < other) for other in others)
