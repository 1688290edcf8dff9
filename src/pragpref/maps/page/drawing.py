"""The shapes that the page draws behind its markers, taken from the extract itself."""

from typing import Any

import numpy as np
import shapely

from pragpref.maps.language.terms import Term, any_of, keyval
from pragpref.maps.osm.executor import common, matching
from pragpref.maps.osm.geometry import Box, box_around
from pragpref.maps.osm.index import MapIndex


def _tags(**values: str) -> Term:
    return any_of(keyval(key, value) for key, listed in values.items() for value in listed.split())


# From the bottom up. A layer that has too many shapes in view is left out until one zooms in.
_LAYERS = {
    "green": _tags(
        leisure="park garden pitch golf_course",
        landuse="forest grass meadow cemetery vineyard",
        natural="wood scrub grassland",
    ),
    "water": _tags(natural="water", waterway="riverbank", landuse="reservoir"),
    "river": _tags(waterway="river stream canal", natural="coastline"),
    "building": _tags(building="*"),
    "path": _tags(highway="footway path cycleway track steps service"),
    "street": _tags(highway="residential unclassified living_street pedestrian tertiary"),
    "road": _tags(highway="motorway trunk primary secondary"),
    "rail": _tags(railway="rail light_rail tram"),
}
_LABELLED = _tags(place="city town village suburb")
_MOST_SHAPES = 4_000
_MOST_LABELS = 25
_PIXELS = 1_500
_FIRST_VIEW_METRES = 1_500


def drawing(index: MapIndex, box: Box) -> dict[str, Any]:
    """Each layer's lines or rings of [longitude, latitude] that meet the box, and town names."""
    inside, layers = index.touching(box), {}
    for name, condition in _LAYERS.items():
        ids = common(inside, matching([condition], index))
        ids = ids[index.dimensions[ids] == (2 if name in ("green", "water", "building") else 1)]
        if 0 < len(ids) <= _MOST_SHAPES:
            shapes = shapely.simplify(
                index.shapes(ids), (box[2] - box[0]) / _PIXELS, preserve_topology=False
            )
            parts = shapely.get_parts(shapes)
            lines = shapely.get_rings(parts) if index.dimensions[ids[0]] == 2 else parts
            layers[name] = [shapely.get_coordinates(each).round(6).tolist() for each in lines]
    towns = index.places(
        common(inside, matching([_LABELLED, keyval("name", "*")], index))[:_MOST_LABELS]
    )
    labels = [{"name": each.tags["name"], "lat": each.lat, "lon": each.lon} for each in towns]
    return {"layers": layers, "labels": labels}


def first_view(index: MapIndex) -> Box:
    """Around the fullest part of the map, since stray objects can stretch its box very far."""
    ids = matching([_tags(amenity="*", shop="*")], index)
    points = index.points[ids] if len(ids) else index.points
    _, cells, counts = np.unique(points.round(2), axis=0, return_inverse=True, return_counts=True)
    middle = np.median(points[cells.ravel() == counts.argmax()], 0, keepdims=True)
    return box_around(middle, _FIRST_VIEW_METRES / 2)
