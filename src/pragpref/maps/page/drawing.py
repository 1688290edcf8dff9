"""The shapes that the page draws behind its markers, taken from the extract itself."""

from collections import defaultdict
from heapq import nlargest
from itertools import pairwise
from math import dist
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from pragpref.maps.language.terms import Term, any_of, keyval
from pragpref.maps.osm.executor import intersection, matching
from pragpref.maps.osm.geometry import Box, box_around
from pragpref.maps.osm.index import NO_IDS, Ids, MapIndex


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
_LABELLED = ("city", "town", "village", "suburb")
_MOST_SHAPES = 4_000
_MOST_LABELS = 80
_STRAIGHT_ENOUGH = 0.008  # How far a street may stray from its label, as a share of the view.
_PIXELS = 1_500
_FIRST_VIEW_METRES = 1_500


def drawing(index: MapIndex, box: Box) -> dict[str, Any]:
    """What meets the box: each layer's lines or polygons, and the names of towns and streets.

    A point is [longitude, latitude], and a polygon is a list of rings.
    """
    inside, layers = index.touching(box), {}
    streets = NO_IDS
    for name, condition in _LAYERS.items():
        is_area = name in ("green", "water", "building")
        ids = intersection(inside, matching([condition], index))
        ids = ids[index.dimensions[ids] == 1 + is_area]
        if 0 < len(ids) <= _MOST_SHAPES:
            pixel = (box[2] - box[0]) / _PIXELS
            parts = shapely.get_parts(
                shapely.simplify(index.shapes(ids), pixel, preserve_topology=False)
            )
            layers[name] = [
                list(map(_points, shapely.get_rings(each))) if is_area else _points(each)
                for each in parts[~shapely.is_empty(parts)]
            ]
            streets = np.union1d(streets, ids) if name in ("street", "road") else streets
    named = intersection(inside, index.tagged("name"))
    towns = [
        {"name": place.tags["name"], "lat": place.lat, "lon": place.lon}
        for size in _LABELLED
        for place in index.places(intersection(named, index.tagged("place", size))[:_MOST_LABELS])
    ]
    return {
        "layers": layers,
        "towns": towns,
        "streets": _streets(index, intersection(named, streets), box),
    }


def _streets(index: MapIndex, ids: Ids, box: Box) -> list[dict[str, Any]]:
    """The longest streets in the box, each with the ends of its longest straight stretches."""
    sections = defaultdict(list)
    for place, shape in zip(index.places(ids), index.shapes(ids), strict=True):
        sections[place.tags["name"]].append(shape)
    lines = {
        name: shapely.clip_by_rect(shapely.line_merge(shapely.multilinestrings(shapes)), *box)
        for name, shapes in sections.items()
    }
    streets = []
    for name in sorted(lines, key=lambda name: -lines[name].length)[:_MOST_LABELS]:
        straightened = shapely.simplify(lines[name], (box[2] - box[0]) * _STRAIGHT_ENOUGH)
        ends = [
            pair for each in shapely.get_parts(straightened) for pair in pairwise(_points(each))
        ]
        streets.append({"name": name, "stretches": nlargest(3, ends, lambda pair: dist(*pair))})
    return streets


def _points(line: BaseGeometry) -> Any:
    return shapely.get_coordinates(line).round(6).tolist()


def first_view(index: MapIndex) -> Box:
    """Around the fullest part of the map, since stray objects can stretch its box very far."""
    ids = matching([_tags(amenity="*", shop="*")], index)
    points = index.points[ids] if len(ids) else index.points
    _, cells, counts = np.unique(points.round(2), axis=0, return_inverse=True, return_counts=True)
    middle = np.median(points[cells.ravel() == counts.argmax()], 0, keepdims=True)
    return box_around(middle, _FIRST_VIEW_METRES / 2)
