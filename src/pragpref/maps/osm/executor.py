"""Running a query on an index."""

from collections.abc import Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from pragpref.core.errors import InputError
from pragpref.maps.language.terms import NAMED_DISTANCES, Term, half_and_body, normalised, number_in
from pragpref.maps.osm.building import values_in
from pragpref.maps.osm.geometry import METRES_PER_MILE, box_around, metres_to_nearest
from pragpref.maps.osm.index import NO_IDS, Ids, MapIndex

MAX_PARTS = 32
# Below this many candidates, measuring them all is quicker than asking the R*-tree.
_FEW = 2_000
# Their semicolons separate the rules of one value.
_UNSPLIT_KEYS = ("opening_hours", "collection_times", "service_times")


class TooManyParts(InputError):
    """A query asks for more than `MAX_PARTS` answers."""


class Found(NamedTuple):
    """What a query selects. With `around`, the nearest come first, and each has its `metres`."""

    ids: Ids
    centre: Ids = NO_IDS
    metres: NDArray[np.float64] | None = None


class Part(NamedTuple):
    """One answer. `query` has no `and` left, and `asked` is one of its qtypes, or `dist`."""

    query: Term
    asked: Term
    value: Any
    found: Found


class Result(NamedTuple):
    """A query has a part for each of its qtypes, and for each member of an `and`."""

    parts: list[Part]

    @property
    def answer(self) -> Any:
        """The only part's value, or else a list of the parts' values."""
        values = [part.value for part in self.parts]
        return values if len(values) > 1 else values[0]

    @property
    def is_empty(self) -> bool:
        """Whether nothing was found, so that a count of 0 and a "no" are empty too."""
        return not any(len(part.found.ids) and part.value not in ([], None) for part in self.parts)


def execute(query: Term, index: MapIndex) -> Result:
    """Answer a query exactly as it stands: no name is corrected, and none is ambiguous.

    Raises:
        TooManyParts: It asks for too many answers.
    """
    parts = []
    for each in _without_and(normalised(query)):
        if each.head == "dist":
            parts.append(_distance(each, index))
        else:
            found = _find(each, index)
            for asked in each["qtype"].terms:
                parts.append(Part(each, asked, _value(asked, found.ids, index), found))
        if len(parts) > MAX_PARTS:
            raise TooManyParts(f"a query asks for at most {MAX_PARTS} answers")
    return Result(parts)


def matching(conditions: list[Term], index: MapIndex) -> Ids:
    """The objects that meet every condition, in order. An `and` counts as an `or`."""

    def meeting(condition: Term) -> Ids:
        if condition.head == "keyval":
            return index.tagged(*condition.strings)
        return reduce(np.union1d, map(meeting, condition.terms))

    return reduce(intersection, map(meeting, conditions))


def intersection(ids: Ids, others: Ids) -> Ids:
    return np.intersect1d(ids, others, assume_unique=True)


def selected(selection: Term, index: MapIndex) -> Ids:
    """The objects of a term's `nwr` that are inside its `area`, or with no `nwr`, the area."""
    area, nwr = selection.get("area"), selection.get("nwr")
    if not area:
        return matching(selection["nwr"].terms, index)
    areas = _areas(area, index)
    if not nwr or not len(areas):
        return areas
    ids = matching(nwr.terms, index)
    return ids[shapely.contains_xy(index.outline(tuple(areas.tolist())), index.points[ids])]


def metres_from(centre: Ids, ids: Ids, index: MapIndex) -> NDArray[np.float64]:
    """Each object's distance from the nearest object of the centre."""
    sites, starts = index.sites(ids)
    metres = metres_to_nearest(sites, index.sites(centre)[0])
    return np.minimum.reduceat(metres, starts) if len(ids) else metres


def tag_value(tags: dict[str, str], key: str) -> str | None:
    """A tag's value. `phone` may be filed as `contact:phone`, and `address` joins `addr:*`."""
    if key == "address" and key not in tags:
        parts = [tags.get(f"addr:{each}") for each in ("street", "housenumber", "postcode", "city")]
        lines = (" ".join(filter(None, line)) for line in (parts[:2], parts[2:]))
        return tags.get("addr:full") or ", ".join(filter(None, lines)) or None
    return tags.get(key) or tags.get(f"contact:{key}")


