"""The places behind an answer, in words that a visitor can read."""

from typing import Any

from pragpref.maps.answers import place_name
from pragpref.maps.osm.executor import Result, listed_values, tag_value
from pragpref.maps.osm.index import MapIndex, Place
from pragpref.maps.statements import key_in_words, kind_in_words, value_in_words
from pragpref.maps.words.lexicon import qualities_of

_MOST_MARKERS = 1_000
_DETAILS = (
    "address", "opening_hours", "phone", "website", "email", "cuisine", "stars", "brand",
    "operator", "denomination", "sport", "capacity", "fee", "height", "ele", "population",
    "description", "name:en",
)  # fmt: skip
_ACCESS = {"no": "not wheelchair accessible", "limited": "partly wheelchair accessible"}


def markers_of(result: Result, index: MapIndex) -> list[dict[str, Any]]:
    """The first 1,000 places found, each with what it adds to the answer, and then the centres."""
    markers: dict[str, dict[str, Any]] = {}
    for part in result.parts:
        key = [*(part.asked.get("findkey") or part.asked).strings, "name"][0]
        for place in index.places(part.found.ids[:_MOST_MARKERS]):
            if place.ref in markers or len(markers) < _MOST_MARKERS:
                values = [place_name(place)]
                if key != "name":
                    values = [value_in_words(key, v) for v in listed_values(place.tags, part.asked)]
                markers.setdefault(place.ref, _marker(place, is_centre=False))["values"] += values
    for place in index.places(result.parts[0].found.centre[:_MOST_MARKERS]):
        markers.setdefault(place.ref, _marker(place, is_centre=True))
    return list(markers.values())


def _marker(place: Place, *, is_centre: bool) -> dict[str, Any]:
    details = [
        f"{key_in_words(key)}: {value_in_words(key, value)}"
        for key in _DETAILS
        if (value := tag_value(place.tags, key))
    ]
    access = _ACCESS.get(place.tags.get("wheelchair", ""))
    qualities = ", ".join(filter(None, [*qualities_of(place.tags), access]))
    return {
        "ref": place.ref,
        "lat": place.lat,
        "lon": place.lon,
        "name": place_name(place),
        "kind": kind_in_words(place),
        "details": [*details, qualities] if qualities else details,
        "values": [],
        "centre": is_centre,
    }
