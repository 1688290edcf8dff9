"""Which objects of one name or kind a person means, and whether they are one place."""

import numpy as np

from pragpref.maps.language.terms import Term, any_of, keyval
from pragpref.maps.osm.executor import metres_from
from pragpref.maps.osm.extract import KIND_KEYS
from pragpref.maps.osm.index import Ids, MapIndex, Place

# From the largest to the smallest.
SETTLEMENTS = (
    "country", "state", "city", "town", "municipality", "borough", "village", "suburb", "quarter",
    "neighbourhood", "hamlet",
)  # fmt: skip
ANY_KIND = any_of(keyval(key, "*") for key in KIND_KEYS)
TOWNS = any_of(keyval("place", each) for each in SETTLEMENTS[2:])
ADMINISTRATIVE = keyval("boundary", "administrative")

_DEFINING_KEYS = [*KIND_KEYS, "place", "railway", "aeroway", "natural", "man_made", "boundary"]
_DEFINING_KEYS += ["highway", "waterway", "landuse", "building", "public_transport", "type"]
# These take the name of whatever is next to them.
_NAMESAKES = {
    "amenity": ("parking", "parking_entrance", "bicycle_rental", "car_sharing", "charging_station"),
    "leisure": ("pitch", "track"),
    "tourism": ("information",),
    "highway": ("bus_stop", "platform"),
    "railway": ("platform", "stop", "tram_stop", "subway_entrance", "train_station_entrance"),
}
_VENUE, _LANDFORM, _NAMESAKE = 5, 3, 1
_SAME_VENUE_METRES = 100
_SAME_PLACE_METRES = 300


def defining_tag(place: Place) -> Term | None:
    """The tag that says what a place is."""
    return next((keyval(k, place.tags[k]) for k in _DEFINING_KEYS if k in place.tags), None)


def is_venue(place: Place) -> bool:
    """Whether it is a shop, a station or the like, and not a street, a town or a namesake."""
    return _rank(place) == _VENUE


def is_namesake(place: Place) -> bool:
    """Whether it is a street, a bus stop or the like, which is often named after something else."""
    return _rank(place) == _NAMESAKE or "highway" in place.tags


def most_prominent(ids: Ids, index: MapIndex) -> Ids:
    """The likeliest to be meant: a castle, say, and not the bus stop that is named after it."""
    ranks = np.array([_rank(place) for place in index.places(ids)])
    return ids[ranks == ranks.max()] if len(ids) else ids


def separate_places(ids: Ids, index: MapIndex, most: int) -> list[Ids]:
    """Up to `most` groups. The parts of a street, or a shop's node and building, are one each."""
    reach = _SAME_VENUE_METRES if is_venue(index.places(ids[:1])[0]) else _SAME_PLACE_METRES
    groups: list[Ids] = []
    while len(ids) and len(groups) < most:
        group, added, ids = ids[:1], ids[:1], ids[1:]
        while len(added) and len(ids):
            is_near = metres_from(added, ids, index) <= reach
            added, ids = ids[is_near], ids[~is_near]
            group = np.concatenate([group, added])
        groups.append(group)
    return groups


def _rank(place: Place) -> float:
    tags, tag = place.tags, defining_tag(place)
    key, value = tag.strings if tag else ("", "")
    if key == "place" and value in SETTLEMENTS[2:]:
        size = 1 / SETTLEMENTS.index(value)
        return size + (_VENUE if value in ("city", "town", "village") else _LANDFORM)
    if value in _NAMESAKES.get(key, ()) or key in ("public_transport", "type", ""):
        return _NAMESAKE
    if key in KIND_KEYS or value in ("station", "halt", "aerodrome"):
        return _VENUE - 0.5 * (tags.get("station") == "subway")
    return _LANDFORM - (key in ("boundary", "landuse"))
