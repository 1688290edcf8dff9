"""Labels that tell places of one name apart, such as "Pennywhistle (Mill Lane 8)", and back."""

import re
from functools import cached_property, lru_cache

import numpy as np

from pragpref.maps.language.terms import any_of, keyval
from pragpref.maps.osm.executor import intersection, matching, metres_from, tag_value
from pragpref.maps.osm.geometry import box_around
from pragpref.maps.osm.index import NO_IDS, Ids, MapIndex
from pragpref.maps.osm.landmarks import TOWNS, defining_tag, most_prominent, separate_places
from pragpref.maps.words.text import squashed

COORDINATES = re.compile(r" *(-?\d+\.\d+), *(-?\d+\.\d+) *")
_DECIMALS = 5
_STREET_METRES = 200
_STREETS = any_of(
    keyval("highway", each)
    for each in ("primary", "secondary", "tertiary", "residential", "unclassified", "pedestrian")
)


class Qualifiers:
    """What stands in a label's brackets: an address, a town or a street nearby, or coordinates."""

    def __init__(self, index: MapIndex) -> None:
        self._index = index
        self._in_words = lru_cache(maxsize=10_000)(self._descriptions)

    def of(self, number: int, namesakes: Ids) -> str:
        """The first qualifier that fits this object, and no other place among its namesakes."""
        for each in self._in_words(number) if len(namesakes) else ():
            if number in self.place(namesakes, each):
                return each
        lon, lat = self._index.points[number]
        return f"{lat:.{_DECIMALS}f}, {lon:.{_DECIMALS}f}"

    def place(self, namesakes: Ids, qualifier: str) -> Ids:
        """The objects of the one place that the qualifier fits. None if several fit."""
        index = self._index
        if point := COORDINATES.fullmatch(qualifier):
            offsets = index.points[namesakes] - [float(point[2]), float(point[1])]
            fits = abs(offsets).max(1) < 10**-_DECIMALS
        else:
            wanted = squashed(qualifier)
            fits = [wanted in map(squashed, self._in_words(each)) for each in namesakes.tolist()]
        fitting = most_prominent(namesakes[np.array(fits, bool)], index)
        if not len(fitting) or len(separate_places(fitting, index, 2)) > 1:
            return NO_IDS
        # The rest of the place, such as a street's other sections, may not fit the qualifier.
        tag = defining_tag(index.places(fitting[:1])[0])
        alike = intersection(namesakes, matching([tag], index)) if tag else NO_IDS
        rest = np.setdiff1d(alike, fitting)
        return separate_places(np.concatenate([fitting, rest]), index, 1)[0]

    @cached_property
    def _towns_and_streets(self) -> list[Ids]:
        return [matching([each, keyval("name", "*")], self._index) for each in (TOWNS, _STREETS)]

    def _descriptions(self, number: int) -> list[str]:
        index, own = self._index, np.array([number], np.int32)
        nearby = index.touching(box_around(index.points[own], _STREET_METRES))
        found = [tag_value(index.places(own)[0].tags, "address")]
        towns, streets = self._towns_and_streets
        for ids in filter(len, (towns, intersection(nearby, streets))):
            nearest = ids[metres_from(own, ids, index).argmin(0, keepdims=True)]
            found.append(f"near {index.places(nearest)[0].tags['name']}")
        return [each for each in found if each and not {"(", ")"} & set(each)]