def listed_values(tags: dict[str, str], asked: Term) -> list[str]:
    """What one object adds to a `findkey`, or to a `nodup`, which takes lists apart."""
    key = (asked.get("findkey") or asked).strings[0]
    if not (value := tag_value(tags, key)):
        return []
    return values_in(value) if asked.head == "nodup" and key not in _UNSPLIT_KEYS else [value]


def _without_and(query: Term) -> Iterator[Term]:
    if group := next((each for each in query.walk() if each.head == "and"), None):
        for member in group.args:
            yield from _without_and(query.replaced(group, member))
    else:
        yield query


def _areas(area: Term, index: MapIndex) -> Ids:
    ids = matching(area.terms, index)
    return ids[index.dimensions[ids] == 2]


def _find(query: Term, index: MapIndex) -> Found:
    half, body = half_and_body(query)
    around = body.get("around")
    ids = selected(around["search"] if around else body, index)
    centre = selected(around["center"], index) if around else NO_IDS
    if around and not len(centre):
        return Found(NO_IDS)
    if half and len(ids):
        box = index.box
        if around:
            box = box_around(index.points[centre])
        elif area := body.get("area"):
            box = index.outline(tuple(_areas(area, index).tolist())).bounds
        axis = int(half in ("north", "south"))
        is_beyond = index.points[ids, axis] >= (box[axis] + box[axis + 2]) / 2
        ids = ids[is_beyond == (half in ("north", "east"))]
    return _nearest(around, centre, ids, index) if around else Found(ids)


def _nearest(around: Term, centre: Ids, ids: Ids, index: MapIndex) -> Found:
    reach = number_in(around["maxdist"])
    if len(ids) > _FEW and reach <= NAMED_DISTANCES["WALKING_DIST"]:
        ids = intersection(ids, index.touching(box_around(index.sites(centre)[0], reach)))
    ids = np.setdiff1d(ids, centre, assume_unique=True)
    metres = metres_from(centre, ids, index)
    order = np.argsort(metres, kind="stable")[: np.count_nonzero(metres <= reach)]
    order = order[: _limit(around)]
    return Found(ids[order], centre, metres[order])


def _limit(holder: Term) -> int | None:
    return number_in(topx) if (topx := holder.get("topx")) else None


def _value(asked: Term, ids: Ids, index: MapIndex) -> Any:
    if asked.head == "count":
        return len(ids)
    if asked.head == "least":
        return len(ids) >= number_in(asked["topx"])
    if asked.head == "latlong":
        return index.points[ids[: _limit(asked)], ::-1].round(7).tolist()
    values = [value for place in index.places(ids) for value in listed_values(place.tags, asked)]
    values = list(dict.fromkeys(values)) if asked.head == "nodup" else values
    return values[: _limit(asked.get("findkey") or asked)]


def _distance(dist: Term, index: MapIndex) -> Part:
    """The shortest distance between the two results, or from the centre to the only one."""
    start, *ends = (_find(each, index) for each in dist.terms if each.head == "query")
    centre, ids = (start.ids, ends[0].ids) if ends else (start.centre, start.ids)
    if not len(centre) or not len(ids):
        return Part(dist, dist, None, Found(NO_IDS))
    metres = metres_from(centre, ids, index)
    nearest = metres.argmin(0, keepdims=True)
    found, shortest = Found(ids[nearest], centre, metres[nearest]), float(metres.min())
    if means := dist.get("for"):
        is_walk = shortest <= NAMED_DISTANCES["WALKING_DIST"]
        return Part(dist, dist, is_walk == (means.strings == ["walk"]), found)
    in_miles = Term("mi") in dist.walk()
    return Part(dist, dist, round(shortest / (METRES_PER_MILE if in_miles else 1_000), 3), found)
